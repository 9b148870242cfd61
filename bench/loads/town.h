// The level that most loads add to: a grid of buildings, each of 64 rooms on four storeys.
#pragma once

#include "stage.h"

namespace bench {

inline constexpr int usualSourceCount = 256;
inline constexpr int townRooms = 4;     // along each side of a building
inline constexpr double blockSide = 36; // metres: a building and its street

struct TownOptions {
    int blocksX = 2, blocksZ = 2;
    int sources = usualSourceCount;
};

// Sources are in the rooms and the streets. The listener walks through the first building.
void buildTown(Stage& stage, const TownOptions& options = {});

// Random coordinates: along a row of rooms and clear of their walls, and upwards.
double randomInRooms(Dice& dice, int rooms);
double randomHeight(Dice& dice, int storeys);

} // namespace bench
