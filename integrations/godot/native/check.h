#pragma once

#include <stdexcept>

#include <earshot/base.h>

namespace earshot::godot {

// Throws the library's reason for a call that failed.
inline void check(EarshotStatus status) {
    if (status != EARSHOT_OK) {
        throw std::runtime_error(earshot_last_error());
    }
}

} // namespace earshot::godot
