#include "routes/standing.h"

namespace earshot::detail {

Standing::Standing(std::shared_ptr<const Atlas> maps, const Level& level,
                   const RouteSettings& settings, const Vec3& from, const Earlier& earlier,
                   std::span<const Vec3> goals, double audibleWithin)
    : atlas(std::move(maps)), origin(from),
      flood(earlier.floodServes ? earlier.search->flood : nullptr) {
    if (!flood) {
        // A way through voxels is longer than the route that it leads to.
        flood = makeShared<Flood>(atlas->air, level, origin, 1.3 * settings.maxLength + 5, goals);
    }
    const double longest = std::min(settings.maxLength, audibleWithin) + Field::window;
    SearchScope scope{origin, settings.layers, longest, std::nullopt, goals.empty()};
    if (!goals.empty()) {
        // The graph may know of an opening that is too narrow for the voxels.
        double farthest = flood->farthestGoal();
        scope.goals.emplace();
        for (const Vec3& goal : goals) {
            scope.goals->add(goal);
            farthest = std::max(farthest, 1.5 * glm::distance(origin, goal) + 5);
        }
        scope.reach = std::min(longest, farthest + Field::window);
    }

    Sight sight;
    Sight::Scratch scratch;
    sight.scan(
        *atlas->graph, level, settings.layers, origin, {1200, 600}, false,
        [](std::uint32_t, float) { return true; }, scratch);
    const auto before = [&](std::optional<Field> Standing::*field) {
        return earlier.search && *earlier.search.*field ? &*(*earlier.search.*field) : nullptr;
    };
    shortest.emplace(*atlas->graph, level, scope, Doors::ignore, sight,
                     before(&Standing::shortest));
    if (level.hasPassableFaces()) {
        constexpr double longestWayRoundDoors = 60;
        scope.reach = std::min(longest, scope.reach + longestWayRoundDoors);
        open.emplace(*atlas->graph, level, scope, Doors::weigh, sight, before(&Standing::open));
    }
}

} // namespace earshot::detail
