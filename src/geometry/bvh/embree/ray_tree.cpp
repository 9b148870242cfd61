// Implements RayTree as an Embree scene.
#include "geometry/bvh/ray_tree.h"

#include <exception>

#include "geometry/bvh/embree/rtcore.h"
#include "geometry/bvh/triangle_test.h"

namespace earshot::detail {
namespace {

#if EARSHOT_EMBREE_MAJOR >= 4
using EmbreeContext = RTCRayQueryContext;
constexpr RTCSceneFlags filterFlag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
#else
using EmbreeContext = RTCIntersectContext;
constexpr RTCSceneFlags filterFlag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
#endif

struct EmbreeTree {
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene{nullptr, rtcReleaseScene};
    std::span<const Vec3f> vertices;
    std::span<const RayTree::Face> faces;
    std::span<const std::uint32_t> names;

    static const EmbreeTree& in(const std::shared_ptr<void>& tree) {
        return *static_cast<const EmbreeTree*>(tree.get());
    }
    std::uint32_t nameOf(std::uint32_t face) const { return names.empty() ? face : names[face]; }
    std::array<Vec3f, 3> cornersOf(std::uint32_t face) const {
        return {vertices[faces[face][0]], vertices[faces[face][1]], vertices[faces[face][2]]};
    }
    // Visits each face in the leaves that a ball touches. `visit` gets the index into `faces`, not
    // the one from `names`.
    bool anyFaceInLeavesNear(const Vec3f& centre, float radius,
                             FunctionRef<bool(std::uint32_t)> visit) const;
    // Embree reports a hit for a ray that just misses a face, but TriangleTest does not. This
    // visits the nearby faces that such a ray may hit instead.
    bool anyFaceBeside(const TreeRay& ray, std::uint32_t face, float t,
                       FunctionRef<bool(std::uint32_t)> visit) const {
        constexpr float rounding = 1e-5F; // relative to the largest coordinates, with a margin
        const auto [a, b, c] = cornersOf(face);
        const Vec3f reach = glm::abs(ray.origin) + glm::abs(a) + glm::abs(b) + glm::abs(c);
        return anyFaceInLeavesNear(ray.origin + t * ray.direction, rounding * glm::length(reach),
                                   visit);
    }
    // Whether TriangleTest agrees that the ray hits `face` or a face beside it.
    bool confirms(const TreeRay& ray, std::uint32_t face, float t) const {
        const TriangleTest test(ray);
        const auto hits = [&](std::uint32_t each) {
            TreeHit hit; // NOLINT(*-member-init)
            return test.hits(cornersOf(each), hit);
        };
        return hits(face) || anyFaceBeside(ray, face, t, hits);
    }
    TreeHit toTreeHit(const RTCHit& hit, float t) const {
        return {nameOf(hit.primID),
                t,
                {hit.Ng_x, hit.Ng_y, hit.Ng_z},
                std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < TreeHit::edgeWidth};
    }
};

bool EmbreeTree::anyFaceInLeavesNear(const Vec3f& centre, float radius,
                                     FunctionRef<bool(std::uint32_t)> visit) const {
    // Embree's C interface would swallow an exception, so the callback stores it to be rethrown.
    struct Visitor {
        FunctionRef<bool(std::uint32_t)> visit;
        std::exception_ptr failure;
        bool stopped;
    } visitor{visit, nullptr, false};
    const auto callback = [](RTCPointQueryFunctionArguments* call) {
        auto& to = *static_cast<Visitor*>(call->userPtr);
        try {
            to.stopped = to.stopped || to.visit(call->primID);
        } catch (...) {
            to.failure = std::current_exception();
            to.stopped = true;
        }
        // Shrinking the query is the only way to end it.
        call->query->radius = to.stopped ? 0 : call->query->radius;
        return to.stopped;
    };
    RTCPointQuery query{centre.x, centre.y, centre.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    rtcPointQuery(scene.get(), &query, &context, callback, &visitor);
    if (visitor.failure) {
        std::rethrow_exception(visitor.failure);
    }
    return visitor.stopped;
}

RTCRay toEmbree(const TreeRay& ray) {
    const Vec3f& from = ray.origin;
    const Vec3f& along = ray.direction;
    return {from.x, from.y, from.z, ray.begin, along.x, along.y, along.z, 0, ray.end, ~0U, 0, 0};
}

// One ray query, for either version of Embree. `Filter` takes a hit and a reference to its t, and
// returns whether the hit counts. Embree goes on looking as far as the t that the filter leaves.
template <class Filter> struct Query : EmbreeContext {
    const Filter& counts;

    explicit Query(const Filter& hitFilter) : EmbreeContext(), counts(hitFilter) {
#if EARSHOT_EMBREE_MAJOR >= 4
        rtcInitRayQueryContext(this);
#else
        rtcInitIntersectContext(this);
        filter = offer;
#endif
    }

    // A single ray's hits come one at a time, laid out as RTCRay and RTCHit.
    static void offer(const RTCFilterFunctionNArguments* call) {
        const auto& query = *static_cast<const Query*>(call->context);
        if (!query.counts(rtcGetHitFromHitN(call->hit, 1, 0), RTCRayN_tfar(call->ray, 1, 0))) {
            call->valid[0] = 0;
        }
    }

#if EARSHOT_EMBREE_MAJOR >= 4
    template <class Arguments> Arguments arguments(void (*initialise)(Arguments*)) {
        Arguments made;
        initialise(&made);
        made.context = this;
        made.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
        made.filter = offer;
        return made;
    }
    void run(RTCScene scene, RTCRay& ray) {
        auto made = arguments(rtcInitOccludedArguments);
        rtcOccluded1(scene, &ray, &made);
    }
    void run(RTCScene scene, RTCRayHit& ray) {
        auto made = arguments(rtcInitIntersectArguments);
        rtcIntersect1(scene, &ray, &made);
    }
#else
    void run(RTCScene scene, RTCRay& ray) { rtcOccluded1(scene, this, &ray); }
    void run(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, this, &ray); }
#endif
};

} // namespace

RayTree::RayTree(std::shared_ptr<RayDevice> device, std::span<const Vec3f> vertices,
                 std::span<const Face> faces, std::span<const std::uint32_t> names)
    : device_(std::move(device)) {
    auto* embree = static_cast<RTCDevice>(device_->handle());
    const auto tree = makeShared<EmbreeTree>();
    tree_ = tree;
    tree->vertices = vertices;
    tree->faces = faces;
    tree->names = names;
    tree->scene.reset(rtcNewScene(embree));
    throwIfFailed(embree);
    RTCScene scene = tree->scene.get();
    // Without the robust mode, rays leak between triangles.
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST | filterFlag);
    if (!faces.empty()) {
        RTCGeometry geometry = rtcNewGeometry(embree, RTC_GEOMETRY_TYPE_TRIANGLE);
        throwIfFailed(embree);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                   vertices.data(), 0, sizeof(Vec3f), vertices.size());
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                   faces.data(), 0, sizeof(Face), faces.size());
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }
    rtcCommitScene(scene);
    throwIfFailed(embree);
}

