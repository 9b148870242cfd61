#pragma once

#include "base/memory.h"

namespace earshot::detail {

// What the ray trees of one world share. Make it with makeShared; the heap, which may be null, must
// outlive it. Each ray tracer defines it, in embree/ or in portable/.
class RayDevice {
public:
    explicit RayDevice(Heap* heap);
    RayDevice(const RayDevice&) = delete;
    RayDevice& operator=(const RayDevice&) = delete;

    // The ray tracer's own state, if it has any.
    void* handle() const { return handle_.get(); }

private:
    std::shared_ptr<void> handle_;
};

} // namespace earshot::detail
