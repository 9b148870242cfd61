#pragma once

#include "scene/json.h"
#include "scene/model.h"

#include <unordered_map>

namespace earshot::scene {

// The notes of each thing that was read, by where its value starts in the text.
using NoteOwners = std::unordered_map<size_t, Notes*>;

// Gives every comment, `extras` value and given key to the nearest owner round it. The document's
// root must have an owner.
void collectNotes(const JsonDocument& document, const NoteOwners& owners);

} // namespace earshot::scene
