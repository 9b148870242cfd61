// The occlusion rays of one source and listener, and whether they are up to date.
#pragma once

#include "occlusion/ray_group.h"
#include "world/update/placement.h"

namespace earshot::detail {

using ProbePlaces = std::array<Vec3, EARSHOT_MAX_PROBES>;
// The request for a source's rays from `position`. The request points into `probes`.
RayRequest aimedRequest(const SourceView& source, const Vec3& position, const Conventions& host,
                        const PathSettings& settings, ProbePlaces& probes);
// The number of rays that a source's request costs.
std::uint32_t rayCost(const SourceTraits& traits);
// The blockage that the cast rays give a sound that is `distance` metres away.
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
    std::uint32_t count = 0; // the rays that the host cast, not counting feelers
};

class PairRays {
public:
    // The states are in order from the most urgent to the least.
    enum class State : std::uint8_t {
        fresh,   // the source is new or has jumped, and nothing is known
        guessed, // a guess stands in, until the budget or the host's physics gives an answer
        due,     // the rays are out of date, and their turn has come
        stale,   // something has changed, which may or may not matter
        current,
        off
    };

    State state() const { return state_; }
    bool on() const { return state_ != State::off; }
    bool wanted() const { return state_ <= State::due; }

    void stop();
    void restart();
    // Makes the rays due, because their result is known to differ even if nothing has moved.
    void invalidate();
    void noteChange() { state_ = std::min(state_, State::stale); }
    // Checks whether stale rays are really out of date, and makes them `due` or `current`.
    void takeTurn(const Level& level, const RayRequest& request, const RayEnd& listener);

    // Each of these four gives the rays new values, in update number `now`.
    void cast(const Level& level, const RayRequest& request, const RayEnd& listener,
              std::uint64_t now);
    // Casts only the centre ray, which stands in for the rest. They stay due.
    void castCentre(const Level& level, RayRequest request, const RayEnd& listener,
                    std::uint64_t now);
    void guess(const Segment& line, const Transmission& found, std::uint64_t now);
    // Small obstacles and the part in sight are still found in the meshes, because they are
    // combined with paths, which use the meshes too.
    void takeFromHost(const HostAnswer& answer, const Level& level, const RayRequest& request,
                      const RayEnd& listener, std::uint64_t now);
    // The line for the host to cast along: see RayGroup::lineFor().
    Segment lineFor(const Level& level, const RayRequest& request, const RayEnd& listener) {
        return group_.lineFor(level, request, listener);
    }
    // Records that the rays were sent to the host's physics in `batch`.
    void noteAsked(std::uint64_t batch);

    // Call once in each update, after any new values. Returns true if blockageOf() may now differ.
    bool smooth(float step, double seconds, bool everyUpdate, std::uint64_t now);
    // These two tell the rays what the paths found. If the last cast skipped a small obstacle that
    // is now audible, noteHeard() makes the rays due.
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
    std::uint64_t awaitedBatch = 0; // the batch that the host's physics has yet to answer; 0: none

private:
    void noteTaken(State next, std::uint32_t count, std::uint64_t now);

    State state_ = State::off;
    std::uint32_t count_ = 0;
    std::uint64_t takenAt_ = 0;
    RayGroup group_;
};

} // namespace earshot::detail
