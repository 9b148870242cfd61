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

bool isAsOpen(const Route& route, float passed) {
    return route.live() && route.passed()[kilohertzBand] >= 0.8F * passed;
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
            const bool taut =
                !label.doubledBack && EdgeNode::wraps(label.angle, seen.angle, seen.tolerance);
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
    // The likeliest node goes first, so that few others need their labels or their tolls.
    const auto hope = [&](const Sight::Seen& seen) {
        return field.leastCost(seen.node) + seen.distance;
    };
    if (!sight.seen().empty()) {
        const Sight::Seen& likeliest = *std::ranges::min_element(sight.seen(), {}, hope);
        const float worstHope = hope(likeliest) + Field::window;
        for (const Sight::Seen& seen : sight.seen()) {
            if (hope(seen) < worstHope) {
                field.prefetchLabels(seen.node);
            }
        }
        collectAt(errand, field, likeliest, true);
        for (const Sight::Seen& seen : sight.seen()) {
            if (&seen != &likeliest) {
                collectAt(errand, field, seen, true);
            }
        }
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
            collectAt(errand, field, {index, distance, node.angle(leg), node.tolerance}, false);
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
    // Ways that arrive alike differ at the source's end, where a listener's steps change nothing.
    return alike < (errand.thorough || errand.sourceMoves ? 3 : 1);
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

void RouteFinder::traceSeed(const RouteEnds& ends, const Field& field, std::uint32_t label) {
    nodes_.clear();
    for (std::uint32_t at = label; at != Field::none; at = field.label(at).parent) {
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
}

// Most new offers are a known route by other nodes, such as a lintel's for a jamb's.
const Route* RouteFinder::besideSeed(const Errand& errand, const Contender& seed) const {
    if (errand.thorough || errand.ends.reversed) {
        return nullptr;
    }
    for (const Route& route : errand.set.routes) {
        errand.tightener.terrain.obstacles.doors = ~route.doors();
        if (isAsOpen(route, seed.passed) && route.length() < seed.length &&
            glm::distance(route.arrival(), seed.arrival) < 0.4F &&
            runsBeside(seed_, route.chain(), errand.tightener.terrain)) {
            return &route;
        }
    }
    return nullptr;
}

void RouteFinder::tryOffer(const Errand& errand, const Field& field, const Offer& offer,
                           const Vec3& seenFrom) {
    const RouteEnds& ends = errand.ends;
    RouteSet& set = errand.set;
    const Field::Label& label = field.label(offer.label);
    // The same nodes can stand for a way through a door's leaf, and for one just round it.
    const std::uint32_t signature =
        label.signature + (field.doors() == Doors::weigh
                               ? 1 + static_cast<std::uint32_t>(offer.cost - offer.length)
                               : 0);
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

    traceSeed(ends, field, offer.label);

    RouteSet::Verdict verdict{.signature = signature};
    const float passes =
        field.doors() == Doors::weigh ? std::pow(10.F, (offer.length - offer.cost) / 10) : 0;
    if (const Route* route =
            besideSeed(errand, {length, Vec3f(towards(ends.listener, lastNode)), passes})) {
        set.remember({signature, route->id(), route->length() - length,
                      route->passed()[kilohertzBand], 0,
                      Vec3f(pivotOf(route->chain(), ends) - ends.listener)});
        return;
    }
    const auto measure = [&] {
        verdict.excess = static_cast<float>(lengthOf(chain_)) - length;
        verdict.pivot = Vec3f(pivotOf(chain_, ends) - ends.listener);
    };
    chain_ = seed_;
    errand.tightener.guess(chain_);
    measure();
    const Vec3f arrival = contender(verdict).arrival;
    verdict.route = set.follows(chain_, arrival, errand.thorough);
    if (verdict.route != 0 && !isAsOpen(*set.findLive(verdict.route), passes)) {
        verdict.route = 0;
    }
    // The graph offers rivals a little before the edge that makes them one holds them.
    const bool notYet =
        taken_.size() > 1 && !errand.thorough && !ends.reversed && field.doors() == Doors::ignore &&
        chain_[chain_.size() - 2].edge.origin != seed_[seed_.size() - 2].edge.origin &&
        std::ranges::any_of(set.routes, [&](const Route& route) {
            return route.live() && glm::distance(route.arrival(), arrival) < 0.15F;
        });
    if (verdict.route == 0 && notYet) {
        verdict.excess = never;
    } else if (verdict.route == 0 &&
               !outclassed(contender(verdict), set.routes, ends.distance, errand.sourceMoves)) {
        if (walkNodes(errand, field, seenFrom, arrival) && tighten(errand)) {
            measure();
            verdict.route = set.add(chain_, errand.frame, ends);
            verdict.passed = set.findLive(verdict.route)->passed()[kilohertzBand];
        } else {
            verdict.excess = never;
        }
    }
    set.remember(verdict);
}

// A rival mostly starts as some route does, whose bends need not be found again. Puts that part in
// chain_, and gives the number of nodes that it stands for.
std::size_t RouteFinder::branchOff(const Errand& errand, const Vec3f& arrival) {
    std::size_t most = 0;
    chain_.assign(1, Bend::loose(errand.ends.source));
    const auto& routes = errand.set.routes;
    const auto usable = [&](const Route& route) {
        return route.live() && (route.doors() & errand.tightener.terrain.obstacles.doors) == 0;
    };
    if (errand.thorough || errand.ends.reversed ||
        std::ranges::any_of(routes, [&](const Route& route) {
            return usable(route) && glm::distance(route.arrival(), arrival) < 0.03F;
        })) {
        return 0; // what is new about it is how it starts
    }
    for (const Route& route : routes) {
        const Chain& known = route.chain();
        for (std::size_t i = nodes_.size() - 1; i > most && usable(route) && route.weight > 0;
             --i) {
            const auto shared = std::ranges::find_if(known, [&](const Bend& bend) {
                return lengthSquared(bend.at - seed_[i].at) < 1 &&
                       bend.edge.inLineWith(seed_[i].edge);
            });
            // A door may have opened a shorter start since that route was found.
            if (shared != known.end() &&
                lengthOf({known.begin(), shared + 1}) < lengthOf(std::span(seed_).first(i + 1)) +
                                                            glm::distance(shared->at, seed_[i].at) +
                                                            Field::error) {
                chain_.assign(known.begin(), shared + 1);
                most = i;
            }
        }
    }
    return most;
}

// Makes chain_ a clear route past the nodes' edges. The guess in it may be one already.
bool RouteFinder::walkNodes(const Errand& errand, const Field& field, const Vec3& seenFrom,
                            const Vec3f& arrival) {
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

    const std::size_t skipped = branchOff(errand, arrival);
    const std::size_t kept = chain_.size();
    chain_.push_back(Bend::loose(field.node(nodes_[skipped]).position()));
    if (!tightener.terrain.clear(chain_[kept - 1], chain_[kept])) {
        chain_.insert(
            chain_.end() - 1,
            Bend::loose(skipped == 0 ? seenFrom : field.node(nodes_[skipped - 1]).position()));
    }
    const std::size_t first = chain_.size() - 1;
    for (std::size_t i = skipped + 1; i < nodes_.size(); ++i) {
        chain_.push_back(Bend::loose(field.node(nodes_[i]).position()));
    }
    if (!tightener.terrain.clear(chain_.back(), Bend::loose(ends.listener))) {
        for (const Vec3& crumb : errand.ear.trailFromSearch()) {
            chain_.push_back(Bend::loose(crumb));
        }
    }
    chain_.push_back(Bend::loose(ends.listener));
    if (!tightener.clear(std::span(chain_).subspan(kept - 1))) {
        return tightener.mend(chain_);
    }
    for (std::size_t i = nodes_.size(); i > skipped; --i) {
        if (seed_[i].held()) {
            tightener.move(chain_, first + i - 1 - skipped, seed_[i], false);
        }
    }
    return true;
}

bool RouteFinder::tighten(const Errand& errand) {
    // The search may be older than the level, and an edge of it no longer there.
    for (Bend& bend : chain_) {
        if (bend.held()) {
            const auto edge = bend.edge.in(*errand.frame.level, errand.frame.settings.layers);
            bend = edge && edge->liesAs(bend.edge) ? bend : Bend::loose(bend.at);
        }
    }
    errand.tightener.tighten(chain_, errand.thorough);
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
