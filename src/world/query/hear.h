// Answers a hearing query: the settled result of one sound for unrotated listeners, or ears, at
// several places.
#pragma once

#include "paths/query/query_search.h"
#include "reflections/field/sound_field.h"
#include "world/world.h"

namespace earshot::detail {

// The query copies what it needs from the world, so that it can run in the background.
class HearQuery final : public Query {
public:
    HearQuery(const World& world, const Source& sound, Vector<Vec3> ears);

    bool needsMaps() const override { return !ends_.empty() && source_.traits->pathing; }
    Vec3 origin() const override;
    Steps run(Attempt& attempt) override;

    std::size_t earCount() const { return ears_.size(); }
    // Call once the query has run. `result` must be all zeros.
    void describe(const World& world, std::size_t ear, EarshotResult& result) const;

private:
    static constexpr std::size_t unrouted = ~std::size_t{0};

    struct Heard {
        Placement placement;
        Blockage blockage;
        std::uint32_t raysCast = 0;
        std::size_t end = unrouted; // an index into ends_
    };

    static Steps forEachEar(Attempt& attempt, std::size_t count,
                            FunctionRef<void(std::size_t, std::size_t)> visit);
    void castRays(const Level& level, std::size_t begin, std::size_t end);
    Steps findReverbs(Attempt& attempt);

    SourceView source_;
    Settings settings_;
    Conventions host_;
    Vector<Vec3> ears_;
    Vector<Heard> heard_; // by ear
    Vector<FarEnd> ends_;
    bool deterministic_;
    SoundField::Map map_;    // the zones of the nearest listener
    Vector<Reverb> reverbs_; // by ear, for a sound with reflections
};

} // namespace earshot::detail
