#include "viewer/edits.h"

#include "picture/starter_scene.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"
#include "viewer/level_edits.h"
#include "viewer/recorded_edits.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <filesystem>
#include <span>

namespace earshot::viewer {
namespace {

using Kind = Handle::Kind;

// To a tenth of a millimetre, so that the file keeps short numbers.
double tidy(double metres) { return std::round(metres * 1e4) / 1e4 + 0.0; }

void shift(scene::Vec3& point, Place by) {
    point = {by.x == 0 ? point.x : tidy(point.x + by.x), by.y == 0 ? point.y : tidy(point.y + by.y),
             by.z == 0 ? point.z : tidy(point.z + by.z)};
}

void shift(scene::Motion& motion, Place by) {
    const auto track = [](const scene::Keyframe& key) { return key.position.has_value(); };
    const auto first = std::ranges::find_if(motion.keyframes, track);
    if (first == motion.keyframes.end() || first->teleport) {
        shift(motion.position, by);
    }
    for (scene::Keyframe& key : motion.keyframes) {
        if (key.position) {
            shift(*key.position, by);
        }
    }
}

void shift(scene::Shape& shape, Place by) {
    for (scene::Vec3* point : {&shape.box.min, &shape.box.max, &shape.center}) {
        shift(*point, by);
    }
    for (auto& point : shape.points) {
        point = {tidy(point[0] + by.x), tidy(point[1] + by.z)};
    }
    shape.bottom = tidy(shape.bottom + by.y);
    shape.top = tidy(shape.top + by.y);
}

// The entry with the changes that a recorded game had made by `time`.
template <typename Entry>
const Entry& asOf(const Entry& entry, double time, std::optional<Entry>& copy) {
    return scene::revised(entry, entry.recorded, scene::stepAt(entry.recorded, time), copy);
}

std::pair<Place, Place> extentOf(const scene::Shape& shape) {
    if (shape.kind == EARSHOT_SHAPE_POLYGON) {
        Point low(INFINITY), high(-INFINITY);
        for (const auto& point : shape.points) {
            low = glm::min(low, Point(point[0], point[1]));
            high = glm::max(high, Point(point[0], point[1]));
        }
        return {{low.x, shape.bottom, low.y}, {high.x, shape.top, high.y}};
    }
    if (const Place centre = picture::placeOf(shape.center); shape.kind == EARSHOT_SHAPE_SPHERE) {
        return {centre - shape.radius, centre + shape.radius};
    }
    return {picture::placeOf(shape.box.min), picture::placeOf(shape.box.max)};
}

Place middleOf(const scene::Shape& shape) {
    const auto [low, high] = extentOf(shape);
    return (low + high) / 2.0;
}

Place middleOf(const Workbench& bench, size_t index) {
    std::optional<scene::Object> copy;
    const scene::Object& object = asOf(bench.scene().objects[index], bench.time, copy);
    const scene::Player& player = bench.document.player();
    const EarshotPose pose = scene::poseAt(object, bench.time);
    if (object.mesh.empty() || index >= player.objects().size()) {
        const Place middle =
            (picture::placeOf(object.box.min) + picture::placeOf(object.box.max)) / 2.0;
        return picture::matrixOf(pose, object.scale) * glm::dvec4(middle, 1);
    }
    const picture::Solid solid(bench.world(), player.objects()[index]);
    Place low(0), high(0);
    for (uint32_t corner = 0; corner < 3 * solid.mesh.triangle_count; ++corner) {
        const float* at = solid.corner(corner / 3, corner % 3);
        const Place place(at[0], at[1], at[2]);
        low = corner == 0 ? place : glm::min(low, place);
        high = corner == 0 ? place : glm::max(high, place);
    }
    // During a drag the scene changes a frame before the world does, so add the difference.
    const Place ahead =
        picture::placeOf(pose.position) -
        picture::placeOf(scene::positionAt(player.scene().objects[index], bench.time));
    return ahead + Place(picture::matrixOf(solid.def.pose, solid.def.scale) *
                         glm::dvec4((low + high) / 2.0, 1));
}

// The transform that takes a source's probe offsets to world coordinates.
glm::dmat4 carrierOf(const Workbench& bench, size_t index) {
    const scene::Source& source = bench.scene().sources[index];
    EarshotPose pose = scene::poseAt(source, bench.time);
    if (source.area && index < bench.results.size()) {
        pose.position = bench.results[index].position;
    }
    const std::vector<scene::Object>& objects = bench.scene().objects;
    const scene::Player& player = bench.document.player();
    const auto anchor = std::ranges::find(objects, source.occlusion.anchor, &scene::Object::name);
    if (!source.occlusion.anchor.empty() && anchor != objects.end()) {
        const auto at = static_cast<size_t>(anchor - objects.begin());
        const scene::Mesh* mesh = at < player.objects().size() ? player.meshOf(at) : nullptr;
        const Place pivot = mesh != nullptr
                                ? picture::placeOf(mesh->pivot) * picture::placeOf(anchor->scale)
                                : Place(0);
        glm::dmat4 carrier = picture::matrixOf(scene::poseAt(*anchor, bench.time));
        carrier[3] += glm::dvec4(pivot - glm::dmat3(carrier) * pivot, 0);
        return carrier;
    }
    return picture::matrixOf(pose);
}

scene::Vec3 probeAt(const Workbench& bench, size_t source, Place place) {
    return inCentimetres(glm::inverse(carrierOf(bench, source)) * glm::dvec4(place, 1));
}

scene::Source ambienceIn(const scene::Box& box, std::string name, std::string sound) {
    scene::Source source;
    source.name = std::move(name);
    source.area.emplace().box = box;
    source.area->fadeDistance = 15; // so that it is heard from the next room
    source.gain = 0.5F;
    source.pathing = true;
    source.sound = std::move(sound);
    return source;
}

void append(Workbench& bench, scene::Source source) {
    std::vector<scene::Source>& sources = bench.scene().sources;
    source.name = unusedName(sources, source.name);
    sources.push_back(std::move(source));
    select(bench, {Kind::Source, sources.size() - 1});
    bench.say("Added " + sources.back().name);
    bench.document.touch();
}

bool isStoppedByKeyframes(const scene::Source& source, double time) {
    return !scene::playingAt(source, time) &&
           std::ranges::any_of(source.keyframes,
                               [](const scene::Keyframe& key) { return key.playing.has_value(); });
}

} // namespace

std::string pathFrom(const scene::Scene& edited, const std::string& path) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path near = fs::proximate(path, scene::resolvePath(edited, "."), ignored);
    return fs::path(path).is_absolute() && !near.empty() ? near.generic_string() : path;
}

