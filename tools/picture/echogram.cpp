#include "picture/echogram.h"

#include "picture/chart.h"
#include "picture/quantity.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace earshot::picture {

Echogram::Echogram(const EarshotResult& result) {
    const double millisecondsPerUnit = 1000 / (343.0 * result.units_per_metre);
    for (const EarshotArrival& each : std::span(result.arrivals, result.arrival_count)) {
        arrivals.emplace_back(each.distance * millisecondsPerUnit, levelOf(each.gains));
    }
    for (const EarshotEcho& each : std::span(result.echoes, result.echo_count)) {
        echoes.emplace_back(each.distance * millisecondsPerUnit, levelOf(each.gains));
    }

    const EarshotReverb& tail = result.reverb;
    const double longest = std::ranges::max(tail.decay_times);
    constexpr int steps = 200;
    constexpr double window = 0.01; // seconds
    for (int step = 0; longest > 0 && step <= steps; ++step) {
        const double seconds = longest * step / steps;
        double energy = 0;
        for (size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            const double rate = 6 * std::numbers::ln10 / std::max(tail.decay_times[band], 1e-3F);
            energy += std::pow(tail.gains[band], 2) * std::exp(-rate * seconds) *
                      -std::expm1(-rate * window);
        }
        reverb.emplace_back(1000 * (tail.delay + seconds),
                            decibels(std::sqrt(energy / EARSHOT_BAND_COUNT)));
    }
}

void drawEchograms(Figure& figure, Rect frame, std::span<const Echogram> echograms,
                   std::span<const Color> colors, const std::string& title) {
    constexpr double span = 70; // dB
    const auto forEachPoint = [&](const auto& visit) {
        for (const Echogram& each : echograms) {
            for (const Polyline* points : {&each.arrivals, &each.echoes, &each.reverb}) {
                std::ranges::for_each(*points, visit);
            }
        }
    };
    double top = -100, first = 10, last = 100;
    forEachPoint([&](Point point) { top = std::max(top, 10 * std::ceil(point.y / 10)); });
    forEachPoint([&](Point point) {
        if (point.y > top - span) {
            first = point.x < 10 ? 1 : first;
            last = std::max(last, 1.1 * point.x);
        }
    });

    // A logarithmic time shows both the first few milliseconds and a tail of seconds.
    Chart chart(figure, frame, {first, last, true}, {top - span, top}, title,
                "milliseconds, logarithmic (square: dry, dot: echo, curve: reverb in each 10 ms)");
    for (size_t series = 0; series < echograms.size(); ++series) {
        const Color color = colors[series];
        const auto addStem = [&](Point point) {
            point.x = std::max(point.x, first);
            chart.addLine({{point.x, std::min(point.y, top - span)}, point}, color);
            return chart.pointOf(point);
        };
        chart.addLine(echograms[series].reverb, color);
        for (const Point arrival : echograms[series].arrivals) {
            if (const auto at = addStem(arrival)) {
                figure.add(Fill{Rect{*at - 3.5, *at + 3.5}.outline(), color});
            }
        }
        for (const Point echo : echograms[series].echoes) {
            if (const auto at = addStem(echo)) {
                figure.add(Fill{circle(*at, 3.5), color});
            }
        }
    }
}

} // namespace earshot::picture
