// Keeps one listener's field up to date, in passes that run in the background. A pass builds some
// tiles, solves for where the listener is, and reads each source's reverb. Its work is counted,
// not timed, so a deterministic world gets the same results on every run.
#pragma once

#include "reflections/field/field_solver.h"
#include "reflections/field/source_probes.h"
#include "reflections/zones/map_carrier.h"
#include "reflections/zones/zone_map.h"

namespace earshot::detail {

struct FieldRequest {
    std::shared_ptr<const Level> level;
    std::uint32_t layers = ~0U;
    Bands airLossPerMetre = 0;
    double surfaceDepth = 0;    // metres
    std::size_t memory = 0;     // bytes
    double time = 0;            // seconds
    Vec3 origin{0};             // the listener, in the air
    bool jumped = false;        // the listener has teleported, or is new
    bool deterministic = false; // the caller waits for the pass, so its work need not be sliced
    Vector<FieldSource> sources;
};

struct FieldAnswer {
    std::shared_ptr<const Field> field;
    MapCarrier carrier;
    Vector<SourceReverb> changed; // with headings in the world's axes
    bool unfinished = false;      // another pass would do more, even if nothing moves
    bool loading = false; // the field is still loading, so the next pass should start at once
    float progress = 0;   // of loading, from 0 to 1
    std::uint32_t omittedTiles = 0;
};

// The number of rays for the probe at a field's origin.
std::uint32_t originRays(const Survey& survey);

class FieldTracker {
public:
    Steps run(const FieldRequest& request, FieldAnswer& answer);

private:
    // After a jump, `mapping` builds tiles with a larger budget, and `settling` does the same for
    // the solve and the probes. `following` is the steady state.
    enum class Stage : std::uint8_t { mapping, settling, following };

    Steps lookRound(const SurfaceTracer& tracer, Vec3 place);
    bool fitRange();
    Steps buildTiles(const SurfaceTracer& tracer, const FieldRequest& request);
    Steps takeInTiles(const SurfaceTracer& tracer);
    Steps solve(const SurfaceTracer& tracer, const FieldRequest& request, bool newOrigin);

    Stage stage_ = Stage::mapping;
    MapCarrier carrier_;
    ZoneMap map_;
    FieldSolver solver_;
    SourceProbes probes_;
    std::shared_ptr<const Field> field_;

    Survey survey_; // the listener's
    Vector<ProbeHit> hits_;
    Vector<TileKey> seenTiles_;
    double range_ = 0;        // metres to map, judged by what the listener sees
    double carriedRange_ = 0; // metres to map if the sound carries further than range_; else 0
    bool hurried_ = false;

    std::uint64_t levelVersion_ = 0;
    std::uint32_t layers_ = ~0U;
    bool touched_ = false; // the last pass saw an obstacle change
    std::size_t memory_ = 0;
    double time_ = 0;
    double savedRays_ = 0;      // the rays available for building tiles; may be negative
    double savedMinorRays_ = 0; // the same, for minor jobs
    std::size_t tilesWanted_ = 0;
    std::uint32_t settlingPasses_ = 0;
    std::optional<Vec3> plannedFrom_;
    Mat3 turn_{1}, rayTurn_{1};
};

} // namespace earshot::detail
