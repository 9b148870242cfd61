// Editing a source or an object that follows a recording, in which the game's changes win.
#pragma once

#include "scene/recording.h"
#include "viewer/workbench.h"

namespace earshot::viewer {

inline constexpr const char* followsRecording =
    "It follows the recording: press Take it over in its tab, or V to fly as the listener";

// With whatever the game had changed by then.
scene::Source asPlayed(const scene::Source& entry, double time);
scene::Object asPlayed(const scene::Object& entry, double time);
// Whether the game had changed that key of the scene file by then.
bool isRevised(const scene::Source& entry, double time, std::string_view key);

// Whether the recording says where it is, so that moving its entry would do nothing.
bool isPlacedByRecording(const Workbench& bench, Handle handle);

// `edit` sees the entry as it is played. An edit to what the game has changed is refused.
void editAsPlayed(Workbench& bench, scene::Source& entry, const std::function<void()>& edit);
void editAsPlayed(Workbench& bench, scene::Object& entry, const std::function<void()>& edit);

// Frees it from its recording, as it now is.
void takeOver(Workbench& bench, Handle handle);

} // namespace earshot::viewer
