#include "api/arguments.h"
#include "api/world_handle.h"
#include "occlusion/surroundings.h"
#include "world/query/results.h"
#include "world/query/sends.h"
#include "world/update/reverberation.h"

using namespace earshot::detail;

namespace {

const Pair* pairOf(const World& world, EarshotListener listener, EarshotSource source) {
    world.sources().get(source.id);
    return livePair(world.listeners.get(listener.id), source.id);
}

} // namespace

void earshot::detail::requireResults(const EarshotResult* results, std::size_t count,
                                     std::size_t stride) {
    requireArray(results, count, "results");
    constexpr std::size_t largest = 4096;
    require(stride >= firstSize<EarshotResult> && stride <= largest,
            "the stride of results must be your sizeof(EarshotResult)");
}

EarshotStatus earshot_result_init(EarshotResult* result, size_t size) {
    EarshotResult silence{};
    silence.direction = silence.local = {0, 0, -1};
    silence.units_per_metre = 1;
    silence.wet_rolloff = PathSettings().wetRolloff;
    std::ranges::fill(silence.air, 1.F);
    return initStruct(__func__, result, size, silence);
}

EarshotStatus earshot_path_init(EarshotPath* path, size_t size) {
    return initStruct(__func__, path, size, {});
}

EarshotStatus earshot_surroundings_init(EarshotSurroundings* surroundings, size_t size) {
    return initStruct(__func__, surroundings, size, {0, 0, 1, 0, {}});
}

EarshotStatus earshot_results_get(const EarshotWorld* world, EarshotListener listener,
                                  const EarshotSource* sources, uint32_t count,
                                  EarshotResult* results, size_t stride) {
    return withWorld(__func__, world, [&](const World& w) {
        const Listener& hearer = w.listeners.get(listener.id);
        requireIds(w.sources(), sources, count, "sources");
        requireResults(results, count, stride);
        // Copying a result costs as much as making it, so it is made in place where it fits.
        const bool fits = stride >= sizeof(EarshotResult) && stride % alignof(EarshotResult) == 0 &&
                          reinterpret_cast<std::uintptr_t>(results) % alignof(EarshotResult) == 0;
        for (std::uint32_t index = 0; index < count; ++index) {
            if (fits) {
                void* bytes = reinterpret_cast<std::byte*>(results) + index * stride;
                auto& result = *static_cast<EarshotResult*>(std::memset(bytes, 0, stride));
                result.size = static_cast<std::uint32_t>(stride);
                describeResult(w, hearer, sources[index].id, result);
            } else {
                EarshotResult result{};
                describeResult(w, hearer, sources[index].id, result);
                storeResult(results, index, stride, result);
            }
        }
    });
}

EarshotStatus earshot_source_get_path(EarshotWorld* world, EarshotListener listener,
                                      EarshotSource source, EarshotPath* path) {
    return withWorld(__func__, world, [&](World& w) {
        requireOutput(path, "path");
        writeStruct(path, describePath(w, w.listeners.get(listener.id), source.id), "path");
    });
}

EarshotStatus earshot_source_get_rays(const EarshotWorld* world, EarshotListener listener,
                                      EarshotSource source, EarshotRay* rays, uint32_t capacity,
                                      uint32_t* count) {
    return withWorld(__func__, world, [&](const World& w) {
        const Pair* pair = pairOf(w, listener, source);
        requireArray(rays, capacity, "rays");
        const std::span<const Ray> cast =
            pair != nullptr ? pair->rays.group().rays() : std::span<const Ray>();
        required(count, "count") = static_cast<std::uint32_t>(cast.size());
        for (std::size_t index = 0; index < cast.size() && index < capacity; ++index) {
            const Ray& ray = cast[index];
            rays[index] = {w.host.hostPoint(ray.from), w.host.hostPoint(ray.to), ray.value, 0};
        }
    });
}

EarshotStatus earshot_source_get_sends(const EarshotWorld* world, EarshotListener listener,
                                       EarshotSource source, EarshotSend* sends, uint32_t capacity,
                                       uint32_t* count) {
    return withWorld(__func__, world, [&](const World& w) {
        const Listener& hearer = w.listeners.get(listener.id);
        const SourceView& view = w.sources().get(source.id).seen;
        requireArray(sends, capacity, "sends");
        required(count, "count") = 0;
        if (hearer.seen && view.traits != nullptr) {
            const Vec3 position = place(view, hearer.viewpoint.position).position;
            *count = findSends(w, position, {sends, capacity});
        }
    });
}

EarshotStatus earshot_listener_get_surroundings(EarshotWorld* world, EarshotListener listener,
                                                EarshotSurroundings* surroundings) {
    return withWorld(__func__, world, [&](const World& w) {
        requireOutput(surroundings, "surroundings");
        const Listener& hearer = w.listeners.get(listener.id);
        const PathSettings& settings = w.seenSettings().paths;
        const Surroundings found =
            estimateSurroundings(*w.geometry.level(), settings.layers,
                                 hearer.seen ? hearer.viewpoint.position : hearer.pose.position,
                                 settings.airLossPerMetre);
        const Bands times =
            hearer.reverberation != nullptr
                ? hearer.reverberation->decayTimesHere(*w.geometry.level(), settings.layers)
                      .value_or(found.decayTimes)
                : found.decayTimes;
        EarshotSurroundings filled{0,
                                   w.host.hostLength(found.meanFreePath),
                                   found.openness,
                                   (times[kilohertzBand - 1] + times[kilohertzBand]) / 2,
                                   {}};
        std::ranges::copy(times.values, filled.decay_times);
        writeStruct(surroundings, filled, "surroundings");
    });
}
