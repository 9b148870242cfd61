#include "picture/echogram.h"
#include "picture/quantity.h"
#include "scene/format.h"
#include "viewer/edits.h"
#include "viewer/panels.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

#include <algorithm>

namespace earshot::viewer {
namespace {

constexpr std::array bands{"63", "125", "250", "500", "1k", "2k", "4k", "8k"};
constexpr double meterRange = 60; // dB
constexpr picture::Color wetColor{90, 190, 255, 255};
constexpr picture::Color echoColor{150, 235, 130, 255};

// A reading over a bar.
void gauge(const char* name, const std::string& value, double share, picture::Color color) {
    const Point corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + 16);
    const double width = ImGui::GetContentRegionAvail().x;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(imVec(corner), imVec(corner + Point(width, 3)),
                         ImGui::GetColorU32(ImGuiCol_FrameBg));
    canvas.AddRectFilled(imVec(corner),
                         imVec(corner + Point(width * std::clamp(share, 0.0, 1.0), 3)),
                         imColor(color));
    reading(name, value);
    ImGui::Spacing();
}

void levelGauge(const char* name, const float* gains, picture::Color color) {
    const double level = picture::levelOf(gains);
    gauge(name, levelText(level), 1 + level / meterRange, color);
}

void smallLabel(Point centre, const std::string& text) {
    constexpr float size = 11;
    const double width = ImGui::CalcTextSize(text.c_str()).x * size / ImGui::GetFontSize();
    ImGui::GetWindowDrawList()->AddText(nullptr, size, imVec(centre - Point(width, size) / 2.0),
                                        imColor(picture::faintInk), text.c_str());
}

void showBands(const EarshotResult& result) {
    constexpr double height = 96, scale = 22;
    const Point corner(ImGui::GetCursorScreenPos().x + scale, ImGui::GetCursorScreenPos().y + 6);
    const double pitch = (ImGui::GetContentRegionAvail().x - scale) / bands.size();
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (int loss = 0; loss <= meterRange; loss += 20) {
        const Point left = corner + Point(0, height * loss / meterRange);
        canvas.AddLine(imVec(left), imVec(left + Point(pitch * bands.size(), 0)),
                       ImGui::GetColorU32(ImGuiCol_Header));
        smallLabel(left - Point(13, 0), std::to_string(-loss));
    }
    for (size_t band = 0; band < bands.size(); ++band) {
        const Point foot = corner + Point(pitch * (static_cast<double>(band) + 0.5), height);
        const auto bar = [&](double left, double right, float gain, picture::Color color) {
            const double share = std::clamp(1 + picture::decibels(gain) / meterRange, 0.0, 1.0);
            canvas.AddRectFilled(imVec(foot + Point(left, -height * share)),
                                 imVec(foot + Point(right, 0)), imColor(color));
        };
        bar(-9, 3, result.open_dry, {255, 184, 64, 45});
        bar(-9, 3, result.dry[band], accent);
        bar(4, 9, result.wet[band], wetColor);
        smallLabel(foot + Point(0, 9), bands[band]);
    }
    ImGui::Dummy(imVec({scale + pitch * bands.size(), height + 24}));
    hint("Dry and wet, in dB. The faint bars are the dry sound with nothing in the way.");
}

void showResult(const EarshotResult& result) {
    showBands(result);
    levelGauge("dry", result.dry, accent);
    levelGauge("wet", result.wet, wetColor);
    gauge("occlusion", fmt::format("{:.2f}", result.occlusion), result.occlusion,
          blockageColor(result.occlusion));
    gauge("obstruction", fmt::format("{:.2f}", result.obstruction), result.obstruction,
          blockageColor(result.obstruction));
    reading("distance", fmt::format("{:.1f} m", result.distance));
    std::string route(scene::format::pathStatuses.at(result.path_status));
    std::ranges::replace(route, '_', ' ');
    reading("route", result.path_length > 0 ? fmt::format("{}, {:.1f} m", route, result.path_length)
                                            : route);
    reading("arrivals", fmt::format("{}, spread {:.2f}", result.arrival_count, result.spread));
}

// The first part of what follows a click: the arrivals, the echoes, and the start of the reverb.
void showEchogram(const EarshotResult& result) {
    constexpr double height = 60;
    const picture::Echogram echogram(result);
    double top = picture::silentDecibels, span = 100; // dB and milliseconds
    for (const auto* points : {&echogram.arrivals, &echogram.echoes, &echogram.reverb}) {
        for (const Point point : *points) {
            top = std::max(top, point.y);
            const bool counts = points != &echogram.reverb || point == points->front();
            span = counts ? std::max(span, 100 * std::ceil(point.x / 80)) : span;
        }
    }
    const Point corner(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y);
    const Point size(ImGui::GetContentRegionAvail().x, height);
    const auto pixel = [&](Point point) {
        const double down = std::min((top + 3 - point.y) / meterRange, 1.0);
        return imVec(corner + size * Point(std::min(point.x / span, 1.0), down));
    };
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(imVec(corner), imVec(corner + size), ImGui::GetColorU32(ImGuiCol_FrameBg));
    for (size_t step = 1; step < echogram.reverb.size() && echogram.reverb[step - 1].x < span;
         ++step) {
        canvas.AddLine(pixel(echogram.reverb[step - 1]), pixel(echogram.reverb[step]),
                       imColor(wetColor), 1.5F);
    }
    for (const auto& [points, color] :
         {std::pair(&echogram.echoes, echoColor), std::pair(&echogram.arrivals, accent)}) {
        for (const Point point : *points) {
            const ImVec2 tip = pixel(point);
            canvas.AddRectFilled({std::round(tip.x) - 1, tip.y},
                                 {std::round(tip.x) + 1, imVec(corner + size).y}, imColor(color));
        }
    }
    smallLabel(corner + Point(4, height + 8), "0");
    smallLabel(corner + size + Point(-20, 8), fmt::format("{:.0f} ms", span));
    ImGui::Dummy(imVec(size + Point(0, 14)));
    std::string help = "The dry sound in orange, echoes in green, and the reverb in blue.";
    for (const Point echo : echogram.echoes) {
        help += fmt::format("\nAn echo at {:.0f} ms: {}", echo.x, levelText(echo.y));
    }
    hint(help.c_str());
}

void showReflections(Workbench& bench, const EarshotResult& result) {
    ImGui::Separator();
    if (bool on = asPlayed(bench.scene().sources[bench.source], bench.time).reflections;
        ImGui::Checkbox("reflections", &on)) {
        switchReflections(bench, ImGui::GetIO().KeyShift);
    }
    hint("Take its reverb and echoes from the level (R). With Shift, for every source");
    if (result.reflections == 0) {
        reading("room's decay", fmt::format("{:.2f} s", bench.surroundings.decay_time));
        hint("Estimated round the listener, for every source that has no reflections");
        return;
    }
    const EarshotReverb& reverb = result.reverb;
    const double decay = picture::decayTimeOf(reverb);
    reading("decay time", decay > 0 ? fmt::format("{:.2f} s", decay) : "no reverb");
    std::string help = "The mean of 500 Hz and 1 kHz";
    for (size_t band = 0; band < bands.size(); ++band) {
        help += fmt::format("\n{}: {:.2f} s", bands[band], reverb.decay_times[band]);
    }
    hint(help.c_str());
    reading("reverb starts", fmt::format("{:.0f} ms", reverb.delay * 1e3));
    reading("echoes", std::to_string(result.echo_count));
    showEchogram(result);
}

void showTimings(const Workbench& bench) {
    const EarshotStats& stats = bench.stats;
    const auto stage = [](const char* name, double seconds) {
        reading(name, seconds < 1e-3 ? fmt::format("{:.0f} µs", seconds * 1e6)
                                     : fmt::format("{:.1f} ms", seconds * 1e3));
    };
    stage("geometry", stats.geometry_seconds);
    stage("rays", stats.rays_seconds);
    stage("routes", stats.routes_seconds);
    stage("results", stats.results_seconds);
    stage("in all", stats.update_seconds);
    heading("In the background");
    stage("last search", stats.search_seconds);
    stage("last mapping", stats.air_seconds);
    reading("air boxes", std::to_string(stats.air_boxes));
    reading("memory", fmt::format("{:.1f} MB", static_cast<double>(stats.memory) / (1U << 20U)));
}

void showProgress(const Workbench& bench) {
    Progress progress;
    // Asking would start the mapping, which a scene with no routes does not need.
    if (std::ranges::any_of(bench.scene().sources, &scene::Source::isRouted) &&
        earshot_world_get_progress(bench.world(), &progress) == EARSHOT_OK &&
        progress.refinement < 1) {
        const float share = progress.air < 1 ? progress.air : progress.refinement;
        gauge(progress.air < 1 ? "mapping the air" : "refining routes",
              fmt::format("{:.0f}%", share * 100), share, wetColor);
    }
}

} // namespace

void showMeters(Workbench& bench) {
    if (bench.source < std::min(bench.results.size(), bench.scene().sources.size())) {
        heading(bench.scene().sources[bench.source].name.c_str());
        showResult(bench.results[bench.source]);
        showReflections(bench, bench.results[bench.source]);
    }
    showProgress(bench);
    if (section("Each update", false)) {
        showTimings(bench);
    }
}

} // namespace earshot::viewer
