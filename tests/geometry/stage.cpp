#include "geometry/stage.h"

namespace earshot::detail::testing {

Soup& Soup::add(const Triangle& triangle, std::uint16_t slot) {
    triangles.push_back(triangle);
    slots.push_back(slot);
    return *this;
}

Soup& Soup::box(const Vec3& min, const Vec3& max, std::uint16_t slot) {
    for (int axis = 0; axis < 3; ++axis) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        if (min[u] == max[u] || min[v] == max[v]) {
            continue;
        }
        std::array<Vec3, 4> corners{max, max, max, max};
        corners[0][u] = corners[3][u] = min[u];
        corners[0][v] = corners[1][v] = min[v];
        add({corners[0], corners[1], corners[2]}, slot);
        add({corners[0], corners[2], corners[3]}, slot);
        if (min[axis] < max[axis]) {
            for (Vec3& corner : corners) {
                corner[axis] = min[axis];
            }
            add({corners[2], corners[1], corners[0]}, slot);
            add({corners[3], corners[2], corners[0]}, slot);
        }
    }
    return *this;
}

Soup& Soup::slab(double from, double to, std::uint16_t slot) {
    return box({from, -5, -5}, {to, 5, 5}, slot);
}

Soup& Soup::insideOut() {
    for (Triangle& triangle : triangles) {
        std::swap(triangle[1], triangle[2]);
    }
    return *this;
}

Soup& Soup::doubleSided() {
    const Soup other = Soup(*this).insideOut();
    for (std::size_t face = 0; face < other.triangles.size(); ++face) {
        add(other.triangles[face], other.slots[face]);
    }
    return *this;
}

Soup& Soup::transform(const Mat3& linear, const Vec3& shift) {
    for (Triangle& triangle : triangles) {
        for (Vec3& corner : triangle) {
            corner = linear * corner + shift;
        }
    }
    return *this;
}

Material lossy(float obstruction, float decibels, float thickness) {
    Material material;
    material.obstruction = obstruction;
    material.loss = decibels;
    material.thickness = thickness;
    return material;
}

ObjectState Stage::object(const Soup& soup, std::initializer_list<Material> materials) const {
    Vector<Vec3f> vertices;
    Vector<Mesh::Face> faces;
    for (const Triangle& triangle : soup.triangles) {
        const auto first = static_cast<std::uint32_t>(vertices.size());
        faces.push_back({first, first + 1, first + 2});
        for (const Vec3& corner : triangle) {
            vertices.emplace_back(corner);
        }
    }
    ObjectState state;
    state.mesh = makeShared<Mesh>(device, std::move(vertices), std::move(faces),
                                  Vector<std::uint16_t>(soup.slots.begin(), soup.slots.end()));
    state.materials = materials;
    return state;
}

ObjectId Stage::add(const ObjectState& state) {
    builder.set(++lastId_, state);
    return lastId_;
}

Mat3 Random::rotation() {
    const Vec3 x = glm::normalize(point(1));
    const Vec3 y = glm::normalize(glm::cross(x, point(1)));
    return {x, y, glm::cross(x, y)};
}

} // namespace earshot::detail::testing
