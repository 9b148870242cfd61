// RayTree, as an Embree scene.
#include "geometry/bvh/ray_tree.h"

#include <exception>

#include "geometry/bvh/embree/rtcore.h"

namespace earshot::detail {
namespace {

#if EARSHOT_EMBREE_MAJOR >= 4
using EmbreeContext = RTCRayQueryContext;
constexpr RTCSceneFlags filterFlag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
#else
using EmbreeContext = RTCIntersectContext;
constexpr RTCSceneFlags filterFlag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
#endif

std::uint32_t nameOf(std::span<const std::uint32_t> names, std::uint32_t face) {
    return names.empty() ? face : names[face];
}

TreeHit toTreeHit(const RTCHit& hit, float t, std::span<const std::uint32_t> names) {
    return {nameOf(names, hit.primID),
            t,
            {hit.Ng_x, hit.Ng_y, hit.Ng_z},
            std::min({hit.u, hit.v, 1 - hit.u - hit.v}) < TreeHit::edgeWidth};
}

RTCRay toEmbree(const TreeRay& ray) {
    const Vec3f& from = ray.origin;
    const Vec3f& along = ray.direction;
    return {from.x, from.y, from.z, ray.begin, along.x, along.y, along.z, 0, ray.end, ~0U, 0, 0};
}

// One query, in the form that either version of Embree takes.
struct Query : EmbreeContext {
    const RayTree::Accept* accept;
    std::span<const std::uint32_t> names;

    Query(const RayTree::Accept* acceptHit, std::span<const std::uint32_t> faceNames)
        : EmbreeContext(), accept(acceptHit), names(faceNames) {
#if EARSHOT_EMBREE_MAJOR >= 4
        rtcInitRayQueryContext(this);
#else
        rtcInitIntersectContext(this);
        filter = accept != nullptr ? offer : nullptr;
#endif
    }

    // A single ray's hits come one at a time, laid out as RTCRay and RTCHit.
    static void offer(const RTCFilterFunctionNArguments* call) {
        const auto& query = *static_cast<const Query*>(call->context);
        const float t = RTCRayN_tfar(call->ray, 1, 0);
        if (!(*query.accept)(toTreeHit(rtcGetHitFromHitN(call->hit, 1, 0), t, query.names))) {
            call->valid[0] = 0;
        }
    }

#if EARSHOT_EMBREE_MAJOR >= 4
    template <class Arguments> Arguments arguments(void (*initialise)(Arguments*)) {
        Arguments made;
        initialise(&made);
        made.context = this;
        if (accept != nullptr) {
            made.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
            made.filter = offer;
        }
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
    : device_(std::move(device)), names_(names) {
    auto* embree = static_cast<RTCDevice>(device_->handle());
    RTCScene scene = rtcNewScene(embree);
    throwIfFailed(embree);
    tree_ = std::shared_ptr<RTCSceneTy>(scene, rtcReleaseScene, HostAllocator<std::byte>());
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
    RTCRay cast = toEmbree(ray);
    Query(accept, names_).run(static_cast<RTCScene>(tree_.get()), cast);
    return cast.tfar < 0;
}

std::optional<TreeHit> RayTree::firstHit(const TreeRay& ray, const Accept* accept) const {
    RTCRayHit cast{toEmbree(ray), {}};
    cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    Query(accept, names_).run(static_cast<RTCScene>(tree_.get()), cast);
    if (cast.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return std::nullopt;
    }
    return toTreeHit(cast.hit, cast.ray.tfar, names_);
}

bool RayTree::anyFaceInBall(const Vec3f& centre, float radius,
                            FunctionRef<bool(std::uint32_t)> visit) const {
    RTCPointQuery query{centre.x, centre.y, centre.z, 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    // Embree's C interface would swallow an exception, so it is carried round.
    struct Visitor {
        FunctionRef<bool(std::uint32_t)> visit;
        std::span<const std::uint32_t> names;
        std::exception_ptr failure;
        bool stopped;
    } visitor{visit, names_, nullptr, false};
    const auto callback = [](RTCPointQueryFunctionArguments* call) {
        auto& to = *static_cast<Visitor*>(call->userPtr);
        try {
            to.stopped = to.stopped || to.visit(nameOf(to.names, call->primID));
        } catch (...) {
            to.failure = std::current_exception();
            to.stopped = true;
        }
        // Shrinking the query is the only way to end it.
        call->query->radius = to.stopped ? 0 : call->query->radius;
        return to.stopped;
    };
    rtcPointQuery(static_cast<RTCScene>(tree_.get()), &query, &context, callback, &visitor);
    if (visitor.failure) {
        std::rethrow_exception(visitor.failure);
    }
    return visitor.stopped;
}

} // namespace earshot::detail
