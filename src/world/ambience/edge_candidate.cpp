#include "world/ambience/edge_candidate.h"

namespace earshot::detail {
namespace {

// Metres. Nodes lie about a metre apart, and a span keeps clear of the corners at its edge's ends.
constexpr double spanReach = 0.75;
constexpr double spanEndMargin = 0.1;
// Metres. A line this near to the shape has met it, and a search stops this far short of a wall.
constexpr double aimPrecision = 0.01;
// A line that nears the shape by less than this many metres per metre is taken to miss it.
constexpr double leastClosing = 0.02;
// A part that needs no bend is taken as the loudest, unless its distance gain is under this share
// of the nearest point's.
constexpr float fadeWorthABend = 0.8F;

// The path from the listener as far as one point of an edge.
class WayIn {
public:
    WayIn(const AreaView& view, const EdgeCandidate& edge, const Vec3& target)
        : view_(view), before_(edge.approach ? edge.approach->before : view.ear()),
          at_(edge.span.between(before_, target)),
          length_((edge.approach ? edge.approach->length : 0) + glm::distance(before_, at_)) {}

    const Vec3& at() const { return at_; }
    // The direction in which the path can go on with no more detour.
    Vec3 outwards() const { return unitOr(at_ - view_.ear(), Vec3(0)); }
    Vec3 straightOn() const { return unitOr(at_ - before_, Vec3(0)); }
    // The metres that the path can go on before the sound has faded out or the shape ends.
    double left() const {
        const Bounds& bounds = view_.shape().bounds;
        const Vec3 farthest = glm::max(glm::abs(bounds.min - at_), glm::abs(bounds.max - at_));
        return std::clamp(view_.shape().fadeDistance - length_, 0.0, glm::length(farthest));
    }
    float loudnessOf(const Vec3& point) const {
        return view_.loudness(point, length_ + glm::distance(at_, point));
    }

    // The loudest point of the shape, ignoring other obstacles. It is among the points nearest to
    // the line along outwards(), where going further means less bend but more fade.
    Vec3 aim() const {
        const Shape& shape = view_.shape();
        const Vec3 way = outwards();
        const Vec3 nearest = shape.nearest(at_);
        // Newton's method finds where the line meets the shape.
        constexpr int mostSteps = 4;
        Vec3 onLine = at_;
        Vec3 point = nearest;
        for (int step = 0; step < mostSteps; ++step) {
            const double gap = glm::distance(onLine, point);
            const double closing = glm::dot(point - onLine, way);
            if (gap < aimPrecision || closing < leastClosing * gap) {
                break;
            }
            onLine += way * (gap * gap / closing);
            point = shape.nearest(onLine);
        }
        if (glm::distance(onLine, point) < aimPrecision &&
            fadeOf(point) >= fadeWorthABend * fadeOf(nearest)) {
            return point;
        }
        const Vec3 traded = bestTrade();
        return loudnessOf(traded) > loudnessOf(point) ? traded : point;
    }

private:
    float fadeOf(const Vec3& point) const {
        return view_.fade(length_ + glm::distance(at_, point));
    }

    // Finds the best trade between bend and fade by golden-section search, over the logarithm of
    // the distance along the line.
    Vec3 bestTrade() const {
        constexpr double golden = 0.618034;
        constexpr int steps = 8;
        const Vec3 way = outwards();
        const auto pointAt = [&](double x) {
            return view_.shape().nearest(at_ + way * (std::exp(x) - 1));
        };
        double from = 0;
        double to = std::log1p(left());
        double best = to * (1 - golden);
        float loudest = loudnessOf(pointAt(best));
        std::optional<float> atFrom, atTo;
        for (int step = 0; step < steps; ++step) {
            double other = from + to - best;
            float loudness = loudnessOf(pointAt(other));
            if (loudness > loudest || (loudness == loudest && other < best)) {
                std::swap(best, other);
                std::swap(loudest, loudness);
            }
            (other < best ? from : to) = other;
            (other < best ? atFrom : atTo) = loudness;
        }
        // The search's samples move in steps. The peak of the parabola through the last three moves
        // smoothly, so use that.
        if (atFrom && atTo) {
            const double rise = (loudest - *atFrom) * (to - best);
            const double fall = (loudest - *atTo) * (best - from);
            best += (rise * (to - best) - fall * (best - from)) / (2 * (rise + fall) + 1e-30);
        }
        return pointAt(best);
    }

