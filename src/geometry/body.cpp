#include "geometry/body.h"

#include <glm/matrix.hpp>

namespace earshot::detail {
namespace {

Bounds transformed(const Bounds& bounds, const Mat3& linear, const Vec3& shift) {
    if (bounds.empty()) {
        return {};
    }
    Bounds out{shift, shift};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 low = linear[axis] * bounds.min[axis];
        const Vec3 high = linear[axis] * bounds.max[axis];
        out.min += glm::min(low, high);
        out.max += glm::max(low, high);
    }
    return out;
}

// Gershgorin's bound, which is exact for the inverse of a rotation times a scale.
double greatestStretch(const Mat3& matrix) {
    const Mat3 square = matrix * glm::transpose(matrix);
    double greatestSum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        greatestSum = std::max(greatestSum, glm::dot(glm::abs(square[axis]), Vec3(1)));
    }
    return std::sqrt(greatestSum);
}

bool isSlim(const Body& body) {
    constexpr double widest = 0.8; // metres: a person, but no door leaf
    const Vec3 size = body.mesh->bounds().max - body.mesh->bounds().min;
    int narrowSides = 0;
    for (int axis = 0; axis < 3; ++axis) {
        narrowSides += lengthSquared(body.linear[axis] * size[axis]) <= widest * widest ? 1 : 0;
    }
    return narrowSides >= 2;
}

Role roleOf(const Body& body, const Material& material) {
    if (body.raysOnly || material.obstruction <= 0 || body.openness >= 1) {
        return Role::none;
    }
    return body.door || material.passable ? Role::passable : Role::solid;
}

Remainder remainderOf(const Body& body, const Material& material, const Bands& gains) {
    const float peak = greatest(gains);
    if (body.door || material.passable || material.obstruction <= 0) {
        return {};
    }
    return {material.thickness > 0 && peak > 0 ? 1 : peak, material.obstruction};
}

std::shared_ptr<const MeshPart> passablePartOf(const Body& body, const Body* before) {
    // A door's faces are passable or nothing at all, so its whole tree serves.
    if (!body.has(Role::passable) || body.hasOnly(Role::passable) || body.door) {
        return nullptr;
    }
    if (before != nullptr && before->passablePart && before->mesh == body.mesh &&
        before->roles == body.roles) {
        return before->passablePart;
    }
    Vector<std::uint32_t> faces;
    for (std::uint32_t face = 0; face < body.mesh->faces().size(); ++face) {
        if (body.role(face) == Role::passable) {
            faces.push_back(face);
        }
    }
    return makeShared<MeshPart>(body.mesh, std::move(faces));
}

} // namespace

Bands sheetGains(const Material& material) {
    return eachBand(gainsFromLoss(material.loss), material.loss,
                    [](float gain, float loss) { return loss < silentLoss ? gain : 0.F; });
}

void Body::derive(const Body* before) {
    roles.resize(materials.size());
    gains.resize(materials.size());
    remainders.resize(materials.size());
    for (std::size_t slot = 0; slot < materials.size(); ++slot) {
        roles[slot] = roleOf(*this, materials[slot]);
        gains[slot] = sheetGains(materials[slot]);
        remainders[slot] = remainderOf(*this, materials[slot], gains[slot]);
    }
    roleSet = 0;
    for (const std::uint16_t slot : mesh->usedSlots()) {
        roleSet = static_cast<std::uint8_t>(roleSet | bit(roles[slot]));
    }

    upright = linear == Mat3(1) && mesh->treeFrame().turn == Mat3(1);
    mirrored = glm::determinant(linear) < 0;
    inverse = glm::inverse(linear);
    stretch = greatestStretch(inverse);
    intoTree = mesh->treeFrame().turn * inverse;
    treeOrigin = position + linear * mesh->treeFrame().origin;
    bounds = transformed(mesh->bounds(), linear, position);
    slim = isSlim(*this);
    passablePart = passablePartOf(*this, before);
    passableBounds = passablePart ? transformed(passablePart->bounds(), linear, position) : bounds;

    constexpr double leastTolerance = 1e-4;
    constexpr double rounding = 2 * std::numeric_limits<float>::epsilon();
    const Vec3 reach = glm::max(bounds.max - treeOrigin, treeOrigin - bounds.min);
    tolerance = leastTolerance + (bounds.empty() ? 0 : rounding * glm::length(reach));
}

Triangle Body::triangle(std::uint32_t face) const {
    const Mesh::Face& corners = mesh->faces()[face];
    const auto corner = [&](std::size_t index) {
        const Vec3 local(mesh->vertices()[corners[index]]);
        return position + (upright ? local : linear * local);
    };
    return {corner(0), corner(mirrored ? 2 : 1), corner(mirrored ? 1 : 2)};
}

bool Body::anyFaceNear(const Bounds& region, FunctionRef<bool(std::uint32_t)> visit) const {
    constexpr double rounding = 1e-6;
    if (bounds.empty() || !region.overlaps(bounds)) {
        return false;
    }
    const Bounds within{glm::max(region.min, bounds.min) - position,
                        glm::min(region.max, bounds.max) - position};
    return mesh->anyFaceNear(transformed(within.grown(rounding), inverse, Vec3(0)), visit);
}

} // namespace earshot::detail
