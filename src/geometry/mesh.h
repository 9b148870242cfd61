#pragma once

#include <array>
#include <span>

#include "base/function_ref.h"
#include "base/memory.h"
#include "base/vec.h"

namespace earshot::detail {

class RayDevice; // a world's Embree device
class RayTree;   // an Embree scene over some triangles

// Triangles in their own frame, with their ray tree. Immutable, and shared by objects and threads.
class Mesh {
public:
    using Face = std::array<std::uint32_t, 3>;

    // `slots` gives each face's index among its object's materials, or is empty for all 0.
    Mesh(std::shared_ptr<RayDevice> device, Vector<Vec3f> vertices, Vector<Face> faces,
         Vector<std::uint16_t> slots);

    std::span<const Vec3f> vertices() const;
    std::span<const Face> faces() const { return faces_; }
    std::span<const std::uint16_t> slots() const { return slots_; }
    std::uint16_t slot(std::uint32_t face) const { return slots_.empty() ? 0 : slots_[face]; }
    const Bounds& bounds() const { return bounds_; }

    // Visits runs of faces [begin, end) that between them hold every face touching the region.
    void forFacesNear(const Bounds& region,
                      FunctionRef<void(std::uint32_t, std::uint32_t)> visit) const;

private:
    Vector<Vec3f> vertices_;
    Vector<Face> faces_;
    Vector<std::uint16_t> slots_;
    Bounds bounds_;
};

} // namespace earshot::detail
