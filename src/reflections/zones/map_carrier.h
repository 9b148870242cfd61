// Keeps the frame of a zone map fixed to the vehicle that its listener is aboard. The vehicle's
// zones then stay valid however it moves, and only the world outside seems to change.
#pragma once

#include "reflections/zones/surface_tracer.h"

namespace earshot::detail {

class MapCarrier {
public:
    // Returns the map's frame in any version of the level, earlier or later.
    MapFrame frameIn(const Level& level) const;
    // Looks for a vehicle round the listener. The frame continues from where it is, with no jump.
    void update(const Level& level, std::uint32_t layers, const Vec3& listener);

private:
    MapFrame frame_;       // as of the last update
    ObjectId carrier_ = 0; // the vehicle; 0: none
    Mat3 linear_{1};       // the vehicle's transform at the last update
    Vec3 position_{0};
};

} // namespace earshot::detail
