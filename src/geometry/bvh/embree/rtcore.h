// Includes Embree 3 or 4, and turns its errors into exceptions.
#pragma once

#include <new>
#include <stdexcept>
#include <string>

#if EARSHOT_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace earshot::detail {

// Throws this thread's last Embree error, if any: std::bad_alloc or std::runtime_error.
inline void throwIfFailed(RTCDevice device) {
    switch (const RTCError error = rtcGetDeviceError(device)) {
    case RTC_ERROR_NONE:
        return;
    case RTC_ERROR_OUT_OF_MEMORY:
        throw std::bad_alloc();
    case RTC_ERROR_UNSUPPORTED_CPU:
        throw std::runtime_error("Embree does not support this processor");
    default:
        throw std::runtime_error("Embree failed with error " + std::to_string(error));
    }
}

} // namespace earshot::detail
