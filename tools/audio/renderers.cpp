#include "audio/renderers.h"

#include "audio/sounds.h"
#include "scene/files.h"

#include <algorithm>
#include <array>

namespace earshot::audio {
namespace {

// The path of libmysofa's default head. It is empty if that is missing, or SOFA is not built in.
std::string defaultSofaPath() {
#ifdef EARSHOT_DEFAULT_SOFA
    for (const char* path : {EARSHOT_DEFAULT_SOFA, "/usr/share/libmysofa/default.sofa",
                             "/usr/local/share/libmysofa/default.sofa"}) {
        if (scene::fileExists(path)) {
            return path;
        }
    }
#endif
    return "";
}

} // namespace

std::span<const OutputKind> outputKinds() {
    static constexpr std::array<OutputKind, 10> kinds{
        {{"mono", EARSHOT_OUTPUT_MONO, 1, 0x4},
         {"stereo", EARSHOT_OUTPUT_STEREO, 2, 0x3},
         {"binaural", EARSHOT_OUTPUT_BINAURAL, 2, 0x3},
         {"quad", EARSHOT_OUTPUT_QUAD, 4, 0x33},
         {"5.1", EARSHOT_OUTPUT_5_1, 6, 0x60F},
         {"7.1", EARSHOT_OUTPUT_7_1, 8, 0x63F},
         {"7.1.4", EARSHOT_OUTPUT_7_1_4, 12, 0x2D63F},
         {"ambisonic1", EARSHOT_OUTPUT_AMBISONIC_1, 4, 0},
         {"ambisonic2", EARSHOT_OUTPUT_AMBISONIC_2, 9, 0},
         {"ambisonic3", EARSHOT_OUTPUT_AMBISONIC_3, 16, 0}}};
    return kinds;
}

RendererHandle makeRenderer(int32_t output, size_t voices, const std::string& sofaPath) {
    EarshotRendererDef def;
    scene::check(earshot_renderer_def_init(&def, sizeof def));
    def.sample_rate = sampleRate;
    def.output = output;
    def.max_voices = static_cast<uint32_t>(std::clamp<size_t>(voices, 1, 65536));
    def.max_reverbs = 32;
    std::string path;
    std::string sofa;
    if (output == EARSHOT_OUTPUT_BINAURAL && sofaPath != modelHead) {
        path = sofaPath.empty() ? defaultSofaPath() : sofaPath;
    }
    if (!path.empty()) {
        sofa = scene::readFile(path, size_t{1} << 30U);
        if (sofa.empty()) {
            throw scene::Error(path + ": is empty; name a SOFA file, or \"model\"");
        }
        def.sofa = sofa.data();
        def.sofa_size = static_cast<uint32_t>(sofa.size());
    }
    EarshotRenderer* renderer = nullptr;
    scene::check(earshot_renderer_create(&def, &renderer), path);
    return {renderer, earshot_renderer_destroy};
}

} // namespace earshot::audio