scene::Vec3 inCentimetres(Place place) {
    return picture::vec3Of(glm::round(place * 100.0) / 100.0 + 0.0);
}

std::vector<Handle> handlesOf(const Workbench& bench) {
    std::vector<Handle> handles;
    const std::vector<scene::Source>& sources = bench.scene().sources;
    for (size_t index = 0; !bench.flying && index < bench.scene().listeners.size(); ++index) {
        if (scene::presentAt(bench.scene().listeners[index].recorded, bench.time)) {
            handles.push_back({Kind::Listener, index});
        }
    }
    for (size_t index = 0; index < sources.size(); ++index) {
        if (!scene::presentAt(sources[index].recorded, bench.time) ||
            (index != bench.source && isStoppedByKeyframes(sources[index], bench.time))) {
            continue;
        }
        handles.push_back({Kind::Source, index});
        const scene::Occlusion& occlusion = sources[index].occlusion;
        const bool probed = index == bench.source && occlusion.mode == EARSHOT_OCCLUSION_PROBES;
        for (size_t probe = 0; probed && probe < occlusion.probes.size(); ++probe) {
            handles.push_back({Kind::Probe, index, probe});
        }
    }
    // A door is too thin to click from above. The level has no marker, so no stray drag moves it.
    const std::vector<scene::Object>& objects = bench.scene().objects;
    for (size_t index = 0; index < objects.size(); ++index) {
        const scene::Object& object = objects[index];
        const Handle handle{Kind::Object, index};
        if (!scene::presentAt(object.recorded, bench.time)) {
            continue;
        }
        if (handle == bench.selected
                ? object.door || object.mesh.empty()
                : object.door && !bench.flying && scene::enabledAt(object, bench.time) &&
                      middleOf(bench, index).y < bench.cut().value_or(INFINITY) + 1) {
            handles.push_back(handle);
        }
    }
    return handles;
}

