#pragma once

#include "base/prefetch.h"
#include "routes/blend.h"
#include "routes/route_finder.h"

namespace earshot::detail {

// Working memory for one thread.
struct RouteScratch {
    Tightener tightener;
    RouteFinder finder;
    Sight::Scratch sight;
    Chain straight;
    Vector<Route> earlier;
};

// The routes between one source and one listener.
class Link {
public:
    // The next follow() settles it: new, started or teleported. `turn` spreads the links' searches
    // over the interval: any number that differs between them.
    void reset(std::uint32_t turn);
    // The same, but for a source that is near where it was, whose routes are a good start.
    void resettle();

    // Whether it would look for new routes in this update. A link that was reset always may.
    bool searchDue(const Frame& frame, const Ear& ear) const;

    // Following is quick enough that waiting for memory is much of its cost. Each of these brings
    // in what the next reads, so call them in turn, each for a link farther behind.
    void prefetchLink() const { prefetch(this, sizeof(Link) - sizeof(Sight) - sizeof(Searched)); }
    void prefetchRoutes() const {
        prefetch(set_.routes.data(), set_.routes.size() * sizeof(Route));
    }
    void prefetchBends() const {
        for (const Route& route : set_.routes) {
            const bool whole = route.direct() || anchor_.moved() > 0;
            const auto tail = std::span(route.chain()).last(whole ? route.chain().size() : 3);
            prefetch(tail.data(), tail.size_bytes());
            prefetch(route.chain().data(), sizeof(Vec3));
        }
    }

    struct Followed {
        bool searched = false;
        bool sightChanged = false; // cast the occlusion rays now, even out of turn
    };
    Followed follow(const Frame& frame, const Ear& ear, const RoutedSource& source, bool maySearch,
                    RouteScratch& scratch);

    std::int32_t status() const { return status_; } // EARSHOT_PATH_*
    // Call after every follow() whose status is answered().
    const Hearing& hear(const Frame& frame, const Ear& ear, const RoutedSource& source,
                        const StraightLine& straight);

    // True while follow() and hear() can be skipped, given that the source and its rays have not
    // changed: nothing else has moved, and every fade has ended.
    bool atRest(const Frame& frame, const Ear& ear) const;

    std::uint32_t routeCount() const;
    // The points of a route, source first; route 0 carries most of the sound.
    void points(std::uint32_t route, Vector<Vec3>& out) const;

private:
    // Whether a new route may be due to a change at that time, and so is no cause for a fade.
    bool openedBy(const Frame& frame, double changedAt) const {
        return changedAt > settledAt_ && frame.time - changedAt < 0.5;
    }
    bool readyToFinish(const Frame& frame, const Ear& ear) const;
    bool followRoutes(const Frame& frame, const RouteEnds& ends, Tightener& tightener);
    void addStraight(const Frame& frame, const RouteEnds& ends, RouteScratch& scratch);
    void lookStraight(const Frame& frame, const RouteEnds& ends, RouteScratch& scratch);
    void search(const Frame& frame, const Ear& ear, const RouteEnds& ends, RouteScratch& scratch);
    void searchAir(const RouteFinder::Errand& errand, RouteFinder& finder);
    void look(const Frame& frame, const Standing& standing, bool exactly, Sight::Scratch& scratch);
    std::int32_t judge(const Frame& frame, const Ear& ear) const;

    RouteSet set_;
    std::optional<std::size_t> main_;
    Anchor anchor_;
    std::int32_t status_ = EARSHOT_PATH_OFF;
    std::optional<std::int32_t> failure_; // why the last search found nothing
    bool settling_ = true;
    bool overdue_ = false;
    bool unfinished_ = false;    // it or the air has moved since it was searched afresh
    bool provisional_ = false;   // the ear has searched again since then
    bool straightClear_ = false; // of solids, as the rays last found
    float phase_ = 0;
    float moved_ = 0; // in this update
    float apart_ = 0;
    double settledAt_ = 0;
    double movedAt_ = -infinity;
    double sourceMovedAt_ = -infinity;
    std::optional<std::uint64_t> doorsInSight_; // none without a direct route

    // What it has caught up with.
    std::uint64_t levelVersion_ = 0;
    std::uint64_t settingsVersion_ = 0;
    std::uint64_t scopeVersion_ = 0;
    std::uint64_t ignored_ = 0; // a hash
    std::uint64_t earMoves_ = 0;
    std::uint64_t earSearches_ = 0;

    Blend blend_;

    // Used only by searches.
    Sight sight_;
    bool glanced_ = false; // sight_ was made quickly, from an earlier one
    struct Searched {
        Vec3 source{0};
        Vec3 listener{0};
        double time = -infinity;
        std::uint64_t restingVersion = 0;
        std::uint64_t entriesFlood = 0; // the flood that `entries` are for; 0 for none
        std::uint64_t triedFlood = 0;
        AirEntries entries;
        std::optional<bool> inSolid;
    } searched_;
};

} // namespace earshot::detail
