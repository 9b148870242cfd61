// Solves for the sound on every zone by radiosity. The energy that arrives at a zone is what leaves
// the zones linked to it. What leaves a zone is its reflectance times that, plus what passes
// through the wall behind it. Gauss-Seidel sweeps solve this. Each solve starts from the last
// solution, so a walking listener needs few sweeps.
#pragma once

#include "reflections/field/field.h"
#include "reflections/field/link_sums.h"

namespace earshot::detail {

class FieldSolver {
public:
    // The most links that one solve reads, so that a blocking solve ends however slowly it
    // converges.
    static constexpr std::size_t longestSolve = 500'000'000;

    // For each zone of `graph`, `matches` names the zone of the previous graph whose solution it
    // starts from.
    void setGraph(std::shared_ptr<const ZoneGraph> graph, std::span<const std::uint32_t> matches);
    void setAir(const Bands& lossPerMetre);
    // Forgets the last solution. Call after the listener jumps.
    void clear();
    // Places the sound at `origin`, from which a probe of `rays` rays found `hits`.
    void setOrigin(const Vec3& origin, std::span<const ProbeHit> hits, std::uint32_t rays);

    // Sweeps until the solution converges or about `work` links have been read. Zones near the
    // origin are swept most often.
    Steps solve(std::size_t work);
    bool converged() const { return converged_; }
    const std::shared_ptr<const ZoneGraph>& graph() const { return graph_; }

    // Fills in everything but `field.listener`.
    void describe(Field& field) const;

private:
    // The sound that reaches a zone straight from the origin.
    struct Direct {
        std::uint32_t zone;
        Moments reflected;
        Moments leaving; // `reflected`, plus what passes through from the wall's far side
    };

    Direct& directOf(std::uint32_t zone);
    void findAirLoss();
    void findOrder(const Vec3& origin);
    bool relax(std::uint32_t zone, float boost);
    Steps sweep(std::size_t begin, std::size_t end, float boost);

    LinkSums sums_ = fastestLinkSums();
    std::shared_ptr<const ZoneGraph> graph_ = makeShared<ZoneGraph>();
    Bands airLossPerMetre_ = 0;

    // These are indexed by zone, and energies are per square metre.
    Vector<Moments> leaving_;
    Vector<Moments> meeting_; // the arriving energy, without the direct sound
    Vector<Bands> keptByAir_;
    Vector<std::uint32_t> directIndex_;
    Vector<std::uint8_t> reached_;

    Vector<Direct> direct_;
    Vector<std::uint32_t> order_; // the zones that sound can reach, the nearest first
    std::optional<Vec3> orderedFrom_;
    std::size_t work_ = 0;
    std::size_t nextFar_ = 0; // in order_; 0 at the start of a cycle through all the zones
    bool settled_ = true;     // every zone so far in this cycle has settled
    bool converged_ = true;
};

} // namespace earshot::detail
