#include "picture/quantity.h"
#include "scene/format.h"
#include "viewer/panels.h"
#include "viewer/widgets.h"

#include <algorithm>

namespace earshot::viewer {
namespace {

constexpr double meterRange = 60; // dB
constexpr picture::Color wetColor{90, 190, 255, 255};

void reading(const char* name, const std::string& value) {
    ImGui::TextUnformatted(name);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(value.c_str()).x);
    ImGui::TextUnformatted(value.c_str());
}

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
    gauge(name, level < -120 ? "silent" : fmt::format("{:.1f} dB", level), 1 + level / meterRange,
          color);
}

void showBands(const EarshotResult& result) {
    constexpr std::array bands{"63", "125", "250", "500", "1k", "2k", "4k", "8k"};
    constexpr double height = 96, scale = 22;
    const Point corner(ImGui::GetCursorScreenPos().x + scale, ImGui::GetCursorScreenPos().y + 6);
    const double pitch = (ImGui::GetContentRegionAvail().x - scale) / bands.size();
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const auto label = [&](Point centre, const std::string& text) {
        constexpr float size = 11;
        const double width = ImGui::CalcTextSize(text.c_str()).x * size / ImGui::GetFontSize();
        canvas.AddText(nullptr, size, imVec(centre - Point(width, size) / 2.0),
                       imColor(picture::faintInk), text.c_str());
    };
    for (int loss = 0; loss <= meterRange; loss += 20) {
        const Point left = corner + Point(0, height * loss / meterRange);
        canvas.AddLine(imVec(left), imVec(left + Point(pitch * bands.size(), 0)),
                       ImGui::GetColorU32(ImGuiCol_Header));
        label(left - Point(13, 0), std::to_string(-loss));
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
        label(foot + Point(0, 9), bands[band]);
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
    if (result.reflections != 0) {
        const EarshotReverb& reverb = result.reverb;
        reading("reverb", fmt::format("{:.2f} s, after {:.0f} ms", picture::decayTimeOf(reverb),
                                      reverb.delay * 1e3));
        reading("echoes", std::to_string(result.echo_count));
    }
}

void showTimings(const Workbench& bench) {
    const EarshotStats& stats = bench.stats;
    const auto stage = [](const char* name, double seconds) {
        reading(name, seconds < 1e-3 ? fmt::format("{:.0f} µs", seconds * 1e6)
                                     : fmt::format("{:.1f} ms", seconds * 1e3));
    };
    heading("Each update");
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

void showMeters(const Workbench& bench) {
    if (bench.source < std::min(bench.results.size(), bench.scene().sources.size())) {
        heading(bench.scene().sources[bench.source].name.c_str());
        showResult(bench.results[bench.source]);
    }
    reading("room's decay", fmt::format("{:.2f} s", bench.surroundings.decay_time));
    showTimings(bench);
}

} // namespace earshot::viewer
