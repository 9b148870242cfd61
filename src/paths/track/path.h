// One path from a source to a listener. The path follows its ends and the level from update to
// update, and is retightened only when its bends come under enough tension.
#pragma once

#include <utility>

#include "geometry/carried_point.h"
#include "paths/search/path_context.h"
#include "paths/shorten/path_shortener.h"
#include "paths/track/path_openings.h"

namespace earshot::detail {

// The facts about a path's two ends that are needed to follow and measure it.
struct PathEnds {
    Vec3 source{0};
    Vec3 listener{0};
    double distance = 0;
    CarriedPoint carriedSource;
    CarriedPoint carriedListener;
    const Attenuation* attenuation = nullptr; // null: paths lose nothing more to distance
    std::span<const ObjectId> ignored;        // doors that cost this sound nothing
    bool reversed = false;    // the sound is heard at the chain's start, not its end
    bool directional = false; // the sound has a cone, so a path's direction of departure matters
};

class Path {
public:
    // The smoothed state of the path, which PathSmoother maintains.
    struct Heard {
        Bands share = 0; // this path's fraction of the energy of all the paths
        Bands target = 0;
        Vec3f direction{0};
        Vec3f departure{0};
    };

    // The chain's legs must be clear of everything except doors and slim movers.
    Path(const Chain& chain, const PathContext& context, const PathEnds& ends,
         OpeningFinder& openings);
    // Makes a path from a chain that need not be clear. `passed` is the share of energy that its
    // doors pass, and `narrowing` is as in narrowingOf(). An estimate cannot follow(), only
    // coast().
    static Path estimate(const Chain& chain, const Bands& passed, float narrowing,
                         const PathContext& context, const PathEnds& ends);

    // Moves the ends, keeping the path clear and tight. The path is lost if that is impossible.
    // Unless `wrapsSlim` is set, the path passes through slim movers, such as people.
    void follow(const PathContext& context, const PathEnds& ends, bool wrapsSlim,
                PathShortener& shortener);
    // Remeasures the path to new ends without casting rays, leaving its bends in place.
    void coast(const Level& level, const PathEnds& ends);
    // Tightens the path thoroughly, removing the slight slack that follow() leaves.
    void finish(const PathContext& context, const PathEnds& ends, PathShortener& shortener);
    // Whether a change of kind `least` or above has happened near the path since it was last
    // checked.
    bool isTouched(const Level& level, ChangeKind least) const;
    // Makes follow() retest the whole path. Call this when the set of obstacles is redefined.
    void invalidate() { levelVersion_ = 0; }
    // Records that the path is still valid in this version of the level.
    void noteUntouched(const Level& level) { levelVersion_ = level.version(); }

    void lose() { state_ = State::lost; }
    // Takes over another path's id and smoothed state, which leaves the other path silent.
    void takeOver(Path& other) {
        id = other.id;
        heard = std::exchange(other.heard, {});
    }

    bool live() const { return state_ != State::lost; } // a lost path is only fading out
    bool estimated() const { return state_ == State::estimated; }
    bool direct() const { return direct_; }
    const Chain& chain() const { return chain_; }
    float length() const { return length_; }
    float detour(double distance) const {
        return direct_ ? 0 : std::max(0.F, length_ - static_cast<float>(distance));
    }
    float turning() const { return turning_; } // roughly the total turn, in radians
    const Vec3f& arrival() const { return arrival_; }
    // The direction in which the path leaves a source that has a cone, or 0 for other sources.
    const Vec3f& departure() const { return departure_; }
    const Bands& passed() const { return passed_; } // the share of energy that the doors pass
    // The share of energy that the path's narrow openings pass.
    float keptByOpenings() const { return kept_; }
    // The share of energy that the doors and the openings together pass at 1 kHz.
    float passedAtKilohertz() const { return passed_[kilohertzBand] * kept_; }
    // A hash that is equal for paths through the same doors, and 0 with no doors.
    std::uint64_t doors() const { return doors_; }
    // The doors that the path crosses or ignores. The path goes around all other doors.
    std::span<const ObjectId> passedDoors() const { return passedDoors_; }

    PathView view(const PathContext& context) const { return {chain_, obstacles(context)}; }

    std::uint32_t id = 0;
    float weight = 0; // from 0 to 1: how much the path counts against its rivals
    float share = 0; // the heard fraction of the path's energy: its weight, normalised among rivals
    Heard heard;

private:
    enum class State : std::uint8_t {
        estimated,
        followed, // clear, and nearly tight
        tight,    // thoroughly tightened, and not moved since
        lost
    };
    // Whether the path has been tested against slim movers, and if so, avoids or passes through
    // them.
    enum class Slim : std::uint8_t { untested, clear, passing };
    // The pull and slack of the bend next to one end, when the path was last tightened.
    struct Tension {
        float pull = 0;
        float slack = 0;
    };

    explicit Path(Chain chain) : chain_(std::move(chain)) {}

    Obstacles obstacles(const PathContext& context) const;
    bool followEdges(const PathContext& context, bool wrapsSlim);
    bool legsClear(ChangeKind least, const CollisionContext& collision) const;
    void repair(PathShortener& shortener);
    bool strained(std::size_t i, const Tension& tension, float detour) const;
    bool slack(std::size_t i, const Tension& tension) const;
    void noteTightened(const PathContext& context);
    void measureShape(const Level& level);
    void measureDoors(const PathContext& context, const PathEnds& ends, bool mayCrossAny);
    void measureOpenings(const PathContext& context, OpeningFinder& openings);

    State state_ = State::followed;
    Slim slim_ = Slim::untested;
    bool direct_ = false;
    bool doorAtSource_ = false; // the first leg crosses a door
    bool doorAtListener_ = false;
    float length_ = 0;
    float turning_ = 0;
    Vec3f arrival_{0, 0, -1};
    Vec3f departure_{0};
    float narrowing_ = 0; // see narrowingOf()
    float kept_ = 1;
    Bands passed_ = 1;
    std::uint64_t doors_ = 0;

    // These describe the part between the first and last bends, which stays fixed as the ends move.
    double middleLength_ = 0;
    float middleTurning_ = 0;
    Vec3f lastButOne_{0}; // the direction of the second-to-last leg
    CarriedPoint firstBend_, lastBend_;

    Chain chain_;
    std::uint64_t levelVersion_ = 0; // the level version in which the chain is known to be clear
    Tension first_, last_;
    Bounds bounds_;
    CarriedPoint source_, listener_; // the chain's ends
    Vector<ObjectId> passedDoors_;
};

} // namespace earshot::detail
