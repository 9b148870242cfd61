// Editing what follows a recording. The changes that the game made win over the scene's entries.
#pragma once

#include "scene/recording.h"
#include "viewer/workbench.h"

namespace earshot::viewer {

inline constexpr const char* followsRecording =
    "It follows the recording: press Take it over in its tab, or V to fly as the listener";

// The entry with the changes that the recorded game had made by `time`.
scene::Source asPlayed(const scene::Source& entry, double time);
scene::Object asPlayed(const scene::Object& entry, double time);
// Whether the game had changed that key of the scene file by then.
bool isRevised(const scene::Source& entry, double time, std::string_view key);

// Whether the recording says where it is, so that moving its entry would do nothing.
bool isPlacedByRecording(const Workbench& bench, Handle handle);

// `edit` sees the entry as it is played. An edit to what the game has changed is refused.
void editAsPlayed(Workbench& bench, scene::Source& entry, const std::function<void()>& edit);
void editAsPlayed(Workbench& bench, scene::Object& entry, const std::function<void()>& edit);
// The same for the settings, the volume, a material or an environment. An edit to what the game
// changes only later is kept, with a message that it will not last.
template <typename Entry>
void editAsPlayed(Workbench& bench, Entry& entry, const scene::Recorded& thing,
                  const std::function<void()>& edit);

// Detaches a source or an object from its recording, and keeps its current values.
void takeOver(Workbench& bench, Handle handle);

} // namespace earshot::viewer
