#include "world/ambience/rivals.h"

namespace earshot::detail {
namespace {

// A rival has no weight with under this share of the loudest part's energy, which is 6 dB less.
constexpr float leastRivalShare = 0.25F;
// The distances between two unit vectors at which they begin to count as separate directions, and
// at which they count fully: about 30 and 60 degrees.
constexpr double sameWay = 0.5;
constexpr double separateWay = 1;

} // namespace

float rivalFloor(float loudest, float ideal) {
    return loudest * std::max(leastRivalShare, loudest / (ideal + 1e-30F));
}

float rivalWeight(float loudness, float loudest, float ideal) {
    const float least = rivalFloor(loudest, ideal);
    if (loudness >= loudest) {
        return 1;
    }
    return loudness > least ? (loudness - least) / (loudest - least) : 0;
}

float apartWeight(const Vec3& arrival, const Vec3& loudestArrival) {
    const double apart = glm::distance(arrival, loudestArrival);
    return static_cast<float>(std::clamp((apart - sameWay) / (separateWay - sameWay), 0.0, 1.0));
}

} // namespace earshot::detail
