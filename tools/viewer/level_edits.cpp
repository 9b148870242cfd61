#include "viewer/level_edits.h"

#include "scene/timeline.h"
#include "viewer/doorway.h"
#include "viewer/edits.h"
#include "viewer/recorded_edits.h"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace earshot::viewer {
namespace {

void append(Workbench& bench, scene::Object object) {
    std::vector<scene::Object>& objects = bench.scene().objects;
    object.name = unusedName(objects, object.name);
    objects.push_back(std::move(object));
    select(bench, {Handle::Kind::Object, objects.size() - 1});
    bench.document.touch();
}

// The node of that face and each above it, as the scene file would name them.
std::vector<Pick::Node> lineageOf(const picture::Solid& solid, const scene::Mesh& mesh,
                                  uint32_t face) {
    const scene::MeshNodes& nodes = *mesh.nodes;
    std::vector<Pick::Node> lineage;
    std::vector<size_t> joins(nodes.size(), SIZE_MAX); // each node's nearest ancestor in `lineage`
    for (uint32_t at = mesh.faceNodes[face]; at != scene::MeshNode::none; at = nodes[at].parent) {
        const scene::MeshNode& node = nodes[at];
        const bool unique = std::ranges::count(nodes, node.name, &scene::MeshNode::name) == 1;
        const bool alone = unique || node.parent == scene::MeshNode::none;
        joins[at] = lineage.size();
        Pick::Node& added = lineage.emplace_back();
        added.name = alone ? node.name : nodes[node.parent].name + "/" + node.name;
        if (unique && node.origin) {
            const Place own = picture::placeOf(*node.origin) - picture::placeOf(mesh.origin);
            added.origin =
                Place(picture::matrixOf(solid.def.pose, solid.def.scale) * glm::dvec4(own, 1));
        }
    }
    for (size_t at = 0; at < nodes.size(); ++at) {
        if (joins[at] == SIZE_MAX && nodes[at].parent != scene::MeshNode::none) {
            joins[at] = joins[nodes[at].parent];
        }
    }
    size_t visited = 0;
    solid.forTriangles([&](const picture::Triangle& corners, uint32_t) {
        for (size_t level = joins[mesh.faceNodes[visited++]]; level < lineage.size(); ++level) {
            Pick::Node& node = lineage[level];
            node.low = glm::min(glm::min(node.low, corners[0]), glm::min(corners[1], corners[2]));
            node.high = glm::max(glm::max(node.high, corners[0]), glm::max(corners[1], corners[2]));
            ++node.triangles;
        }
    });
    // A node that holds the whole object cannot be split off from it.
    std::erase_if(lineage, [&](const Pick::Node& node) { return node.triangles == visited; });
    return lineage;
}

// Replaces an object's name in every source that refers to it. An empty name removes the reference.
void repoint(scene::Scene& edited, const std::string& from, const std::string& to) {
    if (from.empty() || std::ranges::count(edited.objects, from, &scene::Object::name) > 0) {
        return;
    }
    for (scene::Source& source : edited.sources) {
        std::ranges::replace(source.occlusion.ignore, from, to);
        std::erase(source.occlusion.ignore, "");
        source.occlusion.anchor = source.occlusion.anchor == from ? to : source.occlusion.anchor;
    }
}

// Puts the hinge at the node's origin. If that is far from the door, it goes at one end instead.
void hinge(scene::Object& door, const Pick::Node& node) {
    constexpr double reach = 0.25; // metres
    const Place origin = node.origin.value_or(Place(INFINITY));
    const Place off = origin - glm::clamp(origin, node.low, node.high);
    door.part.pivotAtNode = std::hypot(off.x, off.z) < reach;
    door.part.pivot.reset();
    if (!door.part.pivotAtNode) {
        const Place size = node.high - node.low;
        const Place end =
            node.low + (size.x > size.z ? Place(0, 0, size.z / 2) : Place(size.x / 2, 0, 0));
        door.part.pivot =
            inCentimetres((end - picture::placeOf(door.position)) / picture::placeOf(door.scale));
    }
}

bool hasPickedNodes(Workbench& bench) {
    const bool has = pickedSlot(bench) && !bench.picked->pattern.empty();
    if (!has) {
        bench.say("Click a part of a mesh file that has several nodes first");
    }
    return has;
}

} // namespace

std::string objectName(const scene::Scene& edited, size_t index) {
    const std::string& name = edited.objects[index].name;
    return name.empty() ? fmt::format("object {}", index) : name;
}

void pick(Workbench& bench, const Hit& hit) {
    if (hit.object >= bench.scene().objects.size()) {
        return; // deleted in this very frame
    }
    select(bench, {Handle::Kind::Object, hit.object});
    Pick& picked = bench.picked.emplace();
    picked.place = hit.place;
    const scene::Player& player = bench.document.player();
    if (const scene::Mesh* mesh = player.meshOf(hit.object)) {
        picked.material = mesh->materials[mesh->faceMaterials[hit.face]];
        picked.nodes = lineageOf({bench.world(), player.objects()[hit.object]}, *mesh, hit.face);
        picked.pattern = picked.nodes.empty() ? "" : picked.nodes[0].name;
        bench.tabToShow = bench.scene().objects[hit.object].door ? Tab::Objects : Tab::Materials;
    }
}

