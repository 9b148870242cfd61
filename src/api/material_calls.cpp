#include "acoustics/presets.h"
#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

template <>
constexpr std::size_t earshot::detail::firstSize<EarshotMaterialDef> = offsetof(EarshotMaterialDef,
                                                                                scattering);

namespace {

constexpr EarshotMaterialDef materialDefaults = [] {
    EarshotMaterialDef def{};
    def.size = sizeof(def);
    def.obstruction = EARSHOT_DEFAULT;
    std::ranges::fill(def.transmission_loss, EARSHOT_DEFAULT);
    std::ranges::copy(Material{}.absorption.values, def.absorption);
    def.scattering = Material{}.scattering;
    return def;
}();

MaterialEntry readMaterial(const Conventions& host, const EarshotMaterialDef* given) {
    MaterialEntry entry;
    entry.def = readStruct(given, materialDefaults, "def");
    const EarshotMaterialDef& def = entry.def;
    Material& material = entry.material;
    const bool hasLoss =
        std::ranges::count(def.transmission_loss, EARSHOT_DEFAULT) != EARSHOT_BAND_COUNT;
    for (std::size_t band = 0; band < bandCount; ++band) {
        requireRange(def.absorption[band], 0, 1, "absorption");
        material.absorption[band] = def.absorption[band];
        if (hasLoss) {
            requireRange(def.transmission_loss[band], 0, anyFloat, "transmission_loss");
            material.loss[band] = std::min(def.transmission_loss[band], silentLoss);
        }
    }
    if (def.obstruction == EARSHOT_DEFAULT) {
        material.obstruction = obstructionFromLoss(material.loss);
    } else {
        requireRange(def.obstruction, 0, 1, "obstruction");
        material.obstruction = def.obstruction;
        material.loss = hasLoss ? material.loss : lossFromObstruction(def.obstruction);
    }
    requireRange(def.thickness, 0, anyFloat, "thickness");
    // An opaque material ignores thickness, so that even a thin piece stays opaque.
    material.thickness = material.loss == Bands(silentLoss) ? 0 : host.shortMetres(def.thickness);
    material.passable = readFlag(def.passable, "passable");
    requireRange(def.scattering, 0, 1, "scattering");
    material.scattering = def.scattering;
    require(def.reserved == 0, "reserved must be 0");
    entry.name = readName(def.name);
    entry.def.name = entry.name.text();
    return entry;
}

} // namespace

EarshotStatus earshot_material_def_init(EarshotMaterialDef* def, size_t size) {
    return initStruct(__func__, def, size, materialDefaults);
}

const char* earshot_material_preset_name(uint32_t index) {
    return index < presets().size() ? presets()[index].name : nullptr;
}

EarshotStatus earshot_material_preset(const char* name, float units_per_metre,
                                      EarshotMaterialDef* def) {
    return guarded(__func__, [&] {
        required(name, "name");
        requireRange(units_per_metre, 1e-3, 1e6, "units_per_metre");
        const std::span<const Preset> all = presets();
        const auto preset = std::ranges::find_if(
            all, [&](const Preset& each) { return std::strcmp(each.name, name) == 0; });
        if (preset == all.end()) {
            fail(EARSHOT_INVALID_ARGUMENT, "no built-in material is named \"%.100s\"", name);
        }
        EarshotMaterialDef filled = materialDefaults;
        std::ranges::copy(preset->loss, filled.transmission_loss);
        std::ranges::copy(preset->absorption, filled.absorption);
        filled.scattering = preset->scattering;
        filled.thickness = preset->thickness * units_per_metre;
        filled.passable = preset->passable ? 1 : 0;
        filled.name = preset->name;
        writeStruct(def, filled, "def");
    });
}

EarshotStatus earshot_material_create(EarshotWorld* world, const EarshotMaterialDef* def,
                                      EarshotMaterial* material) {
    return withWorld(__func__, world, [&](World& w) {
        required(material, "material");
        material->id = w.geometry.addMaterial(readMaterial(w.host, def));
        world->watcher.tell(EARSHOT_SUBJECT_MATERIAL, EARSHOT_CHANGE_CREATED, material->id);
    });
}

EarshotStatus earshot_material_set(EarshotWorld* world, EarshotMaterial material,
                                   const EarshotMaterialDef* def) {
    return withWorld(__func__, world, [&](World& w) {
        w.geometry.setMaterial(material.id, readMaterial(w.host, def));
        world->watcher.tell(EARSHOT_SUBJECT_MATERIAL, EARSHOT_CHANGE_SET, material.id);
    });
}

EarshotStatus earshot_material_get(const EarshotWorld* world, EarshotMaterial material,
                                   EarshotMaterialDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        writeStruct(def, w.geometry.materials().get(material.id).def, "def");
    });
}

EarshotStatus earshot_material_destroy(EarshotWorld* world, EarshotMaterial material) {
    return withWorld(__func__, world, [&](World& w) {
        w.geometry.removeMaterial(material.id);
        world->watcher.tell(EARSHOT_SUBJECT_MATERIAL, EARSHOT_CHANGE_DESTROYED, material.id);
    });
}

EarshotStatus earshot_material_list(const EarshotWorld* world, EarshotMaterial* ids,
                                    uint32_t capacity, uint32_t* count) {
    return withWorld(__func__, world, [&](const World& w) {
        listIds(w.geometry.materials(), ids, capacity, count);
    });
}
