#include "arena/plan.h"

#include <algorithm>
#include <queue>
#include <random>
#include <stdexcept>
#include <unordered_map>

#include <glm/gtc/quaternion.hpp>

#include "arena/ray_test.h"

namespace {

constexpr double runningSpeed = 320; // units a second, as in the game: 10 m/s. Walking is half.
constexpr double eyeHeight = 50;     // over the floor
constexpr double eyeOverSpawn = 26;
constexpr double latticeStep = 24;
constexpr double headRoom = 10;
constexpr double flyingCost = 5;      // times that of walking, since a player seldom flies
constexpr double shortestStage = 512; // from one goal to the next

constexpr std::size_t sourceCount = 64;
constexpr int carriedCount = 4, boxedCount = 8, beyondAirCount = 8;
constexpr int carriedSpacing = 2 * framesPerSecond;

// Finds ways for a player by Dijkstra's search on a lattice.
class Walker {
public:
    Walker(const Bsp& map, const RayTest& surfaces, const Point& start)
        : map_(map), surfaces_(surfaces), start_(start) {}

    // The way to the nearest goal that is not too near, which is then struck off. Empty if none.
    std::vector<Point> toNext(std::vector<Point>& goals) {
        std::unordered_map<Key, std::pair<double, Key>> reached{{at_, {0, at_}}};
        using Entry = std::pair<double, Key>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        open.emplace(0, at_);
        while (!open.empty()) {
            const auto [cost, key] = open.top();
            open.pop();
            if (cost > reached[key].first) {
                continue;
            }
            const Point here = pointOf(key);
            const auto isMet = [&](const Point& goal) {
                return distance(goal, here) < 2 * latticeStep && !surfaces_.crosses(here, goal);
            };
            if (distance(here, pointOf(at_)) > shortestStage && std::erase_if(goals, isMet) > 0) {
                std::vector<Point> way;
                for (Key step = key; step != at_; step = reached[step].second) {
                    way.insert(way.begin(), pointOf(step));
                }
                at_ = key;
                return way;
            }
            for (Key index = 0; index < 27; ++index) {
                const Key next = key + (index % 3 - 1) + (index / 3 % 3 - 1) * side +
                                 (index / 9 - 1) * side * side;
                const double total = cost + distance(here, pointOf(next)) * costAt(next);
                const auto known = reached.find(next);
                if (costAt(next) > 0 && (known == reached.end() || total < known->second.first) &&
                    !surfaces_.crosses(here, pointOf(next))) {
                    reached[next] = {total, key};
                    open.emplace(total, next);
                }
            }
        }
        return {};
    }

private:
    using Key = std::int64_t;
    static constexpr Key side = 1 << 16;

    Point pointOf(Key key) const {
        const glm::ivec3 cell(key % side, key / side % side, key / side / side);
        return start_ + Point(cell - static_cast<int>(side / 2)) * latticeStep;
    }

    // For each unit of length, or 0 where a player cannot be.
    double costAt(Key key) {
        const auto [entry, isNew] = costs_.try_emplace(key, 0);
        const Point point = pointOf(key);
        if (isNew && map_.inAir(point) && !map_.inBrush(point, Bsp::playerClipContents) &&
            surfaces_.hasRoom(point, headRoom)) {
            const auto floorWithin = [&](double depth) {
                return surfaces_.crosses(point, point - Point(0, 0, depth));
            };
            const bool stands = floorWithin(eyeHeight + 16) && !floorWithin(eyeHeight - 16);
            entry->second = stands ? 1 : flyingCost;
        }
        return entry->second;
    }

    const Bsp& map_;
    const RayTest& surfaces_;
    Point start_;
    Key at_ = side / 2 * (1 + side + side * side);
    std::unordered_map<Key, double> costs_;
};

class Planner {
public:
    Planner(const Bsp& map, std::vector<Triangle> surfaces, unsigned seed)
        : map_(map), surfaces_(std::move(surfaces)), random_(seed), places_(map.spawns) {
        places_.insert(places_.end(), map.items.begin(), map.items.end());
        std::erase_if(places_, [&](const Point& place) { return !map.inAir(place); });
    }

    std::vector<Point> tour(std::size_t frames) {
        const Point start =
            find([&] { return any(map_.spawns) + Point(0, 0, eyeOverSpawn) + within(1); },
                 [&](const Point& point) { return isFree(point); });
        Walker walker(map_, surfaces_, start);
        std::vector<Point> points{start};
        std::vector<Point> goals = places_;
        Point corner = start;
        double ahead = 0; // from the corner to the next frame's point
        for (int stage = 0; points.size() < frames; ++stage) {
            std::vector<Point> way = walker.toNext(goals);
            if (way.empty()) {
                goals = places_;
                way = walker.toNext(goals);
            }
            if (way.empty()) {
                throw std::runtime_error("no item can be reached from the spawn point");
            }
            const double stride = runningSpeed / framesPerSecond / (stage % 2 == 0 ? 2 : 1);
            for (const Point& next : way) {
                const double length = distance(corner, next);
                while (ahead < length) {
                    points.push_back(mix(corner, next, ahead / length));
                    ahead += stride;
                }
                ahead -= length;
                corner = next;
            }
        }
        return points;
    }

