// The level, maps, settings and time that every path sees during one update.
#pragma once

#include "paths/graph/nav_data_builder.h"
#include "paths/hearing.h"

namespace earshot::detail {

// A background task takes a copy of the context.
struct PathContext {
    std::shared_ptr<const Level> level;
    NavData nav;
    PathSettings settings;
    std::uint64_t settingsVersion = 0;
    std::uint64_t scopeVersion = 0; // changes only with the settings that decide where paths can go
    bool deterministic = false;
    double time = 0;
    double seconds = 0;
    float smoothing = 1;    // the fraction by which a smoothed value approaches its target
    float smoothedStep = 0; // the factor by which a path's energy may change; 0 for no limit

    // Sets `seconds`, and the two values that follow from it and the settings.
    void setStep(double step) {
        const double periods =
            settings.smoothingTime > 0 ? step / settings.smoothingTime : infinity;
        seconds = step;
        smoothing = static_cast<float>(-std::expm1(-periods));
        // The energy may change by 10 dB per smoothing time.
        smoothedStep =
            periods < infinity ? static_cast<float>(std::pow(10, std::min(periods, 15.0))) : 0;
    }

    double crackWidth() const { return settings.voxelSize / 4; }
    // Metres to flood. This exceeds maxLength, since a voxel path is longer than the tightened
    // path.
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
