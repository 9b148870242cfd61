#pragma once

#include "scene/library/journal.h"

#include <functional>

namespace earshot::scene {

// What a journal does not hold itself.
struct JournalContext {
    const EarshotWorld* world;
    uint64_t updatesBefore; // the world's, when the journal began
    std::function<EarshotMeshDef(const KeptMesh&)> trianglesOf;
};

// Writes a scene with an entry for each thing that was there at any time, its recording up to the
// last update, and its meshes. Throws Error, and then leaves no new file.
void writeJournal(const Journal& journal, const JournalContext& context, const std::string& path);

} // namespace earshot::scene
