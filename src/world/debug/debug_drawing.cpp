#include "world/debug/debug_drawing.h"

#include <cstdio>

#include "world/debug/reflection_drawing.h"
#include "world/debug/size_drawing.h"
#include "world/query/results.h"

namespace earshot::detail {
namespace {

constexpr EarshotColor silentColor{150, 150, 150, 255};
constexpr EarshotColor sourceColor{255, 255, 255, 255};
constexpr EarshotColor mainPathColor{60, 210, 255, 255};
constexpr EarshotColor rivalPathColor{60, 210, 255, 130};
constexpr EarshotColor apparentColor{240, 120, 255, 255};
constexpr EarshotColor minDistanceColor{255, 200, 110, 200};
constexpr EarshotColor maxDistanceColor{130, 150, 255, 200};
constexpr EarshotColor ambienceColor{70, 225, 190, 255};
constexpr EarshotColor environmentColor{185, 160, 255, 255};
constexpr EarshotColor airColor{150, 200, 255, 90};

// Green, through yellow, to red.
EarshotColor blockedColor(float value) {
    const auto channel = [](float share) {
        return static_cast<std::uint8_t>(std::lround(40 + 215 * std::clamp(share, 0.F, 1.F)));
    };
    return {channel(2 * value), channel(2 - 2 * value), 40, 255};
}

template <class... Values> std::array<char, 96> printed(const char* format, Values... values) {
    std::array<char, 96> text{};
    std::snprintf(text.data(), text.size(), format, static_cast<double>(values)...);
    return text;
}

// The label that says why a source has no path, or null if nothing is wrong.
const char* pathTrouble(std::int32_t status) {
    switch (status) {
    case EARSHOT_PATH_UNREACHABLE:
        return "no route";
    case EARSHOT_PATH_TOO_LONG:
        return "route too long";
    case EARSHOT_PATH_NOT_READY:
        return "mapping the air";
    case EARSHOT_PATH_PENDING:
        return "searching";
    case EARSHOT_PATH_OUTSIDE_VOLUME:
        return "outside the volume";
    case EARSHOT_PATH_IN_SOLID:
        return "inside a solid";
    default:
        return nullptr;
    }
}

class SourceDrawer {
public:
    SourceDrawer(const Listener& listener, std::uint32_t flags, DebugDrawList& drawList)
        : ear_(listener.viewpoint.position), flags_(flags), drawList_(drawList) {}

    void draw(const SourceTraits& traits, const Placement& at, const Pair* pair) {
        if (wants(EARSHOT_DRAW_SOURCES, pair != nullptr ? sourceColor : silentColor)) {
            drawMarker(traits, at.position, pair);
        }
        if (traits.area && wants(EARSHOT_DRAW_AREAS, ambienceColor)) {
            drawList_.outline(*traits.area);
            if (pair != nullptr && pair->ambience != nullptr) {
                drawParts(*pair);
            }
        }
        if (!traits.area) {
            drawDistances(traits.attenuation, at.position);
        }
        drawSize(traits, at.position, pair, flags_, drawList_);
        if (pair != nullptr) {
            drawRays(traits, pair->rays.group().rays());
            drawPaths(*pair);
            drawApparent(*pair);
        }
    }

private:
    bool wants(std::uint32_t kind, EarshotColor color) {
        drawList_.use(kind, color);
        return (flags_ & kind) != 0;
    }

    void drawMarker(const SourceTraits& traits, const Vec3& position, const Pair* pair) {
        const char* name = traits.given.name.text();
        name = name != nullptr && *name != '\0' ? name : "source";
        drawList_.cube(position, 0.1);
        if (pair == nullptr) {
            drawList_.label(position, name, ": not playing");
            return;
        }
        const Hearing heard = pair->heard();
        drawList_.label(
            position, name,
            printed(": occlusion %.2f, obstruction %.2f", heard.occlusion, heard.obstruction)
                .data());
    }

    void drawDistances(const Attenuation& curve, const Vec3& position) {
        if (curve.model == EARSHOT_MODEL_CURVE || curve.model == EARSHOT_MODEL_NONE) {
            return;
        }
        const auto ring = [&](const char* name, float radius, EarshotColor color) {
            if (radius > 0 && wants(EARSHOT_DRAW_DISTANCES, color)) {
                drawList_.sphere(position, radius);
                drawList_.label(position + Vec3(radius, 0, 0), name,
                                printed(" %g m", radius).data());
            }
        };
        ring("min", curve.minDistance, minDistanceColor);
        ring("max", curve.maxDistance, maxDistanceColor);
    }

    void drawRays(const SourceTraits& traits, std::span<const Ray> rays) {
        const bool probes = traits.rayMode == EARSHOT_OCCLUSION_PROBES;
        double share = 0.25; // labels are staggered, as rays run side by side
        for (const Ray& ray : rays) {
            if (wants(EARSHOT_DRAW_RAYS, blockedColor(ray.value))) {
                drawList_.line(ray.from, ray.to);
                if (probes) {
                    drawList_.cube(ray.from, 0.05);
                }
            }
            if (wants(EARSHOT_DRAW_RAY_LABELS, blockedColor(ray.value))) {
                drawList_.label(probes ? ray.from : glm::mix(ray.from, ray.to, share), nullptr,
                                printed("%.2f", ray.value).data());
            }
            share += 0.5 / static_cast<double>(rays.size());
        }
    }

    void drawPaths(const Pair& pair) {
        if (!pair.paths.on() || !wants(EARSHOT_DRAW_ROUTES, mainPathColor)) {
            return;
        }
        if (const char* trouble = pathTrouble(pair.paths.status)) {
            drawList_.label(pair.placement.position, nullptr, trouble);
            return;
        }
        if (pair.ambience == nullptr) {
            drawPaths(*pair.paths.tracker, pair.placement.position, true);
            return;
        }
        for (const Ambience::Part& part : pair.ambience->parts()) {
            if (part.live) {
                drawPaths(part.tracker, part.place.world, &part == pair.ambience->loudestPart());
            }
        }
    }

