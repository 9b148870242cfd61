// A thing's definition at one moment, packed so that it is cheap to take and to compare.
#pragma once

#include "api/watch.h"
#include "scene/library/describer.h"
#include "scene/recording.h"

#include <memory_resource>

namespace earshot::scene {

// A mesh that a recording refers to. Its triangles are copied only when the world lets go of them.
struct KeptMesh {
    KeptMesh(uint64_t meshId, const EarshotMeshDef& def, std::pmr::memory_resource* memory);

    static size_t bytesToCopy(const EarshotMeshDef& def);
    void copy(const EarshotMeshDef& def);
    // Of the copy. It has no materials.
    EarshotMeshDef definition() const;

    uint64_t id;
    size_t users = 0; // objects in the world
    bool copied = false;
    std::pmr::vector<EarshotMaterial> materials; // taken at once, since the world forgets dead ones
    std::pmr::vector<float> vertices;
    std::pmr::vector<uint32_t> indices;
    std::pmr::vector<uint16_t> faceMaterials;
};

struct Snapshot {
    // The API's structs and what they point to, less the values that are in a Reading.
    std::pmr::string bytes;
    std::shared_ptr<KeptMesh> mesh; // an object's
};
using SharedSnapshot = std::shared_ptr<const Snapshot>;

// The values of a definition that games change in every frame.
struct Reading {
    float level = 0; // openness or gain
    bool on = false; // enabled or playing
    std::optional<EarshotPose> carrier;
    uint64_t mesh = 0;
};

// Takes snapshots in the host's units and axes. It is for a watcher, which sees no origin shift.
class SnapshotTaker {
public:
    explicit SnapshotTaker(const EarshotWorld* world)
        : world_(world), toScene_(Conversion::toWorld(world).inverse()) {}

    // Reads a thing into bytes(). The carrier is as a pose in an EarshotChange.
    Reading take(Subject subject, uint64_t id);
    std::string_view bytes() const { return bytes_; }

private:
    template <typename Item> void pack(const Item* items, size_t count = 1);
    template <typename Def> void packNamed(Def& def);
    void packShape(EarshotShape shape);
    Reading packSource(EarshotSource id);
    EarshotPose carrierAt(EarshotPose pose) const;

    const EarshotWorld* world_;
    Conversion toScene_;
    std::string bytes_;
};

struct Unpacked {
    Definition definition; // with no name, pose or mesh
    std::string label;     // the game's name for it
};
Unpacked unpack(Subject subject, const Snapshot& snapshot, const Describer& describer);

} // namespace earshot::scene
