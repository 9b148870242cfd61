// The exception by which the library reports an error. The C boundary catches it, and turns it into
// a status and a message for the host.
#pragma once

#include <array>
#include <exception>

#include <earshot/base.h>

namespace earshot::detail {

struct Failure : std::exception {
    EarshotStatus status = EARSHOT_INTERNAL_ERROR;
    std::array<char, 256> message{};

    const char* what() const noexcept override { return message.data(); }
};

// Throws a Failure, with a message as printf would make it.
#if defined(__GNUC__) && !defined(_WIN32)
[[gnu::format(printf, 2, 3)]]
#endif
[[noreturn]] void
fail(EarshotStatus status, const char* format, ...);

} // namespace earshot::detail
