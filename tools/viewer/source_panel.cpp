#include "scene/format.h"
#include "scene/timeline.h"
#include "viewer/edits.h"
#include "viewer/panels.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

#include <algorithm>

namespace earshot::viewer {
namespace {

bool editSound(Workbench& bench, scene::Source& source) {
    std::string name = source.name;
    bool changed = text("name", name) && !name.empty();
    source.name = changed ? name : source.name;
    const Handle handle{Handle::Kind::Source, bench.source};
    if (scene::Vec3 place = picture::vec3Of(placeOf(bench, handle).value_or(Place(0)));
        vector("position", place)) {
        moveTo(bench, handle, picture::placeOf(place));
    }
    const std::string file = source.sound.substr(source.sound.find_last_of("/\\") + 1);
    if (chooser("sound", file.empty() ? "none (plays noise)" : file)) {
        bench.ask(Question::Sound);
    }
    hint(("Choose a sound file or a built-in sound (U)\n" + source.sound).c_str());
    changed |= slider("gain", source.gain, 0, 4);
    changed |= ImGui::Checkbox("playing", &source.playing);
    ImGui::SameLine();
    ImGui::BeginDisabled(source.reflections); // they turn routes on
    if (bool routed = source.isRouted(); ImGui::Checkbox("routes round corners", &routed)) {
        source.pathing = routed;
        changed = true;
    }
    ImGui::EndDisabled();
    return changed;
}

bool editProbes(Workbench& bench, scene::Occlusion& occlusion) {
    bool changed = slider("sensitivity", occlusion.sensitivity, -1, 1);
    hint("-1 takes the clearest probe, 0 their mean, and 1 the most blocked");
    std::optional<Handle> doomed;
    for (size_t probe = 0; probe < occlusion.probes.size(); ++probe) {
        ImGui::PushID(static_cast<int>(probe));
        changed |= vector("##offset", occlusion.probes[probe]);
        ImGui::SameLine();
        const float value = probeValue(bench, probe);
        ImGui::TextColored(ImColor(imColor(blockageColor(value))), "%.2f", value);
        ImGui::SameLine();
        if (ImGui::Button("Delete")) {
            doomed = Handle{Handle::Kind::Probe, bench.source, probe};
        }
        ImGui::PopID();
    }
    if (doomed) {
        erase(bench, *doomed);
    }
    if (ImGui::Button("Add a probe")) {
        occlusion.probes.push_back({0, 0.5 * static_cast<double>(occlusion.probes.size()), 0});
        changed = true;
    }
    return changed;
}

bool editOcclusion(Workbench& bench, scene::Occlusion& occlusion) {
    const bool changed = choice("mode", occlusion.mode, scene::format::occlusionModes);
    if (occlusion.mode != EARSHOT_OCCLUSION_PROBES) {
        return changed;
    }
    if (occlusion.probes.empty()) {
        occlusion.probes = {{-0.5, 0, 0}, {0.5, 0, 0}};
    }
    return editProbes(bench, occlusion) || changed;
}

bool editCurvePoints(std::vector<EarshotCurvePoint>& points) {
    if (points.empty()) {
        points = {{1, 1}, {30, 0}};
    }
    bool changed = false;
    for (EarshotCurvePoint& point : points) {
        ImGui::PushID(static_cast<int>(&point - points.data()));
        std::array numbers{point.distance, point.gain};
        changed |= ImGui::DragFloat2("metres, gain", numbers.data(), 0.01F, 0, 1e6F, "%.2f");
        point = {numbers[0], numbers[1]};
        ImGui::PopID();
    }
    if (ImGui::Button("Add a point")) {
        points.push_back({points.back().distance + 10, 0});
        changed = true;
    }
    ImGui::SameLine();
    if (ImGui::Button("Delete the last") && points.size() > 1) {
        points.pop_back();
        changed = true;
    }
    return changed;
}

bool editAttenuation(scene::Attenuation& curve) {
    bool changed = choice("model", curve.model, scene::format::models);
    if (curve.model == EARSHOT_MODEL_CURVE) {
        return editCurvePoints(curve.points) || changed;
    }
    if (curve.model != EARSHOT_MODEL_NONE) {
        changed |= logSlider("min distance", curve.minDistance, 0.05F, 200, "%.2f m");
        changed |= logSlider("max distance", curve.maxDistance, 1, 5000, "%.1f m");
        curve.maxDistance = std::max(curve.maxDistance, curve.minDistance);
        changed |= slider("rolloff", curve.rolloff, 0, 4);
        changed |= choice("beyond max", curve.beyondMax, scene::format::beyondMax);
    }
    return changed;
}

bool editPolygon(scene::Shape& area) {
    bool changed = length("bottom", area.bottom);
    changed |= length("top", area.top);
    for (auto& point : area.points) {
        ImGui::PushID(static_cast<int>(&point - area.points.data()));
        changed |= ImGui::DragScalarN("x, z", ImGuiDataType_Double, point.data(), 2, 0.02F, nullptr,
                                      nullptr, "%.2f");
        ImGui::PopID();
    }
    if (ImGui::Button("Add a corner")) {
        const auto first = area.points.front(), last = area.points.back();
        area.points.push_back({(first[0] + last[0]) / 2, (first[1] + last[1]) / 2});
        changed = true;
    }
    ImGui::SameLine();
    if (ImGui::Button("Delete the last") && area.points.size() > 3) {
        area.points.pop_back();
        changed = true;
    }
    return changed;
}

bool editArea(scene::Source& source, scene::Shape& area) {
    static constexpr auto words = scene::format::words("box", "sphere", "polygon");
    static constexpr std::array<int32_t, 3> kinds{EARSHOT_SHAPE_BOX, EARSHOT_SHAPE_SPHERE,
                                                  EARSHOT_SHAPE_POLYGON};
    auto kind = static_cast<int32_t>(std::ranges::find(kinds, area.kind) - kinds.begin());
    bool changed = choice("shape", kind, words);
    if (changed) {
        reshape(area, kinds[kind]);
    }
    if (area.kind == EARSHOT_SHAPE_BOX) {
        changed |= corners(area.box);
    } else if (area.kind == EARSHOT_SHAPE_SPHERE) {
        changed |= length("radius", area.radius);
        area.radius = std::max(area.radius, 0.01);
    } else {
        changed |= editPolygon(area);
    }
    changed |= slider("fade distance", area.fadeDistance, 0, 50, "%.1f m");
    hint("How far it carries outside the shape, and so also indoors");
    changed |= ImGui::Checkbox("outdoors", &source.outdoors);
    hint("Only the parts under open sky sound");
    return changed;
}

bool editCone(scene::Source& source) {
    scene::Cone& cone = source.cone;
    bool changed = vector("rotation", source.rotation, 1);
    changed |= slider("inner", cone.inner, 0, 360, "%.0f°");
    changed |= slider("outer", cone.outer, cone.inner, 360, "%.0f°");
    cone.outer = std::max(cone.outer, cone.inner);
    changed |= slider("outer gain", cone.outerGain, 0, 1);
    return changed;
}

bool editRest(scene::Source& source) {
    bool changed = ImGui::Checkbox("loop", &source.loop);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("propagation delay", &source.propagationDelay);
    changed |= slider("radius", source.radius, 0, 20, "%.2f m");
    hint("Its size: what is in sight of this ball is heard directly");
    changed |= slider("wet gain", source.wetGain, 0, 4);
    changed |= slider("diffraction", source.diffractionScale, 0, 4);
    hint("diffraction_scale: multiplies the setting, for this source");
    changed |= logSlider("priority", source.priority, 0.01F, 100, "%.2f");
    changed |= layers("layers", source.occlusion.layers);
    changed |= count("max hits", source.occlusion.maxHits);
    hint("0 for all");
    changed |= names("ignore", source.occlusion.ignore);
    hint("Objects' names, with commas between");
    changed |= text("anchor", source.occlusion.anchor);
    hint("The object that carries the probes");
    return changed;
}

} // namespace

void showSources(Workbench& bench) {
    std::vector<scene::Source>& sources = bench.scene().sources;
    if (rows("##sources", bench.source, sources.size(), [&](size_t row) {
            return sources[row].name +
                   (scene::playingAt(sources[row], bench.time) ? "" : "\tnot playing");
        })) {
        select(bench, {Handle::Kind::Source, bench.source});
    }
    if (bench.source >= sources.size()) {
        note("Press Source, then click in the level.");
        return;
    }
    scene::Source& source = sources[bench.source];
    ImGui::PushID(static_cast<int>(bench.source));
    offerTakingOver(bench, {Handle::Kind::Source, bench.source}, source.recorded);
    editAsPlayed(bench, source, [&] {
        bool changed = editSound(bench, source);
        changed |= source.area && section("Area") && editArea(source, *source.area);
        changed |= section("Occlusion") && editOcclusion(bench, source.occlusion);
        changed |= !source.area && section("Distance") && editAttenuation(source.attenuation);
        changed |= section("Cone", false) && editCone(source);
        changed |= section("More", false) && editRest(source);
        if (changed) {
            bench.document.touch();
        }
    });
    ImGui::PopID();
    ImGui::Spacing();
    if (ImGui::Button("Delete this source")) {
        erase(bench, {Handle::Kind::Source, bench.source});
    }
}

} // namespace earshot::viewer