void pickFacesNamed(Workbench& bench, const std::string& name) {
    const scene::Player& player = bench.document.player();
    for (size_t object = 0; object < player.objects().size(); ++object) {
        const scene::Mesh* mesh = player.meshOf(object);
        for (uint32_t face = 0; mesh != nullptr && face < mesh->faceMaterials.size(); ++face) {
            if (mesh->materials[mesh->faceMaterials[face]] == name) {
                const picture::Solid solid(bench.world(), player.objects()[object]);
                const float* at = solid.corner(face, 0);
                const Place place = picture::matrixOf(solid.def.pose, solid.def.scale) *
                                    glm::dvec4(at[0], at[1], at[2], 1);
                pick(bench, {place, {0, 1, 0}, object, face});
                bench.tabToShow = Tab::Materials;
                return;
            }
        }
    }
}

std::optional<uint32_t> pickedSlot(const Workbench& bench) {
    const scene::Player& player = bench.document.player();
    if (!bench.picked ||
        bench.object >= std::min(player.objects().size(), bench.scene().objects.size())) {
        return {};
    }
    const scene::Mesh* mesh = player.meshOf(bench.object);
    if (mesh == nullptr) {
        return 0;
    }
    const auto found = std::ranges::find(mesh->materials, bench.picked->material);
    return found == mesh->materials.end()
               ? std::nullopt
               : std::optional(static_cast<uint32_t>(found - mesh->materials.begin()));
}

void addDoor(Workbench& bench, const Hit& clicked) {
    constexpr double halfThickness = 0.02, usualHeight = 2.1; // metres
    const std::optional<Doorway> found = findDoorway(bench, clicked);
    const Place side = bench.camera().right() * 0.45;
    const Doorway gap = found.value_or(Doorway{clicked.place - side, clicked.place + side, {}});
    // It reaches into its frame, so that rounding leaves no crack for sound to get through.
    const double overlap = found ? 0.05 : 0;
    const Place across = gap.to - gap.from;
    scene::Object door;
    door.name = "door";
    door.material = "wood_door";
    door.door = true;
    door.position = inCentimetres(gap.from); // its hinge
    door.rotation.y = std::round(glm::degrees(std::atan2(-across.z, across.x)) * 10) / 10 + 0.0;
    door.box = {inCentimetres({-overlap, -overlap, -halfThickness}),
                inCentimetres({glm::length(across) + overlap,
                               gap.height.value_or(usualHeight) + overlap, halfThickness})};
    append(bench, std::move(door));
    const std::string& name = bench.scene().objects.back().name;
    if (gap.height) {
        bench.say(fmt::format("Added {}, which fills a doorway of {:.2f} by {:.2f} m", name,
                              glm::length(across), *gap.height));
    } else if (found) {
        bench.say("Added " + name + " from wall to wall, but sound can go over it");
    } else {
        bench.say("Added " + name + ", of a usual size: there is no doorway here");
    }
}

void addBox(Workbench& bench, const Hit& clicked) {
    scene::Object box;
    box.name = "box";
    box.box = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}};
    box.position = inCentimetres(clicked.normal.y > 0.7
                                     ? clicked.place
                                     : clicked.place + clicked.normal * 0.5 - Place(0, 0.5, 0));
    append(bench, std::move(box));
    bench.say("Added " + bench.scene().objects.back().name);
}

void renameObject(Workbench& bench, size_t index, const std::string& name) {
    repoint(bench.scene(), std::exchange(bench.scene().objects[index].name, name), name);
    bench.document.touch();
}

void eraseObject(Workbench& bench, size_t index) {
    std::vector<scene::Object>& objects = bench.scene().objects;
    const std::string name = objects[index].name;
    bench.say("Deleted " + objectName(bench.scene(), index));
    objects.erase(objects.begin() + static_cast<ptrdiff_t>(index));
    repoint(bench.scene(), name, "");
    select(bench, {});
    bench.document.touch();
}

bool setOpenness(Workbench& bench, size_t object, float openness) {
    scene::Object& door = bench.scene().objects[object];
    if (scene::stepAt(door.recorded, bench.time).level) {
        bench.sayOnce(followsRecording);
        return false;
    }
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
    return true;
}

void swingDoor(Workbench& bench, size_t object) {
    if (object < bench.scene().objects.size() && bench.scene().objects[object].door) {
        const bool open = scene::opennessAt(bench.scene().objects[object], bench.time) > 0.5F;
        if (setOpenness(bench, object, open ? 0 : 1)) {
            bench.say((open ? "Shut " : "Opened ") + objectName(bench.scene(), object));
        }
    }
}

void leaveOutPickedNodes(Workbench& bench) {
    if (hasPickedNodes(bench)) {
        bench.scene().objects[bench.object].part.excludeNodes.push_back(bench.picked->pattern);
        bench.say("Left out " + bench.picked->pattern);
        select(bench, {});
        bench.document.touch();
    }
}

void makeDoorOfPickedNodes(Workbench& bench) {
    if (!hasPickedNodes(bench)) {
        return;
    }
    const Pick picked = *bench.picked;
    scene::Object& whole = bench.scene().objects[bench.object];
    if (whole.part.pivotAtNode) {
        bench.say("This object turns about its node, so a part of it would not stay in place");
        return;
    }
    scene::Object door = whole;
    door.name = picked.pattern;
    door.notes.clear();
    door.recorded = {};
    door.door = true;
    door.material = door.material.empty() ? "wood_door" : door.material;
    door.part.nodes = {picked.pattern};
    // A pivot would move the part out of a level that is itself turned.
    const auto node = std::ranges::find(picked.nodes, picked.pattern, &Pick::Node::name);
    if (node != picked.nodes.end() && whole.keyframes.empty() &&
        picture::placeOf(whole.rotation) == Place(0)) {
        hinge(door, *node);
    }
    whole.part.excludeNodes.push_back(picked.pattern);
    append(bench, std::move(door));
    bench.say("Made a door of " + picked.pattern);
}

} // namespace earshot::viewer
