#pragma once

#include "geometry/carried_point.h"
#include "geometry/surfacing.h"
#include "paths/search/path_context.h"

namespace earshot::detail {

// Where the paths of a source or listener end: its position, unless that is on or in a surface.
class Endpoint {
public:
    struct Rules {
        std::span<const ObjectId> ignored{}; // it is moved to the surface of these, from any depth
        bool holdsInSolid = false; // it stays at its last place in the air, as a camera must
        bool insideOut = false;    // the listener's air counts as solid, so this may too
        bool buried = false;       // it was found in a solid, and may come near a surface unseen
    };

    void reset() { known_ = false; }
    void update(const PathContext& context, const Vec3& position, const Rules& rules);

    const Vec3& position() const { return position_; }
    const Vec3& place() const { return place_.world; }
    // Its place, with the large moving body that it is over, if any.
    const CarriedPoint& carried() const { return place_; }
    // Whether it has not moved from a point, other than with that point's carrier.
    bool isAt(const CarriedPoint& point, const Level& level) const;
    // Metres that its place moved in the last update, leaving out a ride on its carrier.
    double moved() const { return moved_; }
    bool crossed() const { return crossed_; } // through a surface, in the last update
    bool inside() const { return inside_; }   // kept up to date only with `holdsInSolid`

private:
    Vec3 position_{0};
    CarriedPoint place_;
    double moved_ = 0;
    std::uint64_t levelVersion_ = 0;
    std::uint64_t scopeVersion_ = 0;
    bool known_ = false;
    bool crossed_ = false;
    bool inside_ = false;
    bool insideOut_ = false;
};

} // namespace earshot::detail
