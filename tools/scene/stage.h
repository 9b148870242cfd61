#pragma once

#include "scene/mesh_table.h"
#include "scene/recording.h"

namespace earshot::scene {

// A scene's things in a world, which may have any conventions and hold other things too.
class Stage {
public:
    // A thing that a recording lacks at the current moment gets the id 0. With `keepsAbsent` it
    // stays in the world instead: an object is disabled, a source is stopped, and a listener is
    // kept if the world has room for all of them.
    Stage(EarshotWorld* world, Warn warn, bool keepsAbsent = false);

    // Makes the world match the scene at `moment`, keeping each id by its place in its list. Throws
    // Error, and may then have applied a part.
    void apply(const Scene& scene, Moment moment);
    // The same for one thing of the scene that was last applied.
    void put(const Scene& scene, Subject subject, size_t index, Moment moment);
    // Destroys everything that it made.
    void clear();
    // See PlayerOptions::stampOf.
    void stampMeshesBy(decltype(MeshTable::stampOf) stampOf) {
        meshes_.stampOf = std::move(stampOf);
    }
    // Lets go of the meshes' ids, for a world that outlives the stage.
    void releaseMeshes() { meshes_.clear(); }

    // What an object took from its file, or null for a box.
    const Mesh* meshOf(size_t object) const {
        return loaded_.at(placed_.at(object).mesh).mesh.get();
    }
    // The pose of an object's mesh, which may have a pivot or an origin of its own, when the scene
    // gives the object this pose.
    EarshotPose meshPose(size_t object, EarshotPose pose) const;

    const std::vector<EarshotObject>& objects() const { return objects_; }
    const std::vector<EarshotEnvironment>& environments() const { return environments_; }
    const std::vector<EarshotListener>& listeners() const { return listeners_; }
    const std::vector<EarshotSource>& sources() const { return sources_; }
    const std::set<size_t>& presentSources() const { return presentSources_; }

private:
    // How an object now stands.
    struct Placed {
        size_t mesh = 0; // in loaded_
        Vec3 scale{};
    };

    void loadMeshes(const Scene& scene);
    void resizeFor(const Scene& scene);
    const std::vector<size_t>& objectsNamed(const std::string& name, const char* key) const;
    void putObject(const Object& entry, size_t index, Moment moment);
    void putEnvironment(const Environment& entry, size_t index, Moment moment);
    void putListener(const Listener& listener, size_t index, Moment moment);
    void putSource(const Source& entry, size_t index, Moment moment);
    void putVolume(const Volume& volume);

    EarshotWorld* world_;
    bool keepsAbsent_;
    Conversion conversion_;
    MaterialTable materials_;
    MeshTable meshes_;
    std::vector<MeshTable::Loaded> loaded_; // for each object, and then for their revisions
    std::map<std::pair<size_t, uint32_t>, size_t> revisedMeshes_; // by object and revision
    std::vector<Placed> placed_;
    std::map<std::string, std::vector<size_t>> objectsByName_;
    std::set<size_t> presentSources_;
    std::optional<EarshotVolume> volume_;
    std::vector<EarshotObject> objects_;
    std::vector<EarshotEnvironment> environments_;
    std::vector<EarshotListener> listeners_;
    std::vector<EarshotSource> sources_;
};

} // namespace earshot::scene
