#include "render/layouts/outputs.h"

#include <earshot/render.h>

#include "base/failure.h"
#include "render/layouts/head.h"
#include "render/layouts/head_model.h"
#include "render/layouts/sofa.h"

namespace earshot::detail {
namespace {

constexpr Loudspeaker lfe{.lowFrequency = true};
constexpr std::array<Loudspeaker, 4> quad{{{45}, {-45}, {135}, {-135}}};
constexpr std::array<Loudspeaker, 6> fiveOne{{{30}, {-30}, {0}, lfe, {110}, {-110}}};
constexpr std::array<Loudspeaker, 12> sevenOneFour{{{30},
                                                    {-30},
                                                    {0},
                                                    lfe,
                                                    {150},
                                                    {-150},
                                                    {90},
                                                    {-90},
                                                    {45, 45},
                                                    {-45, 45},
                                                    {135, 45},
                                                    {-135, 45}}};

Head headOf(std::span<const char> sofa) {
    if (sofa.empty()) {
        return Head([](const Vec3f& direction) { return modelledResponse(direction); });
    }
#ifdef EARSHOT_WITH_SOFA
    const Vector<Measurement> measurements = readSofa(sofa);
    return Head([&](const Vec3f& direction) { return blendNearest(measurements, direction); });
#else
    fail(EARSHOT_INVALID_ARGUMENT,
         "this Earshot reads no SOFA file: give none, for the model head, or "
         "build it with libmysofa and EARSHOT_SOFA");
#endif
}

} // namespace

std::shared_ptr<const Layout> layoutOf(std::int32_t output, std::span<const char> sofa) {
    switch (output) {
    case EARSHOT_OUTPUT_MONO:
        return ambisonicLayout(0);
    case EARSHOT_OUTPUT_STEREO:
        return stereoLayout();
    case EARSHOT_OUTPUT_BINAURAL:
        return binauralLayout(headOf(sofa));
    case EARSHOT_OUTPUT_QUAD:
        return loudspeakerLayout(quad);
    case EARSHOT_OUTPUT_5_1:
        return loudspeakerLayout(fiveOne);
    case EARSHOT_OUTPUT_7_1:
        return loudspeakerLayout(std::span(sevenOneFour).first(8));
    case EARSHOT_OUTPUT_7_1_4:
        return loudspeakerLayout(sevenOneFour);
    case EARSHOT_OUTPUT_AMBISONIC_1:
    case EARSHOT_OUTPUT_AMBISONIC_2:
    case EARSHOT_OUTPUT_AMBISONIC_3:
        return ambisonicLayout(static_cast<std::uint32_t>(output - EARSHOT_OUTPUT_AMBISONIC_1 + 1));
    default:
        fail(EARSHOT_INVALID_ARGUMENT, "output is %d, which is no EARSHOT_OUTPUT_* constant",
             output);
    }
}

} // namespace earshot::detail
