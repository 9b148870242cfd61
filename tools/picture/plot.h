// Sources' attenuation curves, and how they are heard over a scene's time.
#pragma once

#include "picture/figure.h"
#include "scene/player.h"

namespace earshot::picture {

inline constexpr size_t mostPlottedSources = 12;

struct PlotOptions {
    std::string title;
    std::vector<size_t> sources;    // at most mostPlottedSources
    std::optional<size_t> listener; // by default the first that is there
    bool curves = true, timeline = true;
    std::optional<double> echogramAt; // the moment in the scene, in seconds
    std::optional<double> distance;   // where the curves end
    int width = 900;
    std::function<void(double)> progress; // 0 to 1; may be empty
};

bool anyReflects(const scene::Scene& scene, const std::vector<size_t>& sources);

// Plays the scene through, if the timeline is wanted. Throws scene::Error.
Figure drawPlot(scene::Player& player, const PlotOptions& options);

} // namespace earshot::picture
