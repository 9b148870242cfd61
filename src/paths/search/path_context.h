#pragma once

#include "paths/graph/nav_data_builder.h"
#include "paths/hearing.h"

namespace earshot::detail {

// What every path sees during one update.
struct PathContext {
    std::shared_ptr<const Level> level;
    std::shared_ptr<const NavData> nav; // null until the air is mapped
    PathSettings settings;
    std::uint64_t settingsVersion = 0;
    std::uint64_t scopeVersion = 0; // of the settings that decide where paths can go
    double time = 0;
    double seconds = 0;
    double levelChangedAt = -infinity;
    double restingChangedAt = -infinity;
    float smoothing = 1;    // the share of the way to its target that a smoothed value goes
    float smoothedStep = 0; // the factor by which a path's energy may change; 0 for any

    // In an update that must not stall, only so many sources may do a first search.
    mutable std::atomic<int> coldSearchesLeft{0};
    bool mayColdSearch() const {
        return coldSearchesLeft.fetch_sub(1, std::memory_order_relaxed) > 0;
    }

    // A change to the level is heard within half a second, however seldom the host wants searches.
    double searchPeriod() const {
        return time - levelChangedAt < 0.5 ? std::min(settings.interval, 0.2) : settings.interval;
    }
    double crackWidth() const { return settings.voxelSize / 4; }
    Obstacles solids() const { return {.layers = settings.layers, .ignored = {}}; }
    bool inVolume(const Vec3& point) const {
        return !settings.volume || settings.volume->grown(0.01).contains(point);
    }

    // Whether the level has changed since a version, as far as `touches` can tell from the bounds.
    template <class Touches>
    bool changedSince(std::uint64_t version, const Touches& touches) const {
        constexpr std::size_t mostWorthTesting = 256;
        const std::uint64_t now = level->version();
        return now != version &&
               (now != version + 1 || level->changes().size() > mostWorthTesting ||
                std::ranges::any_of(level->changes(), touches));
    }
};

} // namespace earshot::detail
