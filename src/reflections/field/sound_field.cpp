#include "reflections/field/sound_field.h"

namespace earshot::detail {
namespace {

// A map covers a sound if it has zones for all but this share of what the sound's rays meet.
constexpr double mostUncovered = 0.1;
// The limits on a request that is not deterministic: links in the solve, and rays for each ear.
constexpr std::size_t boundedSolve = 1'500'000;
constexpr std::uint32_t boundedEarRays = 96;

bool covers(std::span<const ProbeHit> hits) {
    const auto uncovered = std::ranges::count(hits, ZoneGraph::none, &ProbeHit::zone);
    return static_cast<double>(uncovered) <= mostUncovered * static_cast<double>(hits.size());
}

} // namespace

SoundField::SoundField(FieldRequest request, std::span<const ObjectId> ignored, Map map)
    : request_(std::move(request)), ignored_(ignored), map_(std::move(map)) {}

SurfaceTracer SoundField::tracer() const {
    return SurfaceTracer(*request_.level, request_.layers, map_.carrier.frameIn(*request_.level))
        .ignoring(ignored_);
}

Steps SoundField::solve() {
    Vector<ProbeHit> hits;
    const auto lookRound = [&]() -> Steps {
        const SurfaceTracer rays = tracer();
        survey_ = Survey(rays, soundingPlace(rays, request_.origin, request_.surfaceDepth),
                         Survey::usualRays);
        if (map_.graph != nullptr) {
            co_yield castProbe(rays, survey_.origin, originRays(survey_), hits);
            co_yield findZones(rays, *map_.graph, survey_.origin, hits);
        }
    };
    co_yield lookRound();
    if (request_.deterministic && (map_.graph == nullptr || !covers(hits))) {
        FieldRequest own = request_;
        own.origin = tracer().frame().toWorld(survey_.origin);
        own.jumped = true;
        FieldTracker tracker;
        FieldAnswer answer;
        co_yield tracker.run(own, answer);
        map_ = {answer.field->graph, answer.carrier};
        co_yield lookRound();
    } else if (map_.graph == nullptr || !covers(hits)) {
        co_return;
    }

    FieldSolver solver;
    solver.setGraph(map_.graph, {});
    solver.setAir(request_.airLossPerMetre);
    solver.setOrigin(survey_.origin, hits, originRays(survey_));
    co_yield Pause{};
    co_yield solver.solve(request_.deterministic ? FieldSolver::longestSolve : boundedSolve);
    const auto field = makeShared<Field>();
    solver.describe(*field);
    field->listener = survey_;
    field_ = field;
}

Reverb SoundField::estimate() const {
    return {.decayTime = survey_.decayTimes(request_.airLossPerMetre), .unmapped = 1};
}

// The field's headings are directions at the sound, so an ear's heading is computed from the
// surfaces that the ear sees.
Vec3f SoundField::headingOf(std::span<const ProbeHit> hits) const {
    Vec3f heading(0);
    float energy = 0;
    for (const ProbeHit& hit : hits) {
        if (hit.zone != ZoneGraph::none) {
            const std::uint32_t first = field_->firstIndex[hit.zone];
            const float leaving =
                field_->later[hit.zone][0][kilohertzBand] +
                (first != ZoneGraph::none ? field_->first[first][0][kilohertzBand] : 0);
            heading += hit.offset * (leaving / std::max(glm::length(hit.offset), 1e-9F));
            energy += leaving;
        }
    }
    return energy > 0 ? heading / energy : Vec3f(0);
}

Reverb SoundField::at(const Vec3& ear) const {
    if (field_ == nullptr) {
        return estimate();
    }
    const SurfaceTracer rays = tracer();
    const Survey survey(rays, soundingPlace(rays, ear, request_.surfaceDepth), Survey::usualRays);
    const std::uint32_t count = request_.deterministic ? survey.raysNeeded() : boundedEarRays;
    Vector<ProbeHit> hits;
    castProbe(rays, survey.origin, count, hits).finish();
    findZones(rays, *field_->graph, survey.origin, hits).finish();
    Reverb reverb =
        field_->read(survey, Probe(hits, count, survey.origin),
                     field_->usesSurveys(survey) ? field_->sightOf(rays, survey) : MutualSight{});
    reverb.heading = Vec3f(rays.frame().turn * Vec3(headingOf(hits)));
    return reverb;
}

} // namespace earshot::detail
