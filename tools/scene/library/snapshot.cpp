#include "scene/library/snapshot.h"

#include <cstring>
#include <utility>

namespace earshot::scene {
namespace {

template <typename Def> Def sizedDef() {
    Def def{};
    def.size = sizeof def;
    return def;
}

// Takes values from a snapshot's bytes, in the order in which they were packed.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

    template <typename Item> std::vector<Item> list(size_t count) {
        std::vector<Item> items(count);
        bytes_.remove_prefix(
            bytes_.copy(reinterpret_cast<char*>(items.data()), count * sizeof(Item)));
        return items;
    }
    template <typename Item> Item one() { return list<Item>(1)[0]; }
    template <typename Def> Def named(std::string& label) {
        const Def def = one<Def>();
        label = bytes_.substr(0, bytes_.find('\0'));
        bytes_.remove_prefix(label.size() + 1);
        return def;
    }
    // It lasts as long as this does.
    const EarshotShape* shape() {
        shape_ = one<EarshotShape>();
        points_ = list<double>(size_t{2} * shape_.point_count);
        shape_.points = points_.data();
        return &shape_;
    }
    bool isEmpty() const { return bytes_.empty(); }

private:
    std::string_view bytes_;
    EarshotShape shape_{};
    std::vector<double> points_;
};

Source unpackSource(Unpacker& from, std::string& label, const Describer& describer) {
    auto def = from.named<EarshotSourceDef>(label);
    auto attenuation = from.one<EarshotAttenuation>();
    const auto curve = from.list<EarshotCurvePoint>(attenuation.point_count);
    const auto probes = from.list<Vec3>(def.probe_count);
    const auto ignore = from.list<EarshotObject>(def.ignore_count);
    attenuation.points = curve.data();
    def.attenuation = &attenuation;
    def.probes = probes.data();
    def.ignore = ignore.data();
    def.area = from.isEmpty() ? nullptr : from.shape();
    return describer.describe(def);
}

} // namespace

KeptMesh::KeptMesh(uint64_t meshId, const EarshotMeshDef& def, std::pmr::memory_resource* memory)
    : id(meshId), materials(def.materials, def.materials + def.material_count, memory),
      vertices(memory), indices(memory), faceMaterials(memory) {}

size_t KeptMesh::bytesToCopy(const EarshotMeshDef& def) {
    const size_t perFace = 3 * sizeof(uint32_t) + (def.face_materials ? sizeof(uint16_t) : 0);
    return 3 * sizeof(float) * def.vertex_count + perFace * def.triangle_count;
}

void KeptMesh::copy(const EarshotMeshDef& def) {
    vertices.assign(def.vertices, def.vertices + size_t{3} * def.vertex_count);
    indices.assign(def.indices, def.indices + size_t{3} * def.triangle_count);
    if (def.face_materials != nullptr) {
        faceMaterials.assign(def.face_materials, def.face_materials + def.triangle_count);
    }
    copied = true;
}

EarshotMeshDef KeptMesh::definition() const {
    auto def = sizedDef<EarshotMeshDef>();
    def.vertex_count = static_cast<uint32_t>(vertices.size() / 3);
    def.vertices = vertices.data();
    def.triangle_count = static_cast<uint32_t>(indices.size() / 3);
    def.indices = indices.data();
    def.face_materials = faceMaterials.empty() ? nullptr : faceMaterials.data();
    return def;
}

EarshotPose SnapshotTaker::carrierAt(EarshotPose pose) const {
    return {toScene_.point(pose.position), pose.rotation};
}

// The API's structs have no padding, so equal values make equal bytes.
template <typename Item> void SnapshotTaker::pack(const Item* items, size_t count) {
    bytes_.append(reinterpret_cast<const char*>(items), count * sizeof(Item));
}

template <typename Def> void SnapshotTaker::packNamed(Def& def) {
    const char* name = std::exchange(def.name, nullptr);
    pack(&def);
    bytes_.append(name != nullptr ? name : "") += '\0';
}

