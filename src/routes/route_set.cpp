#include "routes/route_set.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostLiveRoutes = 6;
constexpr std::size_t mostVerdicts = 32;
constexpr float verdictsServeFor = 4;

// Whether a chain passes each edge of a guess, close to where the guess does.
bool passesEdgesOf(const Chain& guess, const Chain& chain) {
    constexpr double nearPoint = 0.8;
    constexpr double nearEdge = 0.12;
    std::size_t leg = 1;
    for (std::size_t i = 1; i + 1 < guess.size(); ++i) {
        const Bend& bend = guess[i];
        const auto seen = [&](const Vec3& point) {
            // Along the edge, distances count for less.
            const Vec3 off = point - bend.at;
            return off -
                   bend.edge.along * (glm::dot(off, bend.edge.along) * (1 - nearEdge / nearPoint));
        };
        while (lengthSquared(nearestOnSegment(seen(chain[leg - 1].at), seen(chain[leg].at),
                                              Vec3(0))) > nearEdge * nearEdge) {
            if (++leg == chain.size()) {
                return false;
            }
        }
    }
    return true;
}

bool faded(const Route& route) { return greatest(route.voice.share) < 1e-6F; }

} // namespace

bool runsBeside(const Chain& way, const Chain& route, const Terrain& terrain) {
    constexpr double near = 1.5;
    std::size_t leg = 1;
    for (std::size_t i = 1; i + 1 < way.size(); ++i) {
        const Bend& bend = way[i];
        const auto beside = [&](std::size_t end) {
            return nearestOnSegment(route[end - 1].at, route[end].at, bend.at) - bend.at;
        };
        Vec3 offset = beside(leg);
        for (std::size_t next = leg + 1; next < route.size(); ++next) {
            if (const Vec3 other = beside(next); lengthSquared(other) < lengthSquared(offset)) {
                offset = other;
                leg = next;
            } else if (lengthSquared(offset) < near * near && lengthSquared(other) > near * near) {
                break;
            }
        }
        if (lengthSquared(offset) > near * near) {
            return false;
        }
        const Vec3 clearOfEdge = bend.at + towards(bend.onEdge(), bend.at) * 0.08;
        if (!bend.edge.inLineWith(route[leg - 1].edge) && !bend.edge.inLineWith(route[leg].edge) &&
            terrain.level->blocked(clearOfEdge, bend.at + offset, terrain.obstacles)) {
            return false;
        }
    }
    return true;
}

void RouteSet::clear() {
    routes.clear();
    verdicts_.clear();
}

std::uint32_t RouteSet::add(const Chain& chain, const Frame& frame, const RouteEnds& ends) {
    lastId_ = std::max(lastId_ + 1, straightArrivalId + 1);
    Route route(lastId_, chain, frame, ends);
    for (const Route& other : routes) {
        if (other.live() && other.doors() == route.doors() && other.direct() == route.direct() &&
            Contender::of(other).sameAs(Contender::of(route))) {
            return other.id();
        }
    }
    routes.push_back(std::move(route));
    return lastId_;
}

const Route* RouteSet::findLive(std::uint32_t id) const {
    const auto found = std::ranges::find(routes, id, &Route::id);
    return found != routes.end() && found->live() ? &*found : nullptr;
}

std::uint32_t RouteSet::follows(const Chain& guess, const Vec3f& arrival, bool strictly) const {
    // A guess is a little short, as it cuts the edges that the graph's nodes stand off from.
    const double length = lengthOf(guess);
    const auto found = std::ranges::find_if(routes, [&](const Route& route) {
        const double excess = route.length() - length;
        return route.live() && excess > -0.01 &&
               excess < (strictly ? 0.003 : 0.03 + 0.005 * length) &&
               glm::distance(route.arrival(), arrival) < 0.15F &&
               passesEdgesOf(guess, route.chain());
    });
    return found == routes.end() ? 0 : found->id();
}

bool RouteSet::hasDirect() const {
    return std::ranges::any_of(routes, [](const Route& r) { return r.live() && r.direct(); });
}

