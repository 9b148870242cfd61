#include "paths/shorten/edge_sample.h"

namespace earshot::detail {
namespace {

// Hashes a body's shape and which of its faces are solid, but not its pose.
std::uint64_t hashOfShape(const Body& body) {
    std::uint64_t hash = hashOf(
        reinterpret_cast<std::uintptr_t>(body.mesh.get()) + scramble(body.id),
        {static_cast<double>(body.mesh->faces().size()), roundedLength(glm::length(body.linear[0])),
         roundedLength(glm::length(body.linear[1])), roundedLength(glm::length(body.linear[2]))});
    for (const std::uint16_t slot : body.mesh->usedSlots()) {
        hash = scramble(hash + (body.roles[slot] == Role::solid ? 1 : 2));
    }
    return hash;
}

} // namespace

std::uint64_t NeighbourHashes::at(const Level& level, std::uint32_t layers, const Vec3& point) {
    constexpr double cellSize = 3; // metres
    const Vec3 corner = glm::floor(point / cellSize) * cellSize;
    return byCell_.get(
        hashOf(level.restingVersion() << 32U | layers, {corner.x, corner.y, corner.z}), [&] {
            std::uint64_t hash = layers;
            level.anyObstacleNear(Bounds{corner, corner + cellSize}.grown(reach),
                                  Obstacles::mapped(layers), [&](const Body& body, Role) {
                                      hash += scramble(scramble(body.id) + body.version);
                                      return false;
                                  });
            return hash;
        });
}

EdgeSample::EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t)
    : level_(level), solids_(Obstacles::mapped(layers)), t_(t),
      point_(edge.origin + edge.along * t), along_(edge.along) {}

EdgeSample::EdgeSample(const Level& level, std::uint32_t layers, const Edge& edge, double t,
                       NeighbourHashes& neighbours)
    : EdgeSample(level, layers, edge, t) {
    const Body* own = nullptr;
    bool othersMove = false;
    if (level.hasMovingSolids()) {
        level.anyObstacleNear(Bounds{point_, point_}.grown(moverReach),
                              {.layers = layers, .resting = false, .slim = false},
                              [&](const Body& body, Role) {
                                  own = body.id == edge.body ? &body : own;
                                  othersMove = othersMove || body.id != edge.body;
                                  return false;
                              });
    }
    // A vehicle's edge is measured against that vehicle alone, so the result survives its movement.
    if (own != nullptr && !othersMove && !nearsRestingFace()) {
        vehicle_ = own;
        nearKey_ = farKey_ =
            hashOf(hashOfShape(*own), {3.0 * edge.face + edge.corner, roundedLength(t)});
        return;
    }
    solids_.moving = own != nullptr || othersMove;
    const std::uint64_t place =
        hashOf(layers, {point_.x, point_.y, point_.z, along_.x, along_.y, along_.z});
    farKey_ = place ^ scramble(solids_.moving ? ~level.version() : level.restingVersion());
    nearKey_ = solids_.moving ? farKey_ : place ^ neighbours.at(level, layers, point_);
}

bool EdgeSample::nearsRestingFace() const {
    const Bounds region = Bounds{point_, point_}.grown(moverReach);
    return level_.anyObstacleNear(region, solids_, [&](const Body& body, Role role) {
        return body.anyFaceNear(region,
                                [&](std::uint32_t face) { return body.role(face) == role; });
    });
}

bool EdgeSample::cut(Slice& slice, const Slice::Disc& disc, std::size_t mostFaces) const {
    return vehicle_ != nullptr ? slice.cut(*vehicle_, Role::solid, disc, mostFaces)
                               : slice.cut(level_, solids_, disc, mostFaces);
}

double EdgeSample::room(Slice& slice, const Vec3& from, const Vec3& direction, const Vec3& through,
                        double half, double reach) const {
    // Advance this many metres per slice, since a slice's cost grows with the faces in its bounding
    // sphere. Dense detail needs the short step.
    constexpr double longStretch = 1.2;
    constexpr double shortStretch = 0.3;
    double stretch = std::min(longStretch, reach);
    double start = 0;
    while (start < reach) {
        const double centre = start + stretch / 2;
        if (!cut(slice,
                 {from + direction * centre, direction, through, std::hypot(stretch / 2, half)})) {
            if (std::exchange(stretch, shortStretch) == shortStretch) {
                break;
            }
            continue;
        }
        if (const double x = slice.firstAlongX(-stretch / 2, half); x <= stretch / 2) {
            return centre + x;
        }
        start += stretch;
    }
    return infinity;
}

Vec3f EdgeSample::stored(const Vec3& offset) const {
    if (vehicle_ == nullptr) {
        return Vec3f(offset);
    }
    const Vec3 own = vehicle_->inverse * offset / vehicle_->stretch;
    return {roundedLength(own.x), roundedLength(own.y), roundedLength(own.z)};
}

Vec3 EdgeSample::restored(const Vec3f& offset) const {
    return vehicle_ != nullptr ? vehicle_->linear * Vec3(offset) * vehicle_->stretch : Vec3(offset);
}

} // namespace earshot::detail
