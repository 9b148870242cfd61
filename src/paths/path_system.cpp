#include "paths/path_system.h"

#include <tuple>

namespace earshot::detail {

PathSystem::PathSystem(Jobs& jobs, Log log, bool deterministic)
    : jobs_(jobs), deterministic_(deterministic), navBuilder_(jobs, log) {}

void PathSystem::survey(NavDataBuilder::Wait wait) {
    const PathSettings& settings = frame_.settings;
    wanted_ = true;
    navBuilder_.update(
        frame_.level, {settings.layers, settings.volume, settings.voxelSize, settings.memoryBudget},
        foci_, deterministic_ ? NavDataBuilder::Wait::forAll : wait);
    if (frame_.nav != navBuilder_.nav()) {
        frame_.nav = navBuilder_.nav();
    }
}

void PathSystem::update(std::shared_ptr<const Level> level, const PathSettings& settings,
                        double seconds, bool wanted, std::span<const Vec3> listeners) {
    // About three milliseconds of work.
    constexpr int coldSearchesPerThread = 24;
    // No fade is longer than a minute, and the clock must stay fine enough to count frames.
    frame_.seconds = std::min(seconds, 60.0);
    frame_.time += frame_.seconds;
    if (frame_.level && frame_.level != level && !level->changes().empty()) {
        frame_.levelChangedAt = frame_.time;
    }
    if (frame_.level && frame_.level->restingVersion() != level->restingVersion()) {
        frame_.levelChangedAt = frame_.restingChangedAt = frame_.time;
    }
    frame_.level = std::move(level);
    if (frame_.settings != settings) {
        const auto scope = [](const PathSettings& of) {
            return std::tie(of.layers, of.volume, of.voxelSize, of.maxLength);
        };
        frame_.scopeVersion += scope(frame_.settings) != scope(settings) ? 1 : 0;
        frame_.settings = settings;
        ++frame_.settingsVersion;
    }
    const double periods =
        settings.smoothingTime > 0 ? frame_.seconds / settings.smoothingTime : infinity;
    frame_.smoothing = static_cast<float>(-std::expm1(-periods));
    frame_.smoothedStep =
        periods < infinity ? static_cast<float>(std::pow(10, std::min(periods, 15.0))) : 0;
    frame_.coldSearchesLeft = deterministic_
                                  ? std::numeric_limits<int>::max()
                                  : coldSearchesPerThread * static_cast<int>(jobs_.threads());

    foci_.assign(listeners.begin(), listeners.end());
    stats_ = {};
    if (wanted || wanted_) {
        const AirMap* before = frame_.nav ? frame_.nav->air.get() : nullptr;
        survey(NavDataBuilder::Wait::never);
        if (before != nullptr && before != frame_.nav->air.get()) {
            frame_.levelChangedAt = frame_.restingChangedAt = frame_.time;
        }
        stats_.airSeconds = navBuilder_.takeSeconds();
    }
    while (!waiting_.empty() && navBuilder_.airProgress() == 1) {
        if (const auto query = waiting_.back().lock()) {
            start(query);
        }
        waiting_.pop_back();
    }
}

void PathSystem::place(ListenerSearch& ear, const Vec3& position, bool teleported) {
    const std::uint64_t searches = ear.searches();
    ear.update(frame_, jobs_, position, teleported, deterministic_);
    if (ear.searches() != searches) {
        ++stats_.listenerSearches;
        stats_.searchSeconds += ear.searchSeconds();
    }
}

PathStats PathSystem::stats() const {
    PathStats stats = stats_;
    stats.airProgress = navBuilder_.airProgress();
    stats.refinement = navBuilder_.refinement();
    stats.tilesBuilt = navBuilder_.tilesBuilt();
    stats.voxelSize = frame_.settings.voxelSize;
    if (frame_.nav) {
        stats.voxelSize = frame_.nav->air->settings().voxelSize;
        stats.airBoxes = frame_.nav->air->boxCount();
        stats.edgeNodes = frame_.nav->graph->liveNodes;
    }
    return stats;
}

void PathSystem::forAirBoxesNear(const Bounds& region,
                                 FunctionRef<void(const Bounds&)> visit) const {
    if (frame_.nav) {
        const AirMap& air = *frame_.nav->air;
        air.forBoxesNear(region, [&](std::uint32_t box) { visit(air.bounds(box)); });
    }
}

} // namespace earshot::detail
