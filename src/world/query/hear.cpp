#include "world/query/hear.h"

#include "world/query/results.h"

namespace earshot::detail {

void hearSound(World& world, const Source& sound, std::span<const Vec3> ears,
               FunctionRef<void(std::size_t, const EarshotResult&)> report) {
    SourceView view;
    world.see(sound, view, world.updateCount());
    const SourceTraits& traits = *view.traits;
    const Level& level = *world.geometry.level();

    Vector<Pair> pairs(ears.size());
    Vector<std::size_t> inRange;
    Vector<Vec3> places;
    for (std::size_t ear = 0; ear < ears.size(); ++ear) {
        pairs[ear].placement = place(view, ears[ear]);
        if (view.playing && needsRays(view, pairs[ear].placement, world.seenSettings())) {
            inRange.push_back(ear);
            places.push_back(ears[ear]);
        }
    }

    const auto castRays = [&](std::size_t index) {
        Pair& pair = pairs[inRange[index]];
        RayEnd end;
        end.moveTo(level, places[index]);
        pair.raysCast = pair.castRays(level, view, end, world.host);
        pair.castAt = world.updateCount();
        pair.rays.settle();
        pair.takeBlockage(traits, world.seenSettings());
    };
    constexpr std::size_t earsPerRun = 16;
    world.jobs.parallelFor(inRange.size(), earsPerRun,
                           [&](std::size_t begin, std::size_t end, unsigned) {
                               for (std::size_t index = begin; index < end; ++index) {
                                   castRays(index);
                               }
                           });

    Vector<Hearing> hearings(traits.pathing ? inRange.size() : 0);
    // An area sounds from a different point for each ear, so they cannot share a search.
    const std::size_t shared = traits.area ? 1 : hearings.size();
    for (std::size_t first = 0; first < hearings.size(); first += shared) {
        const auto pairOf = [&](std::size_t ear) -> Pair& { return pairs[inRange[first + ear]]; };
        world.paths.hear(
            pairOf(0).routedSource(traits), std::span(places).subspan(first, shared),
            [&](std::size_t ear) { return pairOf(ear).straightLine(); },
            [&](std::size_t ear, std::int32_t status, const Hearing& hearing) {
                pairOf(ear).pathStatus = status;
                if (answered(status)) {
                    hearings[first + ear] = hearing;
                    pairOf(ear).hearing = &hearings[first + ear];
                }
            });
    }

    for (std::size_t ear = 0; ear < ears.size(); ++ear) {
        Viewpoint viewpoint;
        viewpoint.position = ears[ear];
        EarshotResult result{};
        describeResult(world, viewpoint, view, view.playing ? &pairs[ear] : nullptr, result);
        report(ear, result);
    }
}

} // namespace earshot::detail
