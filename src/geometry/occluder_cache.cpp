#include "geometry/occluder_cache.h"

namespace earshot::detail {

// For each face, how far the ray's ends can move while the ray still passes through its front. That
// is the least distance from the ray's line to an edge's line, or from an end to the face's plane.
// It is negative if the ray does not pass through.
OccluderCache::Slacks OccluderCache::slacksOf(const TreeRay& ray) const {
    // The small constant keeps a degenerate face from giving 0 / 0.
    const auto size = [](const Vec3f& v) { return std::sqrt(glm::dot(v, v) + 1e-30F); };
    Slacks slacks{};
    for (std::size_t lane = 0; lane < slacks.size(); ++lane) {
        const Vec3f a = corners_[0][lane] - ray.origin;
        const Vec3f b = corners_[1][lane] - ray.origin;
        const Vec3f c = corners_[2][lane] - ray.origin;
        const auto within = [&](const Vec3f& from, const Vec3f& to) {
            const Vec3f inwards = glm::cross(to - from, ray.direction);
            return glm::dot(from, inwards) / -size(inwards);
        };
        const Vec3f normal = glm::cross(b - a, c - a);
        const float height = glm::min(-glm::dot(a, normal), glm::dot(a - ray.direction, normal));
        slacks[lane] = glm::min(glm::min(within(a, b), within(b, c)),
                                glm::min(within(c, a), height / size(normal)));
    }
    return slacks;
}

void OccluderCache::place(const Mesh& mesh, std::uint32_t face, std::size_t lane) {
    faces_[lane] = face;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3f& vertex = mesh.treeVertices()[mesh.faces()[face][corner]];
        corners_[corner].x[lane] = vertex.x;
        corners_[corner].y[lane] = vertex.y;
        corners_[corner].z[lane] = vertex.z;
    }
}

bool OccluderCache::add(const Body& body, std::uint32_t face) {
    if (count_ == capacity) {
        return false;
    }
    body_ = body.id;
    bodyVersion_ = body.version;
    place(*body.mesh, face, count_++);
    return true;
}

// A ray that leaves a triangle has most likely gone into the other half of its quad.
bool OccluderCache::swapForNeighbour(const Body& body, std::size_t lane, double breadth) {
    const Mesh& mesh = *body.mesh;
    const std::uint32_t other = faces_[lane] ^ 1U;
    const auto held = std::span(faces_).first(count_);
    if (other >= mesh.faces().size() || mesh.slot(other) != mesh.slot(faces_[lane]) ||
        std::ranges::find(held, other) != held.end() ||
        (breadth > 0 && !body.isBroad(other, breadth))) {
        return false;
    }
    place(mesh, other, lane);
    return true;
}

bool OccluderCache::silence(const Body& body, const TreeRay& ray, double breadth) {
    if (body.version != bodyVersion_) {
        return false;
    }
    const Vec3f startMoved = ray.origin - tested_.origin;
    const Vec3f endMoved = startMoved + (ray.direction - tested_.direction);
    if (std::max(glm::dot(startMoved, startMoved), glm::dot(endMoved, endMoved)) <
        slack_ * slack_) {
        return true;
    }
    const auto margin = static_cast<float>(4 * body.tolerance * body.stretch);
    tested_ = ray;
    slack_ = 0;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const Slacks slacks = slacksOf(ray);
        float least = slacks[0];
        for (std::size_t lane = 1; lane < capacity; ++lane) {
            least = glm::min(least, lane < count_ ? slacks[lane] : least);
        }
        if (least > margin) {
            slack_ = least - margin;
            return true;
        }
        const auto worst = std::ranges::find(slacks, least) - slacks.begin();
        if (!(least < 0) || !swapForNeighbour(body, static_cast<std::size_t>(worst), breadth)) {
            break;
        }
    }
    return false;
}

} // namespace earshot::detail
