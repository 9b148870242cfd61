#include "routes/router.h"

#include <tuple>

namespace earshot::detail {

Router::Router(Jobs& jobs, Log log, bool deterministic)
    : jobs_(jobs), deterministic_(deterministic), surveyor_(jobs, log) {}

void Router::survey(Surveyor::Wait wait) {
    const RouteSettings& settings = frame_.settings;
    wanted_ = true;
    surveyor_.update(frame_.level,
                     {settings.layers, settings.volume, settings.voxelSize, settings.memoryBudget},
                     foci_, deterministic_ ? Surveyor::Wait::forAll : wait);
    if (frame_.atlas != surveyor_.atlas()) {
        frame_.atlas = surveyor_.atlas();
    }
}

void Router::update(std::shared_ptr<const Level> level, const RouteSettings& settings,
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
        const auto scope = [](const RouteSettings& of) {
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
        const Air* before = frame_.atlas ? frame_.atlas->air.get() : nullptr;
        survey(Surveyor::Wait::never);
        if (before != nullptr && before != frame_.atlas->air.get()) {
            frame_.levelChangedAt = frame_.restingChangedAt = frame_.time;
        }
        stats_.airSeconds = surveyor_.takeSeconds();
    }
    while (!waiting_.empty() && surveyor_.airProgress() == 1) {
        if (const auto query = waiting_.back().lock()) {
            start(query);
        }
        waiting_.pop_back();
    }
}

void Router::place(Ear& ear, const Vec3& position, bool teleported) {
    const std::uint64_t searches = ear.searches();
    ear.update(frame_, jobs_, position, teleported, deterministic_);
    if (ear.searches() != searches) {
        ++stats_.listenerSearches;
        stats_.searchSeconds += ear.searchSeconds();
    }
}

RouterStats Router::stats() const {
    RouterStats stats = stats_;
    stats.airProgress = surveyor_.airProgress();
    stats.refinement = surveyor_.refinement();
    stats.tilesBuilt = surveyor_.tilesBuilt();
    stats.voxelSize = frame_.settings.voxelSize;
    if (frame_.atlas) {
        stats.voxelSize = frame_.atlas->air->settings().voxelSize;
        stats.airBoxes = frame_.atlas->air->boxCount();
        stats.edgeNodes = frame_.atlas->graph->liveNodes;
    }
    return stats;
}

void Router::forAirBoxesNear(const Bounds& region, FunctionRef<void(const Bounds&)> visit) const {
    if (frame_.atlas) {
        const Air& air = *frame_.atlas->air;
        air.forBoxesNear(region, [&](std::uint32_t box) { visit(air.bounds(box)); });
    }
}

} // namespace earshot::detail