std::optional<Place> placeOf(const Workbench& bench, Handle handle) {
    const scene::Scene& edited = bench.scene();
    if (handle.kind == Kind::Listener && handle.index < edited.listeners.size()) {
        return picture::placeOf(scene::positionAt(edited.listeners[handle.index], bench.time));
    }
    if (handle.kind == Kind::Object && handle.index < edited.objects.size()) {
        return middleOf(bench, handle.index);
    }
    if ((handle.kind != Kind::Source && handle.kind != Kind::Probe) ||
        handle.index >= edited.sources.size()) {
        return {};
    }
    std::optional<scene::Source> copy;
    const scene::Source& source = asOf(edited.sources[handle.index], bench.time, copy);
    if (handle.kind == Kind::Source) {
        return source.area ? middleOf(*source.area)
                           : picture::placeOf(scene::positionAt(source, bench.time));
    }
    if (handle.probe >= source.occlusion.probes.size()) {
        return {};
    }
    return Place(carrierOf(bench, handle.index) *
                 glm::dvec4(picture::placeOf(source.occlusion.probes[handle.probe]), 1));
}

void select(Workbench& bench, Handle handle) {
    bench.selected = handle;
    if (handle.kind != Kind::Object || handle.index != bench.object) {
        bench.picked.reset();
    }
    if (handle.kind == Kind::Object) {
        bench.object = handle.index;
        bench.tabToShow = Tab::Objects;
    } else if (handle.kind == Kind::Listener) {
        bench.listener = handle.index;
    } else if (handle.kind != Kind::None) {
        bench.source = handle.index;
        bench.tabToShow = Tab::Sources;
    }
}

void moveTo(Workbench& bench, Handle handle, Place place) {
    const std::optional<Place> from = placeOf(bench, handle);
    if (!from) {
        return;
    }
    if (isPlacedByRecording(bench, handle)) {
        bench.sayOnce(followsRecording);
        return;
    }
    const Place by = picture::placeOf(inCentimetres(place - *from));
    if (handle.kind == Kind::Listener) {
        shift(bench.scene().listeners[handle.index], by);
    } else if (handle.kind == Kind::Object) {
        shift(bench.scene().objects[handle.index], by);
        bench.picked.reset();
    } else if (scene::Source& source = bench.scene().sources[handle.index];
               handle.kind == Kind::Probe) {
        source.occlusion.probes[handle.probe] = probeAt(bench, handle.index, place);
    } else if (source.area) {
        shift(*source.area, by);
    } else {
        shift(source, by);
    }
    bench.document.touch();
}

void erase(Workbench& bench, Handle handle) {
    if (!placeOf(bench, handle) || handle.kind == Kind::Listener) {
        return;
    }
    std::vector<scene::Source>& sources = bench.scene().sources;
    if (handle.kind == Kind::Object) {
        eraseObject(bench, handle.index);
    } else if (handle.kind == Kind::Source) {
        sources.erase(sources.begin() + static_cast<ptrdiff_t>(handle.index));
        bench.seek(bench.time); // the later sources' ids have shifted, so settle them
    } else {
        scene::Occlusion& occlusion = sources[handle.index].occlusion;
        occlusion.probes.erase(occlusion.probes.begin() + static_cast<ptrdiff_t>(handle.probe));
        occlusion.mode = occlusion.probes.empty() ? EARSHOT_OCCLUSION_MULTI_RAY : occlusion.mode;
    }
    bench.selected = {};
    bench.document.touch();
}

