// The modal dialogs. Each function returns whether its dialog has been answered.
#include "audio/sounds.h"
#include "scene/files.h"
#include "scene/format.h"
#include "scene/scene_file.h"
#include "scene/text.h"
#include "viewer/edits.h"
#include "viewer/level_edits.h"
#include "viewer/material_edits.h"
#include "viewer/panels.h"
#include "viewer/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <filesystem>

namespace earshot::viewer {
namespace {

namespace fs = std::filesystem;

constexpr size_t listLines = 12;

// What the one open dialog holds.
struct Form {
    std::string typed, faces, problem;
    std::vector<std::string> choices;
    std::optional<std::string> listed; // the text that `choices` are for
    size_t row = 0;
    bool focus = true;
};

bool isPressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
    key = ImGui::GetKeyIndex(key);
#endif
    return ImGui::IsKeyPressed(key);
}

bool contains(const std::string& text, const std::string& part) {
    return scene::folded(text).find(scene::folded(part)) != std::string::npos;
}

// The form's field over its choices. Returns the one that is clicked, or entered.
std::optional<std::string> choose(Form& form, const char* advice,
                                  const std::function<std::vector<std::string>()>& list,
                                  const std::function<std::string(const std::string&)>& describe) {
    const bool entered = prompt(advice, form.typed, std::exchange(form.focus, false));
    if (std::exchange(form.listed, form.typed) != form.typed) {
        form.choices = list();
        form.row = 0;
    }
    form.row += isPressed(ImGuiKey_DownArrow) && form.row + 1 < form.choices.size() ? 1 : 0;
    form.row -= isPressed(ImGuiKey_UpArrow) && form.row > 0 ? 1 : 0;
    const bool clicked = rows(
        "##choices", form.row, form.choices.size(),
        [&](size_t row) { return describe(form.choices[row]); }, listLines);
    form.focus = entered || clicked; // if the dialog stays, the typing goes on
    if (entered && form.choices.empty()) {
        form.problem = "Nothing is called " + scene::inQuotes(form.typed);
    }
    return form.focus && !form.choices.empty() ? std::optional(form.choices[form.row])
                                               : std::nullopt;
}

bool askWhereToSave(Workbench& bench, Form& form) {
    if (ImGui::IsWindowAppearing()) {
        form.typed = bench.scene().path;
    }
    const bool entered = prompt("A file's path", form.typed, std::exchange(form.focus, false));
    // The tools tell a scene from a mesh by its extension.
    const bool whole = form.typed == bench.scene().path || !fs::path(form.typed).has_filename() ||
                       scene::extensionOf(form.typed) == ".json";
    const std::string path = whole ? form.typed : form.typed + ".json";
    const bool replaces = bench.document.wouldReplace(path);
    if (replaces) {
        note("That file holds something that the viewer has not read, which would be lost.");
    }
    form.focus = entered;
    if (!ImGui::Button(replaces ? "Replace it" : "Save") && !(entered && !replaces)) {
        ImGui::SameLine();
        return false;
    }
    const bool saved = bench.document.save(path);
    form.problem = saved ? "" : bench.message;
    ImGui::SameLine();
    return saved;
}

bool askBeforeQuitting(Workbench& bench, Form& form) {
    form.focus = false;
    ImGui::TextUnformatted("The scene has changes that are not saved.");
    const bool saving = ImGui::Button("Save");
    ImGui::SameLine();
    bench.done = ImGui::Button("Discard them");
    ImGui::SameLine();
    if (saving) {
        bench.save();
        bench.done = !bench.document.unsaved();
    }
    return saving;
}

bool askForMaterial(Workbench& bench, Form& form) {
    if (bench.object >= bench.scene().objects.size()) {
        return true;
    }
    if (ImGui::IsWindowAppearing()) {
        form.faces = pickedSlot(bench) ? bench.picked->material : "";
    }
    const auto list = [&] {
        std::vector<std::string> all = materialChoices(bench.scene());
        std::erase_if(all, [&](const std::string& name) { return !contains(name, form.typed); });
        std::stable_partition(all.begin(), all.end(),
                              [&](const auto& name) { return name == form.typed; });
        return all;
    };
    const auto describe = [&](const std::string& name) {
        return name + "\t" + lossText(lossOfChoice(bench.scene(), name));
    };
    bool entered = false;
    if (!faceNames(bench).empty()) {
        ImGui::SetNextItemWidth(-150);
        entered = ImGui::InputText("faces (* is any text)", &form.faces,
                                   ImGuiInputTextFlags_AutoSelectAll |
                                       ImGuiInputTextFlags_EnterReturnsTrue);
        outlineWhileTyping();
    }
    const std::vector<std::string> faces = faceNamesFitting(bench, form.faces);
    note(form.faces.empty() ? "For the faces of " + objectName(bench.scene(), bench.object) +
                                  " that have no material of their own"
         : faces.empty() ? "No faces have such a name"
                         : "For every face named " + scene::listOf({faces.begin(), faces.end()}));
    const std::optional<std::string> chosen = choose(form, "Type to search", list, describe);
    form.focus |= entered;
    if (!chosen || (!form.faces.empty() && faces.empty())) {
        return false;
    }
    form.faces.empty() ? assignToObject(bench, *chosen) : assignToFaces(bench, form.faces, *chosen);
    bench.coloring = bench.coloring == plainColors ? colorByMaterial : bench.coloring;
    return true;
}

bool isBuiltInSound(const std::string& name) {
    return std::ranges::count(scene::format::builtInSounds, name) > 0;
}

// What fits a path that is being typed, as the scene would name it. Folders end in a slash.
std::vector<std::string> soundChoices(const scene::Scene& edited, std::string typed) {
    std::ranges::replace(typed, '\\', '/');
    const std::string folder = typed.substr(0, typed.rfind('/') + 1);
    const std::string part = typed.substr(folder.size());
    std::vector<std::string> found, choices;
    std::error_code ignored;
    for (fs::directory_iterator entry(scene::resolvePath(edited, folder + "."), ignored), end;
         entry != end; entry.increment(ignored)) {
        const std::string name = entry->path().filename().string();
        if (contains(name, part) && (name[0] != '.' || part.starts_with('.'))) {
            found.push_back(fmt::format("{}{}{}", isBuiltInSound(folder + name) ? "./" : folder,
                                        name, entry->is_directory(ignored) ? "/" : ""));
        }
    }
    std::ranges::sort(found, {},
                      [](const auto& path) { return std::pair(path.back() != '/', path); });
    for (const std::string_view sound : scene::format::builtInSounds) {
        if (folder.empty() && contains(std::string(sound), part)) {
            choices.emplace_back(sound);
        }
    }
    if (part.empty()) {
        const std::string above = (fs::path(folder) / "../").lexically_normal().generic_string();
        choices.push_back(above == "." || above == ".." ? above + "/" : above);
    }
    choices.insert(choices.end(), found.begin(), found.end());
    std::stable_partition(choices.begin(), choices.end(),
                          [&](const auto& path) { return path == typed; });
    return choices;
}

bool askForSound(Workbench& bench, Form& form) {
    scene::Scene& edited = bench.scene();
    if (bench.source >= edited.sources.size()) {
        return true;
    }
    scene::Source& source = edited.sources[bench.source];
    note("For " + source.name + ". Paths start from the scene's folder.");
    const auto describe = [](const std::string& path) {
        return isBuiltInSound(path) ? path + "\tbuilt in" : path;
    };
    const std::optional<std::string> chosen = choose(
        form, "Type a path, or part of a name", [&] { return soundChoices(edited, form.typed); },
        describe);
    if (!chosen) {
        return false;
    }
    if (chosen->back() == '/') {
        form.typed = *chosen == "./" ? "" : *chosen;
        form.problem.clear();
        return false;
    }
    try {
        if (!isBuiltInSound(*chosen)) {
            audio::readSound(scene::resolvePath(edited, *chosen), false, 0.1, {});
        }
    } catch (const scene::Error& error) {
        bench.say(form.problem = error.what());
        return false;
    }
    const std::string near = pathFrom(edited, *chosen);
    source.sound = isBuiltInSound(near) ? *chosen : near;
    bench.say(source.name + " plays " + source.sound);
    bench.document.touch();
    return true;
}

void ask(Workbench& bench, Question question, const char* title,
         bool (*contents)(Workbench&, Form&)) {
    static Form form;
    if (bench.question == question && !ImGui::IsPopupOpen(title)) {
        form = {};
        ImGui::OpenPopup(title);
    }
    if (!ImGui::IsPopupOpen(title)) {
        return;
    }
    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x / 2, 60}, ImGuiCond_Appearing, {0.5F, 0});
    ImGui::SetNextWindowSize({500, 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize)) {
        return;
    }
    const bool answered = contents(bench, form);
    const bool cancelled = ImGui::Button("Cancel") || isPressed(ImGuiKey_Escape);
    if (!form.problem.empty()) {
        ImGui::PushStyleColor(ImGuiCol_TextDisabled, imColor(alarmColor));
        note(form.problem);
        ImGui::PopStyleColor();
    }
    if (form.focus && !answered && bench.question == question) {
        bench.ask(question);
    }
    if (answered || cancelled || bench.question != question) {
        bench.ask(bench.question == question ? Question::None : bench.question);
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace

void showDialogs(Workbench& bench) {
    ask(bench, Question::Material, "Assign a material", askForMaterial);
    ask(bench, Question::Sound, "Choose a sound", askForSound);
    ask(bench, Question::Quit, "Quit", askBeforeQuitting);
    ask(bench, Question::SaveAs, "Save the scene as", askWhereToSave);
}

} // namespace earshot::viewer
