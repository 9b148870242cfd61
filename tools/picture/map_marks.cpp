#include "picture/map_marks.h"

#include "picture/font.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <span>

namespace earshot::picture {

void MapMarks::addArrows(const Survey& survey, const Bitmap& heat, double quietest) {
    constexpr int spacing = 26;
    Stroke onDark{{}, {255, 255, 255, 150}, 1.1}, onLight{{}, {30, 10, 30, 170}, 1.1};
    for (int row = spacing / 2; row + spacing / 3 < heat.height; row += spacing) {
        for (int column = spacing / 2; column + spacing / 3 < heat.width; column += spacing) {
            const Reading& reading = survey.at(column, row);
            const Point way(reading.east, reading.south);
            if (reading.solid || reading.level <= quietest || glm::length(way) < 0.15) {
                continue;
            }
            const Point middle = map_.corner + Point(column, row) + 0.5;
            const Point tip = middle + way * 7.0;
            const Point back = glm::normalize(way) * -4.0, side = Point(back.y, -back.x) * 0.6;
            Stroke& stroke = heat.pixels[row * heat.width + column].g > 110 ? onLight : onDark;
            stroke.lines.push_back({middle - way * 7.0, tip});
            stroke.lines.push_back({tip + back + side, tip, tip + back - side});
        }
    }
    map_.figure.add(std::move(onDark));
    map_.figure.add(std::move(onLight));
}

void MapMarks::addEdged(Stroke stroke) {
    std::erase_if(stroke.lines, [](const Polyline& line) { return line.empty(); });
    const auto shade = static_cast<uint8_t>(stroke.color.a * 3 / 5);
    map_.figure.add(Stroke{stroke.lines, {10, 10, 18, shade}, stroke.width + 1.6});
    map_.figure.add(std::move(stroke));
}

void MapMarks::addWalls(const std::vector<Wall>& walls) {
    Stroke solid{{}, ink, 1.3}, passable{{}, {96, 165, 255, 255}, 1.6};
    for (const Wall& wall : walls) {
        (wall.passable ? passable : solid).lines.push_back(seen(wall.from, wall.to));
    }
    addEdged(std::move(solid));
    addEdged(std::move(passable));
}

void MapMarks::addDrawing(const EarshotDebugDrawing& drawing) {
    std::map<std::pair<uint32_t, uint32_t>, Stroke> strokes; // by kind and colour
    const auto add = [&](Place from, Place to, Color color, uint32_t kind) {
        Stroke& stroke = strokes[{kind, std::bit_cast<uint32_t>(color)}];
        stroke.color = color;
        stroke.width = kind == EARSHOT_DRAW_ROUTES ? 2 : 1.1;
        stroke.lines.push_back(seen(from, to));
    };
    for (const EarshotDebugLine& line : std::span(drawing.lines, drawing.line_count)) {
        add(placeOf(line.from), placeOf(line.to), line.color, line.kind);
    }
    for (const EarshotDebugBox& box : std::span(drawing.boxes, drawing.box_count)) {
        const double height = map_.plan.height;
        if (box.kind == EARSHOT_DRAW_AIR && (box.min.y > height || box.max.y <= height)) {
            continue;
        }
        const Polyline ring = Rect{{box.min.x, box.min.z}, {box.max.x, box.max.z}}.outline();
        for (size_t end = 1; end < ring.size(); ++end) {
            add({ring[end - 1].x, 0, ring[end - 1].y}, {ring[end].x, 0, ring[end].y}, box.color,
                box.kind);
        }
    }
    for (auto& [style, stroke] : strokes) {
        addEdged(std::move(stroke));
    }
    for (const EarshotDebugLabel& label : std::span(drawing.labels, drawing.label_count)) {
        addLabel(pointOf(placeOf(label.position)), label.text, label.color);
    }
}

void MapMarks::addLabel(Point at, const std::string& text, Color color) {
    if (text.empty() || !frame_.contains(at)) {
        return;
    }
    constexpr double size = 12, height = 18;
    const std::string shown = fitted(text, size, frame_.size().x - 10);
    const double width = textWidth(shown, size) + 10;
    const double left = std::max(frame_.min.x, std::min(at.x - width / 2, frame_.max.x - width));
    for (const double rise : {-19, 19, -38, 38}) {
        const Rect plate{{left, at.y + rise - height / 2},
                         {left + width, at.y + rise + height / 2}};
        if (plate.min.y >= frame_.min.y && plate.max.y <= frame_.max.y &&
            std::ranges::none_of(labels_,
                                 [&](const Rect& other) { return plate.overlaps(other); })) {
            labels_.push_back(plate);
            map_.figure.add(Fill{plate.outline(), {paper.r, paper.g, paper.b, 215}});
            map_.figure.add(
                Text{{left + 5, at.y + rise}, shown, {color.r, color.g, color.b, 255}, size});
            return;
        }
    }
}

void MapMarks::addSource(Place place, const std::string& name) {
    if (const Point at = pointOf(place); frame_.contains(at)) {
        map_.figure.add(Fill{circle(at, 6), paper});
        map_.figure.add(Fill{circle(at, 3.8), ink});
        addLabel(at, name, ink);
    }
}

void MapMarks::addListener(Place place, const std::string& name) {
    constexpr Color green{120, 255, 190, 255};
    if (const Point at = pointOf(place); frame_.contains(at)) {
        addEdged(Stroke{{circle(at, 4.5)}, green, 2});
        addLabel(at, name, green);
    }
}

} // namespace earshot::picture
