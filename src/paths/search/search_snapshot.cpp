#include "paths/search/search_snapshot.h"

#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// The origin looks farther than a source does, since every way ends with one of its legs.
constexpr Reach originReach{1200, 600};
// What a decibel of a door's loss counts as. The first is about what a metre of detour costs near
// a listener. By the second, an open way wins over a pane of glass at any usual length.
constexpr float usualMetresPerDecibel = 1;
constexpr float waryMetresPerDecibel = 20;

} // namespace

SearchSnapshot::SearchSnapshot(const PathContext& context, const CarriedPoint& origin,
                               const SearchScope& scope)
    : graph_(context), origin_(origin), scope_(scope) {
    scope_.origin = origin.world;
    scope_.reach = std::min(scope.reach, context.settings.maxLength) + ShortestPathTree::window;
}

void SearchSnapshot::findStarts(Vector<SeenNode>& starts) const {
    const Vec3& origin = scope_.origin;
    VisibleNodes visible;
    VisibleNodes::Scratch scratch;
    visible.scan(
        graph_.fixed(), graph_.level(), graph_.layers(), origin, originReach, false,
        [](std::uint32_t, float) { return true; }, scratch);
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
    const Bounds region =
        Bounds::spanning(scope_.origin, scope_.origin).grown(std::min(radius, scope_.reach));
    co_yield graph_.build(region);
    Vector<SeenNode> starts;
    findStarts(starts);
    co_yield Pause{};

    trees_.reserve(3);
    SearchScope scope = scope_;
    scope.metresPerDecibel = graph_.hasDoors() ? usualMetresPerDecibel : 0;
    co_yield trees_.emplace_back(graph_, scope).run(starts);
    if (!graph_.hasDoors()) {
        co_return;
    }
    scope.rivals = false;
    scope.metresPerDecibel = 0;
    co_yield trees_.emplace_back(graph_, scope).run(starts);
    if (main().hasCrossedDoors()) {
        scope.metresPerDecibel = waryMetresPerDecibel;
        co_yield trees_.emplace_back(graph_, scope).run(starts);
    }
}

} // namespace earshot::detail