    // Within 8 m of the tour, and 0.25 m or more from any surface.
    PlannedSource beyondAir(const std::vector<Point>& tour) {
        return {Place::beyondAir,
                find([&] { return any(tour) + within(256); },
                     [&](const Point& point) {
                         return map_.spaceAt(point) < 0 && surfaces_.hasRoom(point, 8);
                     }),
                0,
                {}};
    }

    // Boxes of 0.75 to 3 m, turned at random. Some are one sheet, and some have thick walls.
    PlannedSource boxed(const std::vector<Point>& tour, int index) {
        const double half = 12 + 36.0 * index / (boxedCount - 1);
        PlannedSource source;
        source.place = index % 4 == 3 ? Place::muffledBox : Place::opaqueBox;
        source.position = find([&] { return any(tour) + within(256); },
                               [&](const Point& point) {
                                   return isFree(point) && std::ranges::all_of(tour, [&](auto& p) {
                                              return distance(p, point) > 2 * half + headRoom;
                                          });
                               });
        const Point axis = within(1);
        const glm::dmat3 turn = mat3_cast(normalize(glm::dquat(1, axis)));
        addBox(source, turn * half, true);
        if (index % 3 != 0) {
            addBox(source, turn * (half + 2), false);
        }
        return source;
    }

    // At each spawn point and item in a random order, and then anywhere near the tour.
    PlannedSource placed(const std::vector<Point>& tour) {
        PlannedSource source;
        if (places_.empty()) {
            source.position = find([&] { return any(tour) + within(512); },
                                   [&](const Point& point) { return isFree(point); });
        } else {
            source.position = any(places_);
            std::erase(places_, source.position);
        }
        const bool joined = map_.spaceAt(source.position) == map_.spaceAt(tour[0]);
        source.place = joined ? Place::air : Place::beyondAir;
        return source;
    }

private:
    static void addBox(PlannedSource& source, const glm::dmat3& halfAxes, bool facesInward) {
        for (int face = 0; face < 6; ++face) {
            const double sign = face < 3 ? 1 : -1;
            const Point centre = source.position + halfAxes[face % 3] * sign;
            const Point u = halfAxes[(face + 1) % 3] * (facesInward ? sign : -sign);
            const Point v = halfAxes[(face + 2) % 3];
            source.box.push_back({centre - u - v, centre + u - v, centre + u + v});
            source.box.push_back({centre - u - v, centre + u + v, centre - u + v});
        }
    }

    bool isFree(const Point& point) const {
        return map_.inAir(point) && surfaces_.hasRoom(point, headRoom);
    }
    Point any(const std::vector<Point>& points) {
        return points.at(random_() % std::max<std::size_t>(points.size(), 1));
    }
    Point within(double reach) {
        const auto along = [&] { return reach * (static_cast<double>(random_()) / 0x1p31 - 1); };
        return {along(), along(), along()};
    }
    template <class Draw, class Test> Point find(const Draw& draw, const Test& suits) {
        for (int tries = 0; tries < 100'000; ++tries) {
            if (const Point point = draw(); suits(point)) {
                return point;
            }
        }
        throw std::runtime_error("the map has no place for the listener or for a source");
    }

    const Bsp& map_;
    RayTest surfaces_;
    std::mt19937 random_;
    std::vector<Point> places_;
};

} // namespace

Plan::Plan(const Bsp& map, const Mesh& drawn, const Mesh& collision, int frameCount, unsigned seed)
    : frames(frameCount) {
    std::vector<Triangle> surfaces = drawn.triangles;
    surfaces.insert(surfaces.end(), collision.triangles.begin(), collision.triangles.end());
    Planner planner(map, std::move(surfaces), seed);
    tour = planner.tour(frames + carriedCount * carriedSpacing);
    const std::vector<Point> walked(tour.begin(), tour.begin() + frames);
    for (int index = 1; index <= carriedCount; ++index) {
        sources.push_back({Place::air, Point(0), index * carriedSpacing, {}});
    }
    for (int index = 0; index < boxedCount; ++index) {
        sources.push_back(planner.boxed(tour, index));
    }
    for (int index = 0; index < beyondAirCount; ++index) {
        sources.push_back(planner.beyondAir(walked));
    }
    while (sources.size() < sourceCount) {
        sources.push_back(planner.placed(walked));
    }
}