bool RayTree::anyHit(const TreeRay& ray, const Accept* accept) const {
    const EmbreeTree& tree = EmbreeTree::in(tree_);
    const auto counts = [&](const RTCHit& found, float t) {
        const TreeHit hit = tree.toTreeHit(found, t);
        return (!hit.onEdge || tree.confirms(ray, found.primID, t)) &&
               (accept == nullptr || (*accept)(hit));
    };
    RTCRay cast = toEmbree(ray);
    Query(counts).run(tree.scene.get(), cast);
    return cast.tfar < 0;
}

std::optional<TreeHit> RayTree::firstHit(const TreeRay& ray, const Accept* accept) const {
    // Embree is told to look this factor past each hit, in case its rounding puts a nearer hit just
    // behind. Its manual promises only that a filter may lower t. If Embree ignores a raised t, it
    // breaks such ties itself.
    constexpr float slack = 1.0001F;
    const EmbreeTree& tree = EmbreeTree::in(tree_);
    const TriangleTest test(ray);
    std::optional<TreeHit> first;
    const auto consider = [&](std::uint32_t face) {
        TreeHit hit{tree.nameOf(face), 0, Vec3f(0), false};
        const bool hits = test.hits(tree.cornersOf(face), hit);
        if (hits && comesFirst(hit, first) && (accept == nullptr || (*accept)(hit))) {
            first = hit;
        }
        return hits;
    };
    const auto counts = [&](const RTCHit& found, float& t) {
        if (!consider(found.primID)) {
            tree.anyFaceBeside(ray, found.primID, t, [&](std::uint32_t face) {
                consider(face);
                return false;
            });
        }
        if (first) {
            t = std::min(std::max(t, first->t) * slack, ray.end);
        }
        return first.has_value();
    };
    RTCRayHit cast{toEmbree(ray), {}};
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    Query(counts).run(tree.scene.get(), cast);
    return first;
}

bool RayTree::anyFaceInBall(const Vec3f& centre, float radius,
                            FunctionRef<bool(std::uint32_t)> visit) const {
    const EmbreeTree& tree = EmbreeTree::in(tree_);
    const auto stopsAt = [&](std::uint32_t face) {
        const auto [a, b, c] = tree.cornersOf(face);
        const Vec3f gap =
            centre - glm::clamp(centre, glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)));
        return glm::dot(gap, gap) <= radius * radius && visit(tree.nameOf(face));
    };
    return tree.anyFaceInLeavesNear(centre, radius, stopsAt);
}

} // namespace earshot::detail
