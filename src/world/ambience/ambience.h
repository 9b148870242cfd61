// An ambience is a source with an area. One listener hears it from its loudest *part*, which is a
// point of the area.
//
// While the nearest point sounds and is in plain sight, that point is the loudest part. Otherwise
// the ambience searches a few times a second for the loudest part and one rival, and a PathTracker
// follows each as a point source. A StraightPart gives the sound that passes through walls.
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

// The update drives an Ambience like a PathTracker, through demand(), update() and hear().
class Ambience {
public:
    // The inputs of one step. Without pathing, `origin` is null and only straight lines count.
    struct Scene {
        const PathContext& context;
        const SearchOrigin* origin;
        const SourceTraits& traits;
        const Placement& at;
        Vec3 ear;             // the listener's position
        bool hurried = false; // a search may leave some of its work to the next search
    };
    // The loss to narrow openings that a part's path does not already include.
    struct UnpaidLoss {
        float kept = 1;    // the share of its energy that is left
        float settled = 1; // the main path's resulting energy at 1 kHz, relative to the open

        // The share to keep when the paths now carry `energy`. A path that is still fading in loses
        // less.
        float keptOf(float energy) const {
            return kept < 1 && energy > settled ? std::max(kept, settled / energy) : 1;
        }
    };
    // A point of the area, and its paths.
    struct Part {
        bool live = false;
        CarriedPoint place;
        std::optional<EdgeCandidate> edge; // set if the point moves to stay in sight
        float loudness = 0;                // as last estimated from the edge
        AreaPart heard;                    // as last given by the paths
        std::uint32_t serial = 0; // keeps the ids of its arrivals apart from those of other parts
        UnpaidLoss unpaid;
        PathTracker::Demand demand;
        PathTracker tracker;
    };

    // Whether a source needs an Ambience.
    static bool serves(const SourceTraits& traits) {
        return traits.area && (traits.pathing || traits.outdoors);
    }

    // Starts afresh, so that the next update() is not smoothed. See SearchScheduler for `turn`.
    void reset(std::uint32_t turn);
    // Like reset(), for another listener of the same area. It keeps the nodes that see the area.
    void resettle();
    // Call when the area or the objects that it ignores have changed. Its nearest point has moved
    // `shift` metres.
    void noteReshaped(double shift);
    // Call when something changes in an update that this ambience skips.
    void noteBehind();

    PathTracker::Demand demand(const Scene& scene, bool sourceChanged);
    PathTracker::Outcome update(const Scene& scene, PathTracker::Plan plan, PairScratch& scratch);
    // Call after each update(). `rays` and `centre` are from the nearest point.
    const Hearing& hear(const Scene& scene, const StraightLine& centre, const Blockage& rays);
    // An outdoor source's rays start from the nearest point even under a roof, where they find
    // nothing. This raises their occlusion to include what hides the open sky.
    void raiseToHeard(const Scene& scene, Blockage& rays) const;
    bool steady() const;
    bool atRest(const Scene& scene) const;

    std::int32_t status() const; // EARSHOT_PATH_*, of the loudest part
    bool isNearestInSight() const { return inSight_; }
    // Returns null if no part is live.
    const Part* loudestPart() const { return parts_[loudest_].live ? &parts_[loudest_] : nullptr; }
    std::span<const Part> parts() const { return parts_; }
    // Roughly the amplitude that the paths carry, relative to the nearest point in the open.
    float gain(const Scene& scene) const;

    static RoutedSource routedFrom(const SourceTraits& traits, const Part& part);

private:
    // The state at the last search for parts.
    struct LastSearch {
        Vec3 ear{0};
        double time = -infinity;
        std::uint64_t originSearches = 0;
        std::uint64_t levelVersion = 0;
        std::uint64_t settingsVersion = 0;
        bool valid = false; // no part has been lost since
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
    bool inSight_ = false; // the nearest point sounds, and nothing hides it
    bool nearestSounds_ = true;
    float nearestKept_ = 1; // the share of the nearest point's energy that narrow openings leave
    std::uint32_t turn_ = 0;
    std::uint32_t serial_ = 0;
    std::size_t loudest_ = 0;
    float moved_ = 0; // metres moved since the last hear()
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
