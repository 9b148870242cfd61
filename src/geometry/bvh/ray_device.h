// The state that all ray trees of one world share. Create it with makeShared. The heap may be null,
// and must outlive the device. Each ray tracer defines the constructor, in embree/ or in portable/.
#pragma once

#include "base/memory.h"

namespace earshot::detail {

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
