// Slides a path's bends along their edges to minimise its length, using Newton's method.
#pragma once

#include "paths/shorten/bend.h"

namespace earshot::detail {

// The solver casts no rays, so the path that it proposes may pass through obstacles.
class EdgePointSolver {
public:
    void slide(Chain& chain);

    // Sets `at`, just off the edge, where both legs clear the edge's own faces.
    static void standOff(const Bend& before, Bend& bend, const Bend& after);

private:
    struct Row {
        Vec3 leg;       // the unit vector to the next point
        double inverse; // 1 / the length of that leg
        double start, low, high;
        double step, upper;
    };

    double measure(const Chain& chain);
    bool solve(const Chain& chain, bool coupled);

    Vector<Row> rows_;
};

} // namespace earshot::detail
