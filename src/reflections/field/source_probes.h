// Keeps a probe for each of one listener's sources, and spends a budget of rays on casting again
// those that are most out of date, weighted by loudness.
#pragma once

#include "reflections/field/field.h"

namespace earshot::detail {

inline constexpr std::size_t unlimitedWork = ~std::size_t{0};

struct FieldSource {
    std::uint32_t slot;
    std::uint32_t epoch; // changes when the source starts another sound, or jumps
    Vec3 position;       // in the world
    float loudness;      // its amplitude at the listener, times its priority
    Vector<ObjectId> ignored;
};

struct SourceReverb {
    std::uint32_t slot;
    std::uint32_t epoch;
    Reverb reverb;
};

// Where a source's rays start, in the map's coordinates. A position on or just under a surface is
// lifted into the air.
Vec3 soundingPlace(const SurfaceTracer& tracer, const Vec3& position, double surfaceDepth);

// The options for reading the field with a few rays and no stored probe, for a sound that has just
// started. Without `testsSight`, the first bounce outdoors is heard only if `inSight` is set.
struct QuickReading {
    std::uint32_t rays;
    bool testsSight;
    bool inSight;
};
Reverb readQuickly(const SurfaceTracer& tracer, const Field& field, const Vec3& place,
                   const QuickReading& reading);

class SourceProbes {
public:
    struct Context {
        const SurfaceTracer& tracer;
        const Field& field;
        bool fieldChanged;
        bool obstaclesChanged; // this and the next: anywhere within the listener's reach
        bool restingSurfacesChanged;
        double surfaceDepth;
        std::size_t rays; // the budget, which may be overrun by one probe
    };

    // Call whenever the graph changes.
    void renumber(const ZoneGraph& before, const ZoneGraph& after,
                  std::span<const std::uint32_t> matches);
    // Casts the probes that are most needed, and lists the sources whose reverb has changed.
    Steps update(Context context, std::span<const FieldSource> sources,
                 Vector<SourceReverb>& changed);
    // Whether another update would improve some source, even if nothing moves.
    bool unfinished() const { return unfinished_; }
    // Whether the last update ran out of rays.
    bool behind() const { return behind_; }

private:
    struct State {
        std::uint32_t epoch = 0;
        std::uint64_t seenIn = 0; // the last update that listed this source
        Vec3 position{0};         // in the map's coordinates, as of that update
        Vec3 probedAt{0};         // likewise, as of the last probe
        bool moving = false;
        bool changed = false;
        bool seesSky = false;
        bool outdated = false; // a probe from the same place might find something else now
        Vector<ObjectId> ignored;
        float stale = 0; // the share of its probe that fell on tiles that have changed since
        std::uint32_t waited = 0; // updates spent waiting for rays
        Survey survey;
        Probe probe;
        MutualSight sight;
        std::optional<Vec3> sightFrom; // the listener's position when `sight` was found
    };

    struct Claim {
        float rank; // the greatest goes first
        std::uint32_t index;
        bool probes; // false: the source needs only testSight()
    };

    void takeIn(const Context& context, std::span<const FieldSource> sources);
    Steps probe(const Context& context, const FieldSource& source, bool loud);
    void testSight(const Context& context, const FieldSource& source);

    Vector<State> states_; // by slot
    Vector<std::uint32_t> live_;
    Vector<Claim> claims_;
    Vector<ProbeHit> hits_;
    std::uint64_t updates_ = 0;
    std::size_t rays_ = 0;
    double surfaceDepth_ = 0;
    Mat3 rayTurn_{1};
    bool unfinished_ = false;
    bool behind_ = false;
};

} // namespace earshot::detail
