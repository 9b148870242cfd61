#pragma once

#include "routes/rivalry.h"

namespace earshot::detail {

// Whether each bend of a rough way is on one of a route's edges, or else near the route and in
// plain sight of it. If so, the way will tighten into the route.
bool runsBeside(const Chain& way, const Chain& route, const Terrain& terrain);

// A link's routes, and what became of the ways that its searches have offered.
class RouteSet {
public:
    struct Verdict {
        std::uint32_t signature = 0;
        std::uint32_t route = 0; // the id of the route that it became, if any
        float excess = 0;        // its true length over the graph's; infinite if it was blocked
        float passed = 1;
        float age = 0;  // metres that the ends have moved since
        Vec3f pivot{0}; // the bend nearest the ear, from the listener's place at the time
    };

    Vector<Route> routes;

    void clear();
    // Gives the id of the route that now stands for it.
    std::uint32_t add(const Chain& chain, const Frame& frame, const RouteEnds& ends);
    const Route* findLive(std::uint32_t id) const;
    // The id of a live route that goes the way of a guess, or 0.
    std::uint32_t follows(const Chain& guess, const Vec3f& arrival, bool strictly) const;
    bool hasDirect() const;

    // After a search from nothing: each route goes on as the earlier one that it most resembles,
    // and the rest of those fade out, unless they are to be kept or there are no new routes.
    void inherit(Vector<Route>& earlier, bool keepRest);
    // Two routes that have slid into one another become one.
    void mergeTwins();
    // Drops the routes that are silent and will stay so.
    void prune(double distance, bool sourceMoves);
    void dropFaded();

    const Verdict* verdict(std::uint32_t signature) const;
    void remember(const Verdict& verdict);
    void age(const Vec3& listenerStep, double metres);
    void forgetVerdicts() { verdicts_.clear(); }

private:
    void rename(std::uint32_t from, std::uint32_t to);

    Vector<Verdict> verdicts_;
    std::uint32_t lastId_ = straightArrivalId;
};

} // namespace earshot::detail
