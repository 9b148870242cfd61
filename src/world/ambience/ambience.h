// An area as one listener hears it: from whichever of its parts is loudest.
//
// While the nearest point sounds and is in plain sight, that is the one. Otherwise it searches for
// the loudest part and for one rival, a few times a second, and has a PathTracker follow each as a
// point source. A StraightPart gives what passes the walls.
#pragma once

#include "paths/track/path_tracker.h"
#include "world/ambience/ambience_smoother.h"
#include "world/ambience/part_finder.h"
#include "world/ambience/straight_part.h"
#include "world/update/pair_rays.h"

namespace earshot::detail {

// Working memory for one thread.
struct PairScratch {
    PathScratch paths;
    PartFinder parts;
    Vector<Vec3> route;
};

// It is driven as a PathTracker is.
class Ambience {
public:
    // What a step works with. Without pathing there is no origin, and only straight lines count.
    struct Scene {
        const PathContext& context;
        const SearchOrigin* origin;
        const SourceTraits& traits;
        const Placement& at;
        Vec3 ear;             // the listener's position
        bool hurried = false; // a search may leave some of its work to the next
    };
    // What narrow openings take from a part, beyond what its route has paid for them.
    struct UnpaidLoss {
        float kept = 1;    // the share of its energy that is left
        float settled = 1; // the energy at 1 kHz that its main route then has, against the open

        // For paths that carry this energy now. A route that is still fading in loses less.
        float keptOf(float energy) const {
            return kept < 1 && energy > settled ? std::max(kept, settled / energy) : 1;
        }
    };
    // A point of the area, and its paths.
    struct Part {
        bool live = false;
        CarriedPoint place;
        std::optional<EdgeCandidate> edge; // if the point moves with the listener, to stay in sight
        float loudness = 0;                // as its edge last gave it
        AreaPart heard;                    // as its paths last gave it
        std::uint32_t serial = 0;          // keeps its arrivals apart from those of other parts
        UnpaidLoss unpaid;
        PathTracker::Demand demand;
        PathTracker tracker;
    };

    // Whether a source needs one.
    static bool serves(const SourceTraits& traits) {
        return traits.area && (traits.pathing || traits.outdoors);
    }

    // The next update() settles it. See SearchScheduler for `turn`.
    void reset(std::uint32_t turn);
    // The same for another ear, with the area unchanged: it keeps the nodes that see the area.
    void resettle();
    // The area has changed, or what it ignores. Its nearest point has moved this many metres.
    void noteReshaped(double shift);
    // Something has changed in an update that it takes no part in.
    void noteBehind();

    PathTracker::Demand demand(const Scene& scene, bool sourceChanged);
    PathTracker::Outcome update(const Scene& scene, PathTracker::Plan plan, PairScratch& scratch);
    // Call after each update(). `rays` and `centre` are from the nearest point.
    const Hearing& hear(const Scene& scene, const StraightLine& centre, const Blockage& rays);
    // Under a roof those rays find nothing, so this adds what hides the open sky to their
    // occlusion.
    void raiseToHeard(const Scene& scene, Blockage& rays) const;
    bool steady() const;
    bool atRest(const Scene& scene) const;

    std::int32_t status() const; // EARSHOT_PATH_*, of the loudest part
    bool isNearestInSight() const { return inSight_; }
    // Null if there is none.
    const Part* loudestPart() const { return parts_[loudest_].live ? &parts_[loudest_] : nullptr; }
    std::span<const Part> parts() const { return parts_; }
    // Roughly the share of the nearest point's open amplitude that its paths carry.
    float gain(const Scene& scene) const;

    static RoutedSource routedFrom(const SourceTraits& traits, const Part& part);

private:
    // Where it was and what it had, when it last searched for its parts.
    struct LastSearch {
        Vec3 ear{0};
        double time = -infinity;
        std::uint64_t originSearches = 0;
        std::uint64_t levelVersion = 0;
        std::uint64_t settingsVersion = 0;
        bool valid = false; // none of its parts has been lost since
        std::uint32_t work = 0;
    };
    struct Straight;

    bool hasLevelChanged(const Scene& scene) const;
    bool isStale(const Scene& scene) const;
    bool isSearchDue(const Scene& scene) const;
    void follow(const Scene& scene, AreaView& view, const std::optional<Vec3>& inSight);
    void search(const Scene& scene, AreaView& view, PartFinder& finder);
    void findParts(const Scene& scene, AreaView& view, PartFinder& finder, bool levelChanged);
    void takeParts(const Scene& scene, AreaView& view, std::span<const PartFinder::Found> found);
    void start(const Scene& scene, Part& part);
    PathTracker::Outcome track(const Scene& scene, AreaView& view, PathTracker::Plan plan,
                               PairScratch& scratch);
    static void measureOpenings(const Scene& scene, AreaView& view, Part& part,
                                Vector<Vec3>& route);
    Straight straightOf(const Scene& scene, const StraightLine& centre, const Blockage& rays) const;
    void mixParts(const Scene& scene, float blockage, AmbienceMix& mix);

    bool fresh_ = true;
    bool routed_ = false;
    bool behind_ = true;
    bool inSight_ = false; // its nearest point sounds, and nothing hides it
    bool nearestSounds_ = true;
    float nearestKept_ = 1; // of its energy, if it is in sight through narrow openings
    std::uint32_t turn_ = 0;
    std::uint32_t serial_ = 0;
    std::size_t loudest_ = 0;
    float moved_ = 0; // metres, since it was last heard
    Vec3 ear_{0};
    double earMovedAt_ = -infinity;
    double changedAt_ = -infinity; // when a search last followed a change to the level
    std::uint64_t levelVersion_ = 0;
    std::uint64_t graphRevision_ = 0;
    std::uint64_t settingsVersion_ = 0;
    LastSearch lastSearch_;
    std::array<Part, 2> parts_;
    StraightPart straight_;
    VisibleAreaNodes areaNodes_;
    NarrowOpenings openings_;
    AmbienceSmoother smoother_;
    Hearing hearing_;
};

} // namespace earshot::detail
