#include "world/query/reflected_result.h"

#include <cassert>

#include "world/query/results.h"
#include "world/update/reverberation.h"

namespace earshot::detail {
namespace {

// Seconds by which the first reflection follows the direct sound indoors.
constexpr float firstReflectionLag = 0.004F;
// An estimated reverb comes half from the dry sound's side, and half from all round.
constexpr float estimatedFocus = 0.5F;

// The part of the reverb's energy that the echoes replace. In a closed room, scattering and
// mirroring both conserve energy, so this equals the echoes' energy. In the open, where there is
// only one bounce, a plane gives up to twice a mirror's energy by Lambert's law. Three times is
// allowed there, to cover sampling errors.
Bands replacedBy(const Bands& echoed, const Reverb& reverb) {
    constexpr float extraInTheOpen = 2;
    const Bands share = reverb.mirrored / max(reverb.energy, std::numeric_limits<float>::min());
    return min(reverb.mirrored, echoed * (1 + share * share * extraInTheOpen));
}

} // namespace

void describeReflections(const Conventions& host, const Viewpoint& viewpoint,
                         const ReflectedSound& sound, EarshotResult& result) {
    assert(sound.echoes.size() <= EARSHOT_MAX_ECHOES);
    const SourceTraits& traits = sound.traits;
    const Reverb& reverb = sound.reverb;
    const Hearing& hearing = sound.hearing;
    const float way = wayOf(hearing, sound.placement);
    const float scale = reflectionScale(traits, way);

    Bands echoed = 0;
    for (const Echo& echo : sound.echoes) {
        EarshotEcho& out = result.echoes[result.echo_count++];
        out.id = echo.id;
        out.bounces = echo.bounces;
        out.distance = host.hostLength(echo.distance);
        out.direction = host.hostDirection(echo.direction);
        out.local = asFacing(viewpoint, echo.direction, echo.distance);
        store(echo.gains * scale, out.gains);
        echoed = echoed + echo.gains * echo.gains;
    }

    // Subtract the echoes' energy, so that it is not heard twice.
    Bands rest = max(reverb.energy - replacedBy(echoed, reverb), 0);
    Vec3f heading = reverb.heading;
    if (reverb.unmapped > 0) {
        // The unmapped share is estimated to come from the same side as the dry sound.
        rest = rest +
               estimatedEnergy(hearing, sound.placement) * sound.air * sound.air * reverb.unmapped;
        heading = glm::mix(heading, hearing.heading * estimatedFocus, reverb.unmapped);
    }
    const Bands wet = sqrt(rest + echoed) * scale;
    result.reflections = 1;
    store(wet, result.wet);

    EarshotReverb& out = result.reverb;
    store(sqrt(rest) * scale, out.gains);
    store(reverb.decayTime, out.decay_times);
    out.delay = std::max(way / soundSpeed + firstReflectionLag, reverb.onset);
    const float focus = std::min(glm::length(heading), 1.F);
    const Vec3f direction = focus > 1e-6F ? glm::normalize(heading) : -viewpoint.facing[2];
    out.spread = 1 - focus;
    out.direction = host.hostDirection(direction);
    out.local = asFacing(viewpoint, direction, way);
}

} // namespace earshot::detail
