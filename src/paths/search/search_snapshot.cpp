#include "paths/search/search_snapshot.h"

#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// The origin looks farther than a source does, since every path ends with a leg to the origin.
constexpr Reach originReach{1200, 600};
// A stopped listener has time to test every node, and so finds far windows that no arc leads to.
constexpr Reach everyNode{~std::size_t{0}, 0};
// The metres of path that one decibel of a door's loss counts as. The first value roughly matches
// the loss per metre near a listener. The second makes an open path beat a pane of glass at any
// usual length.
constexpr float usualMetresPerDecibel = 1;
constexpr float waryMetresPerDecibel = 20;
// The same for an opening's loss, when there are no doors. At 20 m, a metre loses about 0.5 dB.
constexpr float openingMetresPerDecibel = 2;
// Even a tapered search finds paths around doors within this many metres.
constexpr double leastDoorRadius = 14;

} // namespace

SearchSnapshot::SearchSnapshot(const PathContext& context, const CarriedPoint& origin,
                               const SearchScope& scope, Extent extent)
    : graph_(context), origin_(origin), scope_(scope), extent_(extent) {
    scope_.origin = origin.world;
    scope_.reach = std::min(scope.reach, context.settings.maxLength) + ShortestPathTree::window;
}

void SearchSnapshot::findStarts(Vector<SeenNode>& starts) const {
    const Vec3& origin = scope_.origin;
    const bool stands = isFull() && !scope_.goals;
    VisibleNodes visible;
    VisibleNodes::Scratch scratch;
    visible.scan(
        graph_.fixed(), graph_.level(), graph_.layers(), origin, stands ? everyNode : originReach,
        false, [](std::uint32_t, float) { return true; }, scratch);
    starts.assign(visible.seen().begin(), visible.seen().end());

    SightTester sight(graph_.level(), Obstacles::searched(graph_.layers()), origin);
    for (const NodeCell& cell : graph_.placedCells()) {
        for (const std::uint32_t index : cell.nodes) {
            const EdgeNode& node = graph_.node(index);
            if (node.tangent(Vec3f(origin - node.point)) && sight.sees(node.position())) {
                starts.push_back(SeenNode::of(index, node, origin));
            }
        }
    }
}

Steps SearchSnapshot::run(double radius) {
    const Bounds here = Bounds::spanning(scope_.origin, scope_.origin);
    radius = std::min(radius, scope_.reach);
    const double doorRadius = extent_ == Extent::tapered
                                  ? std::min(radius, std::max(leastDoorRadius, scope_.leastReach))
                                  : radius;
    co_yield graph_.build(here.grown(radius), here.grown(doorRadius));
    Vector<SeenNode> starts;
    findStarts(starts);
    co_yield Pause{};

    SearchScope scope = scope_;
    // With no doors, the main tree holds the shortest paths, unless it is only for estimates.
    scope.metresPerDecibel = graph_.hasDoors() ? usualMetresPerDecibel
                             : scope_.rivals   ? 0
                                               : openingMetresPerDecibel;
    co_yield main_.emplace(graph_, scope).run(starts);

    scope.rivals = false;
    if (graph_.hasDoors()) {
        scope.metresPerDecibel = 0;
        co_yield throughDoors_.emplace(graph_, scope).run(starts);
    }
    const bool goesOn = extent_ == Extent::tapered && !main().complete();
    const bool mayBeLouder = graph_.hasDoors() || (scope_.rivals && scope_.heard);
    if (goesOn || (mayBeLouder && main().hasLosses())) {
        scope.metresPerDecibel = graph_.hasDoors() ? waryMetresPerDecibel : openingMetresPerDecibel;
        scope.mostLabels = goesOn ? SearchScope().mostLabels : scope.mostLabels;
        co_yield wide_.emplace(graph_, scope).run(starts);
    }
}

} // namespace earshot::detail
