#include "picture/chart.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <cmath>

namespace earshot::picture {

double Axis::shareOf(double value) const {
    return logarithmic ? std::log(std::max(value, 1e-30) / least) / std::log(greatest / least)
                       : (value - least) / (greatest - least);
}

double Axis::valueAt(double share) const {
    return logarithmic ? least * std::pow(greatest / least, share)
                       : least + (greatest - least) * share;
}

std::vector<double> Axis::ticks(double count) const {
    const double low = logarithmic ? std::log10(least) : least;
    const double high = logarithmic ? std::log10(greatest) : greatest;
    const double step = std::max(roundStep((high - low) / count), logarithmic ? 1.0 : 0.0);
    std::vector<double> values;
    for (auto tick = static_cast<int64_t>(std::ceil(low / step - 1e-6));
         static_cast<double>(tick) <= high / step + 1e-6; ++tick) {
        const double value = static_cast<double>(tick) * step;
        values.push_back(logarithmic ? std::pow(10, value) : value);
    }
    return values;
}

Chart::Chart(Figure& figure, Rect frame, Axis x, Axis y, const std::string& title,
             const std::string& xTitle)
    : figure_(figure), frame_(frame), x_(x), y_(y) {
    figure.add(Fill{frame.outline(), {26, 29, 39, 255}});
    Stroke grid{{}, {52, 57, 72, 255}};
    for (const double value : x.ticks(frame.size().x / 55)) {
        const double at = std::floor(place({value, y.least}).x) + 0.5;
        grid.lines.push_back({{at, frame.min.y}, {at, frame.max.y}});
        figure.add(
            Text{{at, frame.max.y + 12}, fmt::format("{:g}", value), faintInk, 11, Align::Centre});
    }
    for (const double value : y.ticks(frame.size().y / 24)) {
        const double at = std::floor(place({x.least, value}).y) + 0.5;
        grid.lines.push_back({{frame.min.x, at}, {frame.max.x, at}});
        figure.add(
            Text{{frame.min.x - 7, at}, fmt::format("{:g}", value), faintInk, 11, Align::Right});
    }
    figure.add(std::move(grid));
    figure.add(Text{frame.min - Point(0, 14), title, ink, 13});
    figure.add(Text{
        {(frame.min.x + frame.max.x) / 2, frame.max.y + 29}, xTitle, faintInk, 11, Align::Centre});
}

Point Chart::place(Point values) const {
    return frame_.min + frame_.size() * Point(x_.shareOf(values.x), 1 - y_.shareOf(values.y));
}

std::optional<Point> Chart::pointOf(Point values) const {
    const Point at = place(values);
    return Rect{frame_.min - 0.5, frame_.max + 0.5}.contains(at) ? std::optional(at) : std::nullopt;
}

void Chart::addLine(const Polyline& values, Color color) {
    const Rect limit{frame_.min - 0.5, frame_.max + 0.5};
    Stroke stroke{{}, color, 1.7};
    for (size_t end = 1; end < values.size(); ++end) {
        const Polyline piece = limit.clip(place(values[end - 1]), place(values[end]));
        if (piece.empty()) {
            continue;
        }
        if (stroke.lines.empty() || glm::distance(stroke.lines.back().back(), piece[0]) > 2) {
            stroke.lines.push_back(piece);
        } else if (glm::distance(stroke.lines.back().back(), piece[1]) > 1.5) {
            stroke.lines.back().push_back(piece[1]);
        }
    }
    figure_.add(std::move(stroke));
}

} // namespace earshot::picture
