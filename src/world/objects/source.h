// A source: what the host last set, and the view of it that the last update saw.
#pragma once

#include "acoustics/attenuation.h"
#include "geometry/level.h"
#include "world/objects/name.h"
#include "world/objects/shape.h"

namespace earshot::detail {

// Everything about a source except its pose and whether it plays. A change makes a new
// SourceTraits, so that results can go on reading the one that the last update saw.
struct SourceTraits {
    float gain = 1;
    float priority = 1;
    std::int32_t rayMode = EARSHOT_OCCLUSION_IGNORE; // never IGNORE with pathing
    bool pathing = false;                            // also set for a source with reflections
    bool reflections = false;
    bool outdoors = false;      // only the parts of its area under open sky sound
    float radius = 0;           // metres
    float diffractionScale = 1; // times the setting's strength
    float wetScale = 1;         // times its wet gain

    Cone cone;
    Attenuation attenuation; // for an area, a linear fade over its fade distance
    std::uint32_t layers = ~0U;
    std::uint32_t maxHits = 0;
    float sensitivity = 0;
    Vector<ObjectId> ignored;
    Vector<Vec3> probes;
    std::optional<Shape> area;
    std::uint64_t anchor = 0;
    std::optional<Pose> anchorPose;

    // The values that earshot_source_get returns. That call also drops the ids of destroyed
    // objects.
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
    // The numbers of the last updates in which the source changed at all; was new, started or
    // teleported; changed the settings of its rays; and changed its area.
    std::uint64_t changedAt = 0, restartedAt = 0, refilteredAt = 0, reshapedAt = 0;
    std::shared_ptr<const SourceTraits> traits; // null until an update has seen it
    Pose pose;
    Vec3f forward{0, 0, -1};     // kept only for a cone
    std::optional<Pose> carrier; // the anchor that the probes move with, if any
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
