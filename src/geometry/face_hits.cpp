#include "geometry/face_hits.h"

namespace earshot::detail {
namespace {

// Each front face is a crossing of its own, whatever it is paired with, so the front faces alone
// give the most that can be left of a sound.
class Remainder {
public:
    // False if this face's loss is not sure.
    bool pass(const Body& body, std::uint16_t slot) {
        const Material& material = body.materials[slot];
        const float gain = body.peakGains[slot];
        if (body.door || material.passable || (material.thickness > 0 && gain > 0)) {
            return false;
        }
        loudest_ *= gain;
        value_ += material.obstruction;
        return true;
    }
    bool silent() const { return loudest_ < inaudibleGain && value_ >= 1; }

private:
    float loudest_ = 1;
    float value_ = 0;
};

// Möller and Trumbore's test, for a front face that is hit well inside its edges.
std::optional<TreeHit> frontHit(const Mesh& mesh, std::uint32_t face, const TreeRay& ray) {
    const auto vertices = mesh.treeVertices();
    const Mesh::Face& corners = mesh.faces()[face];
    const Vec3 a(vertices[corners[0]]);
    const Vec3 ab = Vec3(vertices[corners[1]]) - a;
    const Vec3 ac = Vec3(vertices[corners[2]]) - a;
    const Vec3 normal = glm::cross(ab, ac);
    const Vec3 start = Vec3(ray.origin) - a;
    const Vec3 turn = glm::cross(start, Vec3(ray.direction));
    const double whole = -glm::dot(normal, Vec3(ray.direction));
    const double u = glm::dot(ac, turn);
    const double v = -glm::dot(ab, turn);
    const double t = glm::dot(start, normal);
    if (std::min({u, v, whole - u - v}) > 2 * edgeWidth * whole && t > 0 && t < whole) {
        return TreeHit{face, static_cast<float>(t / whole), Vec3f(normal), false};
    }
    return std::nullopt;
}

} // namespace

inline bool FaceHits::counts(const TreeHit& hit, float facing) const {
    const std::uint16_t slot = body_.mesh->slot(hit.face);
    if (passableOnly_ ? body_.roles[slot] != Role::passable
                      : body_.materials[slot].obstruction <= 0) {
        return false;
    }
    // By the nearer end's height over the face's plane, which holds at grazing angles too.
    const Vec3 normal = body_.upright ? Vec3(hit.normal) : Vec3(hit.normal) * body_.inverse;
    const double height = std::min(local_.skipped > 0 ? 1 : hit.t, 1 - hit.t) * facing;
    return height * height > body_.tolerance * body_.tolerance * lengthSquared(normal);
}

FaceHits::Outcome FaceHits::gather(float begin, float end, Silencers* silencers) {
    count_ = 0;
    Remainder remainder;
    Silencers noted{body_.id};
    const auto keep = [&](const TreeHit& hit) {
        const float facing = glm::dot(hit.normal, local_.ray.direction);
        if (hit.t < begin || hit.t >= end || !counts(hit, facing)) {
            return false;
        }
        const std::uint16_t slot = body_.mesh->slot(hit.face);
        hits_[count_++] = {hit.t, hit.face, slot, facing < 0, hit.onEdge};
        if (silencers != nullptr && facing < 0 && !hit.onEdge && remainder.pass(body_, slot)) {
            noted.faces[noted.count++ % noted.faces.size()] = hit.face;
        }
        return remainder.silent() || count_ == hits_.size();
    };
    const RayTree::Accept accept = keep;
    TreeRay ray = local_.ray;
    ray.begin = std::max(0.F, begin - 1e-6F);
    ray.end = std::min(1.F, end + 1e-6F);
    if (!tree().anyHit(ray, &accept)) {
        return Outcome::complete;
    }
    if (silencers == nullptr || !remainder.silent()) {
        return Outcome::full;
    }
    *silencers = noted.count <= noted.faces.size() ? noted : Silencers{};
    return Outcome::silent;
}

bool FaceHits::silencedBy(const Silencers& silencers) const {
    const Mesh& mesh = *body_.mesh;
    Remainder remainder;
    for (const std::uint32_t face : std::span(silencers.faces.data(), silencers.count)) {
        const auto hit =
            face < mesh.faces().size() ? frontHit(mesh, face, local_.ray) : std::nullopt;
        if (!hit || !counts(*hit, glm::dot(hit->normal, local_.ray.direction))) {
            return false;
        }
        remainder.pass(body_, mesh.slot(face));
    }
    return remainder.silent();
}

} // namespace earshot::detail
