#include "viewer/panels.h"

#include "scene/format.h"
#include "scene/timeline.h"
#include "viewer/controls.h"
#include "viewer/edits.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

#include <glm/common.hpp>

namespace earshot::viewer {
namespace {

void gap() { ImGui::SameLine(0, 22); }

void showToolbar(Workbench& bench) {
    if (toggle("Save", bench.document.unsaved(), "Ctrl+S")) {
        bench.save();
    }
    if (toggle("Save as", false, "Ctrl+Shift+S")) {
        bench.ask(Question::SaveAs);
    }
    ImGui::BeginDisabled(!bench.document.canUndo());
    if (toggle("Undo", false, "Ctrl+Z")) {
        bench.document.undo();
    }
    ImGui::EndDisabled();
    ImGui::BeginDisabled(!bench.document.canRedo());
    if (toggle("Redo", false, "Ctrl+Y")) {
        bench.document.redo();
    }
    ImGui::EndDisabled();
    gap();
    if (toggle("Watch", !bench.flying, "See the scene's listener from outside (V)")) {
        bench.setFlying(false);
    }
    if (toggle("Fly", bench.flying, "The camera is the listener (V)")) {
        bench.setFlying(true);
    }
    gap();
    bench.cutting ^= toggle("Cut roof", bench.cutting, "C; Page Up and Page Down move the cut");
    gap();
    static constexpr auto colorings = scene::format::words("Plain", "Materials", "Loss");
    ImGui::SetNextItemWidth(108);
    choice("##coloring", bench.coloring, colorings);
    hint("What the level's colours show (L)");
    gap();
    if (bench.speaker.silent()) {
        ImGui::TextDisabled("No audio device: silent");
        return;
    }
    bench.mix.muted ^= toggle("Mute", bench.mix.muted, "M");
    bench.mix.solo ^= toggle("Solo", bench.mix.solo, "Hear only the current source");
    bench.mix.binaural ^= toggle("Headphones", bench.mix.binaural, "Binaural output");
    bench.mix.reverb ^= toggle("Reverb", bench.mix.reverb, "Hear the wet sound too");
    ImGui::SetNextItemWidth(120);
    ImGui::SliderFloat("##volume", &bench.mix.volume, -40, 30, "%.0f dB",
                       ImGuiSliderFlags_AlwaysClamp);
}

void showAdding(Workbench& bench) {
    const float width = (ImGui::GetContentRegionAvail().x - 8) / 3;
    for (const Placer& placer : placers) {
        const std::string help = fmt::format("{} ({})", placer.advice, SDL_GetKeyName(placer.key));
        if (toggle(fmt::format("+ {}", placer.name).c_str(), bench.tool == placer.tool,
                   help.c_str(), width)) {
            bench.tool = bench.tool == placer.tool ? Tool::Select : placer.tool;
        }
        if (placer.tool == Tool::PlaceAmbience) {
            if (toggle("+ Rain", false, "Over the whole level, under open sky", width)) {
                addRain(bench);
            }
            ImGui::NewLine();
        }
    }
    ImGui::NewLine();
}

void showStatus(Workbench& bench) {
    Document& document = bench.document;
    const bool troubled = document.isOutdated() || !document.fileProblem().empty();
    const ImVec4 alarm = ImColor(imColor(alarmColor));
    if (const auto placer = std::ranges::find(placers, bench.tool, &Placer::tool);
        placer != placers.end()) {
        ImGui::Text("%s, or press Escape.", placer->advice);
    } else if (bench.messageAge < (troubled ? 2 : 6) && !bench.message.empty()) {
        ImGui::TextColored(ImColor(imColor(accent)), "%s", bench.message.c_str());
        hint(bench.message.c_str());
    } else if (const std::string& problem = document.fileProblem(); !problem.empty()) {
        ImGui::TextColored(alarm, "Keeping the last good scene: %s", problem.c_str());
        hint(problem.c_str());
    } else if (document.isOutdated()) {
        ImGui::TextColored(alarm, "The file has changed on disk, and you have unsaved edits.");
        ImGui::SameLine();
        if (ImGui::SmallButton("Load the file")) {
            document.reload();
        }
        hint("F5. Undo then brings back your edits");
        ImGui::SameLine();
        if (ImGui::SmallButton("Save mine...")) {
            bench.save();
        }
    } else {
        ImGui::TextDisabled(
            "%s   Click a surface to see its material.   Double-click a door to open it.",
            bench.flying ? "W A S D Q E: fly.   Drag: look.   Wheel: speed."
                         : "Drag: circle, or move a marker.   Shift+drag: slide.   Wheel: zoom.");
    }
}

void showTimeline(Workbench& bench) {
    const double start = 0, duration = scene::durationOf(bench.scene());
    ImGui::BeginDisabled(duration <= 0);
    bench.playing ^= ImGui::Button(bench.playing ? "Pause###play" : "Play###play", {60, 0});
    hint("Space");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    double time = bench.time;
    const std::string format =
        duration > 0 ? fmt::format("%.2f s of {:g}", duration) : "no timeline";
    if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &start, &duration,
                            format.c_str(), ImGuiSliderFlags_AlwaysClamp)) {
        bench.seek(time);
    }
    ImGui::EndDisabled();
    showStatus(bench);
}

void showTabs(Workbench& bench) {
    using Page = std::tuple<Tab, const char*, void (*)(Workbench&)>;
    const std::optional<Tab> wanted = std::exchange(bench.tabToShow, std::nullopt);
    if (!ImGui::BeginTabBar("tabs")) {
        return;
    }
    for (const auto& [tab, name, show] :
         {Page{Tab::Sources, "Sources", showSources}, Page{Tab::Objects, "Objects", showObjects},
          Page{Tab::Materials, "Materials", showMaterials},
          Page{Tab::Settings, "Settings", showSettings}, Page{Tab::View, "View", showView}}) {
        if (ImGui::BeginTabItem(name, nullptr, tab == wanted ? ImGuiTabItemFlags_SetSelected : 0)) {
            ImGui::BeginChild(name);
            ImGui::PushItemWidth(-112);
            show(bench);
            ImGui::PopItemWidth();
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
    }
    ImGui::EndTabBar();
}

} // namespace

picture::Rect viewportIn(Point window) {
    const Point corner(350, 38);
    return {corner, glm::max(window - Point(240, 58), corner + 1.0)};
}

void offerTakingOver(Workbench& bench, Handle handle, const scene::Recorded& thing) {
    if (!thing.life) {
        return;
    }
    if (ImGui::Button("Take it over")) {
        takeOver(bench, handle);
    }
    hint("It then stays where it is now, and every edit holds");
    ImGui::SameLine();
    note(scene::presentAt(thing, bench.time) ? "Recorded" : "Recorded; not there now");
}

void showPanels(Workbench& bench) {
    const Point window(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
    const picture::Rect view = viewportIn(window);
    panel("meters", {{view.max.x, view.min.y}, {window.x, view.max.y}}, [&] { showMeters(bench); });
    panel("editors", {{0, view.min.y}, {view.min.x, view.max.y}}, [&] {
        showAdding(bench);
        showTabs(bench);
    });
    panel("toolbar", {{0, 0}, {window.x, view.min.y}}, [&] { showToolbar(bench); });
    panel("timeline", {{0, view.max.y}, window}, [&] { showTimeline(bench); });
    showDialogs(bench);
}

} // namespace earshot::viewer
