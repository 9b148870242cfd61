#include "scene/polygon.h"

#include <algorithm>
#include <cfloat>
#include <glm/geometric.hpp>

namespace earshot::scene {

// Twice the area: positive for a left turn, as seen from the front.
double PolygonCutter::turn(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) const {
    return glm::dot(normal_, glm::cross(b - a, c - a));
}

double PolygonCutter::turnAfter(size_t place) const {
    return turn(corner(place), corner(place + 1), corner(place + 2));
}

bool PolygonCutter::isSame(glm::dvec3 a, glm::dvec3 b) const {
    return glm::dot(a - b, a - b) <= tolerance_ * tolerance_;
}

// Removes repeated corners and zero-width spikes, at which the outline has no direction of turn.
void PolygonCutter::dropRepeatsAndSpikes() {
    const auto isIdle = [&](uint32_t before, uint32_t at, uint32_t after) {
        const glm::dvec3 in = vertices_[at] - vertices_[before];
        const glm::dvec3 out = vertices_[after] - vertices_[at];
        return isSame(in, {}) || isSame(out, {}) ||
               (glm::dot(in, out) < 0 &&
                glm::length(glm::cross(in, out)) <= tolerance_ * glm::length(in - out) / 2);
    };
    size_t first = 0, end = 0;
    for (const uint32_t next : ring_) {
        while (end >= 2 && isIdle(ring_[end - 2], ring_[end - 1], next)) {
            --end;
        }
        ring_[end++] = next;
    }
    // Then where its end meets its start.
    while (end - first >= 3) {
        if (isIdle(ring_[end - 2], ring_[end - 1], ring_[first])) {
            --end;
        } else if (isIdle(ring_[end - 1], ring_[first], ring_[first + 1])) {
            ++first;
        } else {
            break;
        }
    }
    ring_.resize(end);
    ring_.erase(ring_.begin(), ring_.begin() + static_cast<ptrdiff_t>(first));
}

bool PolygonCutter::isConvex() const {
    for (size_t place = 0; place < ring_.size(); ++place) {
        if (turnAfter(place) < 0) {
            return false;
        }
    }
    return true;
}

// Corners that were in line before rounding must still count as in line, so a sliver is no ear,
// and a corner that grazes the cut blocks it.
bool PolygonCutter::isEarAfter(size_t place) const {
    const glm::dvec3 a = corner(place), b = corner(place + 1), c = corner(place + 2);
    const double graze = tolerance_ * glm::distance(a, c);
    return turn(a, b, c) > graze && std::none_of(ring_.begin(), ring_.end(), [&](uint32_t index) {
               const glm::dvec3 p = vertices_[index];
               return turn(c, a, p) >= -graze && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                      !isSame(p, a) && !isSame(p, b) && !isSame(p, c);
           });
}

// An outline that crosses itself runs out of ears, and what is left of it stays in the ring.
void PolygonCutter::clipEars() {
    for (size_t place = 0, misses = 0; ring_.size() > 3 && misses < ring_.size(); ++place) {
        const size_t count = ring_.size();
        place %= count;
        if (!isEarAfter(place)) {
            ++misses;
            continue;
        }
        const size_t tip = (place + 1) % count;
        triangles_.insert(triangles_.end(), {ring_[place], ring_[tip], ring_[(tip + 1) % count]});
        ring_.erase(ring_.begin() + static_cast<ptrdiff_t>(tip));
        dropRepeatsAndSpikes();
        misses = 0;
    }
}

const std::vector<uint32_t>* PolygonCutter::cut(std::span<const glm::dvec3> vertices,
                                                std::span<const uint32_t> corners,
                                                size_t mostCorners) {
    vertices_ = vertices;
    ring_.assign(corners.begin(), corners.end());
    triangles_.clear();
    if (ring_.size() > 3) {
        normal_ = {};
        double reach = 0;
        for (size_t i = 1; i < ring_.size(); ++i) {
            normal_ += glm::cross(corner(i - 1) - corner(0), corner(i) - corner(0));
            reach = std::max(reach, glm::distance(corner(i), corner(0)));
        }
        normal_ /= std::max(glm::length(normal_), DBL_MIN);
        // This allows for the rounding of a float, or of the six decimals that most exporters
        // write.
        tolerance_ = 1e-5 * reach;
        // A convex quad is kept whole, however thin.
        if (ring_.size() > 4 || !isConvex()) {
            dropRepeatsAndSpikes();
        }
        if (!isConvex()) {
            if (ring_.size() > mostCorners) {
                return nullptr;
            }
            clipEars();
        }
    }
    for (size_t i = 2; i < ring_.size(); ++i) {
        triangles_.insert(triangles_.end(), {ring_[0], ring_[i - 1], ring_[i]});
    }
    return &triangles_;
}

} // namespace earshot::scene
