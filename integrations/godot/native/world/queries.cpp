#include "world/queries.h"

#include "check.h"
#include "world/source_options.h"

namespace earshot::godot {
namespace {

Variant describe(const EarshotResult& result) {
    return Variant::dictionary({
        {"dry", Variant::packed<float>(result.dry)},
        {"wet", Variant::packed<float>(result.wet)},
        {"occlusion", result.occlusion},
        {"obstruction", result.obstruction},
        {"direction", Vector3{result.direction.x, result.direction.y, result.direction.z}},
        {"apparent_position", toGodot(result.apparent_position)},
        {"path_status", result.path_status},
        {"path_length", result.path_length},
        {"decay_times", Variant::packed<float>(result.reverb.decay_times)},
    });
}

Color toColor(EarshotColor color) {
    const auto share = [](uint8_t value) { return static_cast<float>(value) / 255; };
    return {share(color.r), share(color.g), share(color.b), share(color.a)};
}

Variant describe(const EarshotDebugLabel& label) {
    return Variant::dictionary({
        {"position", toGodot(label.position)},
        {"color", toColor(label.color)},
        {"text", label.text},
        {"kind", label.kind},
    });
}

bool contains(const EarshotDebugBox& box, EarshotVec3 point) {
    return point.x >= box.min.x && point.y >= box.min.y && point.z >= box.min.z &&
           point.x <= box.max.x && point.y <= box.max.y && point.z <= box.max.z;
}

struct Lines {
    std::vector<Vector3> ends;
    std::vector<Color> colors;

    void add(EarshotVec3 from, EarshotVec3 to, EarshotColor color) {
        ends.insert(ends.end(), {toGodot(from), toGodot(to)});
        colors.insert(colors.end(), 2, toColor(color));
    }
    void add(const EarshotDebugBox& box) {
        // Each of a corner's three bits chooses one end of an axis.
        const auto corner = [&](uint32_t bits) {
            return EarshotVec3{(bits & 1U) != 0 ? box.max.x : box.min.x,
                               (bits & 2U) != 0 ? box.max.y : box.min.y,
                               (bits & 4U) != 0 ? box.max.z : box.min.z};
        };
        for (uint32_t bits = 0; bits < 8; ++bits) {
            for (const uint32_t axis : {1U, 2U, 4U}) {
                if ((bits & axis) == 0) {
                    add(corner(bits), corner(bits | axis), box.color);
                }
            }
        }
    }
};

} // namespace

Variant Queries::result(uint64_t player) {
    const EarshotSource source{player};
    EarshotResult heard;
    check(earshot_results_get(world_, listener_, &source, 1, &heard, sizeof heard));
    return describe(heard);
}

uint64_t Queries::requestHearing(Vector3 position, const Variant& ears, const Variant& sound) {
    SourceOptions source(sound);
    source.def.pose.position = toEarshot(position);
    std::vector<EarshotVec3> places;
    for (const Vector3 ear : ears.items<Vector3>()) {
        places.push_back(toEarshot(ear));
    }
    const auto count = static_cast<uint32_t>(places.size());
    EarshotHearQuery query{};
    check(earshot_hear_request(world_, &source.def, places.data(), count, 0, &query));
    earCounts_.emplace(query.id, count);
    return query.id;
}

Variant Queries::pollHearing(uint64_t id) {
    const uint32_t count = earCounts_.at(id);
    std::vector<EarshotResult> results(count);
    int32_t done = 0;
    const EarshotStatus status =
        earshot_hear_poll(world_, {id}, results.data(), count, sizeof(EarshotResult), &done);
    if (status == EARSHOT_OK && done == 0) {
        return {};
    }
    Variant list = Variant::array();
    if (status == EARSHOT_OK) {
        for (const EarshotResult& heard : results) {
            list.append(describe(heard));
        }
    } else {
        printError(earshot_last_error());
    }
    earshot_hear_cancel(world_, {id});
    earCounts_.erase(id);
    return list;
}

uint64_t Queries::requestRoute(Vector3 from, Vector3 to) {
    EarshotPathQuery query{};
    check(earshot_path_request(world_, toEarshot(from), toEarshot(to), &query));
    return query.id;
}

Variant Queries::pollRoute(uint64_t id) {
    Path path;
    if (earshot_path_poll(world_, {id}, &path) != EARSHOT_OK) {
        printError(earshot_last_error());
    }
    if (path.status == EARSHOT_PATH_PENDING) {
        return {};
    }
    std::vector<Vector3> points(path.point_count);
    std::transform(path.points, path.points + path.point_count, points.begin(), toGodot);
    earshot_path_cancel(world_, {id});
    return Variant::dictionary({
        {"status", path.status},
        {"length", path.length},
        {"points", Variant::packed<Vector3>(points)},
    });
}

Variant Queries::draw(uint32_t flags, uint64_t player, float range) {
    ListenerDef listener;
    check(earshot_listener_get(world_, listener_, &listener));
    Lines lines;
    Variant labels = Variant::array();
    const auto add = [&](uint32_t parts, EarshotSource source) {
        DebugDef def;
        def.flags = parts;
        def.listener = listener_;
        def.source = source;
        def.range = range;
        DebugDrawing drawing;
        check(earshot_debug_draw(world_, &def, &drawing));
        for (const EarshotDebugLine& line : std::span(drawing.lines, drawing.line_count)) {
            lines.add(line.from, line.to, line.color);
        }
        for (const EarshotDebugBox& box : std::span(drawing.boxes, drawing.box_count)) {
            // Inside an ambience its marker is at the listener, where it would fill the view.
            if (box.kind != EARSHOT_DRAW_SOURCES || !contains(box, listener.pose.position)) {
                lines.add(box);
            }
        }
        for (const EarshotDebugLabel& label : std::span(drawing.labels, drawing.label_count)) {
            labels.append(describe(label));
        }
    };

    // An idle player's source is not moved with its node, so only those that play are marked.
    add(flags & ~uint32_t{EARSHOT_DRAW_SOURCES}, {player});
    for (const EarshotSource source : players_.playingSources()) {
        if (player == 0 || player == source.id) {
            add(flags & EARSHOT_DRAW_SOURCES, source);
        }
    }
    return Variant::dictionary({
        {"ends", Variant::packed<Vector3>(lines.ends)},
        {"colors", Variant::packed<Color>(lines.colors)},
        {"labels", labels},
    });
}

} // namespace earshot::godot
