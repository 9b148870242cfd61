// Describes how sound energy is spread over time by its first few statistical moments. Moments can
// be added and delayed directly, so a decay time needs no impulse response.
#pragma once

#include <cstring>

#include "base/bands.h"
#include "base/vec.h"

namespace earshot::detail {

// A flight is a straight trip from one bounce to the next. This holds the mean length of some
// flights in metres, then the mean square and the mean cube.
using Flight = std::array<float, 3>;

inline Flight flightOf(float length) { return {length, length * length, length * length * length}; }

// For each order k from 0 to 3 and each band, the sum of energy times the k-th power of the metres
// travelled. Then the sum, at 1 kHz, of energy times its direction from the listener.
struct alignas(16) Moments {
    static constexpr std::size_t orders = 4;
    static constexpr std::size_t headingAt = orders * bandCount;

    std::array<float, headingAt + 4> values{};

    // The moments of energy that has not travelled yet.
    static Moments of(const Bands& energy, const Vec3f& direction) {
        Moments made;
        made.set(0, energy);
        made.setHeading(direction * energy[kilohertzBand]);
        return made;
    }

    Bands operator[](std::size_t order) const {
        Bands bands;
        std::memcpy(bands.values.data(), &values[order * bandCount], sizeof(Bands));
        return bands;
    }
    void set(std::size_t order, const Bands& bands) {
        std::memcpy(&values[order * bandCount], bands.values.data(), sizeof(Bands));
    }
    Vec3f heading() const {
        return {values[headingAt], values[headingAt + 1], values[headingAt + 2]};
    }
    void setHeading(const Vec3f& heading) {
        for (int axis = 0; axis < 3; ++axis) {
            values[headingAt + static_cast<std::size_t>(axis)] = heading[axis];
        }
    }

    void add(const Moments& other, float share) {
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] += share * other.values[index];
        }
    }
    void add(const Moments& other, const Bands& share) {
        for (std::size_t order = 0; order < orders; ++order) {
            for (std::size_t band = 0; band < bandCount; ++band) {
                values[order * bandCount + band] +=
                    share[band] * other.values[order * bandCount + band];
            }
        }
        for (std::size_t index = headingAt; index < values.size(); ++index) {
            values[index] += share[kilohertzBand] * other.values[index];
        }
    }

    // Delays the energy by one more flight, of which the share `kept` arrives.
    void fly(const Flight& flight, const Bands& kept) {
        const auto [mean, square, cube] = flight;
        for (std::size_t band = 0; band < bandCount; ++band) {
            const auto m = [&](std::size_t order) -> float& {
                return values[order * bandCount + band];
            };
            m(3) = kept[band] * (m(3) + 3 * mean * m(2) + 3 * square * m(1) + cube * m(0));
            m(2) = kept[band] * (m(2) + 2 * mean * m(1) + square * m(0));
            m(1) = kept[band] * (m(1) + mean * m(0));
            m(0) = kept[band] * m(0);
        }
        for (std::size_t index = headingAt; index < values.size(); ++index) {
            values[index] *= kept[kilohertzBand];
        }
    }
};

// The share of energy that is left after `metres` of air.
inline Bands keptByAir(const Bands& lossPerMetre, float metres) {
    return gainsFromLoss(lossPerMetre * (2 * metres));
}

// Seconds. No decay time is longer.
inline constexpr float longestDecayTime = 60;

// The time that each band takes to fall 60 dB, as T30 would measure it; 0 for a silent band.
Bands decayTimesOf(const Moments& moments);
// The seconds before which almost none of the energy arrives.
float onsetOf(const Moments& moments);

} // namespace earshot::detail
