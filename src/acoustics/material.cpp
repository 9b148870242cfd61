#include "acoustics/material.h"

namespace earshot::detail {
namespace {

// The mean loss over the bands is -40 log10(1 - obstruction), so that real walls, at 15 to 55 dB,
// still have clearly different obstruction values.
constexpr float decibelsPerDecade = 40;
// Each band's loss as a multiple of that mean. The slope is about that of a wooden door.
constexpr Bands lossTilt{{0.475F, 0.625F, 0.775F, 0.925F, 1.075F, 1.225F, 1.375F, 1.525F}};

} // namespace

Bands lossFromObstruction(float obstruction) {
    if (obstruction >= 1) {
        return silentLoss;
    }
    const float mean = decibelsPerDecade * std::log10(1 / (1 - obstruction));
    return min(lossTilt * mean, silentLoss);
}

float obstructionFromLoss(const Bands& loss) {
    const float mean = sum(min(loss, silentLoss)) / bandCount;
    return mean >= silentLoss ? 1 : 1 - std::pow(10.F, -mean / decibelsPerDecade);
}

} // namespace earshot::detail
