// Long routes over a strategy game's map, against an exact search in the plane.
#include <cstdio>

#include "paths/game.h"

namespace {

constexpr double mapSize = 200;
constexpr double mapCell = 2;
constexpr double mapHeight = 4;
constexpr double lengthRounding = 0.01; // metres
constexpr double noWay = std::numeric_limits<double>::infinity();

struct Spot {
    double x, z;
    Vec3 raised() const { return {x, mapHeight / 2, z}; }
};

double between(const Spot& a, const Spot& b) { return std::hypot(a.x - b.x, a.z - b.z); }

struct Block {
    Spot min, max;

    Block grown(double by) const { return {{min.x - by, min.z - by}, {max.x + by, max.z + by}}; }
    bool holds(const Spot& p) const {
        return p.x > min.x && p.x < max.x && p.z > min.z && p.z < max.z;
    }
    // By separating axes: the block's two, and the segment's normal.
    bool cuts(const Spot& a, const Spot& b) const {
        if ((a.x < min.x && b.x < min.x) || (a.x > max.x && b.x > max.x) ||
            (a.z < min.z && b.z < min.z) || (a.z > max.z && b.z > max.z)) {
            return false;
        }
        const double dx = b.x - a.x;
        const double dz = b.z - a.z;
        return std::abs(dx * (min.z + max.z - 2 * a.z) - dz * (min.x + max.x - 2 * a.x)) <
               std::abs(dx) * (max.z - min.z) + std::abs(dz) * (max.x - min.x);
    }
};

// Blocks of grid cells from floor to ceiling, which overlap into blobs.
class StrategyMap {
public:
    // The blocks run `overshoot` metres on through the floor and the ceiling.
    StrategyMap(Random& random, int count, double overshoot) {
        const auto cells = [&](double least, double most) {
            return mapCell * std::floor(random.between(least, most + 1));
        };
        soup.box({0, 0, 0}, {mapSize, mapHeight, mapSize}).insideOut();
        for (int index = 0; index < count; ++index) {
            const Spot min{cells(1, 94), cells(1, 94)};
            const Block block{min, {min.x + cells(1, 5), min.z + cells(1, 5)}};
            soup.box({min.x, -overshoot, min.z}, {block.max.x, mapHeight + overshoot, block.max.z});
            blocks_.push_back(block.grown(skin));
        }
        for (const Block& block : blocks_) {
            const auto [min, max] = block.grown(skin);
            for (const Spot& corner : {min, max, Spot{min.x, max.z}, Spot{max.x, min.z}}) {
                if (isFree(corner, 0)) {
                    corners_.push_back(corner);
                }
            }
        }
    }

    Spot freeSpot(Random& random) const {
        for (;;) {
            const Spot spot{random.between(1, mapSize - 1), random.between(1, mapSize - 1)};
            if (isFree(spot, 0.3)) {
                return spot;
            }
        }
    }

    // A* over the visibility graph of the corners. Gives noWay unless there is one within `most`.
    double shortest(const Spot& from, const Spot& to, double most) const {
        struct Node {
            Spot spot;
            double left;
            double cost = noWay;
        };
        std::vector<Node> open{{to, 0}};
        for (const Spot& corner : corners_) {
            if (between(from, corner) + between(corner, to) <= most) {
                open.push_back({corner, between(corner, to)});
            }
        }
        Node last{from, between(from, to), 0};
        while (last.left > 0 && last.cost < noWay) {
            Node* best = open.data();
            for (Node& node : open) {
                const double cost = last.cost + between(last.spot, node.spot);
                if (cost < node.cost && cost + node.left <= most && sees(last.spot, node.spot)) {
                    node.cost = cost;
                }
                best = node.cost + node.left < best->cost + best->left ? &node : best;
            }
            last = std::exchange(*best, open.back());
            open.pop_back();
        }
        return last.cost;
    }

    bool sees(const Spot& a, const Spot& b) const {
        // A plain loop, since the tests are not optimised.
        const Block* const end = blocks_.data() + blocks_.size();
        const Block* block = blocks_.data();
        while (block != end && !block->cuts(a, b)) {
            ++block;
        }
        return block == end;
    }

    Soup soup;

private:
    // Metres. It closes the seams between blocks that only touch.
    static constexpr double skin = 1e-5;

    bool isFree(const Spot& spot, double margin) const {
        return std::ranges::none_of(
            blocks_, [&](const Block& block) { return block.grown(margin).holds(spot); });
    }

