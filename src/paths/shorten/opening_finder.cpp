#include "paths/shorten/opening_finder.h"

#include <cassert>

namespace earshot::detail {
namespace {

// An edge is sampled at about these intervals in metres, coarse first. Bends share the samples.
constexpr double coarseSpacing = 0.5;
constexpr double fineSpacing = 0.03; // where the coarse points are hidden
// Samples are offset from round coordinates, where a slice would run through vertices.
constexpr double offCentre = 0.4871;
// Faces within this many metres of a point on an edge belong to that edge.
constexpr double ownFaceWithin = 0.008;
// An object under this many metres across is a bar or a post, and sound passes on both sides.
constexpr double widestBar = 0.25;
// A gap counts as open at an end that is more than this many metres away.
constexpr double farthestEnd = 8;
// The least width of a gap, in metres. A narrower gap is a crack, or is charged its door's loss.
constexpr double narrowestGap = 0.01;
// Two far sides whose directions are within 35 degrees (this cosine) count as one.
constexpr double sameFarSide = 0.82;
// A gap is the shortest crossing if the circle with the gap as its diameter is empty. Only this
// fraction of the radius is tested, to allow for trim such as a door frame.
constexpr double emptyShare = 0.8;
constexpr int heightsMeasured = 4;
// The radii in metres of the usual slice and of the slice for dense detail. A narrow opening is
// less than usualReach across in at least one direction.
constexpr double usualReach = 1.3;
constexpr double slitReach = 0.3;
// A slot longer than this many metres counts as a wide opening.
constexpr double longestSlot = 4.8;
// The widest slice has a lower limit on faces, because most edges in the open need that slice.
constexpr std::size_t mostFacesInWideSlice = 192;

// Returns how many metres to search for a gap's ends. A narrower gap still loses sound when longer.
double endReachOf(double width) {
    return std::clamp(wideOpening / width, double{Opening::reach}, farthestEnd);
}

// Returns how many metres to each side of a gap's plane to look for its rim, which need not lie
// exactly in the plane. This is the depth of a trim, plus a little for a wide gap, but never enough
// to touch the gap's own sides.
double halfThicknessOf(double width) {
    constexpr double trim = 0.05;
    constexpr double extraShare = 0.1;
    constexpr double mostShare = 0.4;
    return std::min(mostShare * width, trim + extraShare * width);
}

// The short edges of a curved surface are left out, since most of their bends are near an end.
bool isAtEndOfLongEdge(const Bend& bend) {
    return bend.edge.length > widestBar &&
           std::min(bend.t, bend.edge.length - bend.t) < ownFaceWithin;
}

// An object near the rim of the slice may continue beyond it, so it does not count as a bar.
bool isBar(Slice& slice, std::size_t line, const Slice::Disc& disc) {
    return slice.lines()[line].distance + widestBar < disc.radius && slice.isSlim(line, widestBar);
}

// Returns the unit vectors along the two outermost faces at a slice's centre, or nothing unless
// over half of the circle is open. Part of a long edge may be buried, as a sill is beside a window.
std::optional<std::array<Vec2, 2>> wedgeOf(std::span<const Slice::Line> lines) {
    const auto firstFace = [&](const auto& holds) -> std::optional<Vec2> {
        for (const Slice::Line& line : lines) {
            if (line.distance >= ownFaceWithin) {
                break;
            }
            for (const Vec2& end : {line.from - line.nearest, line.to - line.nearest}) {
                if (glm::length(end) > ownFaceWithin && holds(glm::normalize(end))) {
                    return glm::normalize(end);
                }
            }
        }
        return std::nullopt;
    };
    // The outermost face has all the other faces within half a turn to one side.
    const auto outermost = [&](double side) {
        return firstFace([&](const Vec2& face) {
            return !firstFace([&](const Vec2& other) {
                constexpr double flat = 1e-3; // radians
                const double sine = side * (face.x * other.y - face.y * other.x);
                return sine < (glm::dot(face, other) > 0 ? -flat : flat);
            });
        });
    };
    const std::optional<Vec2> right = outermost(1);
    const std::optional<Vec2> left = right ? outermost(-1) : std::nullopt;
    return right && left ? std::optional(std::array{*right, *left}) : std::nullopt;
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
    Turn(const Bend& before, const Bend& bend, const Bend& after) {
        // Aim the leg slightly outside the next edge, so that edge falls on the correct side of it.
        const auto legTo = [&](const Bend& next) {
            constexpr double standOffs = 20;
            const Vec3 leg = next.at + (next.at - next.onEdge()) * standOffs - bend.onEdge();
            return unitOr(leg - bend.edge.along * glm::dot(leg, bend.edge.along), Vec3(0));
        };
        const Vec3 back = legTo(before);
        const Vec3 on = legTo(after);
        outward_ = unitOr(glm::cross(bend.edge.along, on - back) * static_cast<double>(bend.side),
                          towards(bend.onEdge(), bend.at));
        limit_ = glm::dot(on, outward_);
    }

    const Vec3& outward() const { return outward_; }
    // Flips the turn if it points into the solid, as it can at a bend that tightening left slack.
    Turn outside(const Vec3& intoSolid) const {
        Turn turn = *this;
        if (glm::dot(outward_, intoSolid) > 0) {
            turn.outward_ = -outward_;
            turn.limit_ = -limit_;
        }
        return turn;
    }
    // Whether the path passes between the edge and a point at this offset from it.
    bool crosses(const Vec3& offset) const {
        return glm::dot(offset, outward_) > limit_ * glm::length(offset);
    }

private:
    Vec3 outward_{0};
    double limit_ = 0;
};

// A slice's cost grows with the faces in its bounding sphere, so a wide slice is cut only where the
// usual slice finds no opposite side and the faces are few.
OpeningFinder::FarSides OpeningFinder::findFarSides(const EdgeSample& sample) {
    const auto discOf = [&](double radius) {
        return Slice::Disc::across(sample.point(), sample.along(), radius);
    };
    if (!sample.cut(slice_, discOf(usualReach))) {
        // There are too many faces, so look only for a narrow slit.
        return sample.cut(slice_, discOf(slitReach)) ? farSidesInSlice(sample, discOf(slitReach))
                                                     : FarSides{.exposed = true};
    }
    FarSides sides = farSidesInSlice(sample, discOf(usualReach));
    if (sides.exposed && !sides.hasOpposite() &&
        sample.cut(slice_, discOf(Opening::reach), mostFacesInWideSlice)) {
        sides = farSidesInSlice(sample, discOf(Opening::reach));
        if (sides.exposed && !sides.hasOpposite() && sides.count < sides.offsets.size()) {
            addEndOfSlot(sample, sides);
        }
    }
    return sides;
}

bool OpeningFinder::FarSides::hasOpposite() const {
    return std::ranges::any_of(std::span(offsets).first(count), [&](const Vec3f& offset) {
        return std::ranges::any_of(faces, [&](const Vec3f& face) {
            return -glm::dot(face, offset) > sameFarSide * glm::length(face) * glm::length(offset);
        });
    });
}

// Looks for the far end of a long, low slot, which is beyond the widest slice. That end lies in
// line with one of the edge's faces.
void OpeningFinder::addEndOfSlot(const EdgeSample& sample, FarSides& sides) {
    constexpr double tallest = wideOpening / Opening::reach;
    const double half = halfThicknessOf(slitReach);
    for (const Vec3f& face : sides.faces) {
        const Vec3 across = -glm::normalize(sample.restored(face));
        const Vec3 through = glm::cross(sample.along(), across);
        const Vec3 start = sample.point() + across * slitReach;
        const auto room = [&](const Vec3& direction, double reach) {
            return sample.room(slice_, start, direction, through, half, reach);
        };
        if (room(sample.along(), tallest) < tallest && room(-sample.along(), tallest) < tallest) {
            if (const double width = slitReach + room(across, longestSlot);
                width > Opening::reach && width < infinity) {
                sides.offsets[sides.count++] = sample.stored(across * width);
                return;
            }
        }
    }
}

OpeningFinder::FarSides OpeningFinder::farSidesInSlice(const EdgeSample& sample,
                                                       const Slice::Disc& disc) {
    const std::span<const Slice::Line> lines = slice_.lines();
    FarSides sides;
    const auto wedge = wedgeOf(lines);
    if (!wedge) {
        return sides;
    }
    sides.exposed = true;
    for (std::size_t face = 0; face < sides.faces.size(); ++face) {
        sides.faces[face] = sample.stored(disc.offsetOf((*wedge)[face]));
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
        if (onBar || isBar(slice_, index, disc)) {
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

// Returns nothing if the sample is buried, or lies in a different opening from the bend.
std::optional<Opening> OpeningFinder::sampledAt(const EdgeSample& sample, const Turn& turn,
                                                double bendAt) {
    const FarSides& sides = farSides_.get(sample.nearKey(), [&] { return findFarSides(sample); });
    if (!sides.exposed) {
        return std::nullopt;
    }
    std::optional<Opening> narrowest;
    const Turn passing = turn.outside(sample.restored(sides.faces[0] + sides.faces[1]));
    for (std::uint8_t side = 0; side < sides.count; ++side) {
        const Vec3 offset = sample.restored(sides.offsets[side]);
        if (!passing.crosses(offset)) {
            continue;
        }
        if ((sides.slim >> side & 1U) != 0) {
            break;
        }
        const double width = glm::length(offset);
        const bool near = width <= Opening::reach && endReachOf(width) == Opening::reach;
        const Extent& extent = extents_.get((near ? sample.nearKey() : sample.farKey()) + side + 1,
                                            [&] { return measure(sample, offset); });
        const auto shift = static_cast<float>(sample.t() - bendAt);
        const Opening opening{Vec3f(offset / width), static_cast<float>(width),
                              extent.low + shift,    extent.high + shift,
                              extent.area,           true};
        const bool holdsBend = opening.low < ownFaceWithin && opening.high > -ownFaceWithin &&
                               extent.high - extent.low > narrowestGap;
        if (!holdsBend && !narrowest) {
            return std::nullopt;
        }
        if (holdsBend && (!narrowest || opening.area < narrowest->area)) {
            narrowest = opening;
        }
    }
    return narrowest.value_or(Opening{Vec3f(turn.outward())});
}

// Doors move too often to cache, so their gaps are measured each time as simple slits.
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
        if (area < opening.area && !isBar(slice_, line, disc)) {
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
            if (door.id == bend.edge.body && bend.edge.roleIn(door) == role) {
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

// Samples lie at most `most` metres apart. The nearest may be hidden behind a jamb, so the next one
// is tried too.
std::optional<Opening> OpeningFinder::sampledNear(const Level& level, std::uint32_t layers,
                                                  const Bend& bend, const Turn& turn, double most) {
    const Edge& edge = bend.edge;
    const double samples = std::ceil(edge.length / most + 0.01);
    const double spacing = edge.length / samples;
    const double index = bend.t / (spacing + 1e-12) - offCentre;
    const double nearest = std::round(index);
    for (const double number : {nearest, nearest + (index > nearest ? 1 : -1)}) {
        const double t = (std::clamp(number, 0.0, samples - 1) + offCentre) * spacing;
        if (const auto opening = sampledAt({level, layers, edge, t, neighbours_}, turn, bend.t)) {
            return opening;
        }
    }
    return std::nullopt;
}

// In a corner, a bend may be held by any triangle's side that ends there, such as the diagonal of a
// flat face. That side has no opening, so the other edges of the corner are measured.
float OpeningFinder::areaInCorner(const Level& level, std::uint32_t layers, const Chain& chain,
                                  std::size_t i) {
    const Bend& bend = chain[i];
    const Vec3 point = bend.onEdge();
    float least = wideOpening;
    level.forFacesNear(
        point, ownFaceWithin, Obstacles::searched(layers),
        [&](const Body& body, std::uint32_t face) {
            for (std::uint8_t corner = 0; corner < 3; ++corner) {
                Bend other = bend;
                other.edge = Edge::of(body, face, body.triangle(face), corner);
                other.t = std::clamp(glm::dot(point - other.edge.origin, other.edge.along), 0.0,
                                     double{other.edge.length});
                if (other.edge.length > widestBar && !other.edge.inLineWith(bend.edge) &&
                    glm::distance(other.onEdge(), point) < ownFaceWithin) {
                    const Turn turn(chain[i - 1], other, chain[i + 1]);
                    const auto opening = sampledNear(level, layers, other, turn, coarseSpacing);
                    least = std::min(least, opening ? opening->area : wideOpening);
                }
            }
        });
    return least;
}

Opening OpeningFinder::betweenSolids(const Level& level, std::uint32_t layers, const Chain& chain,
                                     std::size_t i, const Turn& turn) {
    if (const auto opening = sampledNear(level, layers, chain[i], turn, coarseSpacing)) {
        return *opening;
    }
    Opening found = sampledNear(level, layers, chain[i], turn, fineSpacing)
                        .value_or(Opening{Vec3f(turn.outward())});
    if (!found.bounded && isAtEndOfLongEdge(chain[i])) {
        found.area = areaInCorner(level, layers, chain, i);
    }
    return found;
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
    const Turn turn(chain[i - 1], bend, chain[i + 1]);
    const Body* body =
        level.hasPassableFaces() || level.hasSlimMovers() ? level.find(bend.edge.body) : nullptr;
    const bool onDoor = body != nullptr && bend.edge.roleIn(*body) == Role::passable;
    Opening found{Vec3f(turn.outward())};
    if (!onDoor && body != nullptr && body->moving && body->slim) {
        return found; // a slim mover, such as a person, forms no opening
    }
    found = onDoor ? found : betweenSolids(level, obstacles.layers, chain, i, turn);
    if (level.hasPassableFaces()) {
        narrowByDoors(level, obstacles, bend, turn, found);
    }
    return found;
}

} // namespace earshot::detail
