#include "raw_rays.h"

#include "clock.h"
#include "scene/error.h"
#include "scene/timeline.h"

#if EARSHOT_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <numeric>

namespace bench {

RawRays::RawRays(const Soup& soup)
    : device_(rtcNewDevice("threads=1")), scene_(rtcNewScene(device_)) {
    RTCGeometry geometry = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
        geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), soup.size()));
    auto* indices = static_cast<uint32_t*>(
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof(uint32_t), soup.size() / 3));
    if (rtcGetDeviceError(device_) != RTC_ERROR_NONE) {
        throw earshot::scene::Error("Embree could not take the level");
    }
    std::copy(soup.begin(), soup.end(), vertices);
    std::iota(indices, indices + soup.size(), 0U);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_);
}

RawRays::~RawRays() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
}

bool RawRays::blocked(glm::vec3 from, glm::vec3 to) const {
    const glm::vec3 way = to - from;
    RTCRay ray{from.x, from.y, from.z, 0, way.x, way.y, way.z, 0, 1, ~0U, 0, 0};
#if EARSHOT_EMBREE_MAJOR >= 4
    rtcOccluded1(scene_, &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene_, &context, &ray);
#endif
    return ray.tfar < 0;
}

void RawRays::sample(const earshot::scene::Scene& scene, double time) {
    const glm::vec3 listener = toPoint(poseAt(scene.listeners.front(), time).position);
    // A few sources are gone through many times, to outlast the reading of the clock.
    std::vector<glm::vec3> starts;
    while (starts.size() < 4096) {
        for (const earshot::scene::Source& source : scene.sources) {
            starts.emplace_back(toPoint(poseAt(source, time).position));
        }
    }
    const auto castAll = [&] {
        for (const glm::vec3& start : starts) {
            blocked(start, listener);
        }
    };
    castAll();
    const double start = threadCpu();
    castAll();
    samples_.push_back((threadCpu() - start) / static_cast<double>(starts.size()));
}

double RawRays::seconds() const { return median(samples_); }

} // namespace bench
