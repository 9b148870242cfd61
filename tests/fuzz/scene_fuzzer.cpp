// Scene files, and CryEngine's surface types. What is read must save, and then read back the same.
#include "scene/scene_file.h"
#include "scene/surface_types.h"
#include "scene/timeline.h"

#include <cstdlib>

using namespace earshot::scene;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    Scene scene;
    try {
        if (bytes.starts_with('<')) {
            parseSurfaceTypes(bytes, "fuzz.xml");
            return 0;
        }
        scene = parseScene(bytes, "fuzz.json");
    } catch (const Error&) {
        return 0;
    }
    for (const Source& source : scene.sources) {
        poseAt(source, durationOf(scene) / 2);
    }
    const Scene saved = parseScene(formatScene(scene), "saved.json");
    if (lastFrameOf(saved) != lastFrameOf(scene) || saved.sources.size() != scene.sources.size()) {
        std::abort();
    }
    return 0;
}
