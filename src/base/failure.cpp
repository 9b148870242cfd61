#include "base/failure.h"

#include <cstdarg>
#include <cstdio>

namespace earshot::detail {

void fail(EarshotStatus status, const char* format, ...) {
    Failure failure;
    failure.status = status;
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(failure.message.data(), failure.message.size(), format, arguments);
    va_end(arguments);
    throw Failure(failure);
}

} // namespace earshot::detail
