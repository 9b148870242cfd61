#include "viewer/widgets.h"

#include "scene/text.h"

#include <glm/common.hpp>
#include <imgui_stdlib.h>

#include <algorithm>

namespace earshot::viewer {
namespace {

// One of the `known` names stays whole, though it has a comma in it.
std::vector<std::string> splitAtCommas(std::string_view list,
                                       const std::vector<std::string>& known) {
    std::vector<std::string> parts;
    while (!(list = scene::trimmed(list)).empty()) {
        size_t end = std::min(list.find(','), list.size());
        for (const std::string& name : known) {
            const bool whole = list == name || list.starts_with(name + ",");
            end = whole ? std::max(end, name.size()) : end;
        }
        if (const auto part = scene::trimmed(list.substr(0, end)); !part.empty()) {
            parts.emplace_back(part);
        }
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return parts;
}

// Draws the name itself, since Dear ImGui treats "##" in a label as the start of an id.
bool plainRow(int id, const std::string& name, bool chosen) {
    ImGui::PushID(id);
    const float left = ImGui::GetCursorPosX();
    const bool clicked = ImGui::Selectable("##row", chosen);
    ImGui::SameLine(left + 2);
    const size_t tab = name.find('\t');
    ImGui::TextUnformatted(name.substr(0, tab).c_str());
    if (tab != std::string::npos) {
        const char* aside = name.c_str() + tab + 1;
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(aside).x - 4);
        ImGui::TextDisabled("%s", aside);
    }
    ImGui::PopID();
    return clicked;
}

} // namespace

picture::Color blockageColor(float value) {
    const ImColor color = ImColor::HSV((1 - std::clamp(value, 0.F, 1.F)) / 3, 0.72F, 1);
    const auto channel = [](float share) { return static_cast<uint8_t>(share * 255); };
    return {channel(color.Value.x), channel(color.Value.y), channel(color.Value.z), 255};
}

float probeValue(const Workbench& bench, size_t probe) {
    const scene::Player& player = bench.document.player();
    std::array<EarshotRay, EARSHOT_MAX_PROBES> rays{};
    uint32_t cast = 0;
    if (bench.source < player.sources().size()) {
        scene::check(earshot_source_get_rays(bench.world(), player.listeners()[0],
                                             player.sources()[bench.source], rays.data(),
                                             EARSHOT_MAX_PROBES, &cast));
    }
    return probe < cast ? rays[probe].value : 0;
}

std::string levelText(double decibels) {
    return decibels < -120 ? "silent" : fmt::format("{:.1f} dB", decibels);
}

void panel(const char* name, picture::Rect place, const std::function<void()>& contents) {
    ImGui::SetNextWindowPos(imVec(place.min));
    ImGui::SetNextWindowSize(imVec(place.size()));
    const ImGuiWindowFlags bar = place.size().y < 100 ? ImGuiWindowFlags_NoScrollbar : 0;
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     bar);
    contents();
    ImGui::End();
}

void heading(const char* text) {
    ImGui::Spacing();
    ImGui::TextDisabled("%s", text);
    ImGui::Separator();
}

void note(const std::string& text) {
    ImGui::PushTextWrapPos();
    ImGui::TextDisabled("%s", text.c_str());
    ImGui::PopTextWrapPos();
}

void hint(const char* text) {
    if (ImGui::IsItemHovered()) {
        ImGui::SetTooltip("%s", text);
    }
}

void reading(const char* name, const std::string& value) {
    ImGui::TextUnformatted(name);
    const float least = ImGui::CalcTextSize(name).x + 20;
    ImGui::SameLine(
        std::max(least, ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(value.c_str()).x));
    ImGui::TextUnformatted(value.c_str());
    if (ImGui::GetItemRectMax().x > ImGui::GetWindowPos().x + ImGui::GetWindowWidth()) {
        hint(value.c_str());
    }
}

