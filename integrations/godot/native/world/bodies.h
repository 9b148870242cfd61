// Every body of the level. Godot tells only a node's own script that it has moved, so transforms
// are polled: those of doors and of what moved lately in every frame, and the rest in turns.
#pragma once

#include <list>
#include <unordered_map>

#include "world/body.h"

namespace earshot::godot {

class Bodies {
public:
    explicit Bodies(EarshotWorld* world) : world_(world) {}

    // These are called by the scripts, which destroy a body before its node leaves the tree.
    uint64_t create(const Variant& options);
    void destroy(uint64_t id);
    // `rows` is laid out as a MultiMesh's buffer: `stride` floats an instance, which start with
    // the three rows of its matrix. `inner` places the mesh within each instance.
    void setInstances(uint64_t id, const Variant& rows, size_t stride, const Transform3D& inner);
    void setOpenness(uint64_t id, float openness) { at(id)->body.setOpenness(openness); }

    void follow(double seconds);

    uint64_t count() const { return byId_.size(); }
    // The most frames that can pass before a body at rest is seen to move.
    uint64_t latencyFrames() const;

private:
    struct Entry {
        Entry(EarshotWorld* world, const Variant& options) : body(world, options) {}

        Body body;
        bool isMoving = false;
        double restSeconds = 0;
    };
    using List = std::list<Entry>;

    List::iterator at(uint64_t id) const;

    EarshotWorld* world_;
    List moving_;
    List resting_; // the first has waited longest for its turn
    std::unordered_map<uint64_t, List::iterator> byId_;
    uint64_t lastId_ = 0;
};

} // namespace earshot::godot
