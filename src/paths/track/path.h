#pragma once

#include <utility>

#include "geometry/carried_point.h"
#include "paths/search/path_context.h"
#include "paths/shorten/path_shortener.h"
#include "paths/track/path_openings.h"

namespace earshot::detail {

// What following and measuring a path needs to know about its two ends.
struct PathEnds {
    Vec3 source{0};
    Vec3 listener{0};
    double distance = 0;
    CarriedPoint carriedSource;
    CarriedPoint carriedListener;
    const Attenuation* attenuation = nullptr; // null: paths lose nothing more to distance
    std::span<const ObjectId> ignored;        // doors that cost this sound nothing
    bool reversed = false;                    // it is heard at the chain's start
    bool directional = false; // the sound has a cone, so it matters which way a path leaves
};

// One way from a source to a listener, kept tight as they move.
class Path {
public:
    // For the smoother: what is heard of it at the moment.
    struct Heard {
        Bands share = 0; // of all the paths' energy
        Bands target = 0;
        Vec3f direction{0};
        Vec3f departure{0};
    };

    // From a chain whose legs are clear of all but doors and slim movers.
    Path(const Chain& chain, const PathContext& context, const PathEnds& ends,
         OpeningFinder& openings);
    // From a chain that no ray has tested, whose doors pass this share of the energy, and whose
    // openings give this narrowingOf(). Such a path can only coast, until a search replaces it.
    static Path estimate(const Chain& chain, const Bands& passed, float narrowing,
                         const PathContext& context, const PathEnds& ends);

    // Moves its ends, and keeps it clear and tight. It is lost if that cannot be done. Unless it
    // `wrapsSlim`, it passes through slim movers.
    void follow(const PathContext& context, const PathEnds& ends, bool wrapsSlim,
                PathShortener& shortener);
    // Measures it to new ends with no ray, as if its bends stayed where they are.
    void coast(const Level& level, const PathEnds& ends);
    // Takes up the little slack that following leaves.
    void finish(const PathContext& context, const PathEnds& ends, PathShortener& shortener);
    // Whether anything of that kind has changed beside it since it was last followed.
    bool isTouched(const Level& level, ChangeKind least) const;
    // For when what counts as an obstacle has changed: all of it is tested again.
    void invalidate() { levelVersion_ = 0; }
    // For when it is known not to be touched.
    void noteUntouched(const Level& level) { levelVersion_ = level.version(); }

    void lose() { state_ = State::lost; }
    // Goes on as another path, which is then silent.
    void takeOver(Path& other) {
        id = other.id;
        heard = std::exchange(other.heard, {});
    }

    bool live() const { return state_ != State::lost; } // if not, it is only fading out
    bool estimated() const { return state_ == State::estimated; }
    bool direct() const { return direct_; }
    const Chain& chain() const { return chain_; }
    float length() const { return length_; }
    float detour(double distance) const {
        return direct_ ? 0 : std::max(0.F, length_ - static_cast<float>(distance));
    }
    float turning() const { return turning_; } // about the radians that it turns through
    const Vec3f& arrival() const { return arrival_; }
    // The direction in which it leaves a sound that has a cone; 0 for other sounds.
    const Vec3f& departure() const { return departure_; }
    const Bands& passed() const { return passed_; } // the share of energy that its doors pass
    float keptByOpenings() const { return kept_; }  // the share that their size leaves
    float passedAtKilohertz() const { return passed_[kilohertzBand] * kept_; } // by both
    // The same for paths through the same doors, and 0 with none.
    std::uint64_t doors() const { return doors_; }
    // The doors that it crosses or ignores. It goes round all others.
    std::span<const ObjectId> passedDoors() const { return passedDoors_; }

    Way way(const PathContext& context) const { return {chain_, obstacles(context)}; }

    std::uint32_t id = 0;
    float weight = 0; // against its rivals, 0 to 1
    float share = 0;  // of its own energy that is heard: its weight, averaged with theirs
    Heard heard;

private:
    enum class State : std::uint8_t {
        estimated,
        followed, // clear, and nearly tight
        tight,    // thoroughly, and it has not moved since
        lost
    };
    // How it stands to slim movers.
    enum class Slim : std::uint8_t { untested, clear, passing };
    // The state of the bend beside one end, when the path was last tight.
    struct Tension {
        float pull = 0;
        float slack = 0;
    };

    explicit Path(Chain chain) : chain_(std::move(chain)) {}

    Obstacles obstacles(const PathContext& context) const;
    bool followEdges(const PathContext& context, bool wrapsSlim);
    bool legsClear(ChangeKind least, const CollisionContext& collision) const;
    void repair(PathShortener& shortener);
    bool strained(std::size_t i, const Tension& tension) const;
    bool slack(std::size_t i, const Tension& tension) const;
    void noteTightened(const PathContext& context);
    void measureShape(const Level& level);
    void measureDoors(const PathContext& context, const PathEnds& ends, bool mayCrossAny);
    void measureOpenings(const PathContext& context, OpeningFinder& openings);

    State state_ = State::followed;
    Slim slim_ = Slim::untested;
    bool direct_ = false;
    bool doorAtSource_ = false; // on the first leg
    bool doorAtListener_ = false;
    float length_ = 0;
    float turning_ = 0;
    Vec3f arrival_{0, 0, -1};
    Vec3f departure_{0};
    float narrowing_ = 0; // see narrowingOf()
    float kept_ = 1;
    Bands passed_ = 1;
    std::uint64_t doors_ = 0;

    // The part between the first bend and the last, which a move of an end leaves as it is.
    double middleLength_ = 0;
    float middleTurning_ = 0;
    Vec3f lastButOne_{0}; // that leg's direction
    CarriedPoint firstBend_, lastBend_;

    Chain chain_;
    std::uint64_t levelVersion_ = 0; // in which the chain is known to be clear
    Tension first_, last_;
    Bounds bounds_;
    CarriedPoint source_, listener_; // the chain's ends
    Vector<ObjectId> passedDoors_;
};

} // namespace earshot::detail
