#pragma once

#include <stdexcept>

#include <earshot/base.h>

namespace dungeon {

inline void check(EarshotStatus status) {
    if (status != EARSHOT_OK) {
        throw std::runtime_error(earshot_last_error());
    }
}

} // namespace dungeon
