// Turns a listener's standing search into one source's routes.
#pragma once

#include "routes/ear.h"
#include "routes/route_set.h"

namespace earshot::detail {

class RouteFinder {
public:
    struct Errand {
        const Frame& frame;
        const Ear& ear;
        const RouteEnds& ends;
        RouteSet& set;
        Tightener& tightener;
        bool sourceMoves;
        bool thorough; // it starts from nothing, and its result may stand for long
    };

    // Adds the best ways of a field that the set lacks. `sight` is from at or near the source.
    void consider(const Errand& errand, const Field& field, const Sight& sight);
    // Adds the way through the air's boxes.
    void considerFlood(const Errand& errand, const AirEntries& entries);

private:
    struct Offer {
        float cost;
        float length;
        std::uint32_t label;
        bool taut;
    };

    void collect(const Errand& errand, const Field& field, const Sight& sight);
    void collectAt(const Errand& errand, const Field& field, const Sight::Seen& seen,
                   bool sightKnown);
    bool worthTrying(const Errand& errand, const Field& field, const Offer& offer) const;
    void tryOffer(const Errand& errand, const Field& field, const Offer& offer,
                  const Vec3& seenFrom);
    void traceSeed(const RouteEnds& ends, const Field& field, std::uint32_t label);
    const Route* besideSeed(const Errand& errand, const Contender& seed) const;
    std::size_t branchOff(const Errand& errand, const Vec3f& arrival);
    bool walkNodes(const Errand& errand, const Field& field, const Vec3& seenFrom,
                   const Vec3f& arrival);
    bool tighten(const Errand& errand);

    Vector<Offer> offers_;
    Vector<Offer> taken_;
    float leastCost_ = 0;
    Vector<std::uint32_t> nodes_;
    Vector<Vec3> corners_;
    Chain seed_; // a bend on each node's edge
    Chain chain_;
};

} // namespace earshot::detail
