// A floor plan, coloured by how one source is heard at each point.
#pragma once

#include "picture/survey.h"
#include "scene/player.h"

namespace earshot::picture {

struct MapOptions {
    std::string title; // of the level
    size_t source = 0;
    size_t listener = 0; // marked on the map, and used for the debug drawing
    Quantity quantity;
    std::optional<double> height; // by default the listener's, or else the source's
    std::optional<Rect> area;     // x and z; by default round the walls
    std::optional<Point> range;   // of the legend: least and greatest
    int columns = 640, rows = 0;  // with no rows, `columns` is the longer side
    uint32_t drawFlags = 0;
    bool arrows = true;
    bool everyPixel = false;
};

struct Map {
    Figure figure;
    Plan plan;
    Point corner; // of the plan, in the figure
    Point range;
};

// The player is deterministic, and has been updated to the time wanted. Throws scene::Error.
Map drawMap(const scene::Player& player, const MapOptions& options);

} // namespace earshot::picture
