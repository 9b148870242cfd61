#include "viewer/level_edits.h"
#include "viewer/material_edits.h"
#include "viewer/panels.h"
#include "viewer/recorded_edits.h"
#include "viewer/widgets.h"

#include <algorithm>

namespace earshot::viewer {
namespace {

scene::Bands bandsOf(const float* values) {
    scene::Bands bands{};
    std::transform(values, values + bands.size(), bands.begin(),
                   [](float value) { return std::max(value, 0.F); });
    return bands;
}

bool editMaterial(scene::Material& material) {
    bool changed = choice("preset", material.preset, presetNames(), "none");
    if (changed && !material.preset.empty()) { // or the old values would hide it
        scene::Material plain;
        plain.name = material.name;
        plain.preset = material.preset;
        plain.match = material.match;
        plain.recorded = material.recorded;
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

void showNodes(Workbench& bench, Pick& picked) {
    text("node", picked.pattern);
    hint("A name in the mesh file, or a pattern in which * stands for any text");
    const auto node = std::ranges::find(picked.nodes, picked.pattern, &Pick::Node::name);
    ImGui::BeginDisabled(picked.nodes.end() - node < 2);
    if (toggle("Parent", false, "Take the node that holds this one")) {
        picked.pattern = node[1].name;
    }
    ImGui::EndDisabled();
    if (toggle("Make it a door", false, "Shift+O")) {
        makeDoorOfPickedNodes(bench);
    }
    if (toggle("Leave it out", false, "X. The object's panel lists what is left out")) {
        leaveOutPickedNodes(bench);
    }
    ImGui::NewLine();
}

void showPicked(Workbench& bench, uint32_t slot) {
    const picture::Solid solid(bench.world(), bench.document.player().objects()[bench.object]);
    const Finish finish = finishOf(bench, solid, slot);
    reading("object", objectName(bench.scene(), bench.object));
    if (!bench.scene().objects[bench.object].mesh.empty()) {
        const std::string& name = bench.picked->material;
        reading("faces' name", name.empty() ? "none in the file" : name);
    }
    reading("mean loss", lossText(finish.loss));
    if (chooser("material", finish.material.empty() ? "none: assign one" : finish.material)) {
        bench.ask(Question::Material);
    }
    hint("Assign another (G)");
    if (solid.def.obstruction >= 0) {
        note("The object's obstruction is in place of its materials' loss.");
    }
    const std::vector<scene::Material>& all = bench.scene().materials;
    const auto own = std::ranges::find(all, finish.material, &scene::Material::name);
    if (std::exchange(bench.picked->shown, finish.material) != finish.material &&
        own != all.end()) {
        bench.material = static_cast<size_t>(own - all.begin());
    }
    if (!bench.picked->nodes.empty()) {
        showNodes(bench, *bench.picked);
    }
}

// So that none is missed in a level with hundreds.
void showUnassigned(Workbench& bench) {
    std::vector<std::string> bare;
    for (const auto& [name, material] : faceNames(bench)) {
        if (material.empty()) {
            bare.push_back(name);
        }
    }
    if (bare.empty() ||
        !section(fmt::format("Names with no material: {}###bare", bare.size()).c_str())) {
        return;
    }
    size_t row =
        bench.picked ? std::ranges::find(bare, bench.picked->material) - bare.begin() : bare.size();
    if (rows("##bare", row, bare.size(), [&](size_t at) { return bare[at]; })) {
        pickFacesNamed(bench, bare[row]);
    }
}

void editMaterials(Workbench& bench) {
    std::vector<scene::Material>& materials = bench.scene().materials;
    rows("##materials", bench.material, materials.size(),
         [&](size_t row) { return materials[row].name; });
    if (std::string like; choice("add one like", like, materialChoices(bench.scene()), nullptr)) {
        addMaterial(bench, like);
    }
    if (bench.material >= materials.size()) {
        return;
    }
    ImGui::Separator();
    ImGui::PushID(static_cast<int>(bench.material));
    scene::Material& material = materials[bench.material];
    if (std::string name = material.name; text("name", name) && !name.empty()) {
        if (!faceNamesFitting(bench, material.name).empty()) {
            material.match.push_back(material.name); // or those faces would lose it
        }
        renameMaterial(bench, bench.material, name);
    }
    bool changed = names("for faces", material.match);
    hint("match: names in mesh files, with commas between. * stands for any text");
    editAsPlayed(bench, material, material.recorded, [&] { changed |= editMaterial(material); });
    ImGui::PopID();
    if (changed) {
        bench.document.touch();
    }
    if (ImGui::Button("Delete this material")) {
        eraseMaterial(bench, bench.material);
    }
}

} // namespace

void showMaterials(Workbench& bench) {
    if (const std::optional<uint32_t> slot = pickedSlot(bench)) {
        showPicked(bench, *slot);
    } else {
        note("Click a surface to see its material, and to assign another.");
    }
    showUnassigned(bench);
    if (section("The scene's materials")) {
        editMaterials(bench);
    }
}

} // namespace earshot::viewer
