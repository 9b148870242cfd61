#include "paths/graph/sparse_arcs.h"

#include <cassert>
#include <numbers>

namespace earshot::detail {
namespace {

// The number of cones around the edge, and along it.
constexpr int conesRound = 12;
constexpr int conesAlong = 3;
// The sine of the slope along the edge at which the middle cones end.
constexpr float steep = 0.3F;

int coneOf(const Arc& arc, const EdgeNode& from, const EdgeNode& to) {
    constexpr float pi = std::numbers::pi_v<float>;
    const float turn = (arc.here * Arc::angleUnit + pi) / (2 * pi);
    const int round = std::clamp(static_cast<int>(turn * conesRound), 0, conesRound - 1);
    const double rise = glm::dot(to.point - from.point, from.edge.along);
    return conesAlong * round + (rise > steep * arc.length    ? 2
                                 : rise < -steep * arc.length ? 0
                                                              : 1);
}

} // namespace

void SparseArcs::keep(std::span<const Arc> chosen) {
    arcs_.insert(arcs_.end(), chosen.begin(), chosen.end());
    first_.push_back(static_cast<std::uint32_t>(arcs_.size()));
}

void SparseArcs::choose(std::span<const Arc> all, std::span<const EdgeNode> nodes) {
    assert(first_.size() <= nodes.size());
    const EdgeNode& from = nodes[first_.size() - 1];
    std::array<const Arc*, std::size_t{conesRound} * conesAlong> shortest{};
    for (const Arc& arc : all) {
        const Arc*& held = shortest[coneOf(arc, from, nodes[arc.to])];
        held = held == nullptr || arc.length < held->length ? &arc : held;
    }
    for (const Arc* arc : shortest) {
        if (arc != nullptr) {
            arcs_.push_back(*arc);
        }
    }
    first_.push_back(static_cast<std::uint32_t>(arcs_.size()));
}

} // namespace earshot::detail
