// A picture as a list of shapes, which becomes a PNG or an SVG. Pixels, with y down.
#pragma once

#include <earshot/debug.h>
#include <glm/ext/vector_double2.hpp>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace earshot::picture {

using Color = EarshotColor;
using Point = glm::dvec2;
using Polyline = std::vector<Point>;

inline constexpr Color paper{18, 20, 27, 255};
inline constexpr Color ink{232, 235, 242, 255};
inline constexpr Color faintInk{150, 157, 173, 255};

struct Rect {
    Point min{0}, max{0};

    Point size() const { return max - min; }
    bool contains(Point at) const {
        return at.x >= min.x && at.y >= min.y && at.x <= max.x && at.y <= max.y;
    }
    bool overlaps(const Rect& other) const {
        return min.x < other.max.x && other.min.x < max.x && min.y < other.max.y &&
               other.min.y < max.y;
    }
    Polyline outline() const { return {min, {max.x, min.y}, max, {min.x, max.y}, min}; }
    // The part of a segment that is inside, or nothing.
    Polyline clip(Point from, Point to) const;
};

struct Bitmap {
    int width = 0, height = 0;
    std::vector<Color> pixels; // rows, from the top; all opaque
};

struct Fill {
    Polyline polygon;
    Color color;
};

// With round ends and joints.
struct Stroke {
    std::vector<Polyline> lines;
    Color color;
    double width = 1;
};

enum class Align { Left, Centre, Right };

struct Text {
    Point at; // its y is halfway up a capital letter
    std::string text;
    Color color = ink;
    double size = 12;
    Align align = Align::Left;
};

struct Image {
    Point corner;
    Bitmap bitmap;
};

struct Figure {
    int width = 0, height = 0;
    std::vector<std::variant<Fill, Stroke, Text, Image>> shapes;

    template <typename Shape> void add(Shape shape) { shapes.emplace_back(std::move(shape)); }
};

Polyline circle(Point centre, double radius);
// The smallest number that is 1, 2 or 5 times a power of ten, and no less than `atLeast`.
double roundStep(double atLeast);
// Ends the text with dots if it is wider than `width`.
std::string fitted(const std::string& text, double size, double width);

std::string encodePng(const Bitmap& bitmap);
std::string encodePng(const Figure& figure);
std::string encodeSvg(const Figure& figure);

enum class Format { Png, Svg };
// By the extension. Throws scene::Error for any other.
Format formatOf(const std::string& path);
std::string encode(const Figure& figure, Format format);

} // namespace earshot::picture
