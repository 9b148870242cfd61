#include "picture/draw_flags.h"
#include "scene/format.h"
#include "viewer/panels.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

namespace earshot::viewer {
namespace {

bool editRays(EarshotSettings& settings) {
    bool changed = logSlider("max distance", settings.occlusion_max_distance, 1, 5000, "%.0f m");
    hint("occlusion_max_distance: no rays or routes beyond it");
    changed |= slider("sync distance", settings.occlusion_max_sync_distance, 0, 100, "%.1f m");
    hint("occlusion_max_sync_distance: sources take turns beyond it");
    changed |= slider("full obstruction", settings.full_obstruction_max_distance, 0, 50, "%.1f m");
    hint("full_obstruction_max_distance: beyond it, obstruction passes into occlusion");
    changed |= slider("smoothing", settings.smoothing_time, 0, 2, "%.2f s");
    changed |= count("ray budget", settings.ray_budget);
    hint("Rays in an update; 0 for no limit");
    return changed;
}

bool editRoutes(EarshotSettings& settings, scene::Volume& volume) {
    bool changed = slider("diffraction", settings.diffraction_strength, 0, 4);
    changed |= logSlider("max length", settings.path_max_length, 1, 5000, "%.0f m");
    changed |= slider("interval", settings.path_interval, 0, 2, "%.2f s");
    changed |= layers("layers", settings.path_layers);
    hint("path_layers: what routes and the surroundings' estimate consider");
    changed |= slider("surface depth", settings.surface_depth, 0, 2, "%.2f m");
    hint("A source or listener this far inside a solid counts as on its surface");
    changed |= count("search budget", settings.search_budget);
    hint("Searches in an update; 0 for no limit");
    if (float voxel = volume.voxelSize.value_or(0.2F);
        logSlider("voxel size", voxel, 0.05F, 2, "%.2f m")) {
        volume.voxelSize = voxel;
        changed = true;
    }
    changed |= count("air memory, MB", volume.memoryBudget);
    if (volume.bounds) {
        changed |= vector("volume min", volume.bounds->min);
        changed |= vector("volume max", volume.bounds->max);
    }
    return changed;
}

bool editAir(EarshotSettings& settings) {
    bool absorbs = settings.air_absorption != 0;
    bool changed = ImGui::Checkbox("air absorption", &absorbs);
    settings.air_absorption = absorbs ? 1 : 0;
    changed |= slider("temperature", settings.temperature, -50, 60, "%.0f °C");
    changed |= slider("humidity", settings.humidity, 0, 100, "%.0f %%");
    return changed;
}

bool editEnvironment(scene::Environment& environment) {
    bool changed = logSlider("decay time", environment.decayTime, 0.05F, 20, "%.2f s");
    changed |= slider("fade distance", environment.shape.fadeDistance, 0, 20, "%.1f m");
    changed |= slider("priority", environment.priority, -10, 10, "%.0f");
    hint("Higher ones take their share of a sound first");
    return changed;
}

bool editReverb(Workbench& bench) {
    scene::Scene& edited = bench.scene();
    static size_t chosen = 0;
    bool changed = slider("wet rolloff", edited.settings.wet_rolloff, 0, 2);
    changed |= count("echo sources", edited.settings.echo_sources);
    hint("echo_sources: how many of the loudest sources with reflections have echoes");
    std::vector<scene::Environment>& all = edited.environments;
    if (!all.empty()) {
        rows("##environments", chosen, all.size(), [&](size_t row) { return all[row].name; });
    }
    if (chosen < all.size()) {
        editAsPlayed(bench, all[chosen], all[chosen].recorded,
                     [&] { changed |= editEnvironment(all[chosen]); });
    }
    return changed;
}

} // namespace

void showSettings(Workbench& bench) {
    scene::Scene& edited = bench.scene();
    bool changed = false;
    editAsPlayed(bench, edited.settings, edited.recordedSettings, [&] {
        changed |= section("Rays") && editRays(edited.settings);
        editAsPlayed(bench, edited.volume, edited.recordedVolume, [&] {
            changed |= section("Routes") && editRoutes(edited.settings, edited.volume);
        });
        changed |= section("Air") && editAir(edited.settings);
        changed |= section("Reverb") && editReverb(bench);
    });
    if (changed) {
        bench.document.touch();
    }
}

void showView(Workbench& bench) {
    heading("Draw");
    for (const picture::DrawFlag& flag : picture::drawFlags) {
        ImGui::CheckboxFlags(flag.name, &bench.drawFlags, flag.bit);
    }
    ImGui::Checkbox("lines for every source", &bench.drawAll);
    static constexpr auto labellings =
        scene::format::words("the loudest", "the current source", "every source");
    choice("names on", bench.labelling, labellings);
    hint("Any source shows its name and level while the pointer is on it");

    heading("Cut");
    ImGui::Checkbox("follows the listener", &bench.cutFollows);
    if (ImGui::DragScalar("height", ImGuiDataType_Double, &bench.cutHeight, 0.03F, nullptr, nullptr,
                          "%.2f m")) {
        bench.cutting = true;
        bench.cutFollows = false;
    }

    heading("Listener");
    const std::vector<scene::Listener>& listeners = bench.scene().listeners;
    if (rows("##listeners", bench.listener, listeners.size(),
             [&](size_t row) { return listeners[row].name; })) {
        bench.setFlying(false);
        bench.seek(bench.time);
    }
    if (ImGui::Button("Frame the level")) {
        bench.setFlying(false);
        bench.frameAll();
    }
    hint("Home; F centres on what is selected");
}

} // namespace earshot::viewer
