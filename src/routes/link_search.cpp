// The part of a link that looks for new routes, a few times a second.
#include "routes/link.h"

namespace earshot::detail {
namespace {

constexpr Reach firstLook{400, 200};
constexpr Reach nextLook{0, 0};

float shortestLength(const RouteSet& set) {
    float least = std::numeric_limits<float>::infinity();
    for (const Route& route : set.routes) {
        least = route.live() ? std::min(least, route.length()) : least;
    }
    return least;
}

} // namespace

void Link::look(const Frame& frame, const Standing& standing, bool exactly,
                Sight::Scratch& scratch) {
    const EdgeGraph& graph = *standing.atlas->graph;
    constexpr double servesWithin = 0.5;
    constexpr double startsWithin = 3;
    const Vec3& place = anchor_.place();
    const double moved = glm::distance(sight_.point(), place);
    const bool holds = sight_.holdsFor(graph);
    if (holds && moved == 0 && !(exactly && glanced_)) {
        return;
    }
    const bool nearby = holds && !exactly && moved < startsWithin &&
                        !frame.level->blocked(sight_.point(), place, frame.solids());
    if (!nearby || moved > servesWithin) {
        const bool spreads = nearby && sight_.seen().size() >= 4;
        // A moving source soon looks again, so it need not know of nodes that lead nowhere
        // useful. Nor can it see those by which it would be far nearer than it is.
        const float shortest = shortestLength(set_);
        const bool choosy = spreads && !std::isinf(shortest) && !frame.level->hasMovingSolids() &&
                            std::ranges::none_of(set_.routes, &Route::doors);
        const auto matters = [&](std::uint32_t node, float distance) {
            const float excess = standing.shortest->leastCost(node) + distance - shortest;
            return !choosy || (excess > -1.5F && excess < Field::window + 1);
        };
        glanced_ = spreads;
        sight_.scan(graph, *frame.level, frame.settings.layers, place,
                    spreads ? nextLook : firstLook, spreads, matters, scratch);
    }
}

// Once its ends and the air stand still, it searches as a new link would, so that how things got
// there does not matter. It does so again when doors and moving things have stopped too.
bool Link::readyToFinish(const Frame& frame, const Ear& ear) const {
    constexpr double pause = 0.1;
    if (settling_ || frame.time - std::max(movedAt_, frame.restingChangedAt) <= pause) {
        return false;
    }
    return unfinished_ ? ear.searchedHere(frame)
                       : (provisional_ || earSearches_ != ear.searches()) &&
                             frame.time - frame.levelChangedAt > pause && ear.upToDate(frame);
}

void Link::search(const Frame& frame, const Ear& ear, const RouteEnds& ends,
                  RouteScratch& scratch) {
    const Standing& standing = *ear.standing();
    prefetch(sight_.seen().data(), sight_.seen().size_bytes());
    const bool finishing = readyToFinish(frame, ear);
    const bool restingChanged = searched_.restingVersion != frame.level->restingVersion();
    const double levelMoved = frame.levelChangedAt > searched_.time ? frame.searchPeriod() : 0;
    set_.age(ends.listener - searched_.listener,
             glm::distance(ends.source, searched_.source) +
                 glm::distance(ends.listener, searched_.listener) + levelMoved);
    if (finishing || restingChanged || !sight_.holdsFor(*standing.atlas->graph)) {
        set_.forgetVerdicts();
    }
    if (restingChanged || ends.source != searched_.source) {
        searched_.entriesFlood = 0;
        searched_.inSolid.reset();
    }
    const float shortestBefore = shortestLength(set_);
    if (finishing) {
        const bool inSight = set_.hasDirect();
        scratch.earlier.clear();
        set_.routes.swap(scratch.earlier);
        if (inSight) {
            addStraight(frame, ends, scratch);
        }
        searched_.triedFlood = 0;
    } else if (settling_) {
        for (Route& route : set_.routes) {
            route.finish(frame, ends, scratch.tightener);
        }
    }

    const bool sourceMoves = frame.time - sourceMovedAt_ < 0.5 && !ear.isSound() && !finishing;
    const bool exactly = !ear.isSound() && frame.time - sourceMovedAt_ > 0.1;
    const bool thorough = std::isinf(shortestBefore) || finishing || (settling_ && !ear.isSound());
    const RouteFinder::Errand errand{frame,       ear,     ends, set_, scratch.tightener,
                                     sourceMoves, thorough};
    if (!set_.hasDirect()) {
        if (ends.distance <= frame.settings.maxLength) {
            look(frame, standing, exactly, scratch.sight);
            scratch.finder.consider(errand, *standing.shortest, sight_);
        }
        searchAir(errand, scratch.finder);
    }
    const float shortest = shortestLength(set_);
    if (standing.open && std::ranges::any_of(set_.routes, [&](const Route& route) {
            return route.live() && route.length() == shortest &&
                   route.passed()[kilohertzBand] < 0.8F;
        })) {
        look(frame, standing, exactly, scratch.sight);
        scratch.finder.consider(errand, *standing.open, sight_);
    }
    set_.prune(ends.distance, sourceMoves);
    if (finishing) {
        // A search that is behind a moving door may lack a way that is there.
        set_.inherit(scratch.earlier, !ear.upToDate(frame));
    }
    if (shortest < shortestBefore - 0.01F && openedBy(frame, frame.restingChangedAt)) {
        blend_.allowStep();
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
void Link::searchAir(const RouteFinder::Errand& errand, RouteFinder& finder) {
    const Frame& frame = errand.frame;
    const Ear& ear = errand.ear;
    const Vec3& source = errand.ends.source;
    const Flood& flood = *ear.standing()->flood;
    if (searched_.entriesFlood != ear.floods()) {
        searched_.entries = flood.air().enter(source, *frame.level);
        searched_.entriesFlood = ear.floods();
    }
    const double rough = flood.length(source, searched_.entries) +
                         glm::distance(flood.origin(), errand.ends.listener);
    const float shortest = shortestLength(set_);
    const bool routeless = std::isinf(shortest);
    if (rough < shortest &&
        (searched_.triedFlood != ear.floods() ||
         (routeless && (frame.levelChangedAt > searched_.time || source != searched_.source)))) {
        searched_.triedFlood = ear.floods();
        finder.considerFlood(errand, searched_.entries);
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
    failure_ = *searched_.inSolid || ear.anchor().inside() ? EARSHOT_PATH_IN_SOLID
                                                           : EARSHOT_PATH_UNREACHABLE;
}

} // namespace earshot::detail