void legend(Point corner, const std::vector<std::pair<std::string, picture::Color>>& keys) {
    constexpr double line = 18;
    ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
    double width = 0;
    for (const auto& [name, color] : keys) {
        width = std::max<double>(width, ImGui::CalcTextSize(name.c_str()).x);
    }
    if (!keys.empty()) {
        const Point size(width + 32, line * static_cast<double>(keys.size()) + 8);
        canvas.AddRectFilled(imVec(corner), imVec(corner + size), IM_COL32(14, 16, 22, 205), 3);
    }
    for (const auto& [name, color] : keys) {
        canvas.AddRectFilled(imVec(corner + Point(6, 7)), imVec(corner + Point(18, 19)),
                             imColor(color));
        canvas.AddText(imVec(corner + Point(25, 6)), imColor(picture::ink), name.c_str());
        corner.y += line;
    }
}

bool toggle(const char* label, bool on, const char* help, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(on ? ImGuiCol_TabActive : ImGuiCol_FrameBg));
    const bool clicked = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor();
    hint(help);
    ImGui::SameLine(0, 4);
    return clicked;
}

bool section(const char* title, bool open) {
    return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool slider(const char* label, float& value, float least, float most, const char* format) {
    return ImGui::SliderFloat(label, &value, least, most, format);
}

bool logSlider(const char* label, float& value, float least, float most, const char* format) {
    return ImGui::SliderFloat(label, &value, least, most, format, ImGuiSliderFlags_Logarithmic);
}

bool optionalSlider(const char* label, std::optional<float>& value, float first, float most,
                    const char* format) {
    bool given = value.has_value();
    float number = value.value_or(first);
    ImGui::PushID(label);
    bool changed = ImGui::Checkbox("##given", &given);
    ImGui::SameLine();
    ImGui::BeginDisabled(!given);
    changed |= slider(label, number, 0, most, format);
    ImGui::EndDisabled();
    ImGui::PopID();
    value = given ? std::optional(number) : std::nullopt;
    return changed;
}

bool count(const char* label, uint32_t& value) {
    return ImGui::DragScalar(label, ImGuiDataType_U32, &value, 0.2F);
}

bool vector(const char* label, scene::Vec3& value, float speed) {
    std::array numbers{value.x, value.y, value.z};
    const bool changed = ImGui::DragScalarN(label, ImGuiDataType_Double, numbers.data(), 3, speed,
                                            nullptr, nullptr, "%.2f");
    value = {numbers[0], numbers[1], numbers[2]};
    return changed;
}

bool length(const char* label, double& metres) {
    return ImGui::DragScalar(label, ImGuiDataType_Double, &metres, 0.02F, nullptr, nullptr,
                             "%.2f m");
}

bool corners(scene::Box& box) {
    constexpr double thinnest = 0.001; // metres
    const Place low = picture::placeOf(box.min), high = picture::placeOf(box.max);
    const bool lowMoved = vector("min", box.min), highMoved = vector("max", box.max);
    if (lowMoved) {
        box.min = picture::vec3Of(glm::min(picture::placeOf(box.min), high - thinnest));
    } else if (highMoved) {
        box.max = picture::vec3Of(glm::max(picture::placeOf(box.max), low + thinnest));
    }
    return lowMoved || highMoved;
}

bool chooser(const char* label, const std::string& value) {
    ImGui::PushID(label);
    const bool clicked = ImGui::Button("##chooser", {ImGui::CalcItemWidth(), 0});
    ImGui::PopID();
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    const ImVec4 clip(low.x, low.y, high.x - 4, high.y);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddText(nullptr, 0, {low.x + 6, low.y + 4}, imColor(picture::ink), value.c_str(),
                   nullptr, 0, &clip);
    canvas.AddText({high.x + 4, low.y + 4}, imColor(picture::ink), label);
    return clicked;
}

bool text(const char* label, std::string& value) {
    static std::string typed; // of the one field that has the keyboard
    std::string buffer = value + std::string(1024, '\0');
    if (ImGui::InputText(label, buffer.data(), buffer.size())) {
        typed = buffer.substr(0, buffer.find('\0'));
    }
    if (!ImGui::IsItemDeactivatedAfterEdit() || typed == value) {
        return false;
    }
    value = typed;
    return true;
}

void outlineWhileTyping() {
    if (ImGui::IsItemActive()) {
        ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                            ImGui::GetColorU32(ImGuiCol_NavHighlight), 0, 0, 2);
    }
}

