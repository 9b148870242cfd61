// The search of the edge graph, on its own.
#include <queue>
#include <set>

#include "paths/search/search_snapshot.h"
#include "paths/site.h"

namespace earshot::detail::testing {
namespace {

const Vec3 searchOrigin(4, 1.5, 0);
const Vec3 inFirstRoom(1, 1.5, 1); // of a maze

// A level and its finished graph.
struct MappedLevel : Stage {
    explicit MappedLevel(const Soup& soup) { add(soup); }

    // It fills the doorway that starts at `z`.
    void addDoor(double z, float decibels) {
        ObjectState door =
            object(Soup().box({-0.02, -0.1, z - 0.1}, {0.02, 2.2, z + 1.1}), {lossy(1, decibels)});
        door.door = true;
        add(door);
    }

    const PathContext& map() {
        context.level = builder.commit(frame);
        GraphBuilder graph({});
        const MapFocus focus{{searchOrigin}, 100};
        graph.update(*context.level, focus, {}).finish();
        context.nav.graph = graph.takeSnapshot();
        context.nav.meshGraphs = makeShared<MeshGraphs>(GraphSettings());
        return context;
    }

    std::unique_ptr<SearchSnapshot> search(const SearchScope& scope = {},
                                           const Vec3& from = searchOrigin) {
        auto snapshot = std::make_unique<SearchSnapshot>(context.level ? context : map(),
                                                         CarriedPoint{from}, scope);
        snapshot->run(100).finish();
        return snapshot;
    }

