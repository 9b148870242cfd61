#include "world/query/hear.h"

#include "world/ambience/ambience_query.h"
#include "world/query/reflected_result.h"
#include "world/query/results.h"
#include "world/update/reverberation.h"

namespace earshot::detail {
namespace {

// The number of ears whose rays one thread, or one step, casts in a row.
constexpr std::size_t earsPerRun = 16;

SoundField::Map mapNearest(const World& world, const Vec3& place) {
    SoundField::Map map;
    double nearest = infinity;
    world.listeners.forEach([&](std::uint64_t, const Listener& listener) {
        const double distance = glm::distance(listener.viewpoint.position, place);
        if (listener.reverberation != nullptr && listener.reverberation->field() != nullptr &&
            distance < nearest) {
            nearest = distance;
            map = {listener.reverberation->field()->graph, listener.reverberation->carrier()};
        }
    });
    return map;
}

} // namespace

HearQuery::HearQuery(const World& world, const Source& sound, Vector<Vec3> ears)
    : settings_(world.seenSettings()), host_(world.host), ears_(std::move(ears)),
      heard_(ears_.size()), deterministic_(world.def.deterministic != 0) {
    world.see(sound, source_, world.updateCount());
    for (std::size_t ear = 0; ear < ears_.size(); ++ear) {
        Heard& heard = heard_[ear];
        heard.placement = place(source_, ears_[ear]);
        if (source_.playing && (source_.traits->pathing || Ambience::serves(*source_.traits)) &&
            needsRays(source_, heard.placement, settings_)) {
            heard.end = ends_.size();
            ends_.emplace_back().position = ears_[ear];
        }
    }
    if (source_.traits->reflections) {
        world.wantReflections();
        map_ = mapNearest(world, source_.pose.position);
    }
}

Vec3 HearQuery::origin() const {
    return heard_.empty() ? source_.pose.position : heard_.front().placement.position;
}

void HearQuery::castRays(const Level& level, std::size_t begin, std::size_t end) {
    RayGroup rays;
    for (std::size_t ear = begin; ear < end; ++ear) {
        Heard& heard = heard_[ear];
        if (!source_.playing || !needsRays(source_, heard.placement, settings_)) {
            continue;
        }
        RayEnd rayEnd;
        rayEnd.moveTo(level, ears_[ear]);
        ProbePlaces probes;
        heard.raysCast = rays.cast(
            level, aimedRequest(source_, heard.placement.position, host_, settings_.paths, probes),
            rayEnd);
        rays.settle();
        heard.blockage = blockageOf(rays, *source_.traits, heard.placement.distance, settings_);
        if (heard.end != unrouted) {
            ends_[heard.end].straight = straightLineOf(rays, heard.blockage, true);
        }
    }
}

Steps HearQuery::forEachEar(Attempt& attempt, std::size_t count,
                            FunctionRef<void(std::size_t, std::size_t)> visit) {
    if (attempt.helpers != nullptr) {
        attempt.helpers->parallelFor(
            count, earsPerRun,
            [&](std::size_t begin, std::size_t end, unsigned) { visit(begin, end); });
        co_return;
    }
    for (std::size_t begin = 0; begin < count; begin += earsPerRun) {
        visit(begin, std::min(begin + earsPerRun, count));
        co_yield Pause{};
    }
}

Steps HearQuery::findReverbs(Attempt& attempt) {
    const PathSettings& settings = settings_.paths;
    SoundField field({.level = attempt.context.level,
                      .layers = settings.layers,
                      .airLossPerMetre = settings.airLossPerMetre,
                      .surfaceDepth = settings.surfaceDepth,
                      .memory = Reverberation::memoryFor(settings),
                      .origin = origin(),
                      .deterministic = deterministic_,
                      .sources = {}},
                     source_.traits->ignored, map_);
    co_yield field.solve();
    Vector<Reverb> reverbs(ears_.size(), field.estimate());
    const auto read = [&](std::size_t begin, std::size_t end) {
        for (std::size_t ear = begin; ear < end; ++ear) {
            // An area sounds from a different point for each ear, but the field was solved for only
            // one point.
            if (heard_[ear].end != unrouted && heard_[ear].placement.position == origin()) {
                reverbs[ear] = field.at(ears_[ear]);
            }
        }
    };
    co_yield forEachEar(attempt, ears_.size(), read);
    reverbs_ = std::move(reverbs);
}

Steps HearQuery::run(Attempt& attempt) {
    const auto cast = [&](std::size_t begin, std::size_t end) {
        castRays(*attempt.context.level, begin, end);
    };
    co_yield forEachEar(attempt, ears_.size(), cast);
    // A later attempt differs only in having more air mapped, which reverb does not use, so find
    // the reverbs once.
    if (source_.playing && source_.traits->reflections && reverbs_.size() < ears_.size()) {
        co_yield findReverbs(attempt);
    }

    if (ends_.empty()) {
        co_return;
    }
    if (!source_.traits->area) {
        QuerySearch search(attempt, QuerySearch::From::sound,
                           routedSource(source_, heard_.front().placement), ends_);
        co_yield search.run();
        co_return;
    }
    // An area sounds from a different point for each ear, so they cannot share a search.
    AmbienceQuery ambience(attempt, *source_.traits);
    for (Heard& heard : heard_) {
        if (heard.end != unrouted) {
            co_yield ambience.answer(heard.placement, heard.blockage, ends_[heard.end]);
            co_yield Pause{};
        }
    }
}

void HearQuery::describe(const World& world, std::size_t ear, EarshotResult& result) const {
    const Heard& heard = heard_[ear];
    Viewpoint viewpoint;
    viewpoint.position = ears_[ear];
    if (!source_.playing) {
        describeSilence(world, viewpoint, heard.placement, result);
        return;
    }
    const std::int32_t status = heard.end != unrouted ? ends_[heard.end].status : EARSHOT_PATH_OFF;
    const bool byPaths = answered(status) || (heard.end != unrouted && source_.traits->area);
    const Hearing hearing =
        byPaths ? ends_[heard.end].hearing : heardByRays(heard.placement, heard.blockage, status);
    const Bands air = gainsFromLoss(settings_.paths.airLossPerMetre * heard.placement.distance);
    describeSound(
        world, viewpoint,
        {*source_.traits, heard.placement, air, heard.blockage, hearing, status, heard.raysCast, 0},
        result);
    if (!reverbs_.empty()) {
        describeReflections(world.host, viewpoint,
                            {*source_.traits, heard.placement, air, hearing, reverbs_[ear], {}},
                            result);
    }
}

} // namespace earshot::detail
