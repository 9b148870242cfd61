#include "geometry/silencers.h"

namespace earshot::detail {

// How far the ray's ends can move while it still passes through the front of every face: the least
// distance from its line to an edge's, and from its ends to a face's plane. Below 0 if it does not.
float Silencers::slackOf(const TreeRay& ray) const {
    // The floor keeps a degenerate face from giving 0 / 0.
    const auto size = [](const Vec3f& v) { return std::sqrt(glm::dot(v, v) + 1e-30F); };
    std::array<float, capacity> slacks{};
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
    float least = slacks[0];
    for (const float slack : slacks) {
        least = glm::min(least, slack);
    }
    return least;
}

bool Silencers::add(const Body& body, std::uint32_t face) {
    if (count_ == capacity) {
        return false;
    }
    body_ = body.id;
    bodyVersion_ = body.version;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3f& vertex = body.mesh->treeVertices()[body.mesh->faces()[face][corner]];
        // The lanes to spare repeat it.
        for (std::size_t lane = count_; lane < capacity; ++lane) {
            corners_[corner].x[lane] = vertex.x;
            corners_[corner].y[lane] = vertex.y;
            corners_[corner].z[lane] = vertex.z;
        }
    }
    ++count_;
    return true;
}

bool Silencers::silence(const Body& body, const TreeRay& ray) {
    if (body.version != bodyVersion_) {
        return false;
    }
    const Vec3f startMoved = ray.origin - tested_.origin;
    const Vec3f endMoved = startMoved + (ray.direction - tested_.direction);
    if (std::max(glm::dot(startMoved, startMoved), glm::dot(endMoved, endMoved)) <
        slack_ * slack_) {
        return true;
    }
    slack_ = std::max(0.F, slackOf(ray) - static_cast<float>(4 * body.tolerance * body.stretch));
    tested_ = ray;
    return slack_ > 0;
}

} // namespace earshot::detail
