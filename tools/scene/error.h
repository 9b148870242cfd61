#pragma once

#include <earshot/base.h>

#include <functional>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace earshot::scene {

// Bad input, or a file that cannot be read or written. The message names the place and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Takes what is suspect but not wrong. It may be empty.
using Warn = std::function<void(const std::string&)>;

// Throws the library's last error, after `place`, unless the call succeeded.
inline void check(EarshotStatus status, std::string_view place = {}) {
    if (status == EARSHOT_OUT_OF_MEMORY) {
        throw std::bad_alloc(); // an Error would blame the input
    }
    if (status != EARSHOT_OK) {
        throw Error(std::string(place) + (place.empty() ? "" : ": ") + earshot_last_error());
    }
}

// Runs `work`, and puts `place` before the message of any Error that it throws.
template <typename Work> auto within(const std::string& place, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(place + ": " + error.what());
    }
}

} // namespace earshot::scene
