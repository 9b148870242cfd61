#include "picture/figure.h"

#include "picture/font.h"
#include "scene/error.h"
#include "scene/files.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace earshot::picture {

Polyline Rect::clip(Point from, Point to) const {
    double enter = 0, leave = 1;
    const Point span = to - from;
    for (int axis = 0; axis < 2; ++axis) {
        if (span[axis] != 0) {
            const double a = (min[axis] - from[axis]) / span[axis];
            const double b = (max[axis] - from[axis]) / span[axis];
            enter = std::max(enter, std::min(a, b));
            leave = std::min(leave, std::max(a, b));
        } else if (from[axis] < min[axis] || from[axis] > max[axis]) {
            return {};
        }
    }
    return enter <= leave ? Polyline{from + span * enter, from + span * leave} : Polyline{};
}

Polyline circle(Point centre, double radius) {
    const int corners = radius < 2 ? 8 : 24;
    Polyline points;
    for (int corner = 0; corner <= corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        points.push_back(centre + Point(std::cos(angle), std::sin(angle)) * radius);
    }
    return points;
}

double roundStep(double atLeast) {
    const double decade = std::pow(10, std::floor(std::log10(atLeast)));
    for (const double factor : {1, 2, 5}) {
        if (decade * factor >= atLeast * (1 - 1e-9)) {
            return decade * factor;
        }
    }
    return decade * 10;
}

std::string fitted(const std::string& text, double size, double width) {
    if (text.empty() || textWidth(text, size) <= width) {
        return text;
    }
    const auto cut = [&](size_t bytes) {
        return std::string(scene::shortened(text, bytes)) + "...";
    };
    size_t fits = 0, tooLong = text.size();
    while (tooLong - fits > 1) {
        const size_t middle = (fits + tooLong) / 2;
        (textWidth(cut(middle), size) <= width ? fits : tooLong) = middle;
    }
    return cut(fits);
}

Format formatOf(const std::string& path) {
    const std::string extension = scene::extensionOf(path);
    if (extension != ".png" && extension != ".svg") {
        throw scene::Error(path + ": a picture's name must end in .png or .svg");
    }
    return extension == ".png" ? Format::Png : Format::Svg;
}

std::string encode(const Figure& figure, Format format) {
    return format == Format::Png ? encodePng(figure) : encodeSvg(figure);
}

} // namespace earshot::picture
