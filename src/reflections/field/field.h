// The sound on every zone if the listener were to make it. Paths are reversible, so any source
// reads from it what the listener hears of that source. Immutable.
#pragma once

#include "reflections/field/probe.h"
#include "reflections/reflected.h"

namespace earshot::detail {

// Which hits of two surveys the other one's origin sees: a bit for each ray.
struct MutualSight {
    std::uint64_t ofSource = 0;
    std::uint64_t ofListener = 0;
};

struct Field {
    // Whether the first bounce is worked out from the two surveys. Outdoors it is nearly all that
    // there is, and zones are too coarse for it.
    bool usesSurveys(const Survey& source) const { return surveyWeight(source) > 0; }
    MutualSight sightOf(const SurfaceTracer& tracer, const Survey& source) const;

    // Its heading is in the map's coordinates.
    Reverb read(const Survey& source, const Probe& probe, const MutualSight& sight) const;

    // The most energy at 1 kHz that a source would have beside a zone so far from the listener.
    float loudestBeyond(double metres) const;

    std::shared_ptr<const ZoneGraph> graph;
    Bands airLossPerMetre = 0;
    Survey listener;
    // What leaves each square metre of a zone: after two bounces or more, and after one.
    Vector<Moments> later;
    Vector<std::uint32_t> firstIndex; // by zone; ZoneGraph::none for one out of sight
    Vector<Moments> first;

private:
    struct Sum {
        Moments moments;
        Bands mirrored = 0;
    };

    float surveyWeight(const Survey& source) const;
    Sum fromZones(const Probe& probe, float firstWeight) const;
    Sum fromSurveys(const Survey& source, const MutualSight& sight) const;
};

} // namespace earshot::detail
