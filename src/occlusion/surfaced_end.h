// Where a routed source's rays end, when it or the listener is on or just under a surface.
#pragma once

#include "geometry/surfacing.h"

namespace earshot::detail {

// Remembers what surfaced() says of one end.
class SurfacedEnd {
public:
    // Costs next to nothing while the end stands still and nothing near it changes.
    const Surfaced& at(const Level& level, const Obstacles& obstacles, const Vec3& position,
                       double depth) {
        if (position != position_ ||
            level.changes().touch(Bounds{position, position}.grown(surfacingReach(depth)), version_,
                                  ChangeKind::obstacle)) {
            position_ = position;
            surfaced_ = surfaced(level, obstacles, position, depth, false);
        }
        version_ = level.version();
        return surfaced_;
    }
    // Call when the obstacles or the depth change.
    void invalidate() { version_ = 0; }

private:
    Vec3 position_{0};
    Surfaced surfaced_;
    std::uint64_t version_ = 0; // of the level that it was last checked in; 0: never
};

} // namespace earshot::detail
