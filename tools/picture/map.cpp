#include "picture/map.h"

#include "picture/font.h"
#include "picture/map_marks.h"
#include "scene/timeline.h"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace earshot::picture {
namespace {

constexpr Color solidColor{84, 91, 108, 255};
constexpr Color noRouteColor{38, 42, 52, 255};

// The default area of a map. It takes in the walls and the `others` within 100 m of the source.
Rect areaRound(Place source, const std::vector<Place>& others, const std::vector<Wall>& walls) {
    constexpr double reach = 100;
    const Point centre(source.x, source.z);
    const Rect limit{centre - reach, centre + reach};
    const double least = walls.empty() ? 15 : 1;
    Rect area{centre - least, centre + least};
    const auto include = [&](Point at) { area = {glm::min(area.min, at), glm::max(area.max, at)}; };
    for (const Place other : others) {
        include(glm::clamp(Point(other.x, other.z), limit.min, limit.max));
    }
    for (const Wall& wall : walls) {
        std::ranges::for_each(limit.clip({wall.from.x, wall.from.z}, {wall.to.x, wall.to.z}),
                              include);
    }
    const double margin = std::max(2.0, 0.05 * std::max(area.size().x, area.size().y));
    return {area.min - margin, area.max + margin};
}

Plan planOf(const Rect& area, const MapOptions& options, double height) {
    const Point size = area.size();
    Point pixels(options.columns, options.rows);
    if (options.rows == 0) {
        pixels = glm::round(glm::max(size / std::max(size.x, size.y), 0.35) * pixels.x);
    }
    const double scale = std::max(size.x / pixels.x, size.y / pixels.y);
    return {(area.min + area.max - pixels * scale) / 2.0, scale, static_cast<int>(pixels.x),
            static_cast<int>(pixels.y), height};
}

Point rangeOf(const Survey& survey, const Plan& plan, Quantity quantity, double gain) {
    // A room's reverb can be louder than the source is at 1 m.
    const bool unbounded =
        quantity.needsReflections() || quantity.kind == Quantity::Kind::RouteLength;
    double most = !quantity.inDecibels() ? 1 : gain > 0 ? decibels(gain) : 0;
    for (int row = 0; unbounded && row < plan.rows; ++row) {
        for (int column = 0; column < plan.columns; ++column) {
            if (survey.at(column, row).taken) {
                most = std::fmax(most, survey.at(column, row).value);
            }
        }
    }
    if (quantity.inDecibels()) {
        const double top = 10 * std::ceil(most / 10 - 1e-6) + 0.0;
        return {top - 60, top};
    }
    const double step = roundStep(most / 8);
    return {0, step * std::ceil(most / step)};
}

// Bright is always the side on which the sound is heard best, or rings longest.
Color colorOf(double value, Point range, Quantity quantity) {
    const double share = (value - range.x) / (range.y - range.x);
    return std::isnan(value) ? noRouteColor : heatColor(quantity.hasBands() ? share : 1 - share);
}

void addLegend(Map& map, Quantity quantity) {
    constexpr int breadth = 14;
    const int length = std::clamp(map.plan.rows - 22, 100, 360);
    const Point corner = map.corner + Point(map.plan.columns + 16, 22);
    const double span = map.range.y - map.range.x;
    Bitmap bar{breadth, length, {}};
    for (int row = 0; row < length; ++row) {
        bar.pixels.insert(bar.pixels.end(), breadth,
                          colorOf(map.range.y - span * (row + 0.5) / length, map.range, quantity));
    }
    map.figure.add(Image{corner, std::move(bar)});
    map.figure.add(
        Stroke{{Rect{corner - 0.5, corner + Point(breadth, length) + 0.5}.outline()}, solidColor});
    map.figure.add(Text{corner - Point(0, 15), quantity.unit()});
    const double step = roundStep(span * 30 / length);
    for (double tick = std::ceil(map.range.x / step - 1e-9);
         tick * step <= map.range.y + 1e-9 * span; ++tick) { // NOLINT(cert-flp30-c): whole numbers
        const Point at = corner + Point(breadth, (map.range.y - tick * step) / span * length);
        map.figure.add(Stroke{{{at, at + Point(4, 0)}}, faintInk});
        map.figure.add(Text{at + Point(8, 0), fmt::format("{:g}", tick * step + 0.0), ink, 11});
    }
}

void addScaleBar(Map& map, bool arrows) {
    const double metres = roundStep(map.plan.metresPerPixel * std::min(50, map.plan.columns / 4));
    const Point left(map.corner.x, map.figure.height - 20);
    const Point right = left + Point(metres / map.plan.metresPerPixel, 0), tick(0, 4);
    map.figure.add(Stroke{
        {{left, right}, {left - tick, left + tick}, {right - tick, right + tick}}, ink, 1.5});
    map.figure.add(Text{right + Point(8, 0), fmt::format("{:g} m", metres)});
    const std::string key =
        std::string(arrows ? "Arrows point to where it is heard from. " : "") + "Doors are blue.";
    const double room = map.figure.width - right.x - 76;
    map.figure.add(
        Text{{map.figure.width - 16, left.y}, fitted(key, 11, room), faintInk, 11, Align::Right});
}

void addHeading(Map& map, const MapOptions& options, const std::string& source, double time) {
    const Plan& plan = map.plan;
    const Point far = plan.corner + plan.pixels().max * plan.metresPerPixel;
    const std::string detail =
        fmt::format("{} at height {:.4g} m and time {:g} s; x {:.1f} to {:.1f} rightwards, z "
                    "{:.1f} to {:.1f} downwards",
                    options.title, plan.height, time, plan.corner.x, far.x, plan.corner.y, far.y);
    const double room = map.figure.width - 2 * map.corner.x;
    map.figure.add(Text{
        {map.corner.x, 22}, fitted(options.quantity.title() + " of " + source, 17, room), ink, 17});
    map.figure.add(Text{{map.corner.x, 44}, fitted(detail, 11, room), faintInk, 11});
}

} // namespace

