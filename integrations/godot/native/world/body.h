// One mesh of one node, with an object in the world for each of its instances.
#pragma once

#include <earshot/earshot.hpp>

#include "engine/variant.h"

namespace earshot::godot {

class Body {
public:
    // `options` has the node, its name, the mesh, and `door` and `rays_only`. The mesh must outlive
    // the body.
    Body(EarshotWorld* world, const Variant& options);
    Body(const Body&) = delete;
    Body& operator=(const Body&) = delete;
    ~Body();

    // Takes each instance's transform in the node's space. One that was there before keeps its
    // object, so the library maps again only what has changed.
    void setInstances(std::span<const Transform3D> transforms);
    void setOpenness(float openness);
    // Reads the node's transform, and says whether it has changed.
    bool follow();

    bool isDoor() const { return def_.door != 0; }

private:
    struct Instance {
        Transform3D local;
        EarshotObject object{};
        Decomposition placed;
        Basis distortion; // that its own copy of the mesh has, if it is Distorted
    };

    std::vector<Instance> replace(std::span<Instance> old, std::span<const Transform3D> transforms);
    void place(Instance& instance);
    void create(Instance& instance, const Transform3D& transform, const Decomposition& parts);
    EarshotMesh distortedMesh(const Basis& basis) const;
    void remove(Instance& instance);

    EarshotWorld* world_;
    NodeRef node_;
    std::string name_;
    ObjectDef def_;
    Transform3D transform_;
    std::vector<Instance> instances_;
    bool warned_ = false;
};

} // namespace earshot::godot
