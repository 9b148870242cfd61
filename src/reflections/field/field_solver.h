// Radiosity: what meets a zone is what leaves those that it is linked to, and what leaves it is its
// reflectance times that, and what passes the wall behind it. Gauss-Seidel sweeps solve this, and
// each solve starts from the last, so a walking listener needs few.
#pragma once

#include "reflections/field/field.h"
#include "reflections/field/link_sums.h"

namespace earshot::detail {

class FieldSolver {
public:
    // In links. A solve that is waited for still ends, however slowly it converges.
    static constexpr std::size_t longestSolve = 500'000'000;

    // `matches` gives, for each of its zones, the one in the last graph to start from.
    void setGraph(std::shared_ptr<const ZoneGraph> graph, std::span<const std::uint32_t> matches);
    void setAir(const Bands& lossPerMetre);
    // Forgets the last solution, after a jump.
    void clear();
    // Puts the sound at a point, from which a probe of `rays` rays found these hits.
    void setOrigin(const Vec3& origin, std::span<const ProbeHit> hits, std::uint32_t rays);

    // Sweeps until it has converged or has read about `work` links. The zones near the point take
    // most turns.
    Steps solve(std::size_t work);
    bool converged() const { return converged_; }
    const std::shared_ptr<const ZoneGraph>& graph() const { return graph_; }

    // Fills in all but the field's listener.
    void describe(Field& field) const;

private:
    // The sound that comes straight from the point.
    struct Direct {
        std::uint32_t zone;
        Moments reflected;
        Moments leaving; // that, and what passes from the wall's far side
    };

    Direct& directOf(std::uint32_t zone);
    void findAirLoss();
    void findOrder(const Vec3& origin);
    bool relax(std::uint32_t zone, float boost);
    Steps sweep(std::size_t begin, std::size_t end, float boost);

    LinkSums sums_ = fastestLinkSums();
    std::shared_ptr<const ZoneGraph> graph_ = makeShared<ZoneGraph>();
    Bands airLossPerMetre_ = 0;

    // By zone, for each square metre.
    Vector<Moments> leaving_;
    Vector<Moments> meeting_; // without the direct sound
    Vector<Bands> keptByAir_;
    Vector<std::uint32_t> directIndex_;
    Vector<std::uint8_t> reached_;

    Vector<Direct> direct_;
    Vector<std::uint32_t> order_; // the zones that sound can reach, the nearest first
    std::optional<Vec3> orderedFrom_;
    std::size_t work_ = 0;
    std::size_t nextFar_ = 0; // in order_; 0 at the start of a turn through all the zones
    bool settled_ = true;     // every zone so far in this turn
    bool converged_ = true;
};

} // namespace earshot::detail