    std::vector<Block> blocks_;
    std::vector<Spot> corners_;
};

// The exact length, given that of a route. With no route, it is searched for as far as any may go.
double shortestUpTo(const StrategyMap& map, const Spot& from, const Spot& to, double length) {
    return map.shortest(from, to, length > 0 ? length + lengthRounding : 500);
}

// How much longer than the shortest each route is, as a share.
struct Excesses {
    // `exact` is from shortestUpTo().
    void add(const Spot& from, const Spot& to, double length, double exact) {
        const std::string route = "from " + std::to_string(from.x) + ", " + std::to_string(from.z) +
                                  " to " + std::to_string(to.x) + ", " + std::to_string(to.z);
        ASSERT_EQ(length > 0, exact < noWay) << route << ": " << length << " m, of " << exact;
        if (length > 0) {
            ASSERT_GE(length + lengthRounding, exact) << route;
            const double excess = length / exact - 1;
            ++count;
            overHalfAPercent += excess > 0.005 ? 1 : 0;
            worstRoute = excess > worst ? route : worstRoute;
            worst = std::max(worst, excess);
        }
    }
    void expectSmall() const {
        std::printf("%d of %d are over 0.5%% too long, and the worst by %.2f%%\n", overHalfAPercent,
                    count, 100 * worst);
        EXPECT_GE(count, 40);
        EXPECT_LE(overHalfAPercent, count / 10);
        EXPECT_LE(worst, 0.03) << worstRoute;
    }

    int count = 0;
    int overHalfAPercent = 0;
    double worst = 0;
    std::string worstRoute;
};

void expectNearlyShortest(Mode mode, std::initializer_list<int> blockCounts, double overshoot) {
    Random random(91);
    Excesses heard;
    Excesses asked;
    for (const int blocks : blockCounts) {
        SCOPED_TRACE(std::to_string(blocks) + " blocks");
        const StrategyMap map(random, blocks, overshoot);
        Game site(mode);
        site.add(map.soup);
        const EarshotSource source = site.addSource(Vec3(1));
        for (int listener = 0; listener < 4; ++listener) {
            const Spot ear = map.freeSpot(random);
            site.moveEar(ear.raised(), EARSHOT_MOVE_TELEPORT);
            for (int route = 0; route < 6; ++route) {
                Spot far = ear;
                while (between(ear, far) < 80) {
                    far = map.freeSpot(random);
                }
                site.setPose(source, {toApi(far.raised()), {}}, EARSHOT_MOVE_TELEPORT);
                site.settle();
                const double length = site.heard(source).path_length;
                const double answer =
                    site.findPath(toApi(far.raised()), toApi(ear.raised())).length;
                const double exact = shortestUpTo(map, far, ear, length);
                heard.add(far, ear, length, exact);
                asked.add(far, ear, answer, exact);
            }
        }
    }
    heard.expectSmall();
    asked.expectSmall();
}

using StrategyMaps = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(StrategyMaps);

TEST_P(StrategyMaps, LongRoutesAreNearlyTheShortest) {
    expectNearlyShortest(GetParam(), {200, 300, 400}, 0);
}

// Most of the edges are then outside, in air that no route can reach.
TEST_P(StrategyMaps, SoAreThoseAmongBlocksThatPierceTheFloorAndCeiling) {
    expectNearlyShortest(GetParam(), {200, 300}, 1);
}

// Both modes follow routes alike, and the reference search is slow, so this runs in the harder one.
TEST(StrategyMapsAtARun, RoutesStayNearlyTheShortest) {
    Random random(92);
    const StrategyMap map(random, 300, 0);
    Game game(Mode::busy);
    game.add(map.soup);
    Spot ear = map.freeSpot(random);
    std::vector<std::pair<EarshotSource, Spot>> sources;
    while (sources.size() < 4) {
        if (const Spot far = map.freeSpot(random); between(ear, far) > 80) {
            sources.emplace_back(game.addSource(far.raised()), far);
        }
    }
    game.settledAt(ear.raised(), sources[0].first);
    Excesses heard;
    for (int update = 0; update < 480;) {
        const Spot next = map.freeSpot(random);
        if (between(ear, next) > 20 || !map.sees(ear, next)) {
            continue;
        }
        game.walkTo(next.raised(), 0.1, [&](const Vec3& place) {
            if (++update % 11 == 0) {
                const auto& [source, far] = sources[update / 11 % sources.size()];
                const Spot now{place.x, place.z};
                const double length = game.heard(source).path_length;
                heard.add(far, now, length, shortestUpTo(map, far, now, length));
            }
        });
        ear = next;
    }
    heard.expectSmall();
}

} // namespace
