#include "geometry/bvh/ray_device.h"

#include <new>
#include <stdexcept>

#include "geometry/bvh/embree.h"

namespace earshot::detail {
namespace {

void throwIfError(RTCError error) {
    switch (error) {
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

bool countBytes(void* heap, ssize_t bytes, bool /*afterwards*/) {
    static_cast<Heap*>(heap)->bytes.fetch_add(bytes, std::memory_order_relaxed);
    return true;
}

} // namespace

RayDevice::RayDevice(Heap* heap) : handle_(rtcNewDevice("threads=1")) {
    if (handle_ == nullptr) {
        throwIfError(rtcGetDeviceError(nullptr));
        throw std::runtime_error("Embree could not start");
    }
    if (rtcGetDeviceProperty(handle_, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) == 0 ||
        rtcGetDeviceProperty(handle_, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED) != 0) {
        rtcReleaseDevice(handle_);
        throw std::runtime_error(
            "Embree must be built with filter functions, and without back-face culling");
    }
    if (heap != nullptr) {
        rtcSetDeviceMemoryMonitorFunction(handle_, countBytes, heap);
    }
}

RayDevice::~RayDevice() { rtcReleaseDevice(handle_); }

void RayDevice::throwIfFailed() const { throwIfError(rtcGetDeviceError(handle_)); }

} // namespace earshot::detail
