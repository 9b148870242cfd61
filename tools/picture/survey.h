// Listens to one sound all over a level plane.
#pragma once

#include "picture/level.h"
#include "picture/quantity.h"

namespace earshot::picture {

// The plane's pixels, seen from above: +X is to the right, and +Z is down.
struct Plan {
    Point corner{0}; // x and z of the top left
    double metresPerPixel = 1;
    int columns = 0, rows = 0;
    double height = 0;

    Point pixelOf(Place place) const { return (Point(place.x, place.z) - corner) / metresPerPixel; }
    // Of the pixel's centre.
    EarshotVec3 placeAt(int column, int row) const {
        return {corner.x + (column + 0.5) * metresPerPixel, height,
                corner.y + (row + 0.5) * metresPerPixel};
    }
    Rect pixels() const { return {{0, 0}, {columns, rows}}; }
};

struct Reading {
    float value = 0;
    float level = 0;           // dB
    float east = 0, south = 0; // where it is heard from, shorter as it spreads
    bool solid = false;        // the ear is inside something
    bool taken = false;        // and not filled in from its neighbours
};

// Takes readings on a coarse grid, then closer and closer wherever neighbours differ or a wall
// passes. The rest are filled in.
class Survey {
public:
    Survey(EarshotWorld* world, const EarshotSourceDef& sound, const Plan& plan, Quantity quantity,
           bool everyPixel);

    // Neighbours that differ by no more than `tolerance` have nothing between them, and all values
    // under `least` are alike.
    void refine(const std::vector<Wall>& walls, double tolerance, double least);

    const Reading& at(int column, int row) const { return readings_[row * stride_ + column]; }

private:
    void take(const std::vector<uint8_t>& wanted);
    bool isRough(int column, int row, int step, double tolerance, double least) const;
    void fillIn(int column, int row, int step);

    EarshotWorld* world_;
    EarshotSourceDef sound_;
    Plan plan_;
    Quantity quantity_;
    int coarsest_;
    int stride_, lines_; // whole coarse cells, with both their edges
    std::vector<Reading> readings_;
};

} // namespace earshot::picture
