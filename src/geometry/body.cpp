#include "geometry/body.h"

#include <glm/matrix.hpp>

#include "base/sort.h"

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

// Bounds how much a matrix lengthens a vector, by Gershgorin's theorem. The bound is exact for the
// inverse of a rotation times a scale.
double greatestStretch(const Mat3& matrix) {
    const Mat3 square = matrix * glm::transpose(matrix);
    double greatestSum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        greatestSum = std::max(greatestSum, glm::dot(glm::abs(square[axis]), Vec3(1)));
    }
    return std::sqrt(greatestSum);
}

bool isSlim(const Body& body) {
    // Metres. `widest` fits a person or a post. A thin slab of that width may be a door that closes
    // its doorway, so slabs have a lower limit.
    constexpr double widest = 0.8;
    constexpr double leafWidth = 0.55;
    constexpr double leafThickness = 0.15;
    const Vec3 size = body.mesh->bounds().max - body.mesh->bounds().min;
    std::array<double, 3> sides{};
    for (int axis = 0; axis < 3; ++axis) {
        sides[axis] = glm::length(body.linear[axis]) * size[axis];
    }
    sortItems(sides);
    return sides[1] <= (sides[0] < leafThickness ? leafWidth : widest);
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

std::shared_ptr<const Surfaces> surfacesOf(const Body& body, const Vector<Material>& materials,
                                           const Body* before) {
    if (before != nullptr && before->surfaces->materials == materials &&
        before->door == body.door && before->raysOnly == body.raysOnly &&
        (before->openness >= 1) == (body.openness >= 1)) {
        return before->surfaces;
    }
    auto surfaces = makeShared<Surfaces>();
    surfaces->materials = materials;
    for (const Material& material : materials) {
        surfaces->roles.push_back(roleOf(body, material));
        surfaces->gains.push_back(sheetGains(material));
        surfaces->remainders.push_back(remainderOf(body, material, surfaces->gains.back()));
    }
    return surfaces;
}

std::shared_ptr<const MeshPart> passablePartOf(const Body& body, const Body* before) {
    // A door has no solid faces to leave out, so the mesh's own tree will do.
    if (!body.has(Role::passable) || body.hasOnly(Role::passable) || body.door) {
        return nullptr;
    }
    if (before != nullptr && before->passablePart && before->mesh == body.mesh &&
        std::ranges::equal(before->roles, body.roles)) {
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

void Body::derive(const Vector<Material>& bySlot, const Body* before) {
    surfaces = surfacesOf(*this, bySlot, before);
    materials = surfaces->materials;
    roles = surfaces->roles;
    gains = surfaces->gains;
    remainders = surfaces->remainders;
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

double breadthOf(const Triangle& face) {
    const auto& [a, b, c] = face;
    const auto [shortest, longest] =
        std::minmax({lengthSquared(b - a), lengthSquared(c - b), lengthSquared(a - c)});
    const double heightSquared = lengthSquared(glm::cross(b - a, c - a)) / (longest + 1e-30);
    return std::sqrt(std::min(shortest, 2 * heightSquared));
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
