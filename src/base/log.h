// Sends warnings to the host's log callback, if it gave one.
#pragma once

#include <earshot/world.h>

namespace earshot::detail {

struct Log {
    EarshotLogFn write = nullptr;
    void* user = nullptr;

    void warn(const char* message) const {
        if (write != nullptr) {
            write(user, EARSHOT_LOG_WARNING, message);
        }
    }
};

} // namespace earshot::detail
