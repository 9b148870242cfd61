// A sphere gives the time and the level between the ears. A pinna adds the cues that tell front
// from back and up from down: it shades the treble from behind, and has a notch that rises with
// the source.
#include "render/layouts/head_model.h"

#include <numbers>

#include "acoustics/sound_speed.h"

namespace earshot::detail {
namespace {

constexpr float halfTurn = std::numbers::pi_v<float>;
// The seconds that sound takes to travel the head's radius, which is 8.75 cm.
constexpr float radiusTime = 0.0875F / soundSpeed;

// The sphere's shadow as a shelving filter (Brown and Duda, "A structural model for binaural sound
// synthesis", 1998). `angle` is in radians from the ear's own axis.
float shadowEnergy(float angle, float hertz) {
    constexpr float deepestGain = 0.1F;
    constexpr float deepestAngle = halfTurn * 5 / 6;
    const float treble =
        1 + deepestGain / 2 + (1 - deepestGain / 2) * std::cos(angle / deepestAngle * halfTurn);
    const float ratio = halfTurn * hertz * radiusTime;
    return (1 + treble * treble * ratio * ratio) / (1 + ratio * ratio);
}

// A bell over octaves, 1 at its centre.
float bell(float hertz, float centre, float octaves) {
    const float off = std::log2(hertz / centre) / octaves;
    return std::exp(-off * off);
}

// The pinna's gain in dB. `outward` is the direction's component along the ear's own axis.
float pinnaLevel(float outward, float up, float behind, float hertz) {
    constexpr float shade = 4; // dB lost from behind, and gained from ahead
    constexpr float shadeHertz = 4500, shadeOctaves = 1.1F;
    // The sphere alone leaves the far ear too much treble.
    constexpr float farShade = 8, farShadeHertz = 9000, farShadeOctaves = 1.5F;
    // The notch's depth and frequency are those at the horizon. Towards straight up it rises by
    // `notchRise` octaves, and fades out.
    constexpr float notch = 12, notchHertz = 8200, notchRise = 0.55F, notchOctaves = 0.22F;
    const float high = std::max(up, 0.F);
    return -shade * behind * bell(hertz, shadeHertz, shadeOctaves) +
           farShade * std::min(outward, 0.F) * bell(hertz, farShadeHertz, farShadeOctaves) -
           notch * (1 - high * high) *
               bell(hertz, notchHertz * std::exp2(notchRise * up), notchOctaves);
}

} // namespace

EarResponse modelledResponse(const Vec3f& direction) {
    const float right = std::clamp(direction.x, -1.F, 1.F);
    EarResponse response;
    for (std::size_t ear = 0; ear < 2; ++ear) {
        const float outward = ear == 0 ? -right : right;
        for (std::size_t row = 0; row < earRowCount; ++row) {
            const float hertz = earRowHertz[row];
            response.energy[ear][row] =
                shadowEnergy(std::acos(outward), hertz) *
                std::pow(10.F, pinnaLevel(outward, direction.y, direction.z, hertz) / 10);
        }
    }
    // Woodworth's formula: straight to the sphere, and then round it.
    response.leftLag = radiusTime * (right + std::asin(right));
    return response;
}

} // namespace earshot::detail
