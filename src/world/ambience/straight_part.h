// The part of an area that is loudest along a straight line, through whatever lies on it. The
// source's rays start from the nearest point, which may be in a rock or under a roof, so this
// searches along a few spokes from there.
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
    // Tries only the one that was best, unless something has come in its way.
    void follow(AreaView& view);
    void clear() { line_.reset(); }

    // It may be silent. There is none if no spoke meets a part that sounds.
    const std::optional<Line>& line() const { return line_; }
    // The mean direction of the spokes, by their energy. Rain on all sides of a hut has none.
    const Vec3f& heading() const { return heading_; }

private:
    std::optional<Line> line_;
    Vec3 spoke_{0};
    Vec3f heading_{0};
};

} // namespace earshot::detail
