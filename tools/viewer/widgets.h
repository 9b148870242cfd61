// The pieces that the panels are made of. Those that edit return whether they changed the value.
#pragma once

#include "viewer/workbench.h"

#include <fmt/format.h>
#include <imgui.h>

#include <span>

namespace earshot::viewer {

inline constexpr picture::Color accent{255, 184, 64, 255};
inline constexpr picture::Color alarmColor{255, 115, 107, 255};

inline ImVec2 imVec(Point point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}
inline ImU32 imColor(picture::Color color) { return IM_COL32(color.r, color.g, color.b, color.a); }
// From green at 0 to red at 1.
picture::Color blockageColor(float value);
// Of the current source; 0 while it casts no rays.
float probeValue(const Workbench& bench, size_t probe);

std::string levelText(double decibels);

// A panel that stays where it is put.
void panel(const char* name, picture::Rect place, const std::function<void()>& contents);
void heading(const char* text);
void note(const std::string& text);
void hint(const char* text); // for the last item, while the pointer is on it
// A name on the left, and its value on the right.
void reading(const char* name, const std::string& value);
// Colours and what they stand for, over the level's view.
void legend(Point corner, const std::vector<std::pair<std::string, picture::Color>>& keys);
// A button that is lit while `on`. The next item goes beside it.
bool toggle(const char* label, bool on, const char* help, float width = 0);
bool section(const char* title, bool open = true);

// Sliders take typed numbers too, after a click with Ctrl. `format` holds the unit.
bool slider(const char* label, float& value, float least, float most, const char* format = "%.2f");
bool logSlider(const char* label, float& value, float least, float most, const char* format);
// A slider for a value that may be left unset.
bool optionalSlider(const char* label, std::optional<float>& value, float first, float most,
                    const char* format);
bool count(const char* label, uint32_t& value);
bool vector(const char* label, scene::Vec3& value, float speed = 0.02F);
bool length(const char* label, double& metres);
// Keeps `min` under `max`.
bool corners(scene::Box& box);
// A field that shows `value`, and returns whether it was clicked.
bool chooser(const char* label, const std::string& value);
bool layers(const char* label, uint32_t& bits);
// These two take effect when the typing ends.
bool text(const char* label, std::string& value);
bool names(const char* label, std::vector<std::string>& values);
void outlineWhileTyping(); // for the last item
// A dialog's main field, which takes the keyboard when `focus` is set. Returns whether Enter was
// pressed.
bool prompt(const char* advice, std::string& value, bool focus);
bool choice(const char* label, int32_t& index, std::span<const std::string_view> words);
// One of `words`, or the empty text, which is shown as `none`.
bool choice(const char* label, std::string& value, const std::vector<std::string>& words,
            const char* none);
bool bandSliders(const char* label, scene::Bands& values, float most, const char* format);
// A list to choose from, whose rows are shown as they are written. What follows a tab goes on the
// right. With no `lines` it fits its rows, up to a few.
bool rows(const char* label, size_t& chosen, size_t total,
          const std::function<std::string(size_t)>& nameOf, size_t lines = 0);

} // namespace earshot::viewer
