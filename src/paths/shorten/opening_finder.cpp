#include "paths/shorten/opening_finder.h"

#include <cassert>

namespace earshot::detail {
namespace {

// Metres. An edge is measured at points about this far apart, which its bends share.
constexpr std::array sampleSpacings{0.5, 0.03};
// They lie off the round numbers at which a slice would run through vertices.
constexpr double offCentre = 0.4871;
// Metres. Faces that come this near to a point on an edge are the edge's own.
constexpr double ownFaceWithin = 0.008;
// Metres. A thing that is less than this across is a bar or a post, and sound passes on both sides.
constexpr double widestBar = 0.25;
// Metres. A gap whose end is farther off than this is open at that end.
constexpr double farthestEnd = 8;
// Metres. No gap counts as narrower: what is under this is a crack, or is charged as its door.
constexpr double narrowestGap = 0.01;
// The cosine of 35 degrees. Two far sides in such like directions are one.
constexpr double sameFarSide = 0.82;
// A gap is the shortest way across if the circle on it is empty. This share of it allows for trims.
constexpr double emptyShare = 0.8;
constexpr int heightsMeasured = 4;
// Metres. A narrow opening is narrower than the first in at least one direction.
constexpr double usualReach = 1.3;
constexpr double slitReach = 0.3;
// Faces near the widest slice, which most edges in the open need.
constexpr std::size_t mostFacesInWideSlice = 192;

// Metres in which a gap's ends are looked for. The narrower it is, the longer it can be and matter.
double endReachOf(double width) {
    return std::clamp(wideOpening / width, double{Opening::reach}, farthestEnd);
}

// Metres. A gap's rim need not lie quite in its plane, so that is given this much thickness each
// way: a trim's depth and a little more in a wide gap, but never enough to touch the gap's own
// sides.
double halfThicknessOf(double width) {
    constexpr double trim = 0.05;
    constexpr double extraShare = 0.1;
    constexpr double mostShare = 0.4;
    return std::min(mostShare * width, trim + extraShare * width);
}

// Whether the faces at a slice's centre leave more than half of the circle round it open. If not,
// a long edge has run on behind something, as a sill does beside its window.
bool isExposed(std::span<const Slice::Line> lines) {
    const auto forOwnFaces = [&](const auto& holds) {
        for (const Slice::Line& line : lines) {
            if (line.distance >= ownFaceWithin) {
                break;
            }
            for (const Vec2& end : {line.from - line.nearest, line.to - line.nearest}) {
                if (glm::length(end) > ownFaceWithin && holds(glm::normalize(end))) {
                    return true;
                }
            }
        }
        return false;
    };
    // Then some face has all the others within half a turn to its left.
    return forOwnFaces([&](const Vec2& first) {
        return !forOwnFaces([&](const Vec2& other) {
            constexpr double flat = 1e-3; // radians
            const double sine = first.x * other.y - first.y * other.x;
            return sine < (glm::dot(first, other) > 0 ? -flat : flat);
        });
    });
}

} // namespace

double lengthOfDoorAlong(const Body& door, const Vec3& along) {
    constexpr double parallel = 0.95;
    const Bounds& bounds = door.passablePart ? door.passablePart->bounds() : door.mesh->bounds();
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 side = door.linear[axis] * (bounds.max[axis] - bounds.min[axis]);
        const double length = glm::length(side);
        if (length > widestBar && std::abs(glm::dot(side, along)) > parallel * length) {
            return length;
        }
        longest = std::max(longest, length);
    }
    return longest;
}

// The two legs at a bend, seen along its edge.
class OpeningFinder::Turn {
public:
    Turn(const Chain& chain, std::size_t i) {
        const Bend& bend = chain[i];
        // A leg is aimed a little off the next edge, which puts that edge on its own side of it.
        const auto legTo = [&](const Bend& next) {
            constexpr double standOffs = 20;
            const Vec3 leg = next.at + (next.at - next.onEdge()) * standOffs - bend.onEdge();
            return unitOr(leg - bend.edge.along * glm::dot(leg, bend.edge.along), Vec3(0));
        };
        const Vec3 back = legTo(chain[i - 1]);
        const Vec3 on = legTo(chain[i + 1]);
        outward_ = unitOr(glm::cross(bend.edge.along, on - back) * static_cast<double>(bend.side),
                          towards(bend.onEdge(), bend.at));
        limit_ = glm::dot(on, outward_);
    }

    const Vec3& outward() const { return outward_; }
    // Whether the path passes between the edge and a point at this offset from it.
    bool crosses(const Vec3& offset) const {
        return glm::dot(offset, outward_) > limit_ * glm::length(offset);
    }

private:
    Vec3 outward_{0};
    double limit_ = 0;
};

