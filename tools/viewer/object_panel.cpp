#include "scene/timeline.h"
#include "viewer/edits.h"
#include "viewer/level_edits.h"
#include "viewer/panels.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

#include <glm/common.hpp>

namespace earshot::viewer {
namespace {

void editDoors(Workbench& bench) {
    const std::vector<scene::Object>& objects = bench.scene().objects;
    for (size_t index = 0; index < objects.size(); ++index) {
        if (!objects[index].door || !scene::enabledAt(objects[index], bench.time)) {
            continue;
        }
        ImGui::PushID(static_cast<int>(index));
        if (float openness = scene::opennessAt(objects[index], bench.time);
            slider("##openness", openness, 0, 1, "%.2f open")) {
            setOpenness(bench, index, openness);
        }
        ImGui::SameLine();
        ImGui::TextUnformatted(objectName(bench.scene(), index).c_str());
        ImGui::PopID();
    }
}

// The corner nearest the object's origin stays, which is a door's hinge and a box's foot.
bool editSize(scene::Box& box) {
    constexpr double thinnest = 0.001; // metres
    const Place low = picture::placeOf(box.min), size = picture::placeOf(box.max) - low;
    scene::Vec3 wanted = picture::vec3Of(size);
    if (!vector("size", wanted)) {
        return false;
    }
    const Place grown = glm::max(picture::placeOf(wanted), thinnest);
    Place start = low;
    for (int axis = 0; axis < 3; ++axis) {
        const bool centred = std::abs(2 * low[axis] + size[axis]) < thinnest;
        start[axis] = centred ? -grown[axis] / 2 : low[axis];
    }
    const auto tidy = [](Place place) { return picture::vec3Of(glm::round(place * 1e4) / 1e4); };
    box = {tidy(start), tidy(start + grown)};
    return true;
}

bool editMesh(scene::Object& object) {
    reading("mesh", object.mesh);
    bool changed = names("only nodes", object.part.nodes);
    hint("Names or patterns, with commas between; none for the whole file");
    changed |= names("left out", object.part.excludeNodes);
    hint("Names or patterns of nodes, with commas between");
    return changed;
}

bool editPivot(const Workbench& bench, scene::MeshPart& part) {
    const scene::Player& player = bench.document.player();
    const scene::Mesh* mesh =
        bench.object < player.objects().size() ? player.meshOf(bench.object) : nullptr;
    if (mesh == nullptr) {
        return false;
    }
    scene::Vec3 pivot = inCentimetres(picture::placeOf(mesh->pivot));
    const bool changed = vector("pivot", pivot);
    hint("Its hinge: the point of the mesh file that it turns about");
    if (changed) {
        part.pivot = pivot;
        part.pivotAtNode = false;
    }
    return changed;
}

bool editObject(Workbench& bench, scene::Object& object) {
    if (std::string name = object.name; text("name", name)) {
        renameObject(bench, bench.object, name);
    }
    if (chooser("material", object.material.empty() ? "none: opaque" : object.material)) {
        bench.picked.reset();
        bench.ask(Question::Material);
    }
    hint("For the faces that have none of their own");
    bool changed = object.mesh.empty() ? editSize(object.box) : editMesh(object);
    changed |= vector("position", object.position);
    changed |= vector("rotation", object.rotation, 1);
    changed |= object.door && editPivot(bench, object.part);
    if (!object.keyframes.empty()) {
        note("Its keyframes win over these values.");
    }
    changed |= optionalSlider("obstruction", object.obstruction, 1, 1, "%.2f");
    hint("In place of every face's material");
    changed |= count("layer", object.layer);
    changed |= ImGui::Checkbox("enabled", &object.enabled);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("door", &object.door);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("rays only", &object.raysOnly);
    return changed;
}

} // namespace

void showObjects(Workbench& bench) {
    scene::Scene& edited = bench.scene();
    if (size_t row = bench.object; rows("##objects", row, edited.objects.size(), [&](size_t at) {
            return objectName(edited, at) +
                   (scene::enabledAt(edited.objects[at], bench.time) ? "" : "\toff");
        })) {
        select(bench, {Handle::Kind::Object, row});
    }
    if (bench.object < edited.objects.size()) {
        ImGui::PushID(static_cast<int>(bench.object));
        scene::Object& object = edited.objects[bench.object];
        offerTakingOver(bench, {Handle::Kind::Object, bench.object}, object.recorded);
        editAsPlayed(bench, object, [&] {
            if (editObject(bench, object)) {
                bench.document.touch();
            }
        });
        ImGui::PopID();
        if (ImGui::Button("Delete this object")) {
            eraseObject(bench, bench.object);
        }
    }
    if (std::ranges::any_of(edited.objects, &scene::Object::door) && section("Doors")) {
        editDoors(bench);
    }
}

} // namespace earshot::viewer
