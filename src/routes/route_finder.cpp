#include "routes/route_finder.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostOffersTaken = 7;
constexpr float overlaySight = 15;
constexpr float never = std::numeric_limits<float>::infinity();

Bend bendAt(const EdgeNode& node, const Vec3& before, const Vec3& after) {
    if (node.edge.length == 0) {
        return Bend::loose(node.position());
    }
    Bend bend;
    bend.edge = node.edge;
    bend.t = glm::dot(node.point - node.edge.origin, node.edge.along);
    bend.at = node.point + Vec3(node.outward) * static_cast<double>(node.edge.gap);
    const Vec3 travel = towards(before, node.position()) + towards(node.position(), after);
    bend.side = glm::dot(Vec3(node.across), travel) > 0 ? -1 : 1;
    return bend;
}

const Vec3& earOf(const RouteEnds& ends) { return ends.reversed ? ends.source : ends.listener; }

const Vec3& pivotOf(const Chain& chain, const RouteEnds& ends) {
    return chain[ends.reversed ? 1 : chain.size() - 2].at;
}

} // namespace

void RouteFinder::collectAt(const Errand& errand, const Field& field, const Sight::Seen& seen,
                            bool sightKnown) {
    if (!(field.leastCost(seen.node) + seen.distance < leastCost_ + Field::window)) {
        return;
    }
    const Frame& frame = errand.frame;
    const Vec3& source = errand.ends.source;
    float toll = 0;
    if (!sightKnown || field.doors() == Doors::weigh || frame.level->hasMovingSolids()) {
        const Vec3 position = field.node(seen.node).position();
        if (!sightKnown && frame.level->blocked(source, position, frame.solids())) {
            return;
        }
        toll = tollOf(*frame.level, frame.settings.layers, field.doors(), source, position);
    }
    const std::uint32_t first = field.firstLabel(seen.node);
    for (std::uint32_t index = first; index < first + field.labelCount(seen.node); ++index) {
        const Field::Label& label = field.label(index);
        const float cost = label.cost + seen.distance + toll;
        if (cost < leastCost_ + Field::window) {
            const bool taut = field.node(seen.node).wraps(label.angle, seen.angle);
            if (taut || cost < leastCost_) {
                offers_.push_back({cost, label.length + seen.distance, index, taut});
                leastCost_ = std::min(leastCost_, cost);
            }
        }
    }
}

void RouteFinder::collect(const Errand& errand, const Field& field, const Sight& sight) {
    offers_.clear();
    leastCost_ = never;
    for (const Sight::Seen& seen : sight.seen()) {
        collectAt(errand, field, seen, true);
    }
    const auto overlaid =
        static_cast<std::uint32_t>(errand.ear.standing()->atlas->graph->nodes.size());
    for (std::uint32_t index = overlaid; index < field.nodeCount(); ++index) {
        const EdgeNode& node = field.node(index);
        const Vec3f leg(errand.ends.source - node.point);
        const float distance = glm::length(leg);
        // One beside the listener matters however far the source is.
        if ((distance < overlaySight || field.leastCost(index) < overlaySight / 3) &&
            node.tangent(leg) && field.leastCost(index) + distance < leastCost_ + Field::window) {
            collectAt(errand, field, {index, distance, node.angle(leg)}, false);
        }
    }
    std::erase_if(offers_, [&](const Offer& offer) {
        return offer.cost > leastCost_ + (offer.taut ? Field::window : 0);
    });
    std::ranges::sort(offers_, {},
                      [](const Offer& offer) { return std::pair(offer.cost, offer.label); });
}

// Judged by the graph's rough lengths and directions, against the cheaper offers.
bool RouteFinder::worthTrying(const Errand& errand, const Field& field, const Offer& offer) const {
    const Field::Label& label = field.label(offer.label);
    int alike = 0;
    for (const Offer& other : taken_) {
        const Field::Label& rival = field.label(other.label);
        const auto direction = [&](const Field::Label& of) {
            return towards(errand.ends.source, field.node(of.node).point);
        };
        const float apart =
            errand.ends.reversed
                ? static_cast<float>(glm::distance(direction(label), direction(rival)))
                : field.difference(label, rival);
        const float rivalry = rivalryOf(other.length - static_cast<float>(errand.ends.distance));
        if (rival.signature == label.signature ||
            offer.cost - other.cost > (rivalry + 0.2F) * apart + Field::error) {
            return false;
        }
        alike += apart < 0.06F ? 1 : 0;
    }
    return alike < 3;
}

void RouteFinder::consider(const Errand& errand, const Field& field, const Sight& sight) {
    collect(errand, field, sight);
    taken_.clear();
    for (const Offer& offer : offers_) {
        if (taken_.size() < mostOffersTaken && worthTrying(errand, field, offer)) {
            taken_.push_back(offer);
            tryOffer(errand, field, offer, sight.point());
        }
    }
}