void SnapshotTaker::packShape(EarshotShape shape) {
    const double* points = std::exchange(shape.points, nullptr);
    pack(&shape);
    pack(points, size_t{2} * shape.point_count);
}

Reading SnapshotTaker::packSource(EarshotSource id) {
    auto def = sizedDef<EarshotSourceDef>();
    check(earshot_source_get(world_, id, &def));
    Reading reading{std::exchange(def.gain, 1.0F), std::exchange(def.playing, 1) != 0, {}, 0};
    if (std::exchange(def.anchored, 0) != 0) {
        reading.carrier = carrierAt(def.anchor_pose);
    }
    def.pose = def.anchor_pose = {};
    EarshotAttenuation attenuation = *std::exchange(def.attenuation, nullptr);
    const EarshotCurvePoint* curve = std::exchange(attenuation.points, nullptr);
    const Vec3* probes = std::exchange(def.probes, nullptr);
    const EarshotObject* ignore = std::exchange(def.ignore, nullptr);
    const EarshotShape* area = std::exchange(def.area, nullptr);
    packNamed(def);
    pack(&attenuation);
    pack(curve, attenuation.point_count);
    pack(probes, def.probe_count);
    pack(ignore, def.ignore_count);
    if (area != nullptr) {
        packShape(*area);
    }
    return reading;
}

Reading SnapshotTaker::take(Subject subject, uint64_t id) {
    bytes_.clear();
    Reading reading;
    if (subject == Subject::Source) {
        reading = packSource({id});
    } else if (subject == Subject::Object) {
        auto def = sizedDef<EarshotObjectDef>();
        check(earshot_object_get(world_, {id}, &def));
        reading = {
            std::exchange(def.openness, 0.0F), std::exchange(def.enabled, 1) != 0, {}, def.mesh.id};
        def.pose = {};
        packNamed(def);
    } else if (subject == Subject::Listener) {
        auto def = sizedDef<EarshotListenerDef>();
        check(earshot_listener_get(world_, {id}, &def));
        if (std::exchange(def.third_person, 0) != 0) {
            reading.carrier = carrierAt(def.camera);
        }
        def.pose = def.camera = {};
        packNamed(def);
    } else if (subject == Subject::Environment) {
        auto def = sizedDef<EarshotEnvironmentDef>();
        check(earshot_environment_get(world_, {id}, &def));
        const EarshotShape* shape = std::exchange(def.shape, nullptr);
        packNamed(def);
        packShape(*shape);
    } else if (subject == Subject::Material) {
        auto def = sizedDef<EarshotMaterialDef>();
        check(earshot_material_get(world_, {id}, &def));
        packNamed(def);
    } else if (subject == Subject::Volume) {
        auto def = sizedDef<EarshotVolume>();
        check(earshot_world_get_volume(world_, &def));
        pack(&def);
    } else {
        auto def = sizedDef<EarshotSettings>();
        check(earshot_world_get_settings(world_, &def));
        pack(&def);
    }
    return reading;
}

Unpacked unpack(Subject subject, const Snapshot& snapshot, const Describer& describer) {
    Unpacker from(snapshot.bytes);
    Unpacked result;
    if (subject == Subject::Source) {
        result.definition = unpackSource(from, result.label, describer);
    } else if (subject == Subject::Object) {
        result.definition = describer.describe(from.named<EarshotObjectDef>(result.label));
    } else if (subject == Subject::Listener) {
        result.definition = describer.describe(from.named<EarshotListenerDef>(result.label));
    } else if (subject == Subject::Environment) {
        auto def = from.named<EarshotEnvironmentDef>(result.label);
        def.shape = from.shape();
        result.definition = describer.describe(def);
    } else if (subject == Subject::Material) {
        result.definition = describer.describe(from.named<EarshotMaterialDef>(result.label));
    } else if (subject == Subject::Volume) {
        result.definition = describer.describe(from.one<EarshotVolume>());
    } else {
        result.definition = describer.describe(from.one<EarshotSettings>());
    }
    return result;
}

} // namespace earshot::scene
