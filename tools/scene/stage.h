#pragma once

#include "scene/mesh_table.h"

namespace earshot::scene {

// A scene's things in a world, which may have any conventions and hold other things too.
class Stage {
public:
    Stage(EarshotWorld* world, Warn warn);

    // Makes the world match the scene at `time`, keeping each id by its place in its list. Throws
    // Error, and may then have applied a part.
    void apply(const Scene& scene, double time);
    // Destroys everything that it made.
    void clear();
    // Lets go of the meshes' ids, for a world that outlives the stage.
    void releaseMeshes() { meshes_.clear(); }

    // What an object took from its file, or null for a box.
    const Mesh* meshOf(size_t object) const { return loaded_.at(object).mesh.get(); }
    // The pose of an object's mesh, which may have a pivot or an origin of its own, when the scene
    // gives the object this scale and pose.
    EarshotPose meshPose(size_t object, Vec3 scale, EarshotPose pose) const;

    const std::vector<EarshotObject>& objects() const { return objects_; }
    const std::vector<EarshotEnvironment>& environments() const { return environments_; }
    const std::vector<EarshotListener>& listeners() const { return listeners_; }
    const std::vector<EarshotSource>& sources() const { return sources_; }

private:
    void applyObjects(const Scene& scene, double time);
    void applyEnvironments(const Scene& scene);
    void applyListeners(const Scene& scene, double time);
    void applySources(const Scene& scene, double time);
    void applyVolume(const Volume& volume);

    EarshotWorld* world_;
    Conversion conversion_;
    MaterialTable materials_;
    MeshTable meshes_;
    std::vector<MeshTable::Loaded> loaded_; // for each object
    std::optional<EarshotVolume> volume_;
    std::vector<EarshotObject> objects_;
    std::vector<EarshotEnvironment> environments_;
    std::vector<EarshotListener> listeners_;
    std::vector<EarshotSource> sources_;
};

} // namespace earshot::scene
