// The mutable side of the level: it gathers changes, and makes one immutable Level an update.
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
    // Adds an enabled object, or replaces it. Setting what it already is changes nothing.
    void set(ObjectId id, ObjectState state);
    // For an object that is destroyed or disabled. An unknown id is ignored.
    void remove(ObjectId id);

    // Once an update, with its time step, whether or not anything was set. Gives the same pointer
    // as before if nothing changed. If it throws, the changes wait for the next call.
    const std::shared_ptr<const Level>& commit(double seconds);
    // As last committed: at first, an empty level.
    const std::shared_ptr<const Level>& level() const { return level_; }

private:
    struct Change {
        ObjectId id = 0;
        const Body* before = nullptr;
        std::shared_ptr<const Body> after;
    };

    Vector<Change> gatherChanges(double now) const;
    static void record(const Change& change, Vector<ChangeLog::Entry>& entries);
    // Returns the new waste.
    std::size_t arrange(Level& next, std::span<const Change> changes, double now) const;

    HashMap<ObjectId, ObjectState> pending_; // with no mesh: removed
    std::shared_ptr<const Level> level_ = makeShared<Level>();
    double clock_ = 0;
    // What it has cost, in bodies, not to make the settled set anew.
    std::size_t waste_ = 0;
};

} // namespace earshot::detail
