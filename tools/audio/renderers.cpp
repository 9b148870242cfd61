#include "audio/renderers.h"

#include "audio/sounds.h"
#include "scene/files.h"

#include <algorithm>

namespace earshot::audio {
namespace {

std::string defaultSofaPath() {
    for (const char* path : {EARSHOT_DEFAULT_SOFA, "/usr/share/libmysofa/default.sofa",
                             "/usr/local/share/libmysofa/default.sofa"}) {
        if (scene::fileExists(path)) {
            return path;
        }
    }
    throw scene::Error("binaural output needs a SOFA file, and libmysofa's default.sofa is not "
                       "installed: name one with --sofa");
}

} // namespace

RendererHandle makeRenderer(int32_t output, size_t voices, const std::string& sofaPath) {
    EarshotRendererDef def;
    scene::check(earshot_renderer_def_init(&def, sizeof def));
    def.sample_rate = sampleRate;
    def.output = output;
    def.max_voices = static_cast<uint32_t>(std::clamp<size_t>(voices, 1, 65536));
    def.max_reverbs = 32;
    std::string path;
    std::string sofa;
    if (output == EARSHOT_OUTPUT_BINAURAL) {
        path = sofaPath.empty() ? defaultSofaPath() : sofaPath;
        sofa = scene::readFile(path, size_t{1} << 30U);
        def.sofa = sofa.data();
        def.sofa_size = static_cast<uint32_t>(sofa.size());
    }
    EarshotRenderer* renderer = nullptr;
    scene::check(earshot_renderer_create(&def, &renderer), path);
    return {renderer, earshot_renderer_destroy};
}

} // namespace earshot::audio
