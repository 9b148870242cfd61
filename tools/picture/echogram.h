// When each part of a sound arrives, and how loud it is.
#pragma once

#include "picture/figure.h"

#include <earshot/results.h>

#include <span>

namespace earshot::picture {

// In milliseconds from emission, and in dB.
struct Echogram {
    explicit Echogram(const EarshotResult& result);

    std::vector<Point> arrivals, echoes;
    Polyline reverb; // the energy in each 10 ms, from its first sound until it has fallen 60 dB
};

// `colors` has one for each echogram.
void drawEchograms(Figure& figure, Rect frame, std::span<const Echogram> echograms,
                   std::span<const Color> colors, const std::string& title);

} // namespace earshot::picture