// A slice costs what its ball holds, so it is large only where it has to be, and can be.
OpeningFinder::FarSides OpeningFinder::findFarSides(const EdgeSample& sample) {
    const auto discOf = [&](double radius) {
        return Slice::Disc::across(sample.point(), sample.along(), radius);
    };
    if (!sample.cut(slice_, discOf(usualReach))) {
        // In dense detail only a slit is looked for.
        return sample.cut(slice_, discOf(slitReach)) ? farSidesInSlice(sample, discOf(slitReach))
                                                     : FarSides{.exposed = true};
    }
    const FarSides near = farSidesInSlice(sample, discOf(usualReach));
    return near.exposed && near.count == 0 &&
                   sample.cut(slice_, discOf(Opening::reach), mostFacesInWideSlice)
               ? farSidesInSlice(sample, discOf(Opening::reach))
               : near;
}

OpeningFinder::FarSides OpeningFinder::farSidesInSlice(const EdgeSample& sample,
                                                       const Slice::Disc& disc) {
    const std::span<const Slice::Line> lines = slice_.lines();
    FarSides sides;
    sides.exposed = isExposed(lines);
    if (!sides.exposed) {
        return sides;
    }
    const bool onBar = slice_.isSlim(0, widestBar);
    std::array<Vec2, FarSides().offsets.size()> directions{};
    for (std::size_t index = 0; index < lines.size() && sides.count < directions.size(); ++index) {
        const Slice::Line& line = lines[index];
        const auto alike = [&](const Vec2& direction) {
            return glm::dot(direction, line.nearest) > sameFarSide * line.distance;
        };
        const auto intrudes = [&](const Slice::Line& nearer) {
            const Vec2 middle = line.nearest / 2.0;
            const Vec2 apart = nearer.nearestTo(middle) - middle;
            return glm::dot(apart, apart) < emptyShare * emptyShare * glm::dot(middle, middle);
        };
        if (line.distance < ownFaceWithin ||
            std::ranges::any_of(std::span(directions).first(sides.count), alike) ||
            std::ranges::any_of(lines.first(index), intrudes)) {
            continue;
        }
        if (onBar || slice_.isSlim(index, widestBar)) {
            sides.slim = static_cast<std::uint8_t>(sides.slim | 1U << sides.count);
        }
        directions[sides.count] = line.nearest / line.distance;
        sides.offsets[sides.count++] = sample.stored(disc.offsetOf(line.nearest));
    }
    return sides;
}

OpeningFinder::Extent OpeningFinder::measure(const EdgeSample& sample, const Vec3& offset) {
    const double width = glm::length(offset);
    const Vec3 across = offset / width;
    const Vec3 through = glm::cross(sample.along(), across);
    const Vec3 middle = sample.point() + offset / 2.0;
    const double half = halfThicknessOf(width);
    const auto room = [&](const Vec3& from, const Vec3& direction, double reach) {
        return sample.room(slice_, from, direction, through, half, reach);
    };

    const double longest = endReachOf(width);
    const double below = room(middle, -sample.along(), longest);
    const double above = room(middle, sample.along(), longest);
    const double height = below + above;
    double area = width * height;
    if (area < wideOpening) {
        area = 0;
        for (int part = 0; part < heightsMeasured && area < wideOpening; ++part) {
            const double t = height * (part + 0.5) / heightsMeasured - below;
            const Vec3 from = middle + sample.along() * t;
            const double span =
                room(from, -across, Opening::reach) + room(from, across, Opening::reach);
            area += std::max(span, narrowestGap) * height / heightsMeasured;
        }
    }
    return {-roundedLength(std::min(below, farthestEnd)),
            roundedLength(std::min(above, farthestEnd)),
            area < wideOpening ? roundedLength(area) : wideOpening};
}

// None if the point is in another opening than the bend, or in none.
std::optional<Opening> OpeningFinder::sampledAt(const EdgeSample& sample, const Turn& turn,
                                                double bendAt) {
    const FarSides& sides = farSides_.get(sample.nearKey(), [&] { return findFarSides(sample); });
    if (!sides.exposed) {
        return std::nullopt;
    }
    for (std::uint8_t side = 0; side < sides.count; ++side) {
        const Vec3 offset = sample.restored(sides.offsets[side]);
        if (!turn.crosses(offset)) {
            continue;
        }
        if ((sides.slim >> side & 1U) != 0) {
            break;
        }
        const double width = glm::length(offset);
        const bool near = endReachOf(width) == Opening::reach;
        const Extent& extent = extents_.get((near ? sample.nearKey() : sample.farKey()) + side + 1,
                                            [&] { return measure(sample, offset); });
        const auto shift = static_cast<float>(sample.t() - bendAt);
        const Opening opening{Vec3f(offset / width), static_cast<float>(width),
                              extent.low + shift,    extent.high + shift,
                              extent.area,           true};
        const bool holdsBend = opening.low < ownFaceWithin && opening.high > -ownFaceWithin &&
                               extent.high - extent.low > narrowestGap;
        return holdsBend ? std::optional(opening) : std::nullopt;
    }
    return Opening{Vec3f(turn.outward())};
}

