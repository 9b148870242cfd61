#include "geometry/silencers.h"

namespace earshot::detail {
namespace {

// A vector in each lane, laid out so that loops over the lanes become SIMD.
struct Lanes {
    std::array<float, Silencers::capacity> x, y, z;

    Vec3f get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    void set(std::size_t lane, const Vec3f& value) {
        x[lane] = value.x;
        y[lane] = value.y;
        z[lane] = value.z;
    }
};

// How far the ray's ends can move while it still passes through the front of every face: the least
// distance from its line to an edge's, and from its ends to a face's plane. Below 0 if it does not.
float slackThrough(const std::array<Lanes, 3>& corners, const TreeRay& ray) {
    // The floor keeps a degenerate face from giving 0 / 0.
    const auto size = [](const Vec3f& v) { return std::sqrt(glm::dot(v, v) + 1e-30F); };
    std::array<float, Silencers::capacity> slacks{};
    for (std::size_t lane = 0; lane < slacks.size(); ++lane) {
        const Vec3f a = corners[0].get(lane) - ray.origin;
        const Vec3f b = corners[1].get(lane) - ray.origin;
        const Vec3f c = corners[2].get(lane) - ray.origin;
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

} // namespace

bool Silencers::add(std::uint32_t face) {
    if (count_ == capacity) {
        return false;
    }
    faces_[count_++] = face;
    return true;
}

bool Silencers::silence(const Body& body, const TreeRay& ray) {
    const Vec3f startMoved = ray.origin - tested_.origin;
    const Vec3f endMoved = startMoved + (ray.direction - tested_.direction);
    if (body.version == testedVersion_ &&
        std::max(glm::dot(startMoved, startMoved), glm::dot(endMoved, endMoved)) <
            slack_ * slack_) {
        return true;
    }
    const Mesh& mesh = *body.mesh;
    const auto vertices = mesh.treeVertices();
    Remainder remainder = start;
    std::array<Lanes, 3> corners; // NOLINT(*-member-init)
    for (std::size_t lane = 0; lane < capacity; ++lane) {
        const bool spare = lane >= count_;
        const std::uint32_t face = faces_[spare ? 0 : lane];
        if (face >= mesh.faces().size()) {
            return false;
        }
        remainder.add(spare ? Remainder{} : body.remainders[mesh.slot(face)]);
        for (std::size_t corner = 0; corner < 3; ++corner) {
            corners[corner].set(lane, vertices[mesh.faces()[face][corner]]);
        }
    }
    const auto margin = static_cast<float>(4 * body.tolerance * body.stretch);
    slack_ = remainder.silent() ? std::max(0.F, slackThrough(corners, ray) - margin) : 0;
    tested_ = ray;
    testedVersion_ = body.version;
    return slack_ > 0;
}

} // namespace earshot::detail