bool prompt(const char* advice, std::string& value, bool focus) {
    if (focus) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    // Typing extends a folder's path and replaces other text, wherever the old caret was.
    const auto placeCaret = [](ImGuiInputTextCallbackData* field) {
        if (std::exchange(*static_cast<bool*>(field->UserData), false)) {
            field->SelectionEnd = field->CursorPos = field->BufTextLen;
            field->SelectionStart =
                std::string_view(field->Buf).ends_with('/') ? field->BufTextLen : 0;
        }
        return 0;
    };
    static bool fresh = false;
    fresh |= focus;
    const bool entered = ImGui::InputTextWithHint("##prompt", advice, &value,
                                                  ImGuiInputTextFlags_CallbackAlways |
                                                      ImGuiInputTextFlags_EnterReturnsTrue,
                                                  placeCaret, &fresh);
    outlineWhileTyping();
    return entered;
}

bool names(const char* label, std::vector<std::string>& values) {
    std::string list;
    for (const std::string& value : values) {
        list += (list.empty() ? "" : ", ") + value;
    }
    const bool changed = text(label, list);
    values = changed ? splitAtCommas(list, values) : values;
    return changed;
}

bool layers(const char* label, uint32_t& bits) {
    const uint32_t before = bits;
    if (ImGui::BeginCombo(label,
                          bits == EARSHOT_ALL_LAYERS ? "all"
                          : bits == 0                ? "none"
                                                     : "some",
                          ImGuiComboFlags_HeightLarge)) {
        ImGui::CheckboxFlags("all", &bits, EARSHOT_ALL_LAYERS);
        for (uint32_t layer = 0; layer < 32; ++layer) {
            if (layer % 4 != 0) {
                ImGui::SameLine(static_cast<float>(8 + layer % 4 * 56));
            }
            ImGui::CheckboxFlags(std::to_string(layer).c_str(), &bits, 1U << layer);
        }
        ImGui::EndCombo();
    }
    return bits != before;
}

bool choice(const char* label, std::string& value, const std::vector<std::string>& words,
            const char* none) {
    const std::string before = value;
    if (ImGui::BeginCombo(label, value.empty() && none != nullptr ? none : value.c_str())) {
        if (none != nullptr && plainRow(-1, none, value.empty())) {
            value.clear();
        }
        int id = 0;
        for (const std::string& word : words) {
            value = plainRow(id++, word, word == value) ? word : value;
        }
        ImGui::EndCombo();
    }
    return value != before;
}

bool choice(const char* label, int32_t& index, std::span<const std::string_view> words) {
    std::string word(words[index]);
    const bool changed = choice(label, word, {words.begin(), words.end()}, nullptr);
    index = static_cast<int32_t>(std::ranges::find(words, word) - words.begin());
    return changed;
}

bool bandSliders(const char* label, scene::Bands& values, float most, const char* format) {
    ImGui::TextUnformatted(label);
    ImGui::PushID(label);
    const ImVec2 size(ImGui::GetContentRegionAvail().x / EARSHOT_BAND_COUNT - 3, 80);
    bool changed = false;
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        ImGui::PushID(band);
        changed |= ImGui::VSliderFloat("", size, &values[band], 0, most, format);
        ImGui::PopID();
        ImGui::SameLine(0, 3);
    }
    ImGui::NewLine();
    ImGui::PopID();
    return changed;
}

bool rows(const char* label, size_t& chosen, size_t total,
          const std::function<std::string(size_t)>& nameOf, size_t lines) {
    const float height = static_cast<float>(lines > 0 ? lines : std::clamp<size_t>(total, 2, 7)) *
                         ImGui::GetTextLineHeightWithSpacing();
    bool clicked = false;
    if (ImGui::BeginListBox(label, {-1, height + 6})) {
        // What was chosen elsewhere, such as in the level, is scrolled into view.
        int& last = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("chosen"));
        const float top = static_cast<float>(chosen) * ImGui::GetTextLineHeightWithSpacing();
        if (std::exchange(last, static_cast<int>(chosen)) != static_cast<int>(chosen) &&
            chosen < total && (top < ImGui::GetScrollY() || top >= ImGui::GetScrollY() + height)) {
            ImGui::SetScrollY(top - height / 2);
        }
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(total));
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                if (plainRow(row, nameOf(row), static_cast<size_t>(row) == chosen)) {
                    chosen = row;
                    clicked = true;
                }
            }
        }
        ImGui::EndListBox();
    }
    return clicked;
}

} // namespace earshot::viewer