    const AreaView& view_;
    Vec3 before_;
    Vec3 at_;
    double length_;
};

// The first point under open sky along the direction `way`, within `left` metres and before any
// solid.
std::optional<Vec3> skyBeyond(AreaView& view, const Vec3& from, const Vec3& way, double left) {
    const double free = left * view.clearShare(from, from + way * left, false) - aimPrecision;
    return free > 0 ? view.firstUnderSky(from, from + way * free) : std::nullopt;
}

// The point of the shape that is nearest to `point` once that is moved to `height`. Areas often
// reach under the ground, and a line that slopes down would otherwise meet them there.
Vec3 levelledWith(const Shape& shape, const Vec3& point, double height) {
    return shape.nearest({point.x, height, point.z});
}

// Returns a point that sounds and that the edge sees: `aimed` if possible, or else the next best.
std::optional<Vec3> soundingPoint(AreaView& view, const WayIn& way, const Vec3& aimed, bool bent) {
    const std::array choices{aimed, levelledWith(view.shape(), aimed, way.at().y),
                             view.shape().nearest(way.at())};
    std::optional<Vec3> point;
    for (std::size_t index = 0; index < choices.size() && !point; ++index) {
        if (index == 0 || choices[index] != choices[index - 1]) {
            point = view.inSight(way.at(), choices[index]);
        }
    }
    if (!point || view.sounds(*point, way.at())) {
        return point;
    }
    point = skyBeyond(view, way.at(), way.outwards(), way.left());
    return point || !bent ? point : skyBeyond(view, way.at(), way.straightOn(), way.left());
}

std::optional<AreaPart> partBeyond(const EdgeCandidate& edge, AreaView& view, float least) {
    // The point on the span and the point of the shape depend on each other, so aim twice.
    const Vec3 before = edge.approach ? edge.approach->before : view.ear();
    const Vec3 first = WayIn(view, edge, view.shape().nearest(edge.span.nearest(before))).aim();
    const WayIn way(view, edge, levelledWith(view.shape(), first, before.y));
    const Vec3 aimed = way.aim();
    const float passed = edge.approach ? edge.approach->passed : 1;
    if (way.loudnessOf(aimed) * passed <= least) {
        return std::nullopt;
    }
    const std::optional<Vec3> point = soundingPoint(view, way, aimed, edge.approach.has_value());
    if (!point || way.loudnessOf(*point) * passed <= least ||
        !view.clear(edge.approach ? edge.approach->seenFrom : before, way.at())) {
        return std::nullopt;
    }
    const float doors =
        (edge.approach ? passed : view.passed(before, way.at())) * view.passed(way.at(), *point);
    const Vec3 last = edge.approach ? edge.approach->last : way.at();
    return AreaPart{*point, way.loudnessOf(*point) * doors, unitOr(last - view.ear(), Vec3(0)),
                    way.at()};
}

std::optional<AreaPart> partAtSameHeight(const EdgeCandidate& edge, AreaView& view, float least) {
    const Vec3& ear = view.ear();
    const Vec3 aimed = view.shape().nearest(edge.span.atHeightOf(ear));
    const float loudness = view.loudness(aimed, 0);
    const std::optional<Vec3> point = loudness > least ? view.inSight(ear, aimed) : std::nullopt;
    if (!point || !view.sounds(*point, ear)) {
        return std::nullopt;
    }
    return AreaPart{*point, loudness * view.passed(ear, *point), unitOr(*point - ear, Vec3(0)),
                    *point};
}

} // namespace

EdgeSpan EdgeSpan::allAlong(const EdgeNode& node) {
    const double along = glm::dot(node.point - node.edge.origin, node.edge.along);
    return {node.position(), node.edge.along, std::min(0.0, spanEndMargin - along),
            std::max(0.0, node.edge.length - spanEndMargin - along)};
}

EdgeSpan EdgeSpan::beside(const EdgeNode& node) {
    const EdgeSpan all = allAlong(node);
    return {all.point, all.along, std::max(all.low, -spanReach), std::min(all.high, spanReach)};
}

EdgeSpan EdgeSpan::forBend(const EdgeNode& node) {
    EdgeSpan span = beside(node);
    if (node.gap.decibels > 0) {
        const double area = wideOpening * std::pow(10.0, -node.gap.decibels / 10);
        const double halfSide = std::sqrt(area) / 2;
        span.low = std::max(span.low, -halfSide);
        span.high = std::min(span.high, halfSide);
    }
    return span;
}

Vec3 EdgeSpan::atHeightOf(const Vec3& to) const {
    const Vec3 flat(along.x, 0, along.z);
    const Vec3 found = at(glm::dot(to - point, flat) / (lengthSquared(flat) + 1e-12));
    return {found.x, to.y, found.z};
}

Vec3 EdgeSpan::between(const Vec3& from, const Vec3& to) const {
    // The shortest path is straight once it is unfolded about the span.
    const double start = glm::dot(from - point, along);
    const double end = glm::dot(to - point, along);
    const double in = glm::distance(from, point + along * start);
    const double out = glm::distance(to, point + along * end);
    return at(std::lerp(start, end, in / (in + out + 1e-12)));
}

float EdgeCandidate::upperBound(const AreaView& view) const {
    if (!approach) {
        return view.loudnessPast(span.nearest(view.ear()), 0);
    }
    // The least detour is where the line from the listener through the last bend passes the span.
    const Vec3 away = unitOr(span.point - view.ear(), Vec3(0));
    const double scale = glm::dot(span.point - view.ear(), away) /
                         std::max(aimPrecision, glm::dot(approach->before - view.ear(), away));
    const auto by = [&](const Vec3& at) {
        return view.loudnessPast(at, approach->length + glm::distance(approach->before, at));
    };
    return approach->passed *
           std::max(by(span.nearest(approach->before)),
                    by(span.nearest(glm::mix(view.ear(), approach->before, scale))));
}

std::optional<AreaPart> EdgeCandidate::part(AreaView& view, float least) const {
    const std::optional<AreaPart> found = kind == Kind::beyond
                                              ? partBeyond(*this, view, least)
                                              : partAtSameHeight(*this, view, least);
    return found && found->loudness > least ? found : std::nullopt;
}

} // namespace earshot::detail