    // Draws the parts that an ambience sounds from, unless they are at its nearest point.
    void drawParts(const Pair& pair) {
        for (const Ambience::Part& part : pair.ambience->parts()) {
            if (part.live && glm::distance(part.place.world, pair.placement.position) > 0.1) {
                drawList_.sphere(part.place.world, 0.15);
                drawList_.label(part.place.world, nullptr,
                                &part == pair.ambience->loudestPart() ? "loudest part" : "part");
            }
        }
    }

    void drawPaths(const PathTracker& tracker, const Vec3& from, bool main) {
        for (std::uint32_t path = 0; path < tracker.pathCount(); ++path) {
            drawList_.use(EARSHOT_DRAW_ROUTES, main && path == 0 ? mainPathColor : rivalPathColor);
            tracker.points(path, points_);
            if (!tracker.exact()) { // the stored ends may be out of date
                points_.front() = from;
                points_.back() = ear_;
            }
            double length = 0;
            double longest = 0;
            Vec3 middle = ear_; // of the longest leg
            for (std::size_t end = 1; end < points_.size(); ++end) {
                const double leg = glm::distance(points_[end - 1], points_[end]);
                drawList_.line(points_[end - 1], points_[end]);
                if (end + 1 < points_.size()) {
                    drawList_.cube(points_[end], 0.03);
                }
                middle = leg > longest ? (points_[end - 1] + points_[end]) / 2.0 : middle;
                longest = std::max(longest, leg);
                length += leg;
            }
            labelPath(middle, main && path == 0 ? length : 0, tracker.keptByOpenings(path));
        }
    }

    // Labels a path with its length, unless that is 0, and with its loss to openings, unless that
    // rounds to 0.
    void labelPath(const Vec3& at, double length, float keptByOpenings) {
        constexpr double leastLoss = 0.05; // dB
        const double loss = -10 * std::log10(std::max(keptByOpenings, leastEnergy));
        if (loss >= leastLoss) {
            drawList_.label(at, length > 0 ? printed("%.1f m, ", length).data() : nullptr,
                            printed("openings -%.1f dB", loss).data());
        } else if (length > 0) {
            drawList_.label(at, nullptr, printed("%.1f m", length).data());
        }
    }

    void drawApparent(const Pair& pair) {
        if (!wants(EARSHOT_DRAW_APPARENT, apparentColor)) {
            return;
        }
        const Hearing heard = pair.heard();
        const Vec3 apparent =
            ear_ + unitOr(heard.heading, pair.placement.direction) * double{heard.travelled};
        if (glm::distance(apparent, pair.placement.position) > 0.1) {
            drawList_.line(ear_, apparent);
            drawList_.cross(apparent, 0.2);
        }
    }

    Vec3 ear_;
    std::uint32_t flags_;
    DebugDrawList& drawList_;
    Vector<Vec3> points_;
};

void drawEnvironments(const World& world, const Vec3& ear, double range, DebugDrawList& drawList) {
    drawList.use(EARSHOT_DRAW_AREAS, environmentColor);
    for (const SeenEnvironment& seen : world.seenEnvironments()) {
        const Shape& shape = seen.entry->shape;
        if (glm::distance(shape.nearest(ear), ear) > range) {
            continue;
        }
        Vec3 middle = (shape.bounds.min + shape.bounds.max) / 2.0;
        if (shape.kind == EARSHOT_SHAPE_SPHERE) {
            middle = shape.center;
        } else if (shape.kind == EARSHOT_SHAPE_POLYGON) {
            middle = shape.corners.front() + Vec3(0, middle.y, 0);
        }
        drawList.outline(shape);
        drawList.label(middle, seen.entry->name.text(),
                       printed(" (%g s)", seen.entry->decayTime).data());
    }
}

} // namespace

void drawWorld(const World& world, const Listener& listener, const DebugRequest& request,
               DebugDrawList& drawList) {
    if (!listener.seen || request.flags == 0) {
        return;
    }
    const Vec3& ear = listener.viewpoint.position;
    SourceDrawer drawer(listener, request.flags, drawList);
    const auto drawSource = [&](std::uint64_t id, const Source& source) {
        if (source.seen.traits == nullptr) {
            return;
        }
        const Pair* pair = livePair(listener, id);
        const Placement at = pair != nullptr ? pair->placement : place(source.seen, ear);
        if (at.distance <= request.range) {
            drawer.draw(*source.seen.traits, at, pair);
            if (pair != nullptr && (request.flags & EARSHOT_DRAW_ECHOES) != 0) {
                drawEchoes(listener, slotOf(id), drawList);
            }
        }
    };
    if (request.source != 0) {
        drawSource(request.source, world.sources().get(request.source));
    } else {
        world.sources().forEach(drawSource);
    }
    if ((request.flags & EARSHOT_DRAW_AREAS) != 0) {
        drawEnvironments(world, ear, request.range, drawList);
    }
    if ((request.flags & EARSHOT_DRAW_ZONES) != 0) {
        drawZones(*world.geometry.level(), listener, request.airRange, drawList);
    }
    if ((request.flags & EARSHOT_DRAW_AIR) != 0) {
        drawList.use(EARSHOT_DRAW_AIR, airColor);
        world.paths.forAirBoxesNear(
            Bounds{ear, ear}.grown(request.airRange), [&](const Bounds& box) {
                if (glm::distance(box.nearest(ear), ear) <= request.airRange) {
                    drawList.box(box);
                }
            });
    }
}

} // namespace earshot::detail
