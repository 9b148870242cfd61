#pragma once

#include "base/memory.h"

struct RTCDeviceTy;

namespace earshot::detail {

// A world's Embree device. It builds on the calling thread alone, and counts its memory into the
// heap's bytes. Make it with makeShared; the heap, which may be null, must outlive it.
// An Embree that is built on TBB applies that one thread to all users of the same TBB library.
class RayDevice {
public:
    explicit RayDevice(Heap* heap);
    ~RayDevice();
    RayDevice(const RayDevice&) = delete;
    RayDevice& operator=(const RayDevice&) = delete;

    RTCDeviceTy* handle() const { return handle_; }
    // Throws this thread's last Embree error, if any: std::bad_alloc or std::runtime_error.
    void throwIfFailed() const;

private:
    RTCDeviceTy* handle_;
};

} // namespace earshot::detail
