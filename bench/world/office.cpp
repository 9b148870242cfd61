#include "office.h"

#include "storey.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

namespace bench {
namespace {

constexpr int storeyCount = 3;
constexpr double ceilingHeight = 3;
constexpr double slabDepth = 0.2;
constexpr double lintelHeight = 2.1;
constexpr double ballRadius = 0.4;

Point above(glm::dvec2 place, int storey, double height) {
    return {place.x, storey * (ceilingHeight + slabDepth) + height, place.y};
}

class Office {
public:
    explicit Office(const OfficeOptions& options)
        : options_(options), degrees_(options.turned ? 33 : 0),
          turn_(glm::angleAxis(glm::radians(degrees_), Point(0, 1, 0))) {}

    Workload build() {
        for (int storey = 0; storey < storeyCount; ++storey) {
            addSlab(storey);
            addStorey(storey);
        }
        addSlab(storeyCount);
        const Stroll listener = stroll(1, 7.2);
        std::vector<Stroll> sources(options_.sources);
        for (size_t i = 0; i < sources.size(); ++i) {
            const int storey = static_cast<int>(dice_.below(storeyCount));
            sources[i] = i % 10 == 0 ? stroll(storey, 4) : stand(storey);
        }
        Workload workload{routedScene(listener, sources), std::move(soup_)};
        if (options_.doors) {
            addDoors(workload.scene);
        }
        return workload;
    }

private:
    void addQuad(Point a, Point b, Point c, Point d) {
        for (const Point& corner : {a, b, c, a, c, d}) {
            soup_.emplace_back(turn_ * corner);
        }
    }

    void addBox(const Rect& rect, int storey, double bottom, double top) {
        const Point low = above(rect.low, storey, bottom);
        const Point high = above(rect.high, storey, top);
        for (int axis = 0; axis < 3; ++axis) {
            const auto moved = [&](Point point, int by, const Point& to) {
                point[(axis + by) % 3] = to[(axis + by) % 3];
                return point;
            };
            addQuad(low, moved(low, 2, high), moved(high, 0, low), moved(low, 1, high));
            addQuad(high, moved(high, 1, low), moved(low, 0, high), moved(high, 2, low));
        }
    }

    void addBall(Point centre) {
        constexpr int rings = 10;
        const auto at = [&](int ring, int segment) {
            const double down = std::numbers::pi * ring / rings;
            const double round = std::numbers::pi * segment / rings;
            return centre + ballRadius * Point(std::sin(down) * std::cos(round), std::cos(down),
                                               std::sin(down) * std::sin(round));
        };
        for (int i = 0; i < rings; ++i) {
            for (int j = 0; j < 2 * rings; ++j) {
                addQuad(at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j));
            }
        }
        balls_.push_back(centre);
    }

    // The floor of a storey, a box to a room. Between storeys, one room in sixteen has a hatch.
    void addSlab(int storey) {
        const int rooms = options_.rooms;
        const auto line = [&](int i) {
            return i == 0 ? -0.3 : i * roomSide + (i == rooms ? 0.3 : 0);
        };
        const auto add = [&](const Rect& rect) { addBox(rect, storey, -slabDepth, 0); };
        for (int room = 0; room < rooms * rooms; ++room) {
            const int i = room / rooms;
            const int j = room % rooms;
            const glm::dvec2 low{line(i), line(j)};
            const glm::dvec2 high{line(i + 1), line(j + 1)};
            if (storey % storeyCount == 0 || i % 4 != 1 || j % 4 != 2) {
                add({low, high});
                continue;
            }
            const Rect hatch{low + 0.4, low + glm::dvec2(1.6, 3.4)};
            add({low, {high.x, hatch.low.y}});
            add({{low.x, hatch.high.y}, high});
            add({{low.x, hatch.low.y}, {hatch.low.x, hatch.high.y}});
            add({{hatch.high.x, hatch.low.y}, {high.x, hatch.high.y}});
        }
    }

    void addStorey(int storey) {
        const Storey& plan = plans_.emplace_back(options_.rooms, dice_);
        for (const Rect& solid : plan.solids()) {
            addBox(solid, storey, 0, ceilingHeight);
        }
        for (const Rect& doorway : plan.doorways()) {
            addBox(doorway, storey, lintelHeight, ceilingHeight);
        }
        for (int i = 0; i < options_.rooms * options_.rooms * 25 / 8; ++i) {
            addBall(above(plan.spot(dice_, 1.2), storey, ballRadius));
        }
    }

    void addDoors(earshot::scene::Scene& scene) const {
        earshot::scene::Material& wood = scene.materials.emplace_back();
        wood.name = "leaf";
        wood.transmissionLoss = {13, 17, 21, 26, 29, 31, 34, 32};
        int seen = 0;
        for (int storey = 0; storey < storeyCount; ++storey) {
            for (const Rect& doorway : plans_[storey].doorways()) {
                if (seen++ % 10 != 0) {
                    continue;
                }
                const bool swings = scene.objects.size() % 7 == 0;
                earshot::scene::Object& door = scene.objects.emplace_back();
                door.door = true;
                door.material = wood.name;
                door.box.max = toVec3(above(doorway.high - doorway.low, 0, lintelHeight));
                door.position = toVec3(turn_ * above(doorway.low, storey, 0));
                door.rotation.y = degrees_;
                for (int key = 0; swings && key < 4; ++key) {
                    earshot::scene::Keyframe& keyframe = door.keyframes.emplace_back();
                    keyframe.time = key * walkSeconds / 3;
                    keyframe.rotation = {0, degrees_ + 90 * (key % 2), 0};
                }
            }
        }
    }

    Stroll stroll(int storey, double metres) {
        constexpr double headHeight = 1.6;
        const Rect ends = plans_[storey].walk(dice_, metres, 0.3);
        return {turn_ * above(ends.low, storey, headHeight),
                turn_ * above(ends.high, storey, headHeight)};
    }

    Stroll stand(int storey) {
        for (;;) {
            const double height = dice_.between(0.1, 2);
            const Point place = above(plans_[storey].spot(dice_, 0.05), storey, height);
            if (std::all_of(balls_.begin(), balls_.end(), [&](Point ball) {
                    return glm::distance(ball, place) > ballRadius + 0.05;
                })) {
                return {turn_ * place, turn_ * place};
            }
        }
    }

    OfficeOptions options_;
    double degrees_;
    glm::dquat turn_;
    Dice dice_;
    std::vector<Storey> plans_;
    std::vector<Point> balls_;
    Soup soup_;
};

} // namespace

Workload makeOffice(const OfficeOptions& options) { return Office(options).build(); }

} // namespace bench