void RouteFinder::tryOffer(const Errand& errand, const Field& field, const Offer& offer,
                           const Vec3& seenFrom) {
    const RouteEnds& ends = errand.ends;
    RouteSet& set = errand.set;
    const Field::Label& label = field.label(offer.label);
    const std::uint32_t signature =
        label.signature + static_cast<std::uint32_t>(offer.cost - offer.length + 0.5F);
    const RouteSet::Verdict* earlier = set.verdict(signature);
    if (earlier != nullptr && set.findLive(earlier->route) != nullptr) {
        return;
    }
    // Both ends may have moved on since the graph's length was found.
    const Vec3& lastNode = field.lastLeg(label).from;
    const auto length =
        static_cast<float>(label.length + glm::distance(field.node(label.node).point, ends.source) +
                           glm::distance(lastNode, ends.listener) -
                           glm::distance(lastNode, errand.ear.standing()->origin));
    const auto contender = [&](const RouteSet::Verdict& verdict) -> Contender {
        const Vec3 pivot = ends.listener + Vec3(verdict.pivot);
        return {length + verdict.excess, Vec3f(towards(earOf(ends), pivot)), verdict.passed};
    };
    if (earlier != nullptr &&
        (std::isinf(earlier->excess) ||
         outclassed(contender(*earlier), set.routes, ends.distance, errand.sourceMoves))) {
        return;
    }

    nodes_.clear();
    for (std::uint32_t at = offer.label; at != Field::none; at = field.label(at).parent) {
        nodes_.push_back(field.label(at).node);
    }
    seed_.assign(1, Bend::loose(ends.source));
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const Vec3 before = i == 0 ? ends.source : field.node(nodes_[i - 1]).position();
        const Vec3 after =
            i + 1 == nodes_.size() ? ends.listener : field.node(nodes_[i + 1]).position();
        seed_.push_back(bendAt(field.node(nodes_[i]), before, after));
    }
    seed_.push_back(Bend::loose(ends.listener));

    RouteSet::Verdict verdict{.signature = signature};
    const auto measure = [&] {
        verdict.excess = static_cast<float>(lengthOf(chain_)) - length;
        verdict.pivot = Vec3f(pivotOf(chain_, ends) - ends.listener);
    };
    chain_ = seed_;
    errand.tightener.guess(chain_);
    measure();
    verdict.route = field.doors() == Doors::ignore ? set.follows(chain_) : 0;
    if (verdict.route == 0 &&
        !outclassed(contender(verdict), set.routes, ends.distance, errand.sourceMoves)) {
        if (walkNodes(errand, field, seenFrom) && tighten(errand)) {
            measure();
            verdict.route = set.add(chain_, errand.frame, ends);
            verdict.passed = set.findLive(verdict.route)->passed()[kilohertzBand];
        } else {
            verdict.excess = never;
        }
    }
    set.remember(verdict);
}

// Makes chain_ a clear route past the nodes' edges. Mostly the guess in it is one already.
bool RouteFinder::walkNodes(const Errand& errand, const Field& field, const Vec3& seenFrom) {
    const RouteEnds& ends = errand.ends;
    Tightener& tightener = errand.tightener;
    std::uint64_t& solidDoors = tightener.terrain.obstacles.doors;
    solidDoors = 0;
    if (field.doors() == Doors::weigh) {
        solidDoors = ~std::uint64_t{0};
        Vec3 from = ends.source;
        for (std::size_t i = 0; i <= nodes_.size(); ++i) {
            const Vec3 to = i < nodes_.size() ? field.node(nodes_[i]).position() : ends.listener;
            solidDoors &=
                ~errand.frame.level->passage(from, to, errand.frame.settings.layers, {}).doors;
            from = to;
        }
    }
    if (tightener.complete(chain_)) {
        return true;
    }

    chain_.assign(1, Bend::loose(ends.source));
    for (const std::uint32_t node : nodes_) {
        chain_.push_back(Bend::loose(field.node(node).position()));
    }
    chain_.push_back(Bend::loose(ends.listener));
    std::size_t offset = 0;
    if (seenFrom != ends.source && !tightener.terrain.clear(chain_[0], chain_[1])) {
        chain_.insert(chain_.begin() + 1, Bend::loose(seenFrom));
        offset = 1;
    }
    if (!tightener.terrain.clear(chain_[chain_.size() - 2], chain_.back())) {
        for (const Vec3& crumb : errand.ear.trailFromSearch()) {
            chain_.insert(chain_.end() - 1, Bend::loose(crumb));
        }
    }
    if (!tightener.clear(chain_)) {
        return tightener.mend(chain_);
    }
    for (std::size_t i = nodes_.size(); i >= 1; --i) {
        if (seed_[i].held()) {
            tightener.move(chain_, i + offset, seed_[i], false);
        }
    }
    return true;
}

bool RouteFinder::tighten(const Errand& errand) {
    errand.tightener.tighten(chain_);
    return std::ranges::all_of(chain_,
                               [&](const Bend& bend) { return errand.frame.inVolume(bend.at); });
}

void RouteFinder::considerFlood(const Errand& errand, const AirEntries& entries) {
    corners_.assign(1, errand.ends.source);
    errand.ear.standing()->flood->trace(errand.ends.source, entries, corners_);
    const std::span<const Vec3> trail = errand.ear.trailFromFlood();
    corners_.insert(corners_.end(), trail.begin(), trail.end());
    corners_.push_back(errand.ends.listener);

    // Most corners are only the seams between boxes: skip those that a straight leg can.
    Tightener& tightener = errand.tightener;
    tightener.terrain.obstacles.doors = 0;
    chain_.assign(1, Bend::loose(corners_[0]));
    for (std::size_t i = 1; i + 1 < corners_.size(); ++i) {
        if (!tightener.terrain.clear(chain_.back(), Bend::loose(corners_[i + 1]))) {
            chain_.push_back(Bend::loose(corners_[i]));
        }
    }
    chain_.push_back(Bend::loose(corners_.back()));
    if ((tightener.clear(chain_) || tightener.mend(chain_)) && tighten(errand)) {
        errand.set.add(chain_, errand.frame, errand.ends);
    }
}

} // namespace earshot::detail
