#include "arena/checks.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <span>

namespace {

constexpr int band = 3;              // 500 Hz
constexpr double largestStep = 3;    // dB
constexpr double leastAudible = -60; // dB
constexpr float silentGain = 1e-5F;
constexpr int mostPrinted = 3;

template <class Vector> Point pointOf(const Vector& v) { return {v.x, v.y, v.z}; }

// Each of these sums is finite only if all of its terms are.
template <class Vector> double sumOf(const Vector& v) { return double{v.x} + v.y + v.z; }
double sumOf(const float (&bands)[EARSHOT_BAND_COUNT]) {
    return std::accumulate(std::begin(bands), std::end(bands), 0.0);
}
template <class Part> double sumOfPart(const Part& part) {
    return sumOf(part.gains) + sumOf(part.direction) + sumOf(part.local);
}

bool isFinite(const EarshotResult& r, const EarshotPath& path) {
    double sum = sumOf(r.position) + sumOf(r.apparent_position) + r.distance + r.distance_gain +
                 r.open_dry + r.open_wet + r.occlusion + r.obstruction + sumOf(r.dry) +
                 sumOf(r.wet) + sumOf(r.air) + sumOf(r.direction) + sumOf(r.local) + r.spread +
                 r.ray_occlusion + r.ray_obstruction + r.path_length + r.path_obstruction +
                 sumOfPart(r.reverb) + sumOf(r.reverb.decay_times) + r.reverb.delay +
                 r.reverb.spread + path.length + path.obstruction;
    for (const EarshotArrival& arrival : r.arrivals) {
        sum += sumOfPart(arrival) + arrival.distance;
    }
    for (const EarshotEcho& echo : r.echoes) {
        sum += sumOfPart(echo) + echo.distance;
    }
    for (std::uint32_t index = 0; index < path.point_count; ++index) {
        sum += sumOf(path.points[index]);
        sum += index + 1 < path.point_count ? sumOf(path.directions[index]) : 0;
        sum += index + 2 < path.point_count ? path.angles[index] : 0;
    }
    return std::isfinite(sum);
}

double decibelsOf(double gain) { return 20 * std::log10(gain); }
double audibleLevel(double gain) { return std::max(decibelsOf(gain), leastAudible); }
double stepBetween(double before, double now) {
    return std::abs(audibleLevel(now) - audibleLevel(before));
}

double energyAlongStraightLine(const EarshotResult& result) {
    double energy = 0;
    for (const EarshotArrival& arrival : std::span(result.arrivals, result.arrival_count)) {
        if (std::abs(arrival.distance - result.distance) <= 1e-5 * result.distance) {
            energy += double{arrival.gains[band]} * arrival.gains[band];
        }
    }
    return energy;
}

} // namespace

void Tally::add(const Tally& other) {
    for (long Tally::*count :
         {&Tally::triangles, &Tally::frames, &Tally::results, &Tally::sealedResults,
          &Tally::audibleResults, &Tally::routes, &Tally::notFinite, &Tally::crossings,
          &Tally::leaks, &Tally::drySteps, &Tally::wetSteps, &Tally::excusedSteps}) {
        this->*count += other.*count;
    }
    worstDryStep = std::max(worstDryStep, other.worstDryStep);
    worstWetStep = std::max(worstWetStep, other.worstWetStep);
}

void SourceChecks::check(int frame, const EarshotResult& result, const EarshotPath& path) {
    frame_ = frame;
    before_ = std::exchange(now_, result);
    ++tally_.results;
    if (!isFinite(result, path)) {
        fail(tally_.notFinite, "a number is not finite; dry and wet", result.dry[band],
             result.wet[band]);
    }
    checkRoute(path);
    if (expected_.sealedGain) {
        checkSeal(*expected_.sealedGain, path);
    }
    if (frame >= 0) {
        checkSteps();
    }
}

void SourceChecks::checkRoute(const EarshotPath& path) {
    tally_.routes += path.point_count > 0 ? 1 : 0;
    for (std::uint32_t leg = 1; leg < path.point_count; ++leg) {
        if (level_.passesThrough(pointOf(path.points[leg - 1]), pointOf(path.points[leg]))) {
            fail(tally_.crossings, "a leg crosses a triangle; its number and the last", leg,
                 path.point_count - 1);
            for (std::uint32_t index = 0; printed_ == 1 && index < path.point_count; ++index) {
                const EarshotVec3& point = path.points[index];
                std::printf("    %u: %.3f %.3f %.3f\n", index, point.x, point.y, point.z);
            }
            return;
        }
    }
}

void SourceChecks::checkSeal(float wallGain, const EarshotPath& path) {
    ++tally_.sealedResults;
    const float dry = std::ranges::max(now_.dry);
    const float wet = std::ranges::max(now_.wet);
    if (path.point_count > 0 || now_.path_status == EARSHOT_PATH_DIRECT ||
        now_.path_status == EARSHOT_PATH_FOUND) {
        fail(tally_.leaks, "it is sealed but has a route; dry and wet dB", decibelsOf(dry),
             decibelsOf(wet));
    } else if (dry > std::max(silentGain, 1.01F * wallGain * now_.distance_gain) ||
               (wallGain == 0 && wet > silentGain)) {
        fail(tally_.leaks, "it is sealed but heard; dry and wet dB", decibelsOf(dry),
             decibelsOf(wet));
    }
}

void SourceChecks::checkSteps() {
    const double dry = now_.dry[band];
    tally_.audibleResults +=
        decibelsOf(std::max<double>(dry, now_.wet[band])) > leastAudible ? 1 : 0;
    const auto isBehindWall = [&](const EarshotResult& result) {
        return level_.crosses(pointOf(result.position), pointOf(result.listener_position));
    };
    double dryStep = stepBetween(before_.dry[band], dry);
    if (dryStep > largestStep && expected_.wallsPassSound &&
        (isBehindWall(before_) || isBehindWall(now_))) {
        const double held =
            dry * dry - energyAlongStraightLine(now_) + energyAlongStraightLine(before_);
        const double rest = stepBetween(before_.dry[band], std::sqrt(std::max(held, 0.0)));
        if (rest <= largestStep) {
            ++tally_.excusedSteps;
            dryStep = rest;
        }
    }
    const double wetStep = stepBetween(before_.wet[band], now_.wet[band]);
    tally_.worstDryStep = std::max(tally_.worstDryStep, dryStep);
    tally_.worstWetStep = std::max(tally_.worstWetStep, wetStep);
    if (dryStep > largestStep) {
        fail(tally_.drySteps, "dry steps; dB before and after", decibelsOf(before_.dry[band]),
             decibelsOf(dry));
    }
    if (wetStep > largestStep) {
        fail(tally_.wetSteps, "wet steps; dB before and after", decibelsOf(before_.wet[band]),
             decibelsOf(now_.wet[band]));
    }
}

void SourceChecks::fail(long& count, const char* what, double before, double now) {
    ++count;
    if (printed_++ < mostPrinted) {
        const EarshotVec3& at = now_.position;
        const EarshotVec3& ear = now_.listener_position;
        std::printf("  frame %d, source %zu at (%.1f %.1f %.1f), heard at (%.1f %.1f %.1f), status "
                    "%d then %d: %s: %.1f, %.1f\n",
                    frame_, index_, at.x, at.y, at.z, ear.x, ear.y, ear.z, before_.path_status,
                    now_.path_status, what, before, now);
    }
}
