// Creates an Embree device that builds only on the calling thread, and adds its memory to the
// heap's count. If Embree was built with TBB, that limit of one thread applies to every user of the
// same TBB.
#include "geometry/bvh/ray_device.h"

#include "geometry/bvh/embree/rtcore.h"

namespace earshot::detail {

RayDevice::RayDevice(Heap* heap) {
    RTCDevice device = rtcNewDevice("threads=1");
    if (device == nullptr) {
        throwIfFailed(nullptr);
        throw std::runtime_error("Embree could not start");
    }
    handle_ = std::shared_ptr<RTCDeviceTy>(device, rtcReleaseDevice, HostAllocator<std::byte>());
    if (rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) == 0 ||
        rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED) != 0) {
        throw std::runtime_error(
            "Embree must be built with filter functions, and without back-face culling");
    }
    if (heap != nullptr) {
        const auto countBytes = [](void* counted, auto bytes, bool /*afterwards*/) {
            static_cast<Heap*>(counted)->bytes.fetch_add(bytes, std::memory_order_relaxed);
            return true;
        };
        rtcSetDeviceMemoryMonitorFunction(device, countBytes, heap);
    }
}

} // namespace earshot::detail
