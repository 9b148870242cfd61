#include "scene/mesh_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"
#include "viewer/edits.h"
#include "viewer/panels.h"
#include "viewer/widgets.h"

#include <algorithm>
#include <set>

namespace earshot::viewer {
namespace {

std::vector<std::string> presets() {
    std::vector<std::string> all;
    while (const char* name = earshot_material_preset_name(static_cast<uint32_t>(all.size()))) {
        all.emplace_back(name);
    }
    return all;
}

bool defines(const scene::Scene& edited, const std::string& name) {
    return std::ranges::count(edited.materials, name, &scene::Material::name) > 0;
}

std::string objectName(const scene::Scene& edited, size_t index) {
    const std::string& name = edited.objects[index].name;
    return name.empty() ? fmt::format("object {}", index) : name;
}

// A value that may be left to something else.
bool optionalSlider(const char* label, std::optional<float>& value, float first, float most,
                    const char* format) {
    bool given = value.has_value();
    float number = value.value_or(first);
    ImGui::PushID(label);
    bool changed = ImGui::Checkbox("##given", &given);
    ImGui::SameLine();
    ImGui::BeginDisabled(!given);
    changed |= slider(label, number, 0, most, format);
    ImGui::EndDisabled();
    ImGui::PopID();
    value = given ? std::optional(number) : std::nullopt;
    return changed;
}

void editDoors(Workbench& bench) {
    const std::vector<scene::Object>& objects = bench.scene().objects;
    for (size_t index = 0; index < objects.size(); ++index) {
        if (!objects[index].door) {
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

bool editObject(Workbench& bench) {
    scene::Scene& edited = bench.scene();
    rows("##objects", bench.object, edited.objects.size(),
         [&](size_t row) { return objectName(edited, row); });
    if (bench.object >= edited.objects.size()) {
        return false;
    }
    scene::Object& object = edited.objects[bench.object];
    std::vector<std::string> materials = presets();
    std::erase_if(materials, [&](const std::string& name) { return defines(edited, name); });
    for (const scene::Material& material : edited.materials) {
        materials.insert(materials.begin(), material.name);
    }
    bool changed = choice("material", object.material, materials, "opaque");
    hint("For the faces that have none of their own");
    changed |= optionalSlider("obstruction", object.obstruction, 1, 1, "%.2f");
    changed |= vector("position", object.position);
    changed |= vector("rotation", object.rotation, 1);
    if (!object.keyframes.empty()) {
        note("Its keyframes win over these values.");
    }
    changed |= count("layer", object.layer);
    changed |= ImGui::Checkbox("enabled", &object.enabled);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("door", &object.door);
    ImGui::SameLine();
    changed |= ImGui::Checkbox("rays only", &object.raysOnly);
    return changed;
}

scene::Bands bandsOf(const float* values) {
    scene::Bands bands{};
    std::transform(values, values + bands.size(), bands.begin(),
                   [](float value) { return std::max(value, 0.F); });
    return bands;
}

bool editMaterial(scene::Material& material) {
    bool changed = choice("preset", material.preset, presets(), "none");
    if (changed && !material.preset.empty()) { // or the old values would hide it
        scene::Material plain;
        plain.name = material.name;
        plain.preset = material.preset;
        plain.notes = material.notes;
        material = std::move(plain);
    }
    MaterialDef preset;
    earshot_material_preset(material.preset.c_str(), 1, &preset);
    changed |= optionalSlider("obstruction", material.obstruction, 0.5F, 1, "%.2f");
    changed |= optionalSlider("thickness", material.thickness,
                              preset.thickness > 0 ? preset.thickness : 0.1F, 1, "%.3f m");
    if (bool passable = material.passable.value_or(preset.passable != 0);
        ImGui::Checkbox("routes pass through it", &passable)) {
        material.passable = passable;
        changed = true;
    }
    if (!material.transmissionLoss && (material.obstruction || preset.transmission_loss[0] < 0)) {
        if (ImGui::Button("Give a loss for each band")) {
            material.transmissionLoss = {10, 14, 18, 22, 26, 30, 34, 38};
            changed = true;
        }
    } else if (scene::Bands loss =
                   material.transmissionLoss.value_or(bandsOf(preset.transmission_loss));
               bandSliders("Loss in dB, 63 Hz to 8 kHz", loss, 90, "%.0f")) {
        material.transmissionLoss = loss;
        changed = true;
    }
    if (scene::Bands absorption = material.absorption.value_or(bandsOf(preset.absorption));
        bandSliders("Absorption", absorption, 1, "%.2f")) {
        material.absorption = absorption;
        changed = true;
    }
    changed |= optionalSlider("scattering", material.scattering, preset.scattering, 1, "%.2f");
    hint("0 reflects as a mirror does, and 1 evenly in all directions");
    return changed;
}

// The names that objects and mesh files use, and the scene does not define.
std::vector<std::string> undefinedMaterials(Workbench& bench) {
    const scene::Scene& edited = bench.scene();
    std::set<std::string> used, files;
    for (const scene::Object& object : edited.objects) {
        used.insert(object.material);
        try {
            if (!object.mesh.empty() && files.insert(object.mesh).second) {
                const scene::Mesh mesh = scene::loadMesh(scene::resolvePath(edited, object.mesh));
                used.insert(mesh.materials.begin(), mesh.materials.end());
            }
        } catch (const scene::Error& error) {
            bench.say(error.what());
        }
    }
    std::erase_if(used,
                  [&](const std::string& name) { return name.empty() || defines(edited, name); });
    return {used.begin(), used.end()};
}

bool editMaterials(Workbench& bench) {
    static size_t chosen = 0;
    static std::vector<std::string> undefined;
    std::vector<scene::Material>& materials = bench.scene().materials;
    rows("##materials", chosen, materials.size(), [&](size_t row) { return materials[row].name; });
    if (ImGui::Button("Define one that the level uses")) {
        undefined = undefinedMaterials(bench);
        ImGui::OpenPopup("undefined");
    }
    bool changed = false;
    if (ImGui::BeginPopup("undefined")) {
        ImGui::TextUnformatted(undefined.empty() ? "All are defined already."
                                                 : "Not yet defined by the scene:");
        if (size_t row = undefined.size();
            !undefined.empty() &&
            rows("##names", row, undefined.size(), [](size_t at) { return undefined[at]; })) {
            chosen = materials.size();
            scene::Material& added = materials.emplace_back();
            added.name = undefined[row];
            added.preset = std::ranges::count(presets(), added.name) > 0 ? added.name : "";
            changed = true;
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    ImGui::PushID("material");
    changed |= chosen < materials.size() && editMaterial(materials[chosen]);
    ImGui::PopID();
    return changed;
}

} // namespace

void showLevel(Workbench& bench) {
    if (std::ranges::any_of(bench.scene().objects, &scene::Object::door) && section("Doors")) {
        editDoors(bench);
    }
    bool changed = section("Objects") && editObject(bench);
    changed |= section("Materials") && editMaterials(bench);
    if (changed) {
        bench.document.touch();
    }
}

} // namespace earshot::viewer
