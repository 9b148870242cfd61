// Materials and meshes. The scripts hold them by the library's own ids.
#pragma once

#include <earshot/earshot.hpp>

#include "engine/variant.h"

namespace earshot::godot {

class Assets {
public:
    explicit Assets(EarshotWorld* world) : world_(world) {}

    // An Array with a Dictionary of fields for each built-in material.
    static Variant presets();

    uint64_t createMaterial();
    void setMaterial(uint64_t id, const Variant& options);
    void destroyMaterial(uint64_t id);

    // `surfaces` is an Array of Dictionaries, each with vertices, indices and a material. Gives 0,
    // and a warning that has the name, if the library refuses the mesh.
    uint64_t createMesh(const Variant& surfaces, const std::string& name);
    void destroyMesh(uint64_t id);

private:
    EarshotWorld* world_;
};

} // namespace earshot::godot
