#include "paths/track/path_set.h"

#include "acoustics/diffraction.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostLivePaths = 6;
constexpr std::size_t mostAttempts = 32;
constexpr float attemptsServeFor = 4; // an attempt expires after the ends move this many metres

// Whether a chain passes each edge of a guess, close to where the guess does.
bool passesEdgesOf(const Chain& guess, const Chain& chain) {
    constexpr double nearPoint = 0.8;
    constexpr double nearEdge = 0.12;
    std::size_t leg = 1;
    for (std::size_t i = 1; i + 1 < guess.size(); ++i) {
        const Bend& bend = guess[i];
        const auto seen = [&](const Vec3& point) {
            // Scale down distances along the edge, where a larger offset is allowed.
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

bool isLiveAndDirect(const Path& path) { return path.live() && path.direct(); }

bool faded(const Path& path) { return greatest(path.heard.share) < 1e-6F; }

// Gives `kept` the chain of its twin, if that is shorter. Twins differ by a few millimetres at
// most, but at the edge of a shadow that is a few decibels.
void keepShorter(Path& kept, Path& twin) {
    constexpr float standOff = 5e-4F; // metres by which two tight chains round one edge may differ
    const float detour =
        twin.detour(glm::distance(twin.chain().front().at, twin.chain().back().at));
    const float rounding = std::min(standOff, audibleExcess(detour));
    if (twin.length() < kept.length() - rounding && twin.estimated() == kept.estimated()) {
        std::swap(kept, twin);
        std::swap(kept.id, twin.id);
        std::swap(kept.weight, twin.weight);
        std::swap(kept.heard, twin.heard);
    }
}

} // namespace

bool runsBeside(const Chain& way, const Chain& path, const CollisionContext& collision) {
    constexpr double near = 1.5;
    std::size_t leg = 1;
    for (std::size_t i = 1; i + 1 < way.size(); ++i) {
        const Bend& bend = way[i];
        const auto beside = [&](std::size_t end) {
            return nearestOnSegment(path[end - 1].at, path[end].at, bend.at) - bend.at;
        };
        Vec3 offset = beside(leg);
        for (std::size_t next = leg + 1; next < path.size(); ++next) {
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
        if (!bend.edge.inLineWith(path[leg - 1].edge) && !bend.edge.inLineWith(path[leg].edge) &&
            collision.blocked(clearOfEdge, bend.at + offset)) {
            return false;
        }
    }
    return true;
}

void PathSet::clear() {
    paths.clear();
    separations_.clear();
    attempts_.clear();
}

const Path& PathSet::add(Path path) {
    for (Path& other : paths) {
        if (other.live() && other.doors() == path.doors() && other.direct() == path.direct() &&
            other.estimated() == path.estimated() &&
            PathSummary::of(other).sameAs(PathSummary::of(path))) {
            keepShorter(other, path);
            return other;
        }
    }
    path.id = lastId_ = std::max(lastId_ + 1, straightArrivalId + 1);
    return paths.emplace_back(std::move(path));
}

const Path* PathSet::findLive(std::uint32_t id) const {
    const auto found = std::ranges::find(paths, id, &Path::id);
    return found != paths.end() && found->live() ? &*found : nullptr;
}

const Path* PathSet::follows(const Chain& guess, const Vec3f& arrival, bool strictly) const {
    // A guess is slightly too short, because it cuts the small edges that nodes stand off from.
    const double length = lengthOf(guess);
    const double mostExcess = strictly ? 0.003 : 0.03 + 0.005 * length; // metres
    constexpr double rounding = 0.01;
    constexpr float likeArrival = 0.15F; // about radians
    const auto found = std::ranges::find_if(paths, [&](const Path& path) {
        const double excess = path.length() - length;
        return path.live() && excess > -rounding && excess < mostExcess &&
               glm::distance(path.arrival(), arrival) < likeArrival &&
               passesEdgesOf(guess, path.chain());
    });
    return found == paths.end() ? nullptr : &*found;
}

float PathSet::shortestLength() const {
    float least = std::numeric_limits<float>::infinity();
    for (const Path& path : paths) {
        least = path.live() ? std::min(least, path.length()) : least;
    }
    return least;
}

std::optional<std::uint64_t> PathSet::doorsInSight() const {
    const auto direct = std::ranges::find_if(paths, isLiveAndDirect);
    return direct != paths.end() ? std::optional(direct->doors()) : std::nullopt;
}

bool PathSet::isOpenInSight() const {
    return std::ranges::any_of(paths,
                               [](const Path& path) { return path.direct() && isAsOpen(path, 1); });
}

bool PathSet::hasOpenPath() const {
    return std::ranges::any_of(paths, [](const Path& path) {
        return !path.estimated() && path.live() && path.passedAtKilohertz() >= nearlyOpen;
    });
}

bool PathSet::hasHeardPath() const {
    return std::ranges::any_of(
        paths, [](const Path& path) { return path.live() && (path.weight > 0 || path.direct()); });
}

bool PathSet::passesBy(const Vec3& point, const Vec3& along) const {
    constexpr double near = 0.45; // metres, as are the next two
    constexpr double onEdge = 0.1;
    constexpr double alongEdge = 1.5;
    const auto bendsOnEdge = [&](const Bend& bend) {
        return lengthSquared(
                   nearestOnSegment(point - along * alongEdge, point + along * alongEdge, bend.at) -
                   bend.at) < onEdge * onEdge;
    };
    return std::ranges::any_of(paths, [&](const Path& path) {
        return path.live() && (std::ranges::any_of(path.chain(), bendsOnEdge) ||
                               distanceToChain(point, path.chain()) < near);
    });
}

void PathSet::loseEstimates() {
    for (Path& path : paths) {
        if (path.estimated()) {
            path.lose();
        }
    }
}

void PathSet::setAside(Vector<Path>& earlier) {
    earlier.clear();
    std::size_t kept = 0;
    for (Path& path : paths) {
        if (isLiveAndDirect(path)) {
            std::swap(paths[kept++], path);
        } else {
            earlier.push_back(std::move(path));
        }
    }
    paths.erase(paths.begin() + static_cast<std::ptrdiff_t>(kept), paths.end());
}

void PathSet::inherit(Vector<Path>& earlier, bool keepRest) {
    // Paths are compared by the difference in direction plus the difference in length, in metres.
    // Length counts for less if either path is an estimate.
    constexpr float mostUnlike = 0.2F;
    constexpr float estimateLengthShare = 0.05F;
    const bool replaced = !keepRest && std::ranges::any_of(paths, &Path::live);
    for (Path& path : paths) {
        const auto unlikeness = [&](const Path& other) {
            const bool rough = path.estimated() || other.estimated();
            const bool sameDoors =
                rough ? (other.doors() == 0) == (path.doors() == 0) : other.doors() == path.doors();
            return other.live() && sameDoors ? glm::distance(other.arrival(), path.arrival()) +
                                                   std::abs(other.length() - path.length()) *
                                                       (rough ? estimateLengthShare : 1)
                                             : 1;
        };
        const auto likest = std::ranges::min_element(earlier, {}, unlikeness);
        if (path.live() && !path.direct() && likest != earlier.end() &&
            unlikeness(*likest) < mostUnlike) {
            rename(path.id, likest->id);
            path.takeOver(*likest);
            likest->lose();
        }
    }
    for (Path& path : earlier) {
        if (replaced || path.estimated()) {
            path.lose();
        }
        if (path.live() || !faded(path)) {
            paths.push_back(std::move(path));
        }
    }
    earlier.clear();
}

void PathSet::rename(std::uint32_t from, std::uint32_t to) {
    for (Attempt& attempt : attempts_) {
        attempt.path = attempt.path == from ? to : attempt.path;
    }
}

void PathSet::mergeTwins() {
    for (std::size_t j = 1; j < paths.size(); ++j) {
        for (std::size_t i = 0; i < j && paths[j].live(); ++i) {
            if (!paths[i].live() || !PathSummary::of(paths[i]).sameAs(PathSummary::of(paths[j])) ||
                paths[i].doors() != paths[j].doors()) {
                continue;
            }
            const bool later = paths[j].direct() != paths[i].direct()
                                   ? paths[j].direct()
                                   : sum(paths[j].heard.share) > sum(paths[i].heard.share);
            Path& kept = paths[later ? j : i];
            Path& gone = paths[later ? i : j];
            keepShorter(kept, gone);
            if (sum(gone.heard.share) > sum(kept.heard.share)) {
                kept.heard.direction = gone.heard.direction;
                kept.heard.departure = gone.heard.departure;
            }
            kept.heard.share = kept.heard.share + gone.heard.share;
            gone.heard.share = 0;
            gone.lose();
            rename(gone.id, kept.id);
        }
    }
}

void PathSet::measureSeparations(const PathContext& context, OpeningFinder& openings) {
    separations_.clear();
    for (std::size_t j = 1; j < paths.size(); ++j) {
        for (std::size_t i = 0; i < j && paths[j].live(); ++i) {
            const float separation = paths[i].live()
                                         ? separationOf(*context.level, paths[i].view(context),
                                                        paths[j].view(context), openings)
                                         : 0;
            if (separation > 0) {
                separations_.add(paths[i], paths[j], separation);
            }
        }
    }
}

bool PathSet::dominates(const PathSummary& way, bool separate, const PathEnds& ends,
                        bool sourceMoves) const {
    return std::ranges::any_of(paths, [&](const Path& path) {
        return path.live() && detail::dominates(path, way, separate, ends, sourceMoves);
    });
}

void PathSet::prune(const PathEnds& ends, bool sourceMoves) {
    // This share of the energy is 27 dB down. A path through a door never fades to exactly 0.
    constexpr float unheardShare = 0.002F;
    for (Path& path : paths) {
        const auto silences = [&](const Path& other) {
            return other.live() &&
                   detail::dominates(other, PathSummary::of(path),
                                     separations_.between(path, other) > 0, ends, sourceMoves);
        };
        if (path.live() && !path.direct() && path.heard.share[kilohertzBand] < unheardShare &&
            std::ranges::any_of(paths, silences)) {
            path.lose();
        }
    }
    weigh(ends);
    while (static_cast<std::size_t>(std::ranges::count_if(paths, &Path::live)) > mostLivePaths) {
        std::ranges::min_element(paths, {}, [](const Path& path) {
            return std::pair(path.live() ? path.weight : 2, -path.length());
        })->lose();
    }
}

void PathSet::dropFaded() {
    std::erase_if(paths, [](const Path& path) { return !path.live() && faded(path); });
}

const PathSet::Attempt* PathSet::attempt(std::uint32_t signature) const {
    const auto found = std::ranges::find(attempts_, signature, &Attempt::signature);
    return found == attempts_.end() ? nullptr : &*found;
}

void PathSet::remember(const Attempt& attempt) {
    auto place = std::ranges::find(attempts_, attempt.signature, &Attempt::signature);
    if (place == attempts_.end() && attempts_.size() == mostAttempts) {
        place = std::ranges::max_element(attempts_, {}, &Attempt::age);
    }
    (place == attempts_.end() ? attempts_.emplace_back() : *place) = attempt;
}

void PathSet::age(const Vec3& listenerStep, double metres) {
    for (Attempt& attempt : attempts_) {
        attempt.age += static_cast<float>(metres);
        attempt.pivot -= Vec3f(listenerStep);
    }
    // A blocked candidate is worth retrying sooner.
    std::erase_if(attempts_, [](const Attempt& attempt) {
        return attempt.age > (std::isinf(attempt.excess) ? attemptsServeFor / 8 : attemptsServeFor);
    });
}

} // namespace earshot::detail
