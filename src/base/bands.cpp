#include "base/bands.h"

#include <bit>
#include <cstdint>

namespace earshot::detail {

Bands gainsFromLoss(const Bands& decibels) {
    constexpr float octavesPerDecibel = 0.16609640474F;
    constexpr float silence = 300;
    return eachBand(decibels, decibels, [](float loss, float) {
        // Computes 2^-x as a whole power of two times a Taylor series for the remainder, which is
        // within a half.
        const float x = (loss < silence ? loss : silence) * octavesPerDecibel;
        const auto whole = static_cast<std::int32_t>(x + 0.5F); // NOLINT(*-incorrect-roundings)
        const float r = (static_cast<float>(whole) - x) * 0.69314718056F;
        const float series =
            1 + r * (1 + r * (0.5F + r * (1 / 6.F + r * (1 / 24.F + r * (1 / 120.F + r / 720)))));
        const auto power = std::bit_cast<float>((127 - whole) << 23);
        return loss < silence ? series * power : 0.F;
    });
}

} // namespace earshot::detail
