#include "paths/continuity.h"

#include <numbers>

namespace {

// Metres.
constexpr double firstStep = 0.2;
constexpr double finestStep = 1e-5;

struct LineSample {
    Vec3 place;
    Readings readings;
};

// The reading that changes most against its limit, and how many times that limit it is.
std::pair<std::size_t, double> largestChange(const LineSample& a, const LineSample& b) {
    std::pair<std::size_t, double> largest{0, 0};
    for (std::size_t index = 0; index < a.readings.size(); ++index) {
        const Reading& reading = a.readings[index];
        const double change =
            glm::distance(reading.value, b.readings[index].value) / reading.mostJump;
        // A NaN counts as a jump.
        if (!(change <= largest.second)) {
            largest = {index,
                       std::isnan(change) ? std::numeric_limits<double>::infinity() : change};
        }
    }
    return largest;
}

} // namespace

Reading levelReading(const char* name, double gain, double mostDecibels) {
    return {name, {20 * std::log10(std::max(gain, 1e-3)), 0, 0}, mostDecibels};
}

Reading headingReading(const char* name, const Vec3& heading, double mostDegrees) {
    return {name, heading * (180 / std::numbers::pi), mostDegrees};
}

Readings readingsOf(const EarshotResult& result, const JumpLimits& limits) {
    // A sound that cannot be heard may come from anywhere.
    const double audible = std::min(1.0, result.dry[0] / 1e-3);
    return {levelReading("dry at 63 Hz", result.dry[0], limits.decibels),
            levelReading("dry at 1 kHz", result.dry[kilohertz], limits.decibels),
            levelReading("dry at 8 kHz", result.dry[EARSHOT_BAND_COUNT - 1], limits.decibels),
            levelReading("wet at 1 kHz", result.wet[kilohertz], limits.decibels),
            headingReading("the direction", headingOf(result) * audible, limits.degrees),
            {"the blockage", {result.occlusion, result.obstruction, 0}, limits.blockage}};
}

testing::AssertionResult isContinuous(const Vec3& from, const Vec3& to,
                                      const std::function<Readings(const Vec3&)>& readAt) {
    const auto sampleAt = [&](const Vec3& place) { return LineSample{place, readAt(place)}; };
    const auto steps = static_cast<int>(std::ceil(glm::distance(from, to) / firstStep));
    LineSample last = sampleAt(from);
    for (int step = 1; step <= steps; ++step) {
        // The samples still to be reached, the nearest last.
        std::vector<LineSample> ahead{sampleAt(glm::mix(from, to, 1.0 * step / steps))};
        while (!ahead.empty()) {
            const auto [index, change] = largestChange(last, ahead.back());
            if (change <= 1) {
                last = std::move(ahead.back());
                ahead.pop_back();
            } else if (glm::distance(last.place, ahead.back().place) > finestStep) {
                ahead.push_back(sampleAt((last.place + ahead.back().place) / 2.0));
            } else {
                const Reading& reading = last.readings[index];
                return testing::AssertionFailure()
                       << reading.name << " jumps by " << change * reading.mostJump << " at "
                       << last.place.x << ", " << last.place.y << ", " << last.place.z;
            }
        }
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult isContinuous(Site& site, EarshotSource source, const Vec3& from,
                                      const Vec3& to, const JumpLimits& limits) {
    return isContinuous(from, to, [&](const Vec3& place) {
        return readingsOf(site.heardFrom(place, source), limits);
    });
}
