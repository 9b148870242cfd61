#include "viewer/panels.h"

#include "scene/timeline.h"
#include "viewer/widgets.h"

#include <glm/common.hpp>

namespace earshot::viewer {
namespace {

bool toggle(const char* label, bool on, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(on ? ImGuiCol_TabActive : ImGuiCol_FrameBg));
    const bool clicked = ImGui::Button(label);
    ImGui::PopStyleColor();
    hint(help);
    ImGui::SameLine(0, 4);
    return clicked;
}

void gap() { ImGui::SameLine(0, 22); }

void showToolbar(Workbench& bench) {
    if (toggle("Save", bench.document.unsaved(), "Ctrl+S")) {
        bench.save();
    }
    if (toggle("Save as", false, "Ctrl+Shift+S")) {
        bench.question = Question::SaveAs;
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
    if (toggle("Place source", bench.tool == Tool::PlaceSource, "Then click in the level (N)")) {
        bench.tool = bench.tool == Tool::PlaceSource ? Tool::Select : Tool::PlaceSource;
    }
    if (toggle("Place probe", bench.tool == Tool::PlaceProbe, "For the current source (P)")) {
        bench.tool = bench.tool == Tool::PlaceProbe ? Tool::Select : Tool::PlaceProbe;
    }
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

const char* adviceFor(const Workbench& bench) {
    if (bench.tool != Tool::Select) {
        return "Click in the level to place it, or press Escape.";
    }
    return bench.flying ? "W A S D: fly.   Q E: down and up.   Drag: look.   Wheel: speed.   Click "
                          "a door to open it."
                        : "Drag a marker to move it (Shift: up and down).   Drag: circle.   "
                          "Shift+drag: slide.   "
                          "Wheel: zoom.   Click a door to open it.";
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
    if (const std::string& problem = bench.document.fileProblem(); !problem.empty()) {
        ImGui::TextColored({1, 0.45F, 0.42F, 1}, "Keeping the last good scene: %s",
                           problem.c_str());
        hint(problem.c_str());
    } else if (bench.messageAge < 8 && !bench.message.empty() && bench.tool == Tool::Select) {
        ImGui::TextColored(ImColor(imColor(accent)), "%s", bench.message.c_str());
        hint(bench.message.c_str());
    } else {
        ImGui::TextDisabled("%s", adviceFor(bench));
    }
}

void showTabs(Workbench& bench) {
    using Tab = std::pair<const char*, void (*)(Workbench&)>;
    if (!ImGui::BeginTabBar("tabs")) {
        return;
    }
    for (const auto& [name, show] : {Tab{"Sources", showSources}, Tab{"Level", showLevel},
                                     Tab{"Settings", showSettings}, Tab{"View", showView}}) {
        if (ImGui::BeginTabItem(name)) {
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

// Returns whether it is answered.
bool askWhereToSave(Workbench& bench) {
    static std::array<char, 4096> path{};
    if (ImGui::IsWindowAppearing()) {
        SDL_strlcpy(path.data(), bench.scene().path.c_str(), path.size());
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(480);
    const bool entered =
        ImGui::InputText("##path", path.data(), path.size(), ImGuiInputTextFlags_EnterReturnsTrue);
    const bool replaces = bench.document.wouldReplace(path.data());
    if (replaces) {
        note("That file holds something that the viewer has not read, which would be lost.");
    }
    if (ImGui::Button(replaces ? "Replace it" : "Save") || (entered && !replaces)) {
        bench.document.save(path.data());
        return true;
    }
    return false;
}

bool askBeforeQuitting(Workbench& bench) {
    ImGui::TextUnformatted("The scene has changes that are not saved.");
    const bool saving = ImGui::Button("Save");
    ImGui::SameLine();
    bench.done = ImGui::Button("Discard them");
    if (saving) {
        bench.save();
        bench.done = !bench.document.unsaved();
    }
    return saving;
}

void ask(Workbench& bench, Question question, const char* title, bool (*contents)(Workbench&)) {
    if (bench.question == question && !ImGui::IsPopupOpen(title)) {
        ImGui::OpenPopup(title);
    }
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
        return;
    }
    const bool answered = contents(bench);
    ImGui::SameLine();
    const bool cancelled =
        ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
    if (answered || cancelled || bench.question != question) {
        bench.question = bench.question == question ? Question::None : bench.question;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace

picture::Rect viewportIn(Point window) {
    const Point corner(310, 38);
    return {corner, glm::max(window - Point(240, 58), corner + 1.0)};
}

void showPanels(Workbench& bench) {
    const Point window(ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y);
    const picture::Rect view = viewportIn(window);
    panel("meters", {{view.max.x, view.min.y}, {window.x, view.max.y}}, [&] { showMeters(bench); });
    panel("editors", {{0, view.min.y}, {view.min.x, view.max.y}}, [&] { showTabs(bench); });
    panel("toolbar", {{0, 0}, {window.x, view.min.y}}, [&] { showToolbar(bench); });
    panel("timeline", {{0, view.max.y}, window}, [&] { showTimeline(bench); });
    ask(bench, Question::Quit, "Quit", askBeforeQuitting);
    ask(bench, Question::SaveAs, "Save the scene as", askWhereToSave);
}

} // namespace earshot::viewer
