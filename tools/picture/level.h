// A world's triangles, as of the time that its objects were last set to.
#pragma once

#include <earshot/earshot.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/vector_double3.hpp>

#include <array>
#include <functional>
#include <vector>

namespace earshot::picture {

using Place = glm::dvec3;
using Triangle = std::array<Place, 3>;

inline Place placeOf(EarshotVec3 v) { return {v.x, v.y, v.z}; }
inline EarshotVec3 vec3Of(Place v) { return {v.x, v.y, v.z}; }
glm::dmat4 matrixOf(const EarshotPose& pose, EarshotVec3 scale = {1, 1, 1});

// An object with its mesh. It lasts until the object is next set.
class Solid {
public:
    Solid(const EarshotWorld* world, EarshotObject object);

    uint32_t slotOf(uint32_t face) const {
        return mesh.face_materials != nullptr ? mesh.face_materials[face] : 0;
    }
    // A face's corner, in the mesh's own coordinates.
    const float* corner(uint32_t face, uint32_t index) const {
        const uint32_t vertex = 3 * face + index;
        return mesh.vertices + 3 * size_t{mesh.indices != nullptr ? mesh.indices[vertex] : vertex};
    }
    // Whether routes pass through the faces of a material slot.
    bool passable(uint32_t slot) const;
    // Visits each triangle in world coordinates, or none if the object is disabled.
    void forTriangles(const std::function<void(const Triangle&, uint32_t slot)>& visit) const;

    ObjectDef def;
    MeshDef mesh;

private:
    const EarshotWorld* world_;
};

struct Wall {
    Place from, to;
    bool passable = false;
};

// Adds the lines along which a horizontal plane cuts the object.
void addSection(const Solid& solid, double height, std::vector<Wall>& walls);

} // namespace earshot::picture
