// The reverb of one sound at many ears. Paths are reversible, so the field is solved once, from the
// sound, and each ear reads it as a source would.
#pragma once

#include "reflections/field/field_tracker.h"

namespace earshot::detail {

class SoundField {
public:
    // A listener's zones, which are reused if they cover the sound's surroundings.
    struct Map {
        std::shared_ptr<const ZoneGraph> graph; // may be null
        MapCarrier carrier;
    };

    // The request's `origin` is the sound's position. A `deterministic` request is solved until it
    // converges, on a new map if `map` does not cover it. Otherwise the work is bounded.
    SoundField(FieldRequest request, std::span<const ObjectId> ignored, Map map);

    Steps solve();
    // Call these two after solve(), from any thread.
    Reverb at(const Vec3& ear) const;
    Reverb estimate() const;

private:
    SurfaceTracer tracer() const;
    Vec3f headingOf(std::span<const ProbeHit> hits) const;

    FieldRequest request_;
    std::span<const ObjectId> ignored_;
    Map map_;
    Survey survey_; // taken at the sound
    std::shared_ptr<const Field> field_;
};

} // namespace earshot::detail