void RouteSet::inherit(Vector<Route>& earlier, bool keepRest) {
    const bool replaced = !keepRest && std::ranges::any_of(routes, &Route::live);
    for (Route& route : routes) {
        const auto unlikeness = [&](const Route& other) {
            return other.live() && other.doors() == route.doors()
                       ? glm::distance(other.arrival(), route.arrival()) +
                             std::abs(other.length() - route.length())
                       : 1;
        };
        const auto likest = std::ranges::min_element(earlier, {}, unlikeness);
        if (route.live() && likest != earlier.end() && unlikeness(*likest) < 0.2F) {
            rename(route.id(), likest->id());
            route.takeOver(*likest);
            likest->lose();
        }
    }
    for (Route& route : earlier) {
        if (replaced) {
            route.lose();
        }
        if (route.live() || !faded(route)) {
            routes.push_back(std::move(route));
        }
    }
    earlier.clear();
}

void RouteSet::rename(std::uint32_t from, std::uint32_t to) {
    for (Verdict& verdict : verdicts_) {
        verdict.route = verdict.route == from ? to : verdict.route;
    }
}

void RouteSet::mergeTwins() {
    for (std::size_t j = 1; j < routes.size(); ++j) {
        for (std::size_t i = 0; i < j && routes[j].live(); ++i) {
            if (!routes[i].live() || !Contender::of(routes[i]).sameAs(Contender::of(routes[j])) ||
                routes[i].doors() != routes[j].doors()) {
                continue;
            }
            const bool later = routes[j].direct() != routes[i].direct()
                                   ? routes[j].direct()
                                   : sum(routes[j].voice.share) > sum(routes[i].voice.share);
            Route& kept = routes[later ? j : i];
            Route& gone = routes[later ? i : j];
            if (sum(gone.voice.share) > sum(kept.voice.share)) {
                kept.voice.direction = gone.voice.direction;
            }
            kept.voice.share = kept.voice.share + gone.voice.share;
            gone.voice.share = 0;
            gone.lose();
            rename(gone.id(), kept.id());
        }
    }
}

void RouteSet::prune(double distance, bool sourceMoves) {
    for (Route& route : routes) {
        if (route.live() && !route.direct() && faded(route) &&
            outclassed(Contender::of(route), routes, distance, sourceMoves)) {
            route.lose();
        }
    }
    weigh(routes, distance);
    while (static_cast<std::size_t>(std::ranges::count_if(routes, &Route::live)) > mostLiveRoutes) {
        std::ranges::min_element(routes, {}, [](const Route& route) {
            return std::pair(route.live() ? route.weight : 2, -route.length());
        })->lose();
    }
}

void RouteSet::dropFaded() {
    std::erase_if(routes, [](const Route& route) { return !route.live() && faded(route); });
}

const RouteSet::Verdict* RouteSet::verdict(std::uint32_t signature) const {
    const auto found = std::ranges::find(verdicts_, signature, &Verdict::signature);
    return found == verdicts_.end() ? nullptr : &*found;
}

void RouteSet::remember(const Verdict& verdict) {
    auto place = std::ranges::find(verdicts_, verdict.signature, &Verdict::signature);
    if (place == verdicts_.end() && verdicts_.size() == mostVerdicts) {
        place = std::ranges::max_element(verdicts_, {}, &Verdict::age);
    }
    (place == verdicts_.end() ? verdicts_.emplace_back() : *place) = verdict;
}

void RouteSet::age(const Vec3& listenerStep, double metres) {
    for (Verdict& verdict : verdicts_) {
        verdict.age += static_cast<float>(metres);
        verdict.pivot -= Vec3f(listenerStep);
    }
    // A way that was blocked is worth another try sooner.
    std::erase_if(verdicts_, [](const Verdict& verdict) {
        return verdict.age > (std::isinf(verdict.excess) ? verdictsServeFor / 8 : verdictsServeFor);
    });
}

} // namespace earshot::detail