Map drawMap(const scene::Player& player, const MapOptions& options) {
    const scene::Scene& level = player.scene();
    const scene::Source& source = level.sources.at(options.source);
    SourceDef sound;
    scene::check(earshot_source_get(player.world(), player.sources()[options.source], &sound));
    sound.playing = 1;
    sound.reflections |= options.quantity.needsReflections() ? 1 : 0;
    sound.pathing |= options.quantity.kind == Quantity::Kind::RouteLength ? 1 : 0;

    Place centre = placeOf(sound.pose.position);
    std::vector<Place> others;
    if (options.listener < level.listeners.size()) {
        others.push_back(
            placeOf(scene::positionAt(level.listeners[options.listener], player.time())));
    }
    if (!others.empty()) { // so that maps of different moments cover the same ground
        for (const scene::Keyframe& key : level.listeners[options.listener].keyframes) {
            others.push_back(key.position ? placeOf(*key.position) : others[0]);
        }
    }
    if (source.area) {
        const EarshotVec3 from = vec3Of(others.empty() ? centre : others[0]);
        Result nearest;
        scene::check(earshot_hear(player.world(), &sound, &from, 1, 0, &nearest, sizeof nearest));
        centre = placeOf(nearest.position);
    }
    const double height = options.height.value_or(others.empty() ? centre.y : others[0].y);
    std::vector<Wall> walls;
    const uint32_t heardLayers = sound.layers | level.settings.path_layers;
    for (const EarshotObject object : player.objects()) {
        if (const Solid solid(player.world(), object); (heardLayers >> solid.def.layer & 1) != 0) {
            addSection(solid, height, walls);
        }
    }

    Map map;
    map.plan = planOf(options.area.value_or(areaRound(centre, others, walls)), options, height);
    map.corner = {16, 60};
    map.figure.width = std::max(map.plan.columns + 96, 420);
    map.figure.height = std::max(map.plan.rows, 130) + 100;
    Survey survey(player.world(), sound, map.plan, options.quantity, options.everyPixel);
    const bool dry = options.quantity.kind == Quantity::Kind::Dry;
    const double gain = sound.gain * (dry ? 1 : sound.wet_gain);
    map.range = options.range.value_or(rangeOf(survey, map.plan, options.quantity, gain));
    survey.refine(walls, (map.range.y - map.range.x) / 40, map.range.x);

    Bitmap heat{map.plan.columns, map.plan.rows, {}};
    for (int row = 0; row < heat.height; ++row) {
        for (int column = 0; column < heat.width; ++column) {
            const Reading& reading = survey.at(column, row);
            heat.pixels.push_back(
                reading.solid ? solidColor : colorOf(reading.value, map.range, options.quantity));
        }
    }
    MapMarks marks(map);
    map.figure.add(Image{map.corner, heat});
    if (options.arrows) {
        marks.addArrows(survey, heat, options.quantity.inDecibels() ? map.range.x : -100);
    }
    marks.addWalls(walls);
    if (options.drawFlags != 0) {
        DebugDef what;
        what.flags = options.drawFlags;
        what.listener = player.listeners().at(options.listener);
        what.source = player.sources()[options.source];
        DebugDrawing drawing;
        scene::check(earshot_debug_draw(player.world(), &what, &drawing));
        marks.addDrawing(drawing);
    }
    marks.addSource(centre, (options.drawFlags & EARSHOT_DRAW_SOURCES) != 0 ? "" : source.name);
    if (!others.empty()) {
        marks.addListener(others[0], level.listeners[options.listener].name);
    }
    addHeading(map, options, source.name, player.time());
    addLegend(map, options.quantity);
    addScaleBar(map, options.arrows);
    return map;
}

} // namespace earshot::picture
