// Moves the end of a source's rays out into the air when the source or the listener is on or just
// under a surface. Only sources with pathing use this.
#pragma once

#include "geometry/surfacing.h"

namespace earshot::detail {

// Caches the result of surfaced() for one end.
class SurfacedEnd {
public:
    // This is nearly free while the end stands still and nothing near it changes.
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
    std::uint64_t version_ = 0; // the level version that the result was last checked in; 0: never
};

} // namespace earshot::detail