// Doors move too often to be remembered, and their gaps are plain slits.
void OpeningFinder::narrowByDoors(const Level& level, const Obstacles& obstacles, const Bend& bend,
                                  const Turn& turn, Opening& opening) {
    const Vec3 point = bend.onEdge();
    const auto disc = Slice::Disc::across(point, bend.edge.along, moverReach);
    const auto narrow = [&](const Body& door, std::size_t line) {
        const double width = slice_.lines()[line].distance;
        const Vec3 offset = disc.offsetOf(slice_.lines()[line].nearest);
        if (width < ownFaceWithin || width > moverReach || !turn.crosses(offset)) {
            return false;
        }
        const double area =
            std::max(width, narrowestGap) * lengthOfDoorAlong(door, bend.edge.along);
        if (area < opening.area && !slice_.isSlim(line, widestBar)) {
            opening.across = Vec3f(offset / width);
            opening.width = static_cast<float>(width);
            opening.area = static_cast<float>(area);
            opening.bounded = true;
        }
        return true;
    };
    const Obstacles doors{.layers = obstacles.layers,
                          .resting = false,
                          .moving = false,
                          .slim = false,
                          .doors = true,
                          .passed = obstacles.passed};
    const Body* ownDoor = nullptr;
    level.anyObstacleNear(
        Bounds{point, point}.grown(moverReach), doors, [&](const Body& door, Role role) {
            if (door.id == bend.edge.body && door.role(bend.edge.face) == role) {
                ownDoor = &door;
            } else if (slice_.cut(door, role, disc, mostFacesInSlice); !slice_.lines().empty()) {
                narrow(door, 0);
            }
            return false;
        });
    if (ownDoor != nullptr) {
        slice_.cut(level, Obstacles::searched(obstacles.layers), disc, mostFacesInSlice);
        for (std::size_t line = 0; line < slice_.lines().size() && !narrow(*ownDoor, line);
             ++line) {
        }
    }
}

Opening OpeningFinder::betweenSolids(const Level& level, std::uint32_t layers, const Bend& bend,
                                     const Turn& turn) {
    const Edge& edge = bend.edge;
    // The nearest sample may be hidden behind a jamb, so the next is tried, and then finer ones.
    for (const double most : sampleSpacings) {
        const double samples = std::ceil(edge.length / most + 0.01);
        const double spacing = edge.length / samples;
        const double index = bend.t / (spacing + 1e-12) - offCentre;
        const double nearest = std::round(index);
        for (const double number : {nearest, nearest + (index > nearest ? 1 : -1)}) {
            const double t = (std::clamp(number, 0.0, samples - 1) + offCentre) * spacing;
            if (const auto opening =
                    sampledAt({level, layers, edge, t, neighbours_}, turn, bend.t)) {
                return *opening;
            }
        }
    }
    return {Vec3f(turn.outward())};
}

Opening OpeningFinder::narrowestAt(const Level& level, std::uint32_t layers, const Edge& edge,
                                   double t) {
    const EdgeSample sample(level, layers, edge, t);
    const FarSides sides = findFarSides(sample);
    Opening least;
    for (std::uint8_t side = 0; side < sides.count && (sides.slim >> side & 1U) == 0; ++side) {
        const Vec3f& offset = sides.offsets[side];
        const Extent extent = measure(sample, Vec3(offset));
        if (extent.area < least.area && extent.high - extent.low > narrowestGap) {
            least = {glm::normalize(offset),
                     glm::length(offset),
                     extent.low,
                     extent.high,
                     extent.area,
                     true};
        }
    }
    return least;
}

Opening OpeningFinder::at(const Level& level, const Obstacles& obstacles, const Chain& chain,
                          std::size_t i) {
    const Bend& bend = chain[i];
    assert(bend.held());
    ++calls;
    const Turn turn(chain, i);
    const Body* body =
        level.hasPassableFaces() || level.hasSlimMovers() ? level.find(bend.edge.body) : nullptr;
    const bool onDoor = body != nullptr && bend.edge.face < body->mesh->faces().size() &&
                        body->role(bend.edge.face) == Role::passable;
    Opening found{Vec3f(turn.outward())};
    if (!onDoor && body != nullptr && body->moving && body->slim) {
        return found; // a person makes no opening
    }
    found = onDoor ? found : betweenSolids(level, obstacles.layers, bend, turn);
    if (level.hasPassableFaces()) {
        narrowByDoors(level, obstacles, bend, turn, found);
    }
    return found;
}

} // namespace earshot::detail
