// Samples how one sound is heard at every pixel of a horizontal plane.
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
    float east = 0, south = 0; // its direction, which is shorter for a spread sound
    bool solid = false;        // the ear is inside something
    bool taken = false;        // measured, rather than interpolated
};

// Takes readings on a coarse grid, then closer and closer wherever neighbours differ or a wall
// passes. The rest are filled in.
class Survey {
public:
    Survey(EarshotWorld* world, const EarshotSourceDef& sound, const Plan& plan, Quantity quantity,
           bool everyPixel);

    // A cell is not subdivided if its corners differ by no more than `tolerance`. All values under
    // `least` count as equal.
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
    int stride_, lines_; // the grid's size, rounded up to whole coarse cells
    std::vector<Reading> readings_;
};

} // namespace earshot::picture
