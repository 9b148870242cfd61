#include "occlusion/outline.h"

#include <numbers>

namespace earshot::detail {
namespace {

// A gap narrower than this fraction of an object's width is a crack, which joins the object to its
// neighbour. So the bars of a grille are separate, but fence boards or a door and its frame are
// not.
constexpr double leastGapShare = 0.15;
// Metres by which a ray must pass a face to be clear of it.
constexpr double hairBreadth = 5e-4;

double turnBetween(const PlanePoint& a, const PlanePoint& b) { return a.x * b.y - a.y * b.x; }
PlanePoint leftOf(const PlanePoint& v) { return {-v.y, v.x}; }

} // namespace

double Outline::width() const {
    double most = 0;
    for (std::size_t side = 0; side < sideCount / 2; ++side) {
        most = std::max(most, reaches_[side] + reaches_[side + sideCount / 2]);
    }
    return most;
}

double Outline::margin() const { return std::max(leastGapShare * width(), 2 * hairBreadth); }

// Returns the corner between a side and the next, when both lie `gap` metres off the object.
PlanePoint Outline::corner(std::size_t side, double gap) const {
    const double own = reaches_[side] + gap;
    const double next = reaches_[(side + 1) % sideCount] + gap;
    return normals_[side] * own + leftOf(normals_[side]) * (next * std::numbers::sqrt2 - own);
}

void Outline::add(const PlanePoint& point) {
    for (std::size_t side = 0; side < sideCount; ++side) {
        reaches_[side] = std::max(reaches_[side], glm::dot(normals_[side], point));
    }
    Tangents& touched = tangents_[point.y > 0 ? 0 : 1];
    const PlanePoint mirrored(point.x, std::abs(point.y));
    const PlanePoint listener(plane_.length, 0);
    if (turnBetween(touched[0], mirrored) > 0) {
        touched[0] = mirrored;
    }
    if (turnBetween(touched[1] - listener, mirrored - listener) < 0) {
        touched[1] = mirrored;
    }
}

// Finds the ends of the segment where the plane cuts a triangle, and returns their count: 2 or 0.
std::size_t Outline::cut(const Triangle& triangle, std::array<PlanePoint, 2>& ends) const {
    const Vec3 normal = glm::cross(plane_.along, plane_.aside);
    std::size_t count = 0;
    for (std::size_t index = 0; index < 3; ++index) {
        const Vec3 from = triangle[index] - plane_.source;
        const Vec3 to = triangle[(index + 1) % 3] - plane_.source;
        const double fromHeight = glm::dot(from, normal);
        const double toHeight = glm::dot(to, normal);
        if ((fromHeight > 0) != (toHeight > 0) && count < ends.size()) {
            const Vec3 point = glm::mix(from, to, fromHeight / (fromHeight - toHeight));
            ends[count++] = {glm::dot(point, plane_.along), glm::dot(point, plane_.aside)};
        }
    }
    return count;
}

void Outline::addCut(const Body& body, std::uint32_t face) {
    std::array<PlanePoint, 2> ends{};
    for (const PlanePoint& end : std::span(ends).first(cut(body.triangle(face), ends))) {
        add(end);
    }
}

// Adds the faces that a ray hits to the outline. Returns false if the ray hits none.
bool Outline::addAlong(const PlanePoint& from, const PlanePoint& to) {
    const auto inWorld = [&](const PlanePoint& point) {
        return plane_.source + plane_.along * point.x + plane_.aside * point.y;
    };
    bool met = false;
    anyFaceAlong(level_, {inWorld(from), inWorld(to)}, filter_, [&](const FaceOnRay& hit) {
        if (!skip_(*hit.body, hit.face)) {
            met = true;
            add(glm::mix(from, to, hit.along));
            addCut(*hit.body, hit.face);
        }
        return width() >= widest_;
    });
    return met;
}

bool Outline::close(const Crossing& crossing, double widest) {
    widest_ = widest;
    // Align the octagon with the first face, so that it fits a box or a row of bars at any angle.
    std::array<PlanePoint, 2> ends{};
    cut(crossing.body->triangle(crossing.inFace), ends);
    const double span = glm::distance(ends[0], ends[1]);
    normals_[0] = span > 1e-9 ? (ends[1] - ends[0]) / span : PlanePoint(0, 1);
    for (std::size_t side = 1; side < sideCount; ++side) {
        normals_[side] = (normals_[side - 1] + leftOf(normals_[side - 1])) / std::numbers::sqrt2;
    }
    const PlanePoint entry(crossing.along * plane_.length, 0);
    reaches_.fill(-infinity);
    tangents_.fill({entry, entry});
    add(entry);
    addCut(*crossing.body, crossing.inFace);
    addCut(*crossing.body, crossing.outFace);

    // Each hit moves a side out by at least the margin, so the loop soon ends.
    std::size_t side = 0;
    for (std::size_t clearSides = 0; clearSides < sideCount;) {
        if (width() >= widest) {
            return false;
        }
        const double gap = margin();
        if (addAlong(corner((side + sideCount - 1) % sideCount, gap), corner(side, gap))) {
            clearSides = 0;
        } else {
            clear_[side] = reaches_[side] + gap;
            ++clearSides;
            side = (side + 3) % sideCount; // jump across, to find a wall's next piece sooner
        }
    }
    return true;
}

void Outline::tighten() {
    for (std::size_t side = 0; side < sideCount; ++side) {
        while (width() < widest_ &&
               addAlong(corner((side + sideCount - 1) % sideCount, hairBreadth),
                        corner(side, hairBreadth))) {
        }
    }
}

// Swings a ray from one end of the line outwards, a face at a time, until it just misses the
// object. Only the part of the ray inside the clear octagon is cast. Returns false on failure.
bool Outline::grazeFrom(std::size_t end, std::size_t side) {
    const PlanePoint mirror(1, side == 0 ? 1 : -1);
    const PlanePoint origin(end == 0 ? 0 : plane_.length, 0);
    while (width() < widest_) {
        const PlanePoint touched = tangents_[side][end];
        const PlanePoint outwards = leftOf(touched - origin) * (end == 0 ? 1.0 : -1.0);
        const double distance = glm::length(outwards);
        if (distance < hairBreadth) {
            return false;
        }
        const PlanePoint way =
            glm::normalize(touched + outwards * (hairBreadth / distance) - origin) * mirror;
        double enter = hairBreadth;
        double leave = distance + 2 * widest_;
        for (std::size_t index = 0; index < sideCount; ++index) {
            const double rate = glm::dot(normals_[index], way);
            const double room = clear_[index] - glm::dot(normals_[index], origin);
            leave = rate > 0 ? std::min(leave, room / rate) : leave;
            enter = rate < 0 ? std::max(enter, room / rate) : enter;
        }
        if (enter >= leave || !addAlong(origin + way * enter, origin + way * leave)) {
            return true;
        }
        if (tangents_[side][end] == touched) {
            return false; // the object wraps around behind this end of the line
        }
    }
    return false;
}

std::optional<Outline::Tangents> Outline::tangents(std::size_t side) {
    return grazeFrom(0, side) && grazeFrom(1, side) ? std::optional(tangents_[side]) : std::nullopt;
}

} // namespace earshot::detail
