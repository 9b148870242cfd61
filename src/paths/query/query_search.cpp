#include "paths/query/query_search.h"

#include <numeric>

namespace earshot::detail {
namespace {

// The first graph search reaches this multiple of the distance to the farthest end, plus this many
// metres. That covers nearly every indoor path.
constexpr double usualDetourFactor = 1.5;
constexpr double usualDetour = 10;
// A far end within this many metres of the previous end, as in a grid, starts from that end's
// paths.
constexpr double closeEars = 0.5;
// The number of consecutive ends that one thread or step answers. Long runs reuse more paths.
constexpr std::size_t shortRun = 8;
constexpr std::size_t longRun = 128;
constexpr std::size_t fewestEndsForLongRuns = 1024;

} // namespace

QuerySearch::QuerySearch(Query::Attempt& attempt, From from, const RoutedSource& traits,
                         std::span<FarEnd> ends)
    : attempt_(attempt), context_(attempt.context), traits_(traits), ends_(ends),
      open_(ends.size()), scratch_(attempt.helpers != nullptr ? attempt.helpers->threads() : 1) {
    std::iota(open_.begin(), open_.end(), 0);
    origin_.isSound = from == From::sound;
    origin_.searchedHere = origin_.upToDate = true;
    origin_.endpoint.update(context_, traits.position,
                            {.ignored = traits.ignored, .holdsInSolid = true});
}

// Whether estimates from the graph alone are good enough. A sound query, such as for a guard's
// hearing, needs the loudness but not the exact path.
bool QuerySearch::graphSuffices() const {
    const EdgeGraph::Coverage& coverage = context_.nav.graph->coverage;
    return origin_.isSound && !context_.deterministic && coverage.linked && !coverage.hills;
}

Steps QuerySearch::searchGraph(double reach, bool rivals) {
    SearchScope scope;
    // A door or a moving body may make the loudest path any amount longer than the shortest.
    const bool bounded = !context_.level->hasPassableFaces() && !context_.level->hasMovingSolids();
    scope.reach = bounded ? reach : infinity;
    scope.rivals = rivals;
    scope.heard = origin_.isSound;
    scope.exactWithin = rivals ? infinity : alwaysExactWithin;
    scope.goals.emplace();
    for (const std::size_t end : open_) {
        scope.goals->add(ends_[end].position);
    }
    const std::shared_ptr<SearchSnapshot> snapshot =
        makeShared<SearchSnapshot>(context_, origin_.endpoint.carried(), scope);
    co_yield snapshot->run(usualDetourFactor * reach + usualDetour);
    origin_.snapshot = snapshot;
    ++origin_.searches;
}

// Sets `farthest` to the length of the longest flood path, which bounds every shortest path.
Steps QuerySearch::searchAir(double& farthest) {
    const Level& level = *context_.level;
    Vector<Vec3> goals;
    for (const std::size_t end : open_) {
        goals.push_back(ends_[end].position);
    }
    const std::shared_ptr<Flood> flood =
        makeShared<Flood>(context_.nav.air, level, origin_.endpoint.place());
    co_yield flood->run(level, context_.floodReach(), goals);
    if (context_.nav.air->hasUnmapped()) {
        co_yield flood->findUnmapped(level, goals, attempt_.unmapped);
    }
    for (const Vec3& goal : goals) {
        farthest = std::max(farthest, flood->length(goal, flood->enter(goal, level)));
    }
    origin_.flood = flood;
    ++origin_.floods;
    ++origin_.searches;
}

void QuerySearch::answer(std::size_t begin, std::size_t end, Effort effort, PathScratch& scratch) {
    PathTracker tracker;
    for (std::size_t index = begin; index < end; ++index) {
        FarEnd& far = ends_[open_[index]];
        RoutedSource source = traits_;
        source.position = far.position;
        if (effort == Effort::exact && index > begin &&
            glm::distance(ends_[open_[index - 1]].position, far.position) < closeEars) {
            tracker.resettle();
        } else {
            tracker.reset(0, context_.time);
        }
        if (effort == Effort::estimate) {
            tracker.update(context_, origin_, source, PathTracker::cheapPlan, scratch);
        }
        if (effort == Effort::exact || !tracker.estimated() || !tracker.trusted()) {
            tracker.update(context_, origin_, source, {}, scratch);
        }
        far.status = tracker.status();
        if (answered(far.status)) {
            far.hearing = tracker.hear(context_, origin_, source, far.straight);
        }
        if (!origin_.isSound) {
            tracker.points(0, far.points);
        }
    }
}

Steps QuerySearch::answerOpenEnds(Effort effort) {
    if (attempt_.helpers != nullptr) {
        attempt_.helpers->parallelFor(open_.size(),
                                      open_.size() < fewestEndsForLongRuns ? shortRun : longRun,
                                      [&](std::size_t begin, std::size_t end, unsigned worker) {
                                          answer(begin, end, effort, scratch_[worker]);
                                      });
    } else {
        for (std::size_t begin = 0; begin < open_.size(); begin += shortRun) {
            answer(begin, std::min(begin + shortRun, open_.size()), effort, scratch_[0]);
            co_yield Pause{};
        }
    }
    // Before a search, only a clear line of sight is final. There may be a louder path around a
    // door, and a path reused from a neighbouring end may not be the best.
    std::erase_if(open_, [&](std::size_t index) {
        const FarEnd& far = ends_[index];
        if (origin_.snapshot) {
            return far.status != EARSHOT_PATH_PENDING;
        }
        return far.status == EARSHOT_PATH_OUTSIDE_VOLUME || far.status == EARSHOT_PATH_NOT_READY ||
               (far.status == EARSHOT_PATH_DIRECT &&
                context_.level->energyThroughDoors(far.position, traits_.position,
                                                   context_.settings.layers) == Bands(1));
    });
}

Steps QuerySearch::run() {
    // With no search yet, this answers the ends that have a line of sight.
    co_yield answerOpenEnds(Effort::exact);
    if (!context_.nav.air) {
        co_return;
    }
    if (!open_.empty() && graphSuffices()) {
        double farthest = 0;
        for (const std::size_t end : open_) {
            farthest = std::max(farthest, glm::distance(ends_[end].position, traits_.position));
        }
        co_yield searchGraph(usualDetourFactor * farthest + usualDetour, false);
        co_yield answerOpenEnds(Effort::estimate);
    }
    if (!open_.empty()) {
        double farthest = 0;
        co_yield searchAir(farthest);
        // A far end also hears separate paths, which are longer than its shortest path.
        const double spare = origin_.isSound ? separateMarginOf(static_cast<float>(farthest)) : 0;
        co_yield searchGraph(farthest + spare, true);
        co_yield answerOpenEnds(Effort::exact);
    }
}

Steps PathQuery::run(Attempt& attempt) {
    RoutedSource ear;
    ear.position = to_;
    QuerySearch search(attempt, QuerySearch::From::ear, ear, std::span(&from_, 1));
    co_yield search.run();
}

} // namespace earshot::detail
