#include "reflections/zones/map_carrier.h"

#include <glm/matrix.hpp>

#include "reflections/zones/sphere_directions.h"

namespace earshot::detail {
namespace {

// The host does not mark vehicles, so a listener counts as aboard when most of the surfaces round
// it move. A listener on a moving crate in a hall is therefore not aboard.
const Body* vehicleRound(const Level& level, std::uint32_t layers, const Vec3& listener) {
    if (!level.hasMovingSolids()) {
        return nullptr;
    }
    constexpr std::uint32_t rays = 32;
    const SurfaceTracer tracer(level, layers, {});
    std::array<const Body*, rays> moving{};
    std::size_t movingHits = 0;
    std::size_t restingHits = 0;
    SphereDirections directions(rays);
    for (std::uint32_t ray = 0; ray < rays; ++ray) {
        if (const auto hit = tracer.firstHit(listener, directions.next());
            hit && !hit->body->door) {
            if (hit->body->moving) {
                moving[movingHits++] = hit->body;
            } else {
                ++restingHits;
            }
        }
    }
    const std::span met(moving.data(), movingHits);
    return movingHits > restingHits
               ? std::ranges::max(met, {},
                                  [&](const Body* body) { return std::ranges::count(met, body); })
               : nullptr;
}

} // namespace

MapFrame MapCarrier::frameIn(const Level& level) const {
    const Body* body = carrier_ != 0 ? level.find(carrier_) : nullptr;
    if (body == nullptr || (body->linear == linear_ && body->position == position_)) {
        return frame_;
    }
    const Mat3 motion = body->linear * glm::inverse(linear_);
    // The frame stays a pure rotation, whatever becomes of the carrier's scale.
    const Mat3 turned = motion * frame_.turn;
    const Vec3 x = glm::normalize(turned[0]);
    const Vec3 z = glm::normalize(glm::cross(x, turned[1]));
    return {Mat3(x, glm::cross(z, x), z), body->position + motion * (frame_.shift - position_),
            frame_.rayTurn};
}

void MapCarrier::update(const Level& level, std::uint32_t layers, const Vec3& listener) {
    frame_ = frameIn(level);
    const Body* body = vehicleRound(level, layers, listener);
    carrier_ = body != nullptr ? body->id : 0;
    if (body != nullptr) {
        linear_ = body->linear;
        position_ = body->position;
    } else {
        // The map stays as the last ride turned it, since turning it back would discard every tile.
        // The rays do turn back, so that what they meet does not depend on that ride.
        frame_.rayTurn = glm::transpose(frame_.turn);
    }
}

} // namespace earshot::detail
