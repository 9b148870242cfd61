#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace earshot::scene {

// Cuts faces into triangles. tinyobjloader and Assimp fill in some doorways, so neither is used.
class PolygonCutter {
public:
    // Three of `corners` for each triangle, until the next call. Corners may repeat, as they do
    // where a bridge leads to a hole. Null if the face is concave and has over `mostCorners`.
    const std::vector<uint32_t>* cut(std::span<const glm::dvec3> vertices,
                                     std::span<const uint32_t> corners, size_t mostCorners);

private:
    const glm::dvec3& corner(size_t place) const { return vertices_[ring_[place % ring_.size()]]; }
    double turn(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) const;
    double turnAfter(size_t place) const;
    bool isSame(glm::dvec3 a, glm::dvec3 b) const;
    void dropRepeatsAndSpikes();
    bool isConvex() const;
    bool isEarAfter(size_t place) const;
    void clipEars();

    std::span<const glm::dvec3> vertices_;
    std::vector<uint32_t> ring_, triangles_;
    glm::dvec3 normal_{};
    double tolerance_ = 0; // in the vertices' unit
};

} // namespace earshot::scene
