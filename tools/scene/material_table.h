#pragma once

#include "scene/error.h"
#include "scene/model.h"

#include <map>
#include <set>

namespace earshot::scene {

// A scene's materials in a world, by name: its own, its surface types, and the built-in ones.
// A name matches in any case where only one fits.
class MaterialTable {
public:
    MaterialTable(EarshotWorld* world, float unitsPerMetre, Warn warn)
        : world_(world), unitsPerMetre_(unitsPerMetre), warn_(std::move(warn)) {}

    // Creates or changes each that the scene defines. A name keeps its id from scene to scene.
    void define(const Scene& scene);
    // Creates or changes one.
    EarshotMaterial put(const Material& material);
    // Destroys one. Until the next `define`, anything that names it gets no material.
    void destroy(const std::string& name);
    // For a name in a mesh file: none, unless the scene defines it or a material's `match` fits it.
    EarshotMaterial forFaces(const std::string& name) const;
    // For an object's `material`. Throws Error for an unknown name.
    EarshotMaterial forObject(const std::string& name);
    // Destroys those that have not been defined or asked for since `define`.
    void dropUnused();
    void clear();

private:
    struct Entry {
        EarshotMaterial id{};
        EarshotMaterialDef def{};
        bool used = false;
    };

    EarshotMaterial named(const std::string& name) const;
    EarshotMaterialDef defOf(const Material& material) const;

    EarshotWorld* world_;
    float unitsPerMetre_;
    Warn warn_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, EarshotMaterial> defined_;
    std::set<uint64_t> destroyed_; // ids in `defined_` that have been destroyed
    std::multimap<std::string, std::string> definedByFoldedName_;
    // From `match`, folded: the plain names, and the patterns in the scene's order.
    std::map<std::string, EarshotMaterial> matchedNames_;
    std::vector<std::pair<std::string, EarshotMaterial>> patterns_;
};

} // namespace earshot::scene
