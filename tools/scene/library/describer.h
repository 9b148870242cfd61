// The API's definitions as a scene's entries, for a dump or a recording.
#pragma once

#include "scene/conventions.h"
#include "scene/mesh_file.h"
#include "scene/recording.h"

#include <map>
#include <set>

namespace earshot::scene {

// Makes valid, unique names. A game's may be missing, repeated, or unfit for a scene or OBJ file.
class UniqueNames {
public:
    explicit UniqueNames(const char* noun) : noun_(noun) {}

    std::string take(const char* label);

private:
    std::string noun_;
    std::set<std::string> taken_{"extras"};
    std::map<std::string, size_t> repeats_;
};

// `pose` is in the scene's units and axes.
void setPose(Motion& motion, EarshotPose pose);

class Describer {
public:
    explicit Describer(const EarshotWorld* world);

    const Conversion& toScene() const { return toScene_; }
    double unitsPerMetre() const { return unitsPerMetre_; }

    // A name that no other of its kind has. Definitions that hold the id will use it.
    std::string takeName(Subject subject, uint64_t id, const char* label);

    // These leave the entry's name, and an object's mesh, to the caller.
    EarshotSettings describe(const EarshotSettings& def) const;
    Volume describe(const EarshotVolume& def) const;
    Material describe(const EarshotMaterialDef& def) const;
    Object describe(const EarshotObjectDef& def) const;
    Environment describe(const EarshotEnvironmentDef& def) const;
    Listener describe(const EarshotListenerDef& def) const;
    Source describe(const EarshotSourceDef& def) const;
    Mesh describe(const EarshotMeshDef& def, const Conversion& forVertices) const;

private:
    // Empty for an id that has none.
    std::string nameOf(Subject subject, uint64_t id) const;
    void setLength(float& metres, float hostLength) const;
    Shape shapeOf(const EarshotShape& def) const;
    void setAttenuation(Source& source, const EarshotAttenuation& def) const;
    void setOcclusion(Occlusion& occlusion, const EarshotSourceDef& def) const;

    Conversion toScene_;
    double unitsPerMetre_;
    std::map<Subject, UniqueNames> taken_;
    std::map<std::pair<Subject, uint64_t>, std::string> names_;
};

} // namespace earshot::scene
