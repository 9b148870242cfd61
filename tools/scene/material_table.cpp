#include "scene/material_table.h"

#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/pattern.h"
#include "scene/scene_file.h"
#include "scene/surface_types.h"
#include "scene/text.h"

#include <algorithm>
#include <cstring>

namespace earshot::scene {
namespace {

std::vector<std::string_view> presetNames() {
    std::vector<std::string_view> names;
    while (const char* name = earshot_material_preset_name(static_cast<uint32_t>(names.size()))) {
        names.emplace_back(name);
    }
    return names;
}

bool isPreset(const std::string& name) {
    const auto names = presetNames();
    return std::find(names.begin(), names.end(), folded(name)) != names.end();
}

} // namespace

EarshotMaterialDef MaterialTable::defOf(const Material& material) const {
    EarshotMaterialDef def;
    earshot_material_def_init(&def, sizeof def);
    if (!material.preset.empty()) {
        if (!isPreset(material.preset)) {
            throw Error("unknown preset " + inQuotes(material.preset) +
                        suggestion(material.preset, presetNames()));
        }
        check(earshot_material_preset(folded(material.preset).c_str(), unitsPerMetre_, &def));
    }
    // Either of these is derived from the other, so giving one replaces both of the preset's.
    if (material.obstruction || material.transmissionLoss) {
        def.obstruction = material.obstruction.value_or(EARSHOT_DEFAULT);
        for (size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            def.transmission_loss[band] =
                material.transmissionLoss ? (*material.transmissionLoss)[band] : EARSHOT_DEFAULT;
        }
    }
    if (material.absorption) {
        std::copy(material.absorption->begin(), material.absorption->end(), def.absorption);
    }
    def.scattering = material.scattering.value_or(def.scattering);
    if (material.thickness) {
        def.thickness = *material.thickness * unitsPerMetre_;
    }
    if (material.passable) {
        def.passable = *material.passable ? 1 : 0;
    }
    return def;
}

EarshotMaterial MaterialTable::put(const Material& material) {
    EarshotMaterialDef def = defOf(material);
    auto& [name, entry] = *entries_.try_emplace(material.name).first;
    def.name = name.c_str();
    if (entry.id.id == 0) {
        check(earshot_material_create(world_, &def, &entry.id));
    } else if (std::memcmp(&def, &entry.def, sizeof def) != 0) {
        check(earshot_material_set(world_, entry.id, &def));
    }
    entry.def = def;
    entry.used = true;
    return entry.id;
}

void MaterialTable::destroy(const std::string& name) {
    if (EarshotMaterial& id = entries_.at(name).id; id.id != 0) {
        destroyed_.insert(id.id);
        check(earshot_material_destroy(world_, id));
        id = {};
    }
}

void MaterialTable::define(const Scene& scene) {
    for (auto& [name, entry] : entries_) {
        entry.used = false;
    }
    defined_.clear();
    destroyed_.clear();
    definedByFoldedName_.clear();
    matchedNames_.clear();
    patterns_.clear();
    const auto add = [&](const Material& material) {
        defined_[material.name] = put(material);
        definedByFoldedName_.emplace(folded(material.name), material.name);
    };
    for (const Material& material : scene.materials) {
        within("materials." + material.name, [&] { add(material); });
        for (const std::string& pattern : material.match) {
            if (pattern.find('*') == pattern.npos) {
                matchedNames_.emplace(folded(pattern), defined_.at(material.name));
            } else {
                patterns_.emplace_back(folded(pattern), defined_.at(material.name));
            }
        }
    }
    if (scene.surfaceTypes.empty()) {
        return;
    }
    const auto overriding = definedByFoldedName_;
    within("surface_types", [&] {
        const std::string path = resolvePath(scene, scene.surfaceTypes);
        for (const Material& material :
             parseSurfaceTypes(readFile(path, limits::sceneBytes), path, warn_)) {
            if (!defined_.contains(material.name) && overriding.count(folded(material.name)) != 1) {
                add(material);
            }
        }
    });
}

EarshotMaterial MaterialTable::forFaces(const std::string& name) const {
    if (const EarshotMaterial own = named(name); own.id != 0 || name.empty()) {
        return own;
    }
    const std::string lower = folded(name);
    if (const auto listed = matchedNames_.find(lower); listed != matchedNames_.end()) {
        return listed->second;
    }
    for (const auto& [pattern, material] : patterns_) {
        if (fitsPattern(lower, pattern)) {
            return material;
        }
    }
    return {};
}

EarshotMaterial MaterialTable::named(const std::string& name) const {
    if (const auto exact = defined_.find(name); exact != defined_.end()) {
        return exact->second;
    }
    const std::string lower = folded(name);
    return definedByFoldedName_.count(lower) == 1
               ? defined_.at(definedByFoldedName_.find(lower)->second)
               : EarshotMaterial{};
}

EarshotMaterial MaterialTable::forObject(const std::string& name) {
    if (name.empty()) {
        return {};
    }
    if (const EarshotMaterial own = named(name); own.id != 0) {
        return destroyed_.contains(own.id) ? EarshotMaterial{} : own;
    }
    std::vector<std::string_view> known;
    for (auto [match, end] = definedByFoldedName_.equal_range(folded(name)); match != end;
         ++match) {
        known.push_back(match->second);
    }
    if (!known.empty()) {
        throw Error(inQuotes(name) + " could be any of " + listOf(known));
    }
    if (isPreset(name)) {
        Material builtIn;
        builtIn.name = builtIn.preset = folded(name);
        return put(builtIn);
    }
    for (const auto& [each, id] : defined_) {
        known.push_back(each);
    }
    const auto presets = presetNames();
    known.insert(known.end(), presets.begin(), presets.end());
    throw Error("unknown material " + inQuotes(name) + suggestion(name, known));
}

void MaterialTable::dropUnused() {
    std::erase_if(entries_, [&](const auto& named) {
        if (!named.second.used && named.second.id.id != 0) {
            earshot_material_destroy(world_, named.second.id);
        }
        return !named.second.used;
    });
}

void MaterialTable::clear() {
    for (auto& [name, entry] : entries_) {
        entry.used = false;
    }
    dropUnused();
}

} // namespace earshot::scene
