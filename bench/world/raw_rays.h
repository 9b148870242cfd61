// The yardstick: Embree's rtcOccluded1 with nothing round it.
#pragma once

#include "workload.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace bench {

class RawRays {
public:
    explicit RawRays(const Soup& soup);
    ~RawRays();
    RawRays(const RawRays&) = delete;
    RawRays& operator=(const RawRays&) = delete;

    bool blocked(glm::vec3 from, glm::vec3 to) const;

    // Times a ray from each source to the listener, with warm caches. Samples taken between the
    // updates of a run see the machine as those updates do.
    void sample(const earshot::scene::Scene& scene, double time);
    // Of one ray: the median of the samples.
    double seconds() const;

private:
    RTCDeviceTy* device_;
    RTCSceneTy* scene_;
    std::vector<double> samples_;
};

} // namespace bench
