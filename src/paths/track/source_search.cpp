#include "paths/track/source_search.h"

namespace earshot::detail {
namespace {

constexpr Reach firstLook{400, 200};
constexpr Reach nextLook{0, 0};
// A source reuses its visible nodes until it has moved the first distance, in metres. Beyond the
// second distance, it scans from scratch instead of updating them.
constexpr double lookServesWithin = 0.5;
constexpr double lookStartsWithin = 3;
constexpr std::size_t fewestToSpreadFrom = 4;
// A moving source casts a ray to a node only if the path through it is at most this many metres
// shorter or longer than the shortest path. A far shorter path cannot start at a visible node.
constexpr float mostShorter = 1.5F;
constexpr float mostLonger = ShortestPathTree::error + 1; // added to separateMarginOf()
// For this many seconds after its last move, a source counts as moving, and scans only roughly.
constexpr double movingFor = 0.5;
constexpr double glancingFor = 0.1;

} // namespace

void SourceSearch::reset() {
    visible_.forget();
    retry();
    time_ = -infinity;
    entriesFlood_ = 0;
    inSolid_.reset();
    needsMapping_ = false;
}

void SourceSearch::retry() {
    triedFlood_ = 0;
    failure_.reset();
}

bool SourceSearch::isCold(const SearchOrigin& origin) const {
    return origin.snapshot && !visible_.holdsFor(origin.snapshot->graph().fixed());
}

void SourceSearch::look(const SearchRequest& request, bool exactly,
                        VisibleNodes::Scratch& scratch) {
    const SearchGraph& graph = request.origin.snapshot->graph();
    const Vec3 place = request.sourceThen();
    const double moved = glm::distance(visible_.point(), place);
    const bool holds = visible_.holdsFor(graph.fixed());
    const bool rough = glanced_ || (request.thorough && visible_.predates(graph.fixed()));
    if (holds && moved == 0 && !(exactly && rough)) {
        return;
    }
    const bool nearby = holds && !exactly && moved < lookStartsWithin &&
                        !graph.level().blocked(visible_.point(), place, request.context.solids());
    if (nearby && moved <= lookServesWithin) {
        return;
    }
    glanced_ = nearby && visible_.seen().size() >= fewestToSpreadFrom;
    // A moving source soon scans again, so it can skip the nodes that give no useful path now.
    const float shortest = request.set.shortestLength();
    const bool choosy = glanced_ && !std::isinf(shortest) && !graph.hasMovers() &&
                        std::ranges::none_of(request.set.paths, &Path::doors);
    const auto matters = [&](std::uint32_t node, float distance) {
        const float excess =
            request.origin.snapshot->widest().leastCost(node) + distance - shortest;
        return !choosy ||
               (excess > -mostShorter && excess < separateMarginOf(shortest) + mostLonger);
    };
    request.shortener.collision.rays +=
        visible_.scan(graph.fixed(), graph.level(), graph.layers(), place,
                      glanced_ ? nextLook : firstLook, glanced_, matters, scratch);
}

void SourceSearch::searchGraph(const SearchRequest& request, bool exactly, PathScratch& scratch) {
    const SearchSnapshot& snapshot = *request.origin.snapshot;
    look(request, exactly, scratch.visible);
    const bool reached = scratch.finder.consider(request, snapshot.main(), visible_);
    if (snapshot.throughDoors() != nullptr && !request.set.hasDirect()) {
        scratch.finder.consider(request, *snapshot.throughDoors(), visible_);
    }
    if (snapshot.wide() != nullptr && (!reached || !request.set.hasOpenPath())) {
        scratch.finder.consider(request, *snapshot.wide(), visible_);
    }
}

float SourceSearch::loudestOffer(const SearchOrigin& origin, const PathEnds& ends) const {
    if (!origin.snapshot || isCold(origin) || visible_.seen().empty()) {
        return 0;
    }
    const ShortestPathTree& tree = origin.snapshot->widest();
    const auto costVia = [&](const SeenNode& seen) {
        return tree.leastCost(seen.node) + seen.distance;
    };
    const SeenNode& best = *std::ranges::min_element(visible_.seen(), {}, costVia);
    if (std::isinf(costVia(best))) {
        return 0;
    }
    const ShortestPathTree::Label& way = tree.label(tree.bestLabel(best.node));
    return loudnessOf(way.length + best.distance, tree.passedBy(way.cost, way.length), ends);
}

double SourceSearch::floodLength(const SearchRequest& request) {
    const Flood& flood = *request.origin.flood;
    const Vec3& source = request.ends.source;
    if (entriesFlood_ != request.origin.floods || entered_ != source) {
        entries_ = flood.enter(source, *request.context.level);
        entriesFlood_ = request.origin.floods;
        entered_ = source;
        inSolid_.reset();
    }
    return flood.length(source, entries_) + glm::distance(flood.origin(), request.ends.listener);
}

// Tries the flood's path if the edge graph gave none or a longer one. With no path, records why.
void SourceSearch::searchAir(const SearchRequest& request, PathFinder& finder) {
    const SearchOrigin& origin = request.origin;
    const double length = floodLength(request);
    const float shortest = request.set.shortestLength();
    const bool changed = origin.changedAt > time_ || request.ends.source != source_.world;
    if (length < shortest && (triedFlood_ != origin.floods || (std::isinf(shortest) && changed))) {
        triedFlood_ = origin.floods;
        needsMapping_ = origin.flood->crossesUnmapped(request.ends.source, entries_);
        if (!needsMapping_) {
            finder.considerFlood(request, entries_);
        }
    }
    if (std::isinf(request.set.shortestLength())) {
        noteFailure(request, length);
    }
}

void SourceSearch::noteFailure(const SearchRequest& request, double length) {
    const PathContext& context = request.context;
    const Flood& flood = *request.origin.flood;
    needsMapping_ = length < infinity && flood.crossesUnmapped(request.ends.source, entries_);
    if (needsMapping_) {
        failure_ = EARSHOT_PATH_NOT_READY;
    } else if (flood.air().joined(entries_, flood.entries()) &&
               length > context.settings.maxLength) {
        failure_ = EARSHOT_PATH_TOO_LONG;
    } else if (length < infinity) {
        failure_ = EARSHOT_PATH_UNREACHABLE; // a moving body blocks the flood's path
    } else {
        if (!inSolid_) {
            inSolid_ = isInsideSolid(*context.level, context.solids(), request.ends.source);
        }
        failure_ = *inSolid_ || request.origin.endpoint.inside() ? EARSHOT_PATH_IN_SOLID
                                                                 : EARSHOT_PATH_UNREACHABLE;
    }
}

void SourceSearch::explain(const SearchRequest& request) {
    if (!request.origin.flood) {
        return;
    }
    const double length = floodLength(request);
    if (length == infinity ||
        request.origin.flood->crossesUnmapped(request.ends.source, entries_)) {
        noteFailure(request, length);
    }
}

void SourceSearch::run(SearchRequest request, SearchScheduler::Due kind, double sourceMovedAt,
                       PathScratch& scratch) {
    const PathContext& context = request.context;
    const SearchOrigin& origin = request.origin;
    const PathEnds& ends = request.ends;
    PathSet& set = request.set;
    const bool final = kind == SearchScheduler::Due::final;
    // A first search is not repeated if the listener's own search is up to date. Like a final one,
    // it must then start from scratch, without the paths that the source had before.
    const bool isLastSearch =
        final || (kind == SearchScheduler::Due::first && origin.upToDate && !origin.isSound);

    const Vec3 sourceWas = source_.in(*context.level);
    const Vec3 listenerWas = listener_.in(*context.level);
    const double levelMoved = origin.changedAt > time_ ? origin.searchPeriod : 0;
    set.age(ends.listener - listenerWas, glm::distance(ends.source, sourceWas) +
                                             glm::distance(ends.listener, listenerWas) +
                                             levelMoved);
    const bool fromNothing = isLastSearch || set.hasEstimate();
    if (fromNothing || isCold(origin)) {
        set.forgetAttempts();
    }
    if (fromNothing) {
        set.setAside(scratch.earlier);
        triedFlood_ = 0;
    } else if (kind == SearchScheduler::Due::first) {
        for (Path& path : set.paths) {
            path.finish(context, ends, scratch.shortener);
        }
    }

    // A sound query's far ends are handled in a row, each starting from the previous end's paths.
    const double stillFor = origin.isSound ? glancingFor : context.time - sourceMovedAt;
    request.sourceMoves = stillFor < movingFor && !origin.isSound && !final;
    request.thorough = final || (kind == SearchScheduler::Due::first && !origin.isSound) ||
                       (std::isinf(set.shortestLength()) && !fromNothing);
    failure_.reset();
    needsMapping_ = false;
    const bool inOpenSight = set.isOpenInSight();
    if (origin.snapshot && !inOpenSight && ends.distance <= context.settings.maxLength) {
        searchGraph(request, stillFor > glancingFor, scratch);
    }
    if (origin.flood && !set.hasDirect()) {
        searchAir(request, scratch.finder);
    }
    if (isLastSearch && origin.snapshot && !origin.isSound && !set.hasDirect()) {
        scratch.finder.improve(request, origin.snapshot->main());
    }
    set.measureSeparations(context, scratch.shortener.openings);
    set.prune(ends, request.sourceMoves);
    if (fromNothing) {
        // A search that lags behind a moving door may miss a real path, so keep the earlier paths.
        set.inherit(scratch.earlier, !origin.upToDate);
    }
    source_ = ends.carriedSource;
    listener_ = ends.carriedListener;
    time_ = context.time;
}

} // namespace earshot::detail
