// Gathers the changes to objects, and makes at most one new immutable Level from them in each
// update.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

struct ObjectState {
    std::shared_ptr<const Mesh> mesh;
    Mat3 linear{1}; // rotation times scale: invertible, and may mirror
    Vec3 position{0};
    Vector<Material> materials; // by slot; slots past its end are opaque
    std::uint32_t layerBit = 1;
    float openness = 0; // counts only for a door
    bool door = false;
    bool raysOnly = false;

    bool operator==(const ObjectState&) const = default;
};

class LevelBuilder {
public:
    // Adds an enabled object, or replaces it. Setting the same state again changes nothing.
    void set(ObjectId id, ObjectState state);
    // Call when an object is destroyed or disabled. An unknown id is ignored.
    void remove(ObjectId id);

    // Call once in each update with its time step, even if nothing was set. Returns the same
    // pointer as before if nothing changed. If it throws, the changes wait for the next call.
    const std::shared_ptr<const Level>& commit(double seconds);
    // The level as last committed, which is empty at first.
    const std::shared_ptr<const Level>& level() const { return level_; }

private:
    struct Change {
        ObjectId id = 0;
        const Body* before = nullptr;
        std::shared_ptr<const Body> after;
    };

    Vector<Change> gatherChanges(double now) const;
    static void record(const Change& change, Vector<ChangeLog::Entry>& entries);
    // Divides the bodies between the settled and the recent set of `next`. Returns the new waste_.
    std::size_t arrange(Level& next, std::span<const Change> changes, double now) const;

    HashMap<ObjectId, ObjectState> pending_; // a state with no mesh means removal
    std::shared_ptr<const Level> level_ = makeShared<Level>();
    double clock_ = 0;
    // The cost so far, in bodies, of not rebuilding the settled set. It is rebuilt once this
    // reaches its size.
    std::size_t waste_ = 0;
};

} // namespace earshot::detail
