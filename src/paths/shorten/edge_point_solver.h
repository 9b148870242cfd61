#pragma once

#include "paths/shorten/bend.h"

namespace earshot::detail {

// Slides bends along their edges to the shortest length. It casts no ray, so what it proposes may
// pass through something.
class EdgePointSolver {
public:
    void slide(Chain& chain);

    // Sets `at`, just off the edge, where both legs clear the edge's own faces.
    static void standOff(const Bend& before, Bend& bend, const Bend& after);

private:
    struct Row {
        Vec3 leg;       // the unit vector to the next point
        double inverse; // of that leg's length
        double start, low, high;
        double step, upper;
    };

    double measure(const Chain& chain);
    bool solve(const Chain& chain, bool coupled);

    Vector<Row> rows_;
};

} // namespace earshot::detail
