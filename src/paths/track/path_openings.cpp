#include "paths/track/path_openings.h"

namespace earshot::detail {
namespace {

// A turn has full weight once it alone would cause a detour of this many metres.
constexpr double fullTurnDetour = 0.04;
// Bends up to the first distance apart along a path (in metres) are in one opening, as in a thick
// wall. From the second distance, they are in two openings.
constexpr double oneOpeningWithin = 1;
constexpr double twoOpeningsFrom = 2;
// Paths that stay within the first distance of each other (in metres) count as one. Paths that part
// by the second distance count as two.
constexpr double oneWayWithin = 0.3;
constexpr double twoWaysFrom = 0.8;
// A path still counts as passing an opening this many metres outside its rectangle.
constexpr double rimMargin = 0.05;
// Edges shorter than this many metres are facets of a curved surface.
constexpr double finestDetail = 0.25;
constexpr float leastArea = 1e-4F; // square metres
// A path with this many narrow bends is already silent, so later bends are ignored.
constexpr std::size_t mostNarrowBends = 32;

double ramp(double value, double zeroAt, double oneAt) {
    return std::clamp((value - zeroAt) / (oneAt - zeroAt), 0.0, 1.0);
}

// Calls visit(index, metres from the source, weight) for each bend on an edge, until it returns
// true. The weights, up to 1, of two small turns add up to that of one turn as large as both.
template <class Visit> void forTurns(const Chain& chain, const Visit& visit) {
    const double length = lengthOf(chain);
    double travelled = 0;
    for (std::size_t i = 1; i + 1 < chain.size(); ++i) {
        travelled += glm::distance(chain[i - 1].at, chain[i].at);
        if (!chain[i].held()) {
            continue;
        }
        const Legs legs(chain, i);
        const double detour =
            lengthSquared(legs.out - legs.in) * travelled * (length - travelled) / (2 * length);
        if (detour > 0 && visit(i, travelled, std::min(1.0, std::sqrt(detour / fullTurnDetour)))) {
            return;
        }
    }
}

// Returns a long leg's length if it stays as narrow as the opening at its end, as in a duct, or 0.
double lengthInDuct(const Level& level, const Obstacles& obstacles, const Segment& leg,
                    const Opening& opening) {
    constexpr double mostWidening = 1.5;
    const double length = glm::distance(leg.from, leg.to);
    const Vec3 middle = (leg.from + leg.to) / 2.0;
    const Vec3 reach = Vec3(opening.across) * (mostWidening * opening.width);
    return length > oneOpeningWithin && level.blocked(middle, middle + reach, obstacles) &&
                   level.blocked(middle, middle - reach, obstacles)
               ? length
               : 0;
}

// Returns 1 if a chain passes through a bend's opening, and 0 if not. For an opening with no far
// side, the result fades with distance from the edge.
double passageThrough(const Opening& opening, const Bend& bend, const Chain& chain) {
    const Vec3 across(opening.across);
    const Vec3 normal = glm::cross(bend.edge.along, across);
    double most = 0;
    for (std::size_t i = 1; i < chain.size(); ++i) {
        const Vec3 from = chain[i - 1].at - bend.onEdge();
        const Vec3 to = chain[i].at - bend.onEdge();
        const double before = glm::dot(from, normal);
        const double after = glm::dot(to, normal);
        if ((before < 0) == (after < 0)) {
            continue;
        }
        const Vec3 crossing = glm::mix(from, to, before / (before - after));
        const double x = glm::dot(crossing, across);
        const double y = glm::dot(crossing, bend.edge.along);
        if (x > -rimMargin && x < opening.width + rimMargin && y > opening.low - rimMargin &&
            y < opening.high + rimMargin) {
            const double off = opening.bounded ? 0 : glm::length(crossing);
            most = std::max(most, ramp(off, Opening::reach, Opening::reach / 2));
        }
    }
    return most;
}

} // namespace

float narrowingOf(const Level& level, const PathView& view, OpeningFinder& finder) {
    const Chain& chain = view.chain;
    struct Narrow {
        double travelled, weight, loss;
    };
    std::array<Narrow, mostNarrowBends> held; // NOLINT(*-member-init)
    std::size_t count = 0;
    Opening opening;
    double measuredAt = -infinity;
    double inDucts = 0; // metres of duct so far, which do not count as distance between openings
    std::size_t lastNarrow = 0;
    forTurns(chain, [&](std::size_t i, double travelled, double weight) {
        // The many bends over a curved surface share one measurement.
        if (chain[i].edge.length > finestDetail || travelled - measuredAt > finestDetail) {
            opening = finder.at(level, view.obstacles, chain, i);
            measuredAt = chain[i].edge.length > finestDetail ? -infinity : travelled;
        }
        if (opening.area < wideOpening) {
            if (count > 0 && lastNarrow + 1 == i) {
                inDucts +=
                    lengthInDuct(level, view.obstacles, {chain[i - 1].at, chain[i].at}, opening);
            }
            lastNarrow = i;
            held[count++] = {travelled - inDucts, weight,
                             std::log(wideOpening / std::max(opening.area, leastArea))};
        }
        return count == held.size();
    });
    const std::span<const Narrow> bends(held.data(), count);
    const auto nearness = [](const Narrow& a, const Narrow& b) {
        return ramp(std::abs(a.travelled - b.travelled), twoOpeningsFrom, oneOpeningWithin);
    };

    // The bends of one opening add their turns together, and only the greatest loss counts.
    std::array<double, mostNarrowBends> losses; // NOLINT(*-member-init)
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        double pooled = 0;
        for (const Narrow& other : bends) {
            pooled +=
                other.weight * nearness(bends[i], other) * std::min(other.loss, bends[i].loss);
        }
        losses[i] = std::min(pooled, bends[i].loss);
        double counted = 0;
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            counted = std::max(counted, losses[earlier] * nearness(bends[i], bends[earlier]));
        }
        total += std::max(0.0, losses[i] - counted);
    }
    return static_cast<float>(total);
}

float separationOf(const Level& level, const PathView& a, const PathView& b,
                   OpeningFinder& finder) {
    constexpr double farthestCorner = 1.5 * Opening::reach;
    double parted = 0;
    double mostShared = 0;
    const auto compare = [&](const PathView& view, const Chain& other) {
        double shared = 0;
        forTurns(view.chain, [&](std::size_t i, double, double weight) {
            const Bend& bend = view.chain[i];
            const double apart = distanceToChain(bend.at, other);
            parted = std::max(parted, apart);
            if (apart < rimMargin) {
                shared += weight;
            } else if (apart < farthestCorner) {
                shared += weight * passageThrough(finder.at(level, view.obstacles, view.chain, i),
                                                  bend, other);
            }
            return shared >= 1;
        });
        mostShared = std::max(mostShared, shared);
        return shared < 1;
    };
    return compare(a, b.chain) && compare(b, a.chain)
               ? static_cast<float>((1 - mostShared) * ramp(parted, oneWayWithin, twoWaysFrom))
               : 0;
}

} // namespace earshot::detail