void addSource(Workbench& bench, Place place) {
    append(bench, picture::starterSource("source", inCentimetres(place)));
}

void addProbe(Workbench& bench, Place place) {
    if (bench.source >= bench.scene().sources.size()) {
        bench.say("A probe belongs to a source: place one first");
        return;
    }
    scene::Occlusion& occlusion = bench.scene().sources[bench.source].occlusion;
    occlusion.mode = EARSHOT_OCCLUSION_PROBES;
    occlusion.probes.push_back(probeAt(bench, bench.source, place));
    select(bench, {Kind::Probe, bench.source, occlusion.probes.size() - 1});
    bench.document.touch();
}

void addAmbience(Workbench& bench, Place place) {
    const scene::Box box{inCentimetres(place - Place(3, 0, 3)), inCentimetres(place + Place(3))};
    append(bench, ambienceIn(box, "ambience", "noise"));
}

void addRain(Workbench& bench) {
    constexpr double margin = 10; // metres: there is then rain beyond the outer walls too
    const Place ear = picture::placeOf(bench.earPose().position);
    const scene::Box level =
        boundsOfLevel(bench).value_or(scene::Box{picture::vec3Of(ear), picture::vec3Of(ear)});
    const Place low = glm::floor(picture::placeOf(level.min) - Place(margin, 0, margin));
    const Place high = glm::ceil(picture::placeOf(level.max) + margin);
    scene::Source rain = ambienceIn({inCentimetres(low), inCentimetres(high)}, "rain", "rain");
    rain.area->fadeDistance = 40; // it then carries a few rooms in
    rain.outdoors = true;
    append(bench, std::move(rain));
}

void reshape(scene::Shape& shape, int32_t kind) {
    const auto [low, high] = extentOf(shape);
    const Place half = (high - low) / 2.0;
    shape.kind = kind;
    shape.box = {inCentimetres(low), inCentimetres(high)};
    shape.center = inCentimetres(low + half);
    shape.radius = tidy(std::max({half.x, half.y, half.z}));
    shape.bottom = shape.box.min.y;
    shape.top = shape.box.max.y;
    shape.points.clear();
    if (const auto& [min, max] = shape.box; kind == EARSHOT_SHAPE_POLYGON) {
        shape.points = {{min.x, min.z}, {max.x, min.z}, {max.x, max.z}, {min.x, max.z}};
    }
}

void switchReflections(Workbench& bench, bool all) {
    std::vector<scene::Source>& sources = bench.scene().sources;
    if (bench.source >= sources.size()) {
        return;
    }
    const bool on = !asPlayed(sources[bench.source], bench.time).reflections;
    size_t held = 0;
    for (scene::Source& source : all ? std::span(sources) : std::span(&sources[bench.source], 1)) {
        if (isRevised(source, bench.time, "reflections")) {
            ++held;
            continue;
        }
        // Reflections imply routes. Keep the routes on, so that only the reverb changes.
        source.pathing = on ? source.pathing : source.isRouted();
        source.reflections = on;
    }
    if (held > 0 && !all) {
        bench.say(followsRecording);
        return;
    }
    bench.drawFlags |= on ? uint32_t{EARSHOT_DRAW_ECHOES} : 0;
    bench.say(std::string("Reflections are ") + (on ? "on" : "off") + " for " +
              (all ? "every source" : sources[bench.source].name) +
              (held > 0 ? ", but for " + std::to_string(held) + " that the game switched" : ""));
    bench.document.touch();
}

} // namespace earshot::viewer
