// Keeps a map's frame fixed to the vehicle that its listener is aboard. The map then stays right
// however the vehicle moves, and only the shore seems to change.
#pragma once

#include "reflections/zones/surface_tracer.h"

namespace earshot::detail {

class MapCarrier {
public:
    // The frame in any version of the level, earlier or later.
    MapFrame frameIn(const Level& level) const;
    // Looks for the vehicle round a listener. The frame goes on from where it is, with no jump.
    void update(const Level& level, std::uint32_t layers, const Vec3& listener);

private:
    MapFrame frame_;       // as of the last update
    ObjectId carrier_ = 0; // 0: none
    Mat3 linear_{1};       // the carrier's, as of then
    Vec3 position_{0};
};

} // namespace earshot::detail
