// Tracks where the paths of a source or listener end. A position on or in a solid is moved out to a
// place in the air, and a place above a large moving body is carried along with that body.
#pragma once

#include "geometry/carried_point.h"
#include "geometry/surfacing.h"
#include "paths/search/path_context.h"

namespace earshot::detail {

// position() is what the host set, and place() is the point in the air where paths end.
class Endpoint {
public:
    struct Rules {
        // The endpoint is moved out of these objects from any depth.
        std::span<const ObjectId> ignored{};
        // On entering a solid, keep the last place in the air, as for a camera.
        bool holdsInSolid = false;
        // The listener seems to be in a solid, so the level may be inside out.
        bool insideOut = false;
        bool buried = false; // the endpoint was in a solid, so every move must recheck the surfaces
        bool rests = false;  // it has been still for SearchScheduler::finalAfter seconds
    };

    void reset() { known_ = false; }
    void update(const PathContext& context, const Vec3& position, const Rules& rules);

    const Vec3& position() const { return position_; }
    const Vec3& place() const { return place_.world; }
    // The place, with the large moving body that it is above, if any.
    const CarriedPoint& carried() const { return place_; }
    // Whether the place is still at `point`, apart from any movement of that point's carrier.
    bool isAt(const CarriedPoint& point, const Level& level) const;
    // Metres that the place moved in the last update, not counting its carrier's movement.
    double moved() const { return moved_; }
    bool crossed() const { return crossed_; } // whether the last update passed through a surface
    bool inside() const { return inside_; }   // kept up to date only with `holdsInSolid`

private:
    Vec3 position_{0};
    CarriedPoint place_;
    double moved_ = 0;
    std::uint64_t levelVersion_ = 0;
    std::uint64_t scopeVersion_ = 0;
    bool examined_ = false; // its last move looked at the surfaces round it
    bool known_ = false;
    bool crossed_ = false;
    bool inside_ = false;
    bool insideOut_ = false;
};

} // namespace earshot::detail
