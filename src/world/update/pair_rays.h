// The occlusion rays of one source and listener, and whether they are up to date.
#pragma once

#include "occlusion/ray_group.h"
#include "world/update/placement.h"

namespace earshot::detail {

using ProbePlaces = std::array<Vec3, EARSHOT_MAX_PROBES>;
// A source's rays from `position`. The request borrows `probes`.
RayRequest aimedRequest(const SourceView& source, const Vec3& position, const Conventions& host,
                        const PathSettings& settings, ProbePlaces& probes);
// How many rays that is.
std::uint32_t rayCost(const SourceTraits& traits);
// What cast rays do to a sound at a distance.
Blockage blockageOf(const RayGroup& rays, const SourceTraits& traits, float distance,
                    const Settings& settings);

inline StraightLine straightLineOf(const RayGroup& rays, const Blockage& blockage, bool current) {
    const PartInSight& inSight = rays.inSight();
    return {.gains = rays.centre().gains,
            .crossesSolid = rays.centre().crossesSolid,
            .blockage = blockage.occlusion + blockage.obstruction,
            .current = current,
            .ofWalls = rays.smallThings().ofWalls(),
            .pastSmallThings = rays.smallThings().pastThem(),
            .shareInSight = inSight.share(),
            .directionInSight = inSight.share() > 0 ? inSight.direction() : Vec3f(0)};
}

// What the host's physics found for one pair.
struct HostAnswer {
    std::int32_t mode = 0;
    std::span<const Segment> rays;
    std::span<const Transmission> found;
    Transmission centre;
    std::uint32_t count = 0; // of the rays that it cast, feelers aside
};

class PairRays {
public:
    // From the most pressing to the least.
    enum class State : std::uint8_t {
        fresh,   // the source is new or has jumped, and nothing is known
        guessed, // a guess stands in, until the budget or the host's physics gives an answer
        due,     // they are out of date, and their turn has come
        stale,   // something has changed, which may or may not matter
        current,
        off
    };

    State state() const { return state_; }
    bool on() const { return state_ != State::off; }
    bool wanted() const { return state_ <= State::due; }

    void stop();
    void restart();
    // What they would find is known to differ, however little has moved.
    void invalidate();
    void noteChange() { state_ = std::min(state_, State::stale); }
    // For stale rays: finds out whether they are due.
    void takeTurn(const Level& level, const RayRequest& request, const RayEnd& listener);

    // Each of these four gives them new values, in update number `now`.
    void cast(const Level& level, const RayRequest& request, const RayEnd& listener,
              std::uint64_t now);
    // The centre ray alone stands in for the rest, which stay due.
    void castCentre(const Level& level, RayRequest request, const RayEnd& listener,
                    std::uint64_t now);
    void guess(const Segment& line, const Transmission& found, std::uint64_t now);
    // Small things and the part in sight are found in the meshes, as the paths that they join are.
    void takeFromHost(const HostAnswer& answer, const Level& level, const RayRequest& request,
                      const RayEnd& listener, std::uint64_t now);
    // What the host is to cast along: see RayGroup::lineFor().
    Segment lineFor(const Level& level, const RayRequest& request, const RayEnd& listener) {
        return group_.lineFor(level, request, listener);
    }
    // The host's physics has been asked for them, in this batch.
    void noteAsked(std::uint64_t batch);

    // Once an update, after any new values. True if blockageOf() may now differ.
    bool smooth(float step, double seconds, bool everyUpdate, std::uint64_t now);
    // The gains that the paths have made of them. They fall due if they now need more care.
    void noteShortWay(bool heard) { group_.noteShortWay(heard); }
    void noteHeard(const Bands& gains) {
        if (group_.noteHeard(gains)) {
            invalidate();
        }
    }

    std::uint32_t castIn(std::uint64_t update) const { return takenAt_ == update ? count_ : 0; }
    bool currentIn(std::uint64_t update) const {
        return state_ == State::current || castIn(update) > 0;
    }
    const RayGroup& group() const { return group_; }

    std::uint32_t waited = 0;       // updates spent over ray_budget
    std::uint64_t awaitedBatch = 0; // of the host's physics

private:
    void noteTaken(State next, std::uint32_t count, std::uint64_t now);

    State state_ = State::off;
    std::uint32_t count_ = 0;
    std::uint64_t takenAt_ = 0;
    RayGroup group_;
};

} // namespace earshot::detail
