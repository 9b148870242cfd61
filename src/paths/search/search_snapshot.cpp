#include "paths/search/search_snapshot.h"

namespace earshot::detail {

SearchSnapshot::SearchSnapshot(std::shared_ptr<const NavData> maps, const Level& level,
                               const PathSettings& settings, const Vec3& from,
                               const Earlier& earlier, std::span<const Vec3> goals,
                               double audibleWithin)
    : nav(std::move(maps)), origin(from),
      flood(earlier.floodServes ? earlier.search->flood : nullptr) {
    if (!flood) {
        // A way through voxels is longer than the path that it leads to.
        flood = makeShared<Flood>(nav->air, level, origin, 1.3 * settings.maxLength + 5, goals);
    }
    const double longest = std::min(settings.maxLength, audibleWithin) + ShortestPathTree::window;
    SearchScope scope{origin, settings.layers, longest, std::nullopt, goals.empty()};
    if (!goals.empty()) {
        // The graph may know of an opening that is too narrow for the voxels.
        double farthest = flood->farthestGoal();
        scope.goals.emplace();
        for (const Vec3& goal : goals) {
            scope.goals->add(goal);
            farthest = std::max(farthest, 1.5 * glm::distance(origin, goal) + 5);
        }
        scope.reach = std::min(longest, farthest + ShortestPathTree::window);
    }

    VisibleNodes sight;
    VisibleNodes::Scratch scratch;
    sight.scan(
        *nav->graph, level, settings.layers, origin, {1200, 600}, false,
        [](std::uint32_t, float) { return true; }, scratch);
    const auto before = [&](std::optional<ShortestPathTree> SearchSnapshot::*field) {
        return earlier.search && *earlier.search.*field ? &*(*earlier.search.*field) : nullptr;
    };
    shortest.emplace(*nav->graph, level, scope, Doors::ignore, sight,
                     before(&SearchSnapshot::shortest));
    if (level.hasPassableFaces()) {
        constexpr double longestWayRoundDoors = 60;
        scope.reach = std::min(longest, scope.reach + longestWayRoundDoors);
        open.emplace(*nav->graph, level, scope, Doors::weigh, sight, before(&SearchSnapshot::open));
    }
}

} // namespace earshot::detail
