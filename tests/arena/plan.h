// Where the listener and the sources are in each frame, worked out from the map alone.
#pragma once

#include "arena/meshes.h"

inline constexpr int framesPerSecond = 60;

enum class Place : std::uint8_t {
    air,        // at an item or a spawn point, or carried by another player
    beyondAir,  // in a wall, outside the hull, or in a room that no air joins to the listener's
    opaqueBox,  // in a sealed box that was added to the map
    muffledBox, // the same, but the box loses muffledBoxLoss where materials are realistic
};
inline constexpr float muffledBoxLoss = 30; // dB

struct PlannedSource {
    Place place = Place::air;
    Point position{0};
    int framesAhead = 0;       // if not 0, it goes the listener's way, this far ahead
    std::vector<Triangle> box; // round it
};

struct Plan {
    // The listener tours the spawn points and items, walking and running by turns. Throws
    // std::exception if the map has no room for that.
    Plan(const Bsp& map, const Mesh& drawn, const Mesh& collision, int frameCount, unsigned seed);

    Point positionOf(const PlannedSource& source, int frame) const {
        return source.framesAhead != 0 ? tour[frame + source.framesAhead] : source.position;
    }

    int frames;
    std::vector<Point> tour; // a point a frame
    std::vector<PlannedSource> sources;
};
