// Scene files, which are saved, read back and played. An input that starts with < is CryEngine's
// surface types, and one that starts with = is a name pattern or an option's list of numbers.
#include "cli/number_lists.h"
#include "fuzz/checks.h"
#include "fuzz/mutations.h"
#include "scene/pattern.h"
#include "scene/scene_file.h"
#include "scene/surface_types.h"
#include "scene/timeline.h"

#include <fnmatch.h>

namespace earshot::fuzz {
namespace {

using namespace scene;

// Two lines: a name or some numbers, and a pattern.
void checkShortTexts(const std::string& lines) {
    const size_t end = std::min(lines.find('\n'), lines.size());
    const std::string text = lines.substr(0, end);
    const std::string pattern = lines.substr(std::min(end + 1, lines.size()));
    const bool fits = fitsPattern(text, pattern);
    if (lines.find_first_of(std::string("?[\\\0", 4)) == lines.npos) {
        require(fits == (fnmatch(pattern.c_str(), text.c_str(), 0) == 0),
                "a pattern matches what the C library's does");
    }
    accepts([&] {
        require(cli::numberList("--at", text, "X,Y,Z").size() == (text.empty() ? 0 : 3),
                "a list has as many numbers as its form");
    });
    accepts([&] {
        const auto [width, height] = cli::pixelSize(text, 16, 4096);
        require(width >= 16 && width <= 4096 && height >= 0 && height <= 4096,
                "a size is within its limits");
    });
}

void play(Scene scene) {
    // An input must not choose which files are opened.
    scene.surfaceTypes.clear();
    for (Object& object : scene.objects) {
        object.mesh = object.mesh.empty() ? "" : levelMesh();
    }
    const bool updates = !mapsMuchAir(scene);
    const double duration = durationOf(scene);
    Player player(std::move(scene), {1, true, [](const std::string&) {}});
    for (const double share : {0.0, 0.4, 1.0, 0.2}) {
        if (updates) {
            player.advanceTo(share * duration);
            checkResults(player);
        } else {
            player.applyKeyframes(share * duration, share < 0.3);
        }
    }
}

void checkScene(const std::string& bytes) {
    const std::string path = scratchPath("scene.json");
    Scene scene;
    if (!accepts([&] { scene = parseScene(bytes, path); })) {
        return;
    }
    const std::string text = formatScene(scene);
    const Scene saved = parseScene(text, path);
    require(lastFrameOf(saved) == lastFrameOf(scene) &&
                saved.sources.size() == scene.sources.size() &&
                saved.objects.size() == scene.objects.size(),
            "a saved scene holds what was read");
    require(formatScene(saved) == text, "saving a saved scene changes nothing");
    accepts([&] { play(std::move(scene)); });
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    if (bytes.starts_with('<')) {
        accepts([&] { parseSurfaceTypes(bytes, "types.xml", [](const std::string&) {}); });
    } else if (bytes.starts_with('=')) {
        checkShortTexts(bytes.substr(1));
    } else {
        checkScene(bytes);
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    return mutateAsText(data, size, most, seed);
}

} // namespace earshot::fuzz
