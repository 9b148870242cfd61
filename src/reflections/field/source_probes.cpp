#include "reflections/field/source_probes.h"

#include "base/sort.h"
#include "geometry/surfacing.h"

namespace earshot::detail {
namespace {

// Metres. A source that moves less in the map's frame is at rest, which allows for rounding aboard
// a vehicle.
constexpr double restingMove = 1e-3;
// A stride is the metres that a moving source goes before it needs a new probe. It grows with the
// distance from the listener.
constexpr double shortestStride = 0.05;
constexpr double stridePerMetre = 0.03;
constexpr double longestStride = 0.5;

// A new or moving source gets its full number of rays divided by `roughDivisor`, unless it is among
// the first `loudClaims` to be served.
constexpr std::uint32_t roughDivisor = 4;
constexpr std::size_t loudClaims = 4;

// How badly a source needs rays, where 1 is for having moved one stride.
constexpr float needOfFirstProbe = 100;
constexpr float needOfRefining = 0.25F;
constexpr float needOfNewTiles = 2; // if every tile that the source sees has changed

constexpr std::size_t sourceRaysPerStep = 2048;
constexpr std::size_t readingsPerStep = 1024;

} // namespace

Vec3 soundingPlace(const SurfaceTracer& tracer, const Vec3& position, double surfaceDepth) {
    return tracer.frame().toMap(
        surfaced(tracer.level(), tracer.obstacles(), position, surfaceDepth, false).place);
}

Reverb readQuickly(const SurfaceTracer& tracer, const Field& field, const Vec3& place,
                   const QuickReading& reading) {
    const Survey survey(tracer, place, reading.rays);
    Vector<ProbeHit> hits;
    hits.reserve(survey.hits.size());
    for (const Survey::Hit& hit : survey.hits) {
        hits.push_back({hit.offset, Tile::facingOf(hit.normal)});
    }
    findZones(tracer, *field.graph, place, hits).finish();
    const std::uint64_t assumed = reading.inSight ? ~std::uint64_t{0} : 0;
    return field.read(survey, Probe(hits, reading.rays, place),
                      reading.testsSight && field.usesSurveys(survey)
                          ? field.sightOf(tracer, survey)
                          : MutualSight{assumed, assumed});
}

void SourceProbes::renumber(const ZoneGraph& before, const ZoneGraph& after,
                            std::span<const std::uint32_t> matches) {
    for (const std::uint32_t slot : live_) {
        State& state = states_[slot];
        state.stale += state.probe.renumber(before, after, matches);
    }
}

void SourceProbes::takeIn(const Context& context, std::span<const FieldSource> sources) {
    ++updates_;
    claims_.clear();
    const Vec3& listener = context.field.listener.origin;
    const bool depthChanged =
        std::exchange(surfaceDepth_, context.surfaceDepth) != context.surfaceDepth;
    const Mat3& rayTurn = context.tracer.frame().rayTurn;
    const bool raysTurned = std::exchange(rayTurn_, rayTurn) != rayTurn;
    for (std::uint32_t index = 0; index < sources.size(); ++index) {
        const FieldSource& source = sources[index];
        states_.resize(std::max<std::size_t>(states_.size(), source.slot + 1));
        State& state = states_[source.slot];
        const Vec3 position = context.tracer.frame().toMap(source.position);
        if (state.epoch != source.epoch) {
            state = {};
            state.epoch = source.epoch;
            state.position = position;
        }
        state.seenIn = updates_;
        state.moving =
            glm::distance(std::exchange(state.position, position), position) > restingMove;
        state.changed = context.fieldChanged;
        // A ray that hit nothing has no tile to report a change, so any change to resting surfaces
        // outdates a probe that sees the sky.
        state.outdated = state.outdated || depthChanged || raysTurned ||
                         state.ignored != source.ignored ||
                         (state.seesSky && context.restingSurfacesChanged);
        if (context.obstaclesChanged) {
            state.sightFrom.reset();
        }

        const double stride = std::min(
            shortestStride + stridePerMetre * glm::distance(position, listener), longestStride);
        const double moved = glm::distance(position, state.probedAt);
        float need = needOfNewTiles * state.stale;
        if (state.probe.rays == 0) {
            need = needOfFirstProbe;
        } else if (moved > (state.moving ? stride : restingMove)) {
            need += std::max(static_cast<float>(moved / stride), needOfRefining);
        } else if (!state.moving &&
                   (state.outdated || state.probe.rays < state.survey.raysNeeded())) {
            need += needOfRefining;
        }
        const bool probes = need > 0;
        if (!probes && context.field.usesSurveys(state.survey)) {
            const double walked = state.sightFrom ? glm::distance(*state.sightFrom, listener) : 1;
            need = walked > restingMove ? static_cast<float>(walked / longestStride) : 0;
        }
        state.waited = need > 0 ? state.waited + 1 : 0;
        if (need > 0) {
            constexpr float quietest = 1e-6F;
            const float weight = std::sqrt(source.loudness + quietest);
            claims_.push_back({need * weight * static_cast<float>(state.waited), index, probes});
        }
    }
    sortItems(claims_, {}, [](const Claim& claim) { return std::pair(-claim.rank, claim.index); });

    for (const std::uint32_t slot : live_) {
        if (states_[slot].seenIn != updates_) {
            states_[slot] = {};
        }
    }
    live_.resize(sources.size());
    std::ranges::transform(sources, live_.begin(), &FieldSource::slot);
}

Steps SourceProbes::probe(const Context& context, const FieldSource& source, bool loud) {
    State& state = states_[source.slot];
    const SurfaceTracer tracer = context.tracer.ignoring(source.ignored);
    const Vec3 place = soundingPlace(tracer, source.position, context.surfaceDepth);
    state.survey = Survey(tracer, place, Survey::usualRays);
    const bool rough = !loud && (state.moving || state.probe.rays == 0 || state.stale > 0);
    const std::uint32_t rays = state.survey.raysNeeded() / (rough ? roughDivisor : 1);
    co_yield castProbe(tracer, place, rays, hits_);
    co_yield findZones(tracer, *context.field.graph, place, hits_);
    state.probe = Probe(hits_, rays, place);
    if (state.survey.sky == 0) {
        state.survey.hits = Vector<Survey::Hit>(); // only the first bounce outdoors reads them
    }
    state.probedAt = state.position;
    state.stale = 0;
    state.seesSky = hits_.size() < rays;
    state.outdated = false;
    state.ignored = source.ignored;
    state.sightFrom.reset();
    rays_ += Survey::usualRays + rays + hits_.size();
    unfinished_ = unfinished_ || rough;
}

void SourceProbes::testSight(const Context& context, const FieldSource& source) {
    State& state = states_[source.slot];
    if (context.field.usesSurveys(state.survey)) {
        state.sight = context.field.sightOf(context.tracer.ignoring(source.ignored), state.survey);
        state.sightFrom = context.field.listener.origin;
        // These rays are long, so each counts double.
        rays_ += 2 * (state.survey.hits.size() + context.field.listener.hits.size());
    }
}

Steps SourceProbes::update(Context context, std::span<const FieldSource> sources,
                           Vector<SourceReverb>& changed) {
    takeIn(context, sources);
    rays_ = 0;
    unfinished_ = false;
    const bool unlimited = context.rays == unlimitedWork;
    std::size_t served = 0;
    for (; served < claims_.size() && rays_ < context.rays; ++served) {
        const FieldSource& source = sources[claims_[served].index];
        const std::size_t stepBefore = rays_ / sourceRaysPerStep;
        if (claims_[served].probes) {
            co_yield probe(context, source, unlimited || served < loudClaims);
        }
        testSight(context, source);
        states_[source.slot].changed = true;
        states_[source.slot].waited = 0;
        if (rays_ / sourceRaysPerStep != stepBefore) {
            co_yield Pause{};
        }
    }
    behind_ = served < claims_.size();
    unfinished_ = unfinished_ || behind_;

    StepCounter counter(readingsPerStep);
    for (const FieldSource& source : sources) {
        const State& state = states_[source.slot];
        unfinished_ = unfinished_ || state.moving;
        if (state.changed && state.probe.rays > 0) {
            changed.push_back({source.slot, source.epoch,
                               context.field.read(state.survey, state.probe, state.sight)});
            if (counter.add()) {
                co_yield Pause{};
            }
        }
    }
}

} // namespace earshot::detail
