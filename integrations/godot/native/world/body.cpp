#include "world/body.h"

#include <cstring>
#include <string_view>
#include <unordered_map>

#include "check.h"

namespace earshot::godot {
namespace {

// Turning a node changes its scale by rounding. The library maps an object afresh when its scale
// changes, so changes under this share are ignored.
constexpr float scaleTolerance = 1e-4F;

bool isSameScale(Vector3 a, Vector3 b) {
    const auto same = [](float x, float y) {
        return std::abs(x - y) <= scaleTolerance * std::abs(x);
    };
    return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

// Unlike ==, this finds a transform that is not a number equal to itself.
std::string_view bytesOf(const Transform3D& transform) {
    return {reinterpret_cast<const char*>(&transform), sizeof transform};
}

} // namespace

Body::Body(EarshotWorld* world, const Variant& options) : world_(world), node_(options["node"]) {
    options.read("name", name_);
    options.read("mesh", def_.mesh.id);
    options.read("door", def_.door);
    options.read("rays_only", def_.rays_only);
    def_.name = name_.c_str();
    node_.readGlobalTransform(transform_);
}

Body::~Body() {
    for (Instance& instance : instances_) {
        remove(instance);
    }
}

void Body::setInstances(std::span<const Transform3D> transforms) {
    // Most edits leave both ends of the list as they were.
    const auto same = [](const Instance& instance, const Transform3D& transform) {
        return bytesOf(instance.local) == bytesOf(transform);
    };
    const auto [firstOld, firstNew] = std::mismatch(instances_.begin(), instances_.end(),
                                                    transforms.begin(), transforms.end(), same);
    const auto [lastOld, lastNew] =
        std::mismatch(instances_.rbegin(), std::reverse_iterator(firstOld), transforms.rbegin(),
                      std::reverse_iterator(firstNew), same);
    const std::vector<Instance> middle =
        replace({firstOld, lastOld.base()}, {firstNew, lastNew.base()});
    instances_.insert(instances_.erase(firstOld, lastOld.base()), middle.begin(), middle.end());
}

// Gives the instances for `transforms`. Those of `old` are reused or removed.
std::vector<Body::Instance> Body::replace(std::span<Instance> old,
                                          std::span<const Transform3D> transforms) {
    std::unordered_multimap<std::string_view, size_t> unclaimed;
    for (size_t index = 0; index < old.size(); ++index) {
        unclaimed.emplace(bytesOf(old[index].local), index);
    }
    std::vector<Instance> next(transforms.size());
    std::vector<size_t> changed;
    for (size_t index = 0; index < transforms.size(); ++index) {
        const auto same = unclaimed.find(bytesOf(transforms[index]));
        if (same == unclaimed.end()) {
            changed.push_back(index);
        } else {
            next[index] = old[same->second];
            old[same->second].object = {};
            unclaimed.erase(same);
        }
    }
    // An instance that keeps its index has moved, as in an animated MultiMesh.
    for (const size_t index : changed) {
        if (index < old.size()) {
            std::swap(next[index], old[index]);
        }
        next[index].local = transforms[index];
        place(next[index]);
    }
    for (Instance& gone : old) {
        remove(gone);
    }
    return next;
}

void Body::setOpenness(float openness) {
    def_.openness = openness;
    for (const Instance& instance : instances_) {
        if (instance.object.id != 0) {
            check(earshot_objects_set_openness(world_, &instance.object, 1, &openness, 0));
        }
    }
}

bool Body::follow() {
    const Transform3D before = transform_;
    node_.readGlobalTransform(transform_);
    if (bytesOf(transform_) == bytesOf(before)) {
        return false;
    }
    for (Instance& instance : instances_) {
        place(instance);
    }
    return true;
}

void Body::place(Instance& instance) {
    using Kind = Decomposition::Kind;
    const Transform3D transform = transform_ * instance.local;
    const Decomposition parts = decompose(transform.basis);
    const EarshotPose pose{toEarshot(transform.origin), parts.rotation};
    try {
        if (instance.object.id == 0 || parts.kind != instance.placed.kind ||
            (parts.kind == Kind::Distorted && transform.basis != instance.distortion)) {
            remove(instance);
            create(instance, transform, parts);
        } else if (isSameScale(parts.scale, instance.placed.scale)) {
            check(earshot_objects_set_poses(world_, &instance.object, 1, &pose, 0));
        } else {
            ObjectDef def = def_;
            def.pose = pose;
            def.scale = toEarshot(parts.scale);
            check(earshot_object_set(world_, instance.object, &def));
            instance.placed = parts;
        }
    } catch (const std::runtime_error& error) {
        remove(instance);
        if (!std::exchange(warned_, true)) {
            printWarning(name_ + " is left out until it moves: " + error.what());
        }
    }
}

void Body::create(Instance& instance, const Transform3D& transform, const Decomposition& parts) {
    instance.placed = parts;
    instance.distortion = transform.basis;
    if (parts.kind == Decomposition::Kind::Vanished) {
        return;
    }
    const bool distorted = parts.kind == Decomposition::Kind::Distorted;
    ObjectDef def = def_;
    def.pose = {toEarshot(transform.origin), parts.rotation};
    def.scale = toEarshot(parts.scale);
    def.mesh = distorted ? distortedMesh(transform.basis) : def_.mesh;
    const EarshotStatus status = earshot_object_create(world_, &def, &instance.object);
    if (distorted) {
        earshot_mesh_destroy(world_, def.mesh); // the object keeps it
    }
    check(status);
}

// A copy of the mesh with the basis applied to its vertices.
EarshotMesh Body::distortedMesh(const Basis& basis) const {
    // The library gives a mesh's triangles only through an object.
    ObjectDef reader = def_;
    reader.enabled = 0;
    EarshotObject object{};
    check(earshot_object_create(world_, &reader, &object));
    MeshDef def;
    EarshotStatus status = earshot_object_get_mesh(world_, object, &def);
    EarshotMesh mesh{};
    if (status == EARSHOT_OK) {
        const size_t stride = def.vertex_stride == 0 ? 3 : def.vertex_stride / sizeof(float);
        std::vector<Vector3> vertices(def.vertex_count);
        for (size_t index = 0; index < vertices.size(); ++index) {
            const float* from = def.vertices + index * stride;
            vertices[index] = basis * Vector3{from[0], from[1], from[2]};
        }
        def.vertices = &vertices.data()->x;
        def.vertex_stride = 0;
        def.flip_faces ^= basis.determinant() < 0 ? 1 : 0;
        status = earshot_mesh_create(world_, &def, &mesh);
    }
    earshot_object_destroy(world_, object);
    check(status);
    return mesh;
}

void Body::remove(Instance& instance) {
    if (instance.object.id != 0) {
        earshot_object_destroy(world_, std::exchange(instance.object, {}));
    }
}

} // namespace earshot::godot
