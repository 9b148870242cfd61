// How much too long settled routes are in a level. Nothing exact is known for a real mesh, so each
// route is held against the shortest that is found with the level turned four ways.
#include "floors.h"
#include "table.h"

#include <earshot/earshot.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <span>
#include <stdexcept>

namespace bench {
namespace {

constexpr std::array turns{0.0, 17.0, 45.0, 118.0}; // degrees about the upright
constexpr size_t listenerCount = 16;
constexpr size_t sourcesPerListener = 24;
constexpr size_t placesPerListener = 1 + sourcesPerListener; // its own comes first
constexpr double frameSeconds = 0.1;
constexpr int framesToSettle = 10;

struct Route {
    double length = 0; // metres; 0 if there is none
    bool bends = false;
};

EarshotObject addLevel(earshot::World& world, const earshot::scene::Mesh& mesh,
                       const glm::dquat& turn) {
    earshot::MeshDef triangles;
    triangles.vertices = mesh.vertices.data();
    triangles.vertex_count = static_cast<uint32_t>(mesh.vertices.size() / 3);
    triangles.indices = mesh.indices.data();
    triangles.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3);
    earshot::ObjectDef level;
    level.mesh = world.add(triangles);
    level.pose.rotation = {0, static_cast<float>(turn.y), 0, static_cast<float>(turn.w)};
    return world.add(level);
}

void settle(earshot::World& world) {
    for (int still = 0; still < framesToSettle;) {
        world.update(frameSeconds);
        still = world.progress().refinement >= 1 ? still + 1 : 0;
        if (world.status() != EARSHOT_OK) {
            throw std::runtime_error(earshot_last_error());
        }
    }
}

std::vector<Route> findRoutes(const earshot::scene::Mesh& mesh, std::span<const Point> places,
                              double degrees) {
    const glm::dquat turn = glm::angleAxis(glm::radians(degrees), Point(0, 1, 0));
    earshot::WorldDef def;
    def.deterministic = 1;
    earshot::World world(def);
    addLevel(world, mesh, turn);
    const EarshotListener listener = world.add(earshot::ListenerDef());

    std::vector<Route> routes;
    for (; !places.empty(); places = places.subspan(placesPerListener)) {
        world.setPose(listener, {toVec3(turn * places[0]), {}}, EARSHOT_MOVE_TELEPORT);
        std::vector<EarshotSource> sources;
        for (const Point& place : places.subspan(1, sourcesPerListener)) {
            earshot::SourceDef source;
            source.pose.position = toVec3(turn * place);
            source.pathing = 1;
            sources.push_back(world.add(source));
        }
        settle(world);
        for (const EarshotSource source : sources) {
            const earshot::Path path = world.path(listener, source);
            routes.push_back({path.point_count > 0 ? path.length : 0, path.point_count > 2});
            world.destroy(source);
        }
    }
    return routes;
}

Cells measure(const std::string& file, unsigned seed) {
    const earshot::scene::Mesh mesh = earshot::scene::loadMesh(file);
    Dice dice(seed);
    const std::vector<Point> places =
        placesAboveFloors(mesh, listenerCount * placesPerListener, dice);
    std::array<std::vector<Route>, turns.size()> found;
    std::ranges::transform(turns, found.begin(),
                           [&](double degrees) { return findRoutes(mesh, places, degrees); });

    std::vector<double> excesses; // percent
    size_t missed = 0;
    for (size_t pair = 0; pair < found[0].size(); ++pair) {
        Route best;
        for (const std::vector<Route>& routes : found) {
            if (routes[pair].length > 0 &&
                (best.length == 0 || routes[pair].length < best.length)) {
                best = routes[pair];
            }
        }
        // A line of sight cannot be too long, and would only flatter the shares.
        if (!best.bends) {
            continue;
        }
        for (const std::vector<Route>& routes : found) {
            if (routes[pair].length > 0) {
                excesses.push_back(100 * (routes[pair].length / best.length - 1));
            } else {
                ++missed;
            }
        }
    }
    if (excesses.empty()) {
        throw std::runtime_error("no route in " + file + " has a bend");
    }
    const auto shareOver = [&](double limit) {
        const auto over = std::ranges::count_if(excesses, [&](double by) { return by > limit; });
        return figure(100 * static_cast<double>(over) / static_cast<double>(excesses.size()), "%");
    };
    return {std::to_string(excesses.size()), shareOver(0.5), shareOver(3),
            figure(std::ranges::max(excesses), "%"), std::to_string(missed)};
}

void printTable(Filter& filter, const std::vector<std::string>& arguments) {
    unsigned seed = 0;
    const std::string first = arguments.empty() ? "" : arguments[0];
    const char* const end = first.data() + first.size();
    const auto [stop, error] = std::from_chars(first.data(), end, seed);
    if (arguments.size() < 2 || error != std::errc() || stop != end) {
        throw std::runtime_error("give a seed, and then at least one mesh file");
    }
    Table table(filter, "level",
                {"routes with bends", "over 0.5% too long", "over 3%", "worst", "not found"});
    for (const std::string& file : std::span(arguments).subspan(1)) {
        table.add(std::filesystem::path(file).filename().string(),
                  [&] { return measure(file, seed); });
    }
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::runTables(argc, argv, "bench_routes [--only WORD] SEED MESH...",
                            bench::printTable);
}
