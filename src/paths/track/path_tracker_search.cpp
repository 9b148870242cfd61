// The part of a link that looks for new paths, a few times a second.
#include "paths/track/path_tracker.h"

namespace earshot::detail {
namespace {

constexpr Reach firstLook{400, 200};
constexpr Reach nextLook{0, 0};

float shortestLength(const PathSet& set) {
    float least = std::numeric_limits<float>::infinity();
    for (const Path& path : set.paths) {
        least = path.live() ? std::min(least, path.length()) : least;
    }
    return least;
}

} // namespace

void PathTracker::look(const PathContext& frame, const SearchSnapshot& standing, bool exactly,
                       VisibleNodes::Scratch& scratch) {
    const EdgeGraph& graph = *standing.nav->graph;
    constexpr double servesWithin = 0.5;
    constexpr double startsWithin = 3;
    const Vec3& place = endpoint_.place();
    const double moved = glm::distance(visible_.point(), place);
    const bool holds = visible_.holdsFor(graph);
    if (holds && moved == 0 && !(exactly && glanced_)) {
        return;
    }
    const bool nearby = holds && !exactly && moved < startsWithin &&
                        !frame.level->blocked(visible_.point(), place, frame.solids());
    if (!nearby || moved > servesWithin) {
        const bool spreads = nearby && visible_.seen().size() >= 4;
        // A moving source soon looks again, so it need not know of nodes that lead nowhere
        // useful. Nor can it see those by which it would be far nearer than it is.
        const float shortest = shortestLength(set_);
        const bool choosy = spreads && !std::isinf(shortest) && !frame.level->hasMovingSolids() &&
                            std::ranges::none_of(set_.paths, &Path::doors);
        const auto matters = [&](std::uint32_t node, float distance) {
            const float excess = standing.shortest->leastCost(node) + distance - shortest;
            return !choosy || (excess > -1.5F && excess < ShortestPathTree::window + 1);
        };
        glanced_ = spreads;
        visible_.scan(graph, *frame.level, frame.settings.layers, place,
                      spreads ? nextLook : firstLook, spreads, matters, scratch);
    }
}

// Once its ends and the air stand still, it searches as a new link would, so that how things got
// there does not matter. It does so again when doors and moving things have stopped too.
bool PathTracker::readyToFinish(const PathContext& frame, const ListenerSearch& ear) const {
    constexpr double pause = 0.1;
    if (settling_ || frame.time - std::max(movedAt_, frame.restingChangedAt) <= pause) {
        return false;
    }
    return unfinished_ ? ear.searchedHere(frame)
                       : (provisional_ || earSearches_ != ear.searches()) &&
                             frame.time - frame.levelChangedAt > pause && ear.upToDate(frame);
}

void PathTracker::search(const PathContext& frame, const ListenerSearch& ear, const PathEnds& ends,
                         PathScratch& scratch) {
    const SearchSnapshot& standing = *ear.snapshot();
    prefetch(visible_.seen().data(), visible_.seen().size_bytes());
    const bool finishing = readyToFinish(frame, ear);
    const bool restingChanged = searched_.restingVersion != frame.level->restingVersion();
    const double levelMoved = frame.levelChangedAt > searched_.time ? frame.searchPeriod() : 0;
    set_.age(ends.listener - searched_.listener,
             glm::distance(ends.source, searched_.source) +
                 glm::distance(ends.listener, searched_.listener) + levelMoved);
    if (finishing || restingChanged || !visible_.holdsFor(*standing.nav->graph)) {
        set_.forgetAttempts();
    }
    if (restingChanged || ends.source != searched_.source) {
        searched_.entriesFlood = 0;
        searched_.inSolid.reset();
    }
    const float shortestBefore = shortestLength(set_);
    if (finishing) {
        const bool inSight = set_.hasDirect();
        scratch.earlier.clear();
        set_.paths.swap(scratch.earlier);
        if (inSight) {
            addStraight(frame, ends, scratch);
        }
        searched_.triedFlood = 0;
    } else if (settling_) {
        for (Path& path : set_.paths) {
            path.finish(frame, ends, scratch.shortener);
        }
    }

    const bool sourceMoves = frame.time - sourceMovedAt_ < 0.5 && !ear.isSound() && !finishing;
    const bool exactly = !ear.isSound() && frame.time - sourceMovedAt_ > 0.1;
    const bool thorough = std::isinf(shortestBefore) || finishing || (settling_ && !ear.isSound());
    const PathFinder::SearchRequest request{frame,       ear,     ends, set_, scratch.shortener,
                                            sourceMoves, thorough};
    if (!set_.hasDirect()) {
        if (ends.distance <= frame.settings.maxLength) {
            look(frame, standing, exactly, scratch.sight);
            scratch.finder.consider(request, *standing.shortest, visible_);
        }
        searchAir(request, scratch.finder);
    }
    const float shortest = shortestLength(set_);
    if (standing.open && std::ranges::any_of(set_.paths, [&](const Path& path) {
            return path.live() && path.length() == shortest && path.passed()[kilohertzBand] < 0.8F;
        })) {
        look(frame, standing, exactly, scratch.sight);
        scratch.finder.consider(request, *standing.open, visible_);
    }
    set_.prune(ends.distance, sourceMoves);
    if (finishing) {
        // A search that is behind a moving door may lack a way that is there.
        set_.inherit(scratch.earlier, !ear.upToDate(frame));
    }
    if (shortest < shortestBefore - 0.01F && openedBy(frame, frame.restingChangedAt)) {
        smoother_.allowStep();
    }

    searched_.source = ends.source;
    searched_.listener = ends.listener;
    searched_.time = frame.time;
    searched_.restingVersion = frame.level->restingVersion();
    const bool afresh = finishing || settling_;
    unfinished_ = afresh ? !ear.searchedHere(frame) : unfinished_ || restingChanged;
    provisional_ = afresh ? !ear.upToDate(frame) : provisional_ || earSearches_ != ear.searches();
    earSearches_ = ear.searches();
}

// The air answers where the edge graph has nothing, or misses a way, and says why there is none.
void PathTracker::searchAir(const PathFinder::SearchRequest& request, PathFinder& finder) {
    const PathContext& frame = request.frame;
    const ListenerSearch& ear = request.ear;
    const Vec3& source = request.ends.source;
    const Flood& flood = *ear.snapshot()->flood;
    if (searched_.entriesFlood != ear.floods()) {
        searched_.entries = flood.air().enter(source, *frame.level);
        searched_.entriesFlood = ear.floods();
    }
    const double rough = flood.length(source, searched_.entries) +
                         glm::distance(flood.origin(), request.ends.listener);
    const float shortest = shortestLength(set_);
    const bool pathless = std::isinf(shortest);
    if (rough < shortest &&
        (searched_.triedFlood != ear.floods() ||
         (pathless && (frame.levelChangedAt > searched_.time || source != searched_.source)))) {
        searched_.triedFlood = ear.floods();
        finder.considerFlood(request, searched_.entries);
    }

    failure_.reset();
    if (!std::isinf(shortestLength(set_))) {
        return;
    }
    if (flood.air().joined(searched_.entries, flood.entries())) {
        failure_ =
            rough > frame.settings.maxLength ? EARSHOT_PATH_TOO_LONG : EARSHOT_PATH_UNREACHABLE;
        return;
    }
    if (!searched_.inSolid) {
        searched_.inSolid = isInsideSolid(*frame.level, frame.solids(), source);
    }
    failure_ = *searched_.inSolid || ear.endpoint().inside() ? EARSHOT_PATH_IN_SOLID
                                                             : EARSHOT_PATH_UNREACHABLE;
}

} // namespace earshot::detail
