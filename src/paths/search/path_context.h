#pragma once

#include "paths/graph/nav_data_builder.h"
#include "paths/hearing.h"

namespace earshot::detail {

// What every path sees during one update. A background task takes a copy.
struct PathContext {
    std::shared_ptr<const Level> level;
    NavData nav;
    PathSettings settings;
    std::uint64_t settingsVersion = 0;
    std::uint64_t scopeVersion = 0; // of the settings that decide where paths can go
    bool deterministic = false;
    double time = 0;
    double seconds = 0;
    float smoothing = 1;    // the share of the way to its target that a smoothed value goes
    float smoothedStep = 0; // the factor by which a path's energy may change; 0 for any

    // Sets `seconds`, and the two values that follow from it and the settings.
    void setStep(double step) {
        const double periods =
            settings.smoothingTime > 0 ? step / settings.smoothingTime : infinity;
        seconds = step;
        smoothing = static_cast<float>(-std::expm1(-periods));
        // 10 dB in each period.
        smoothedStep =
            periods < infinity ? static_cast<float>(std::pow(10, std::min(periods, 15.0))) : 0;
    }

    double crackWidth() const { return settings.voxelSize / 4; }
    // Metres. A way through voxels is longer than the path that it leads to.
    double floodReach() const {
        constexpr double mostSlack = 1.3;
        constexpr double mostSlackAtEnds = 5;
        return mostSlack * settings.maxLength + mostSlackAtEnds;
    }
    Obstacles solids() const { return Obstacles::searched(settings.layers); }
    bool inVolume(const Vec3& point) const {
        return !settings.volume || settings.volume->grown(0.01).contains(point);
    }
};

} // namespace earshot::detail
