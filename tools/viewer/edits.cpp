#include "viewer/edits.h"

#include "picture/starter_scene.h"
#include "scene/timeline.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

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

Place middleOf(const scene::Shape& shape) {
    if (shape.kind == EARSHOT_SHAPE_POLYGON) {
        Point sum(0);
        for (const auto& point : shape.points) {
            sum += Point(point[0], point[1]) / static_cast<double>(shape.points.size());
        }
        return {sum.x, (shape.bottom + shape.top) / 2, sum.y};
    }
    return shape.kind == EARSHOT_SHAPE_SPHERE
               ? picture::placeOf(shape.center)
               : (picture::placeOf(shape.box.min) + picture::placeOf(shape.box.max)) / 2.0;
}

// From a probe's offset to the world.
glm::dmat4 carrierOf(const Workbench& bench, size_t index) {
    const scene::Source& source = bench.scene().sources[index];
    EarshotPose pose = scene::poseAt(source, bench.time);
    if (source.area && index < bench.results.size()) {
        pose.position = bench.results[index].position;
    }
    for (const scene::Object& object : bench.scene().objects) {
        if (!object.name.empty() && object.name == source.occlusion.anchor) {
            pose = scene::poseAt(object, bench.time);
        }
    }
    return picture::matrixOf(pose);
}

scene::Vec3 inCentimetres(Place place) {
    return picture::vec3Of(glm::round(place * 100.0) / 100.0 + 0.0);
}

scene::Vec3 probeAt(const Workbench& bench, size_t source, Place place) {
    return inCentimetres(glm::inverse(carrierOf(bench, source)) * glm::dvec4(place, 1));
}

} // namespace

std::vector<Handle> handlesOf(const Workbench& bench) {
    std::vector<Handle> handles;
    const std::vector<scene::Source>& sources = bench.scene().sources;
    for (size_t index = 0; !bench.flying && index < bench.scene().listeners.size(); ++index) {
        handles.push_back({Kind::Listener, index});
    }
    for (size_t index = 0; index < sources.size(); ++index) {
        handles.push_back({Kind::Source, index});
        const scene::Occlusion& occlusion = sources[index].occlusion;
        const bool probed = index == bench.source && occlusion.mode == EARSHOT_OCCLUSION_PROBES;
        for (size_t probe = 0; probed && probe < occlusion.probes.size(); ++probe) {
            handles.push_back({Kind::Probe, index, probe});
        }
    }
    return handles;
}

std::optional<Place> placeOf(const Workbench& bench, Handle handle) {
    const scene::Scene& edited = bench.scene();
    if (handle.kind == Kind::Listener && handle.index < edited.listeners.size()) {
        return picture::placeOf(scene::positionAt(edited.listeners[handle.index], bench.time));
    }
    if (handle.kind == Kind::None || handle.kind == Kind::Listener ||
        handle.index >= edited.sources.size()) {
        return {};
    }
    const scene::Source& source = edited.sources[handle.index];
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
    if (handle.kind != Kind::None) {
        (handle.kind == Kind::Listener ? bench.listener : bench.source) = handle.index;
    }
}

void moveTo(Workbench& bench, Handle handle, Place place) {
    const std::optional<Place> from = placeOf(bench, handle);
    if (!from) {
        return;
    }
    const Place by = picture::placeOf(inCentimetres(place - *from));
    if (handle.kind == Kind::Listener) {
        shift(bench.scene().listeners[handle.index], by);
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
    if (handle.kind == Kind::Source) {
        sources.erase(sources.begin() + static_cast<ptrdiff_t>(handle.index));
        bench.seek(bench.time); // the later sources each take another's id
    } else {
        scene::Occlusion& occlusion = sources[handle.index].occlusion;
        occlusion.probes.erase(occlusion.probes.begin() + static_cast<ptrdiff_t>(handle.probe));
        occlusion.mode = occlusion.probes.empty() ? EARSHOT_OCCLUSION_MULTI_RAY : occlusion.mode;
    }
    bench.selected = {};
    bench.document.touch();
}

void addSource(Workbench& bench, Place place) {
    std::vector<scene::Source>& sources = bench.scene().sources;
    std::string name;
    for (size_t number = sources.size() + 1;
         name.empty() || std::ranges::count(sources, name, &scene::Source::name) > 0; ++number) {
        name = "source " + std::to_string(number);
    }
    sources.push_back(picture::starterSource(name, inCentimetres(place)));
    select(bench, {Kind::Source, sources.size() - 1});
    bench.document.touch();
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

void setOpenness(Workbench& bench, size_t object, float openness) {
    scene::Object& door = bench.scene().objects[object];
    std::vector<scene::Keyframe>& keys = door.keyframes;
    if (std::ranges::none_of(keys, [](const auto& key) { return key.openness.has_value(); })) {
        door.openness = openness;
    } else {
        bench.playing = false;
        bench.time = std::round(bench.time * 100) / 100;
        auto key = std::ranges::lower_bound(keys, bench.time, {}, &scene::Keyframe::time);
        if (key == keys.end() || key->time != bench.time) {
            key = keys.emplace(key);
            key->time = bench.time;
        }
        key->openness = openness;
    }
    bench.document.touch();
}

std::optional<Surface> surfaceAt(const Workbench& bench, Point pixel) {
    const Place eye = bench.camera().eye, way = bench.camera().rayThrough(pixel);
    const double ceiling = bench.cut().value_or(INFINITY);
    std::optional<Surface> found;
    double nearest = INFINITY;
    const std::vector<EarshotObject>& objects = bench.document.player().objects();
    for (size_t object = 0; object < objects.size(); ++object) {
        const auto tryTriangle = [&](const picture::Triangle& corners, uint32_t) {
            const Place normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
            const double slant = glm::dot(way, normal);
            const double distance = glm::dot(corners[0] - eye, normal) / slant;
            const Place at = eye + way * distance;
            const auto within = [&](size_t a, size_t b) {
                return glm::dot(glm::cross(corners[b] - corners[a], at - corners[a]), normal) >= 0;
            };
            if (distance > 0 && distance < nearest && at.y <= ceiling && within(0, 1) &&
                within(1, 2) && within(2, 0)) {
                nearest = distance;
                found = Surface{at, glm::normalize(slant < 0 ? normal : -normal), object};
            }
        };
        picture::Solid(bench.world(), objects[object]).forTriangles(tryTriangle);
    }
    return found;
}

} // namespace earshot::viewer
