// Finds the part of an area that is loudest along a straight line, through any walls on that line.
// The source's rays start from the nearest point, which may be in a rock or under a roof, so this
// searches from there in a few directions, called spokes.
#pragma once

#include "geometry/transmission.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

class StraightPart {
public:
    struct Line {
        Vec3 point;
        Transmission through;
        float loudness; // its energy, summed over the bands
    };

    // Tries every spoke.
    void find(AreaView& view);
    // Tries only the spoke that was best, unless an obstacle has made it much quieter.
    void follow(AreaView& view);
    void clear() { line_.reset(); }

    // The best line, which may be silent. There is none if no spoke meets a part that sounds.
    const std::optional<Line>& line() const { return line_; }
    // The mean direction of the spokes' lines, weighted by energy. It is zero for rain on all sides
    // of a hut.
    const Vec3f& heading() const { return heading_; }

private:
    std::optional<Line> line_;
    Vec3 spoke_{0};
    Vec3f heading_{0};
};

} // namespace earshot::detail
