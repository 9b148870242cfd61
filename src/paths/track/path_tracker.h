#pragma once

#include "base/prefetch.h"
#include "paths/track/path_finder.h"
#include "paths/track/path_smoother.h"

namespace earshot::detail {

// Working memory for one thread.
struct PathScratch {
    PathShortener shortener;
    PathFinder finder;
    VisibleNodes::Scratch sight;
    Chain straight;
    Vector<Path> earlier;
};

// The paths between one source and one listener.
class PathTracker {
public:
    // The next follow() settles it: new, started or teleported. `turn` spreads the links' searches
    // over the interval: any number that differs between them.
    void reset(std::uint32_t turn);
    // The same, but for a source that is near where it was, whose paths are a good start.
    void resettle();

    // Whether it would look for new paths in this update. A link that was reset always may.
    bool searchDue(const PathContext& frame, const ListenerSearch& ear) const;

    // Following is quick enough that waiting for memory is much of its cost. Each of these brings
    // in what the next reads, so call them in turn, each for a link farther behind.
    void prefetchLink() const {
        prefetch(this, sizeof(PathTracker) - sizeof(VisibleNodes) - sizeof(Searched));
    }
    void prefetchPaths() const { prefetch(set_.paths.data(), set_.paths.size() * sizeof(Path)); }
    void prefetchBends() const {
        for (const Path& path : set_.paths) {
            const bool whole = path.direct() || endpoint_.moved() > 0;
            const auto tail = std::span(path.chain()).last(whole ? path.chain().size() : 3);
            prefetch(tail.data(), tail.size_bytes());
            prefetch(path.chain().data(), sizeof(Vec3));
        }
    }

    struct Followed {
        bool searched = false;
        bool sightChanged = false; // cast the occlusion rays now, even out of turn
    };
    Followed follow(const PathContext& frame, const ListenerSearch& ear, const RoutedSource& source,
                    bool maySearch, PathScratch& scratch);

    std::int32_t status() const { return status_; } // EARSHOT_PATH_*
    // Call after every follow() whose status is answered().
    const Hearing& hear(const PathContext& frame, const ListenerSearch& ear,
                        const RoutedSource& source, const StraightLine& straight);

    // True while follow() and hear() can be skipped, given that the source and its rays have not
    // changed: nothing else has moved, and every fade has ended.
    bool atRest(const PathContext& frame, const ListenerSearch& ear) const;

    std::uint32_t pathCount() const;
    // The points of a path, source first; path 0 carries most of the sound.
    void points(std::uint32_t path, Vector<Vec3>& out) const;

private:
    // Whether a new path may be due to a change at that time, and so is no cause for a fade.
    bool openedBy(const PathContext& frame, double changedAt) const {
        return changedAt > settledAt_ && frame.time - changedAt < 0.5;
    }
    bool readyToFinish(const PathContext& frame, const ListenerSearch& ear) const;
    bool followPaths(const PathContext& frame, const PathEnds& ends, PathShortener& shortener);
    void addStraight(const PathContext& frame, const PathEnds& ends, PathScratch& scratch);
    void lookStraight(const PathContext& frame, const PathEnds& ends, PathScratch& scratch);
    void search(const PathContext& frame, const ListenerSearch& ear, const PathEnds& ends,
                PathScratch& scratch);
    void searchAir(const PathFinder::SearchRequest& request, PathFinder& finder);
    void look(const PathContext& frame, const SearchSnapshot& standing, bool exactly,
              VisibleNodes::Scratch& scratch);
    std::int32_t judge(const PathContext& frame, const ListenerSearch& ear) const;

    PathSet set_;
    std::optional<std::size_t> main_;
    Endpoint endpoint_;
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
    std::optional<std::uint64_t> doorsInSight_; // none without a direct path

    // What it has caught up with.
    std::uint64_t levelVersion_ = 0;
    std::uint64_t settingsVersion_ = 0;
    std::uint64_t scopeVersion_ = 0;
    std::uint64_t ignored_ = 0; // a hash
    std::uint64_t earMoves_ = 0;
    std::uint64_t earSearches_ = 0;

    PathSmoother smoother_;

    // Used only by searches.
    VisibleNodes visible_;
    bool glanced_ = false; // visible_ was made quickly, from an earlier one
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
