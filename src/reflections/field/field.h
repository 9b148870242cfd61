// The sound energy on every zone, solved as if the listener were the source. Sound paths are
// reversible, so any source can read its reverb at the listener from this one solution. A Field is
// immutable.
#pragma once

#include "reflections/field/probe.h"
#include "reflections/reflected.h"

namespace earshot::detail {

// For the source's and the listener's surveys, a bit for each ray whose hit the other end can see.
struct MutualSight {
    std::uint64_t ofSource = 0;
    std::uint64_t ofListener = 0;
};

struct Field {
    // Whether the first bounce is computed from the two surveys. Outdoors that bounce is nearly all
    // of the reverb, and zones are too coarse for it.
    bool usesSurveys(const Survey& source) const { return surveyWeight(source) > 0; }
    MutualSight sightOf(const SurfaceTracer& tracer, const Survey& source) const;

    // Returns a source's reverb, with the heading in the map's coordinates.
    Reverb read(const Survey& source, const Probe& probe, const MutualSight& sight) const;

    // The most energy at 1 kHz that a source would have beside any zone more than `metres` from the
    // listener.
    float loudestBeyond(double metres) const;

    std::shared_ptr<const ZoneGraph> graph;
    Bands airLossPerMetre = 0;
    Survey listener;
    // The energy that leaves each square metre of a zone: `later` after two bounces or more, and
    // `first` after one.
    Vector<Moments> later;
    Vector<std::uint32_t> firstIndex; // by zone, into `first`; `none` if out of sight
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
