#include "picture/starter_scene.h"

#include "picture/section.h"
#include "scene/files.h"
#include "scene/mesh_file.h"
#include "scene/scene_file.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>

namespace earshot::picture {
namespace {

constexpr double headroom = 2.1;
constexpr double earHeight = 1.7;

double quantile(std::vector<double> values, double share) {
    const auto nth =
        values.begin() + static_cast<ptrdiff_t>(static_cast<double>(values.size()) * share);
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

// Finds places to stand, by casting a grid of vertical lines through the level's most detailed
// part.
class FloorFinder {
public:
    explicit FloorFinder(const std::vector<Triangle>& triangles) : columns_(side * side) {
        for (int axis = 0; axis < 3; ++axis) {
            std::vector<double> values;
            values.reserve(3 * triangles.size());
            for (const Triangle& corners : triangles) {
                values.insert(values.end(), {corners[0][axis], corners[1][axis], corners[2][axis]});
            }
            low_[axis] = quantile(values, 0.05);
            size_[axis] = std::max(quantile(values, 0.95) - low_[axis], 1.0);
        }
        for (const Triangle& triangle : triangles) {
            drop(triangle);
        }
    }

    Place centre() const { return low_ + size_ / 2.0; }
    double breadth() const { return std::max(size_.x, size_.z); }

    // The places on the storey that has the most of them. A place under a roof counts for more.
    std::vector<Place> mainFloor() const {
        std::map<int64_t, std::pair<double, std::vector<Place>>> storeys;
        for (int x = 1; x + 1 < side; ++x) {
            for (int z = 1; z + 1 < side; ++z) {
                for (const Hit& hit : columns_[x * side + z]) {
                    const double y = hit.height;
                    if (hit.floor && standing(x, z, y) && standing(x - 1, z, y) &&
                        standing(x + 1, z, y) && standing(x, z - 1, y) && standing(x, z + 1, y)) {
                        auto& [score, places] = storeys[std::llround(y)];
                        const bool roofed =
                            std::ranges::any_of(columns_[x * side + z], [&](const Hit& other) {
                                return other.height > y + 1;
                            });
                        score += roofed ? 8 : 1;
                        places.push_back(plumb(x, z) + Place(0, y, 0));
                    }
                }
            }
        }
        const auto best = std::ranges::max_element(
            storeys, {}, [](const auto& storey) { return storey.second.first; });
        return best != storeys.end() ? best->second.second : std::vector<Place>{};
    }

private:
    static constexpr int side = 48;
    struct Hit {
        double height;
        bool floor;
    };

    Place plumb(int x, int z) const {
        return {low_.x + size_.x * (x + 0.51) / side, 0, low_.z + size_.z * (z + 0.47) / side};
    }

    void drop(const Triangle& corners) {
        const Place normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const auto cell = [&](Place at) {
            return glm::ivec3(glm::clamp((at - low_) / size_ * double{side}, 0.0, side - 1.0));
        };
        const glm::ivec3 first = cell(glm::min(glm::min(corners[0], corners[1]), corners[2]));
        const glm::ivec3 last = cell(glm::max(glm::max(corners[0], corners[1]), corners[2]));
        for (int x = first.x; x <= last.x; ++x) {
            for (int z = first.z; z <= last.z; ++z) {
                const Place at = plumb(x, z);
                const auto within = [&](size_t a, size_t b) {
                    return glm::cross(corners[b] - corners[a], at - corners[a]).y * normal.y > 0;
                };
                if (within(0, 1) && within(1, 2) && within(2, 0)) {
                    columns_[x * side + z].push_back({glm::dot(normal, corners[0] - at) / normal.y,
                                                      normal.y > 0.8 * glm::length(normal)});
                }
            }
        }
    }

    // Whether there is a floor near that height, with room over it.
    bool standing(int x, int z, double height) const {
        bool floor = false;
        for (const Hit& hit : columns_[x * side + z]) {
            const double above = hit.height - height;
            if (hit.floor && std::abs(above) < 0.4) {
                floor = true;
            } else if (above > 0.05 && above < headroom) {
                return false;
            }
        }
        return floor;
    }

    Place low_{0}, size_{0};
    std::vector<std::vector<Hit>> columns_;
};

scene::Vec3 overFloor(Place floor) {
    return vec3Of(glm::round((floor + Place(0, earHeight, 0)) * 100.0) / 100.0);
}

// The places that are not walled off from `start`, as far as a plan can tell.
std::vector<Place> placesOpenTo(Place start, const std::vector<Place>& places,
                                const std::vector<Triangle>& triangles, double breadth) {
    constexpr int side = 512;
    const double pitch = 2.2 * breadth / side;
    const auto cellOf = [&](Place at) {
        const glm::ivec3 cell(glm::clamp((at - start) / pitch + side / 2.0, 0.0, side - 1.0));
        return cell.x * side + cell.z;
    };
    enum Cell : uint8_t { unseen, blocked, open };
    std::vector<Cell> cells(side * side, unseen);
    for (const Triangle& triangle : triangles) {
        if (const auto cut = sectionOf(triangle, start.y + earHeight)) {
            const int pieces =
                1 + static_cast<int>(std::min(2 * glm::distance(cut->from, cut->to) / pitch, 1e4));
            for (int piece = 0; piece <= pieces; ++piece) {
                cells[cellOf(glm::mix(cut->from, cut->to, 1.0 * piece / pieces))] = blocked;
            }
        }
    }
    for (std::vector<int> edge{cellOf(start)}; !edge.empty();) {
        const int cell = edge.back();
        edge.pop_back();
        for (const int next : {cell - 1, cell + 1, cell - side, cell + side}) {
            if (next >= 0 && next < side * side && cells[next] == unseen) {
                cells[next] = open;
                edge.push_back(next);
            }
        }
    }
    std::vector<Place> reached = places;
    std::erase_if(reached, [&](Place place) { return cells[cellOf(place)] != open; });
    return reached.size() > 1 ? reached : places;
}

std::vector<Triangle> trianglesOf(const scene::Mesh& mesh) {
    std::vector<Triangle> triangles(mesh.indices.size() / 3);
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const scene::Vec3 at = scene::positionOf(mesh, mesh.indices[corner]);
        triangles[corner / 3][corner % 3] = {at.x, at.y, at.z};
    }
    return triangles;
}

} // namespace

scene::Source starterSource(std::string name, scene::Vec3 position) {
    scene::Source source;
    source.name = std::move(name);
    source.position = position;
    source.attenuation.minDistance = 2;
    source.occlusion.mode = EARSHOT_OCCLUSION_MULTI_RAY;
    source.pathing = true;
    source.sound = "melody";
    return source;
}

scene::Scene openSceneOrMesh(const std::string& path) {
    if (!scene::isMeshPath(path)) {
        return scene::loadScene(path);
    }
    const std::vector<Triangle> triangles = trianglesOf(scene::loadMesh(path));
    if (triangles.empty()) {
        throw scene::Error(path + ": it has no triangles");
    }
    const FloorFinder finder(triangles);
    std::vector<Place> floor = finder.mainFloor();
    if (floor.empty()) {
        floor = {finder.centre(), finder.centre() + Place(3, 0, 0)};
    }
    const auto nearest = [&](Place from, double distance) {
        return std::ranges::min(floor, {}, [&](Place place) {
            return std::abs(glm::distance(place, from) - distance) +
                   0.2 * glm::distance(place, finder.centre());
        });
    };
    const Place source = nearest(finder.centre(), 0);
    floor = placesOpenTo(source, floor, triangles, finder.breadth());
    const Place listener = nearest(source, std::clamp(finder.breadth() / 3, 4.0, 25.0));

    scene::Scene made;
    const std::string stem = path.substr(0, path.rfind('.'));
    made.path = stem + ".json";
    for (int number = 2; scene::fileExists(made.path); ++number) {
        made.path = stem + "-" + std::to_string(number) + ".json";
    }
    scene::Object& level = made.objects.emplace_back();
    level.name = scene::stemOf(path);
    level.mesh = path.substr(path.rfind('/') + 1);
    scene::Listener& hearer = made.listeners.emplace_back();
    hearer.name = "listener";
    hearer.position = overFloor(listener);
    made.sources.push_back(starterSource("source", overFloor(source)));
    return made;
}

} // namespace earshot::picture
