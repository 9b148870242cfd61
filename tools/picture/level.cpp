#include "picture/level.h"

#include "picture/section.h"
#include "scene/error.h"

#include <glm/gtc/quaternion.hpp>

namespace earshot::picture {

glm::dmat4 matrixOf(const EarshotPose& pose, EarshotVec3 scale) {
    const EarshotQuat& turn = pose.rotation;
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z)));
    matrix[3] = {placeOf(pose.position), 1};
    return glm::scale(matrix, placeOf(scale));
}

Solid::Solid(const EarshotWorld* world, EarshotObject object) : world_(world) {
    scene::check(earshot_object_get(world, object, &def));
    scene::check(earshot_object_get_mesh(world, object, &mesh));
}

bool Solid::passable(uint32_t slot) const {
    const bool own = slot < mesh.material_count && mesh.materials[slot].id != 0;
    const EarshotMaterial id = own ? mesh.materials[slot] : def.material;
    MaterialDef material;
    return def.door != 0 ||
           (id.id != 0 && earshot_material_get(world_, id, &material) == EARSHOT_OK &&
            material.passable != 0);
}

void Solid::forTriangles(const std::function<void(const Triangle&, uint32_t)>& visit) const {
    const glm::dmat4 matrix = matrixOf(def.pose, def.scale);
    const bool mirrored = def.scale.x * def.scale.y * def.scale.z < 0;
    for (uint32_t face = 0; def.enabled != 0 && face < mesh.triangle_count; ++face) {
        Triangle triangle;
        for (uint32_t index = 0; index < 3; ++index) {
            const float* at = corner(face, mirrored ? 2 - index : index);
            triangle[index] = matrix * glm::dvec4(at[0], at[1], at[2], 1);
        }
        visit(triangle, slotOf(face));
    }
}

std::optional<Wall> sectionOf(const Triangle& triangle, double height) {
    Triangle cuts;
    size_t count = 0;
    for (size_t edge = 0; edge < 3; ++edge) {
        const Place &a = triangle[edge], &b = triangle[(edge + 1) % 3];
        if ((a.y > height) != (b.y > height)) {
            cuts[count++] = a + (b - a) * ((height - a.y) / (b.y - a.y));
        }
    }
    return count == 2 ? std::optional(Wall{cuts[0], cuts[1]}) : std::nullopt;
}

void addSection(const Solid& solid, double height, std::vector<Wall>& walls) {
    solid.forTriangles([&](const Triangle& triangle, uint32_t slot) {
        if (const std::optional<Wall> cut = sectionOf(triangle, height)) {
            walls.push_back({cut->from, cut->to, solid.passable(slot)});
        }
    });
}

} // namespace earshot::picture
