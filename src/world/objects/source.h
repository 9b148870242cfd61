#pragma once

#include "acoustics/attenuation.h"
#include "geometry/level.h"
#include "world/objects/name.h"
#include "world/objects/shape.h"

namespace earshot::detail {

// All about a source but its pose and whether it plays. A change makes a new one, so that results
// can go on reading the one that the last update saw.
struct SourceTraits {
    float gain = 1;
    float priority = 1;
    std::int32_t rayMode = EARSHOT_OCCLUSION_IGNORE; // pathing has already turned on a ray
    bool pathing = false;                            // reflections have already turned it on
    bool reflections = false;
    bool outdoors = false;      // only the parts of its area under open sky sound
    float radius = 0;           // metres
    float diffractionScale = 1; // times the setting's strength
    float wetScale = 1;         // times its wet gain

    Cone cone;
    Attenuation attenuation; // an area's is its fade
    std::uint32_t layers = ~0U;
    std::uint32_t maxHits = 0;
    float sensitivity = 0;
    Vector<ObjectId> ignored;
    Vector<Vec3> probes;
    std::optional<Shape> area;
    std::uint64_t anchor = 0;
    std::optional<Pose> anchorPose;

    // What earshot_source_get hands out. Ids of objects that have gone are dropped from it then.
    struct Given {
        std::int32_t occlusionMode = EARSHOT_OCCLUSION_IGNORE;
        bool pathing = false;
        float radius = 0;
        EarshotAttenuation attenuation{};
        Vector<EarshotCurvePoint> points;
        Vector<EarshotVec3> probes;
        Vector<EarshotObject> ignore;
        ShapeDescription area;
        Name name;
    };
    mutable Given given;
};

// A source as an update saw it.
struct SourceView {
    bool playing = false;
    // The last updates in which it changed at all; in which it was new, started or teleported; in
    // which what its rays mean changed; and in which its area did.
    std::uint64_t changedAt = 0, settledAt = 0, refilteredAt = 0, reshapedAt = 0;
    std::shared_ptr<const SourceTraits> traits; // null until an update has seen it
    Pose pose;
    Vec3f forward{0, 0, -1};     // kept only for a cone
    std::optional<Pose> carrier; // of the probes, if not the source itself
};

// A source as the host last set it.
struct Source {
    SourceView seen;
    std::shared_ptr<const SourceTraits> traits;
    Pose pose;
    bool playing = true;
    bool jumped = true;
    bool noted = false;
    std::optional<std::uint32_t> playingIndex; // in the world's list of those that play
};

} // namespace earshot::detail