    PathContext context;
};

// The fin's free edge stands opposite the origin, and can be reached from either side.
Soup hallWithFin(std::initializer_list<std::array<double, 2>> doorways) {
    return hall(doorways).box({-6, 0, 0}, {-4, 3, 0});
}

std::uint32_t nodeOnFin(const SearchGraph& graph) {
    const auto offset = [&](std::uint32_t node) {
        return glm::distance(graph.node(node).point, Vec3(-4, 1.5, 0));
    };
    std::uint32_t nearest = 0;
    for (std::uint32_t node = 1; node < graph.count(); ++node) {
        nearest = offset(node) < offset(nearest) ? node : nearest;
    }
    EXPECT_LT(offset(nearest), 1);
    return nearest;
}

// From the origin to the fin, by a jamb that is `aside` metres off the straight line.
double lengthByJamb(double aside) { return 2 * std::hypot(3.9, aside) + 0.2; }

// The signs of z at which a node's ways leave the origin.
std::set<bool> sidesOfWays(const ShortestPathTree& tree, std::uint32_t node) {
    std::set<bool> sides;
    for (std::uint32_t slot = 0; slot < tree.labelCount(node); ++slot) {
        const auto& label = tree.label(tree.firstLabel(node) + slot);
        if (std::isfinite(label.cost)) {
            sides.insert(tree.lastLeg(label).from.z > 0);
        }
    }
    return sides;
}

std::vector<std::reference_wrapper<const ShortestPathTree>> treesOf(const SearchSnapshot& search) {
    std::vector trees{std::cref(search.main())};
    for (const ShortestPathTree* other : {search.throughDoors(), search.wide()}) {
        if (other != nullptr) {
            trees.emplace_back(*other);
        }
    }
    return trees;
}

std::vector<double> plainDijkstra(const EdgeGraph& graph, std::span<const SeenNode> starts) {
    using Entry = std::pair<double, std::uint32_t>;
    std::vector<double> costs(graph.nodes.size(), infinity);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    for (const SeenNode& start : starts) {
        open.emplace(start.distance, start.node);
    }
    while (!open.empty()) {
        const auto [cost, node] = open.top();
        open.pop();
        if (cost < costs[node]) {
            costs[node] = cost;
            for (const Arc& arc : graph.arcs[node]) {
                open.emplace(cost + arc.length, arc.to);
            }
        }
    }
    return costs;
}

TEST(GraphSearch, FindsRealWaysThatAreAsShortAsPlainDijkstras) {
    Random random(11);
    const Soup soup = maze(random, 3);
    MappedLevel level(soup);
    SearchGraph graph(level.map());
    const Bounds region = Bounds::spanning(Vec3(0), Vec3(15));
    graph.build(region, region).finish();
    std::vector<SeenNode> starts;
    SearchScope scope;
    scope.origin = inFirstRoom;
    for (std::uint32_t node = 0; node < graph.count(); ++node) {
        if (!pierces(soup, scope.origin, graph.node(node).position())) {
            starts.push_back(SeenNode::of(node, graph.node(node), scope.origin));
        }
    }
    const std::vector<double> wanted = plainDijkstra(graph.fixed(), starts);
    ASSERT_GT(std::ranges::count_if(wanted, [](double cost) { return cost < infinity; }), 100);

    for (const bool rivals : {false, true}) {
        scope.rivals = rivals;
        ShortestPathTree tree(graph, scope);
        tree.run(starts).finish();
        for (std::uint32_t node = 0; node < graph.count(); ++node) {
            ASSERT_EQ(std::isfinite(tree.leastCost(node)), wanted[node] < infinity) << node;
            if (wanted[node] == infinity) {
                continue;
            }
            // It may be shorter, where it has cut a corner.
            EXPECT_LT(tree.leastCost(node), wanted[node] + 0.1) << node;
            const auto& label = tree.label(tree.bestLabel(node));
            const bool first = label.parent == ShortestPathTree::none;
            const auto& parent = tree.label(first ? 0 : label.parent);
            const EdgeNode& here = graph.node(node);
            const EdgeNode& before = graph.node(parent.node);
            EXPECT_NEAR(tree.leastCost(node),
                        first ? glm::distance(here.point, scope.origin)
                              : parent.cost + glm::distance(here.point, before.point),
                        1e-3);
            EXPECT_FALSE(pierces(soup, here.position(), first ? scope.origin : before.position()));
        }
    }
}

TEST(GraphSearch, GoesRoundAJambAndNeverThroughAWall) {
    MappedLevel open(hallWithFin({{2, 3}}));
    const auto found = open.search();
    EXPECT_NEAR(found->main().leastCost(nodeOnFin(found->graph())), lengthByJamb(2),
                ShortestPathTree::error);
    EXPECT_EQ(found->throughDoors(), nullptr);
    EXPECT_EQ(found->wide(), nullptr);

    MappedLevel sealed(hallWithFin({}));
    const auto lost = sealed.search();
    EXPECT_EQ(lost->main().labelCount(nodeOnFin(lost->graph())), 0U);
}

TEST(GraphSearch, KeepsARivalByASecondDoorwayUnlessItIsFarLonger) {
    MappedLevel even(hallWithFin({{-3.2, -2.2}, {2, 3}}));
    const auto both = even.search();
    const std::uint32_t fin = nodeOnFin(both->graph());
    EXPECT_EQ(sidesOfWays(both->main(), fin), (std::set{false, true}));
    SearchScope shortestOnly;
    shortestOnly.rivals = false;
    EXPECT_EQ(sidesOfWays(even.search(shortestOnly)->main(), fin), std::set{true});

    ASSERT_GT(lengthByJamb(4.2) - lengthByJamb(0.5), ShortestPathTree::window);
    MappedLevel uneven(hallWithFin({{-4.9, -4.2}, {0.5, 1.5}}));
    const auto one = uneven.search();
    EXPECT_EQ(sidesOfWays(one->main(), nodeOnFin(one->graph())), std::set{true});
}

TEST(GraphSearch, StopsAtItsReach) {
    Random random(12);
    MappedLevel level(maze(random, 4));
    const auto whole = level.search({}, inFirstRoom);
    SearchScope scope;
    scope.reach = 9;
    const auto part = level.search(scope, inFirstRoom);
    int within = 0;
    int beyond = 0;
    for (std::uint32_t node = 0; node < whole->graph().count(); ++node) {
        const float cost = whole->main().leastCost(node);
        if (cost < scope.reach) {
            ++within;
            EXPECT_NEAR(part->main().leastCost(node), cost, 0.1);
        } else if (cost > scope.reach + ShortestPathTree::window + 0.1) {
            ++beyond;
            EXPECT_EQ(part->main().labelCount(node), 0U);
        }
    }
    EXPECT_GT(within, 30);
    EXPECT_GT(beyond, 30);
}

TEST(GraphSearch, CutShortItSaysUpToWhatCostItIsComplete) {
    Random random(13);
    MappedLevel level(maze(random, 4));
    SearchScope scope;
    scope.rivals = false;
    const auto whole = level.search(scope, inFirstRoom);
    EXPECT_TRUE(std::isinf(whole->main().completeBelow()));
    float before = 0;
    for (const std::size_t most : {40U, 100U, 250U}) {
        scope.mostLabels = most;
        const auto part = level.search(scope, inFirstRoom);
        const float limit = part->main().completeBelow();
        EXPECT_GT(limit, before);
        before = limit;
        std::size_t complete = 0;
        std::size_t missed = 0;
        for (std::uint32_t node = 0; node < whole->graph().count(); ++node) {
            const float cost = whole->main().leastCost(node);
            missed += part->main().leastCost(node) > cost ? 1 : 0;
            if (cost < limit) {
                ++complete;
                EXPECT_EQ(part->main().leastCost(node), cost);
            }
        }
        EXPECT_GT(complete, most / 3);
        EXPECT_LT(complete, 2 * most);
        EXPECT_GT(missed, 0U);
    }
}

TEST(GraphSearch, ADoorCostsItsLossOnce) {
    MappedLevel level(hallWithFin({{2, 3}}));
    level.addDoor(2, 6);
    const auto found = level.search();
    const std::uint32_t fin = nodeOnFin(found->graph());
    ASSERT_EQ(treesOf(*found).size(), 3U);
    for (const ShortestPathTree& tree : treesOf(*found)) {
        ASSERT_GT(tree.labelCount(fin), 0U);
        const auto& way = tree.label(tree.bestLabel(fin));
        EXPECT_NEAR(way.length, lengthByJamb(2), ShortestPathTree::error);
        EXPECT_TRUE(tree.hasLosses() || !tree.weighsDoors());
        EXPECT_NEAR(tree.passedBy(way.cost, way.length), tree.weighsDoors() ? 0.251 : 1, 0.001);
    }
    EXPECT_TRUE(found->main().weighsDoors());
}

TEST(GraphSearch, KeepsBothTheWayThroughADoorAndTheWayRoundIt) {
    for (const float decibels : {1.F, 30.F}) {
        MappedLevel level(hallWithFin({{-4.9, -4.2}, {0.5, 1.5}}));
        level.addDoor(0.5, decibels);
        const auto found = level.search();
        const std::uint32_t fin = nodeOnFin(found->graph());
        const auto hasWay = [&](double length) {
            return std::ranges::any_of(treesOf(*found), [&](const ShortestPathTree& tree) {
                return std::abs(tree.label(tree.bestLabel(fin)).length - length) <
                       ShortestPathTree::error;
            });
        };
        EXPECT_TRUE(hasWay(lengthByJamb(0.5))) << decibels;
        EXPECT_TRUE(hasWay(lengthByJamb(4.2))) << decibels;
        const ShortestPathTree& main = found->main();
        EXPECT_EQ(main.lastLeg(main.label(main.bestLabel(fin))).from.z > 0, decibels == 1);
    }
}

} // namespace
} // namespace earshot::detail::testing
