#include "reflections/zones/line_sampler.h"

#include <numbers>

#include "geometry/crossings.h"

namespace earshot::detail {
namespace {

// In each direction, a set has one line per square metre. A square metre of surface meets half a
// line of each direction on average, hence the 2.
constexpr int directionsPerSet = 2 * static_cast<int>(LineSampler::samplesPerSquareMetre);
constexpr int directionsPerStep = 4;

// Metres beyond the tile within which a line finds every face, so that it sees both sides of a
// wall.
constexpr double lineMargin = 0.5;
// Metres. Back faces further apart than this may be the sides of a room that was modelled inside
// out, so the space between them counts as air. If it is solid after all, no sound gets there
// anyway.
constexpr double thickestSolid = 1.2;
constexpr float parallelCosine = 0.95F;

double fractionOf(double value) { return value - std::floor(value); }

double randomShare(std::uint64_t seed) {
    return static_cast<double>(scramble(scramble(seed + 1)) >> 11U) * 0x1p-53;
}

// The directions form a Fibonacci spiral over half of the sphere, because a line serves both of its
// directions. Each set's spiral has its own axis.
Vec3 lineDirection(int lineSet, int index) {
    const auto about = [](const Vec3& axis, double cosine, double turns) {
        const double angle = 2 * std::numbers::pi * turns;
        const Vec3 side = perpendicular(axis);
        return axis * cosine + (side * std::cos(angle) + glm::cross(axis, side) * std::sin(angle)) *
                                   std::sqrt(1 - cosine * cosine);
    };
    const double turns = (lineSet + 1) * std::numbers::phi;
    const Vec3 axis = about({0, 1, 0}, fractionOf((lineSet + 1) * std::numbers::sqrt2), turns);
    return about(axis, (index + 0.5) / directionsPerSet, turns + index * std::numbers::phi);
}

// Whether two hits are on faces that lie back to back or face to face, within a distance.
bool areSlab(const SurfaceHit& a, const SurfaceHit& b, double thickest) {
    return glm::dot(a.front, b.front) < -parallelCosine &&
           (b.distance - a.distance) * std::abs(a.cosine) <= thickest;
}

Bands energyThrough(const SurfaceHit& in, const SurfaceHit& out) {
    const auto depth = static_cast<float>(std::abs(out.distance - in.distance));
    const Bands gains = Crossing{in.body, 0, depth, in.slot, out.slot, 0, 0, 1}.gains();
    return gains * gains;
}

} // namespace

Steps LineSampler::addLineSet(std::uint8_t lineSet) {
    lineSet_ = lineSet;
    for (int index = 0; index < directionsPerSet; ++index) {
        addLines(lineDirection(lineSet, index),
                 2 * static_cast<std::uint64_t>(lineSet * directionsPerSet + index));
        if ((index + 1) % directionsPerStep == 0) {
            co_yield Pause{};
        }
    }
}

// The lines of one direction pass through a square lattice at right angles to it.
void LineSampler::addLines(const Vec3& direction, std::uint64_t seed) {
    direction_ = direction;
    // Rotate the lattice, because one that lined up with floors and walls would hit them in rows.
    const Vec3 level = perpendicular(direction);
    const Vec3 across = glm::normalize(level + glm::cross(direction, level) / std::numbers::phi);
    const Vec3 up = glm::cross(direction, across);
    const Vec3 centre = bounds_.centre();
    const Vec3 nearest = centre -
                         across * fractionOf(glm::dot(centre, across) + randomShare(seed)) -
                         up * fractionOf(glm::dot(centre, up) + randomShare(seed + 1));
    const Vec3 inverse = 1.0 / direction;
    constexpr int reach = Tile::side; // over half of the tile's diagonal, plus the offset
    for (int row = -reach; row <= reach; ++row) {
        for (int column = -reach; column <= reach; ++column) {
            const Vec3 through = nearest + across * double(column) + up * double(row);
            const Vec3 low = (bounds_.min - through) * inverse;
            const Vec3 high = (bounds_.max - through) * inverse;
            const Vec3 in = glm::min(low, high);
            const Vec3 out = glm::max(low, high);
            const double enters = std::max({in.x, in.y, in.z});
            const double leaves = std::min({out.x, out.y, out.z});
            if (enters < leaves) {
                addLine(through + direction * enters, leaves - enters);
            }
        }
    }
}

void LineSampler::addLine(const Vec3& entry, double length) {
    start_ = entry - direction_ * lineMargin;
    tracer_.allHits(start_, direction_, length + 2 * lineMargin, hits_);
    ++rays_;
    if (hits_.empty()) {
        return;
    }
    extendPast(length + 2 * lineMargin);
    findSolids();

    End before;
    std::size_t wallBegin = 0;
    for (std::size_t gap = 0; gap <= hits_.size(); ++gap) {
        if (solid_[gap] == 0) {
            const auto [first, second] = addFlight(gap);
            if (gap > 0) {
                addWall(before, first, std::span(hits_).subspan(wallBegin, gap - wallBegin));
            }
            before = second;
            wallBegin = gap;
        }
    }
}

// Adds the far end of each flight that leaves the traced stretch from a surface of the tile.
void LineSampler::extendPast(double length) {
    // Metres. A sample lies a little off its surface, so it may be inside the tile when its face is
    // not.
    constexpr double inner = lineMargin / 2;
    const bool openBefore = hits_.front().distance > inner;
    const bool openAfter = hits_.back().distance < length - inner;
    if (openAfter && hits_.back().distance > inner) {
        ++rays_;
        if (auto hit = tracer_.firstHit(start_ + direction_ * length, direction_)) {
            hit->distance += length;
            hits_.push_back(*hit);
        }
    }
    if (openBefore && hits_.front().distance < length - inner) {
        ++rays_;
        if (auto hit = tracer_.firstHit(start_, -direction_)) {
            hit->distance = -hit->distance;
            hit->cosine = -hit->cosine;
            hits_.insert(hits_.begin(), *hit);
        }
    }
}

bool LineSampler::hasSolidBehind(const SurfaceHit& hit) {
    constexpr double skin = 2 * SurfaceTracer::coincident;
    const Vec3 inward = -Vec3(hit.front);
    tracer_.allHits(start_ + direction_ * hit.distance + inward * skin, inward, thickestSolid,
                    behind_);
    ++rays_;
    // Count the depth of nesting, because solids may touch or overlap, and a sheet may have a face
    // on each side.
    int depth = 1;
    for (std::size_t index = 0; index < behind_.size(); ++index) {
        depth += behind_[index].entering() ? 1 : -1;
        const bool alone =
            index + 1 == behind_.size() ||
            behind_[index + 1].distance - behind_[index].distance > SurfaceTracer::coincident;
        if (depth <= 0 && alone) {
            return true;
        }
    }
    return false;
}

void LineSampler::findSolids() {
    const std::size_t count = hits_.size();
    const auto isSeam = [&](std::size_t gap) {
        return gap > 0 && gap < count &&
               hits_[gap].distance - hits_[gap - 1].distance < SurfaceTracer::coincident;
    };
    solid_.assign(count + 1, 0);
    for (std::size_t gap = 1; gap < count; ++gap) {
        const SurfaceHit& a = hits_[gap - 1];
        const SurfaceHit& b = hits_[gap];
        // A plain wall, with a front face and then a parallel back face, needs no further ray.
        const bool plainWall = a.entering() && !b.entering() && !isSeam(gap - 1) &&
                               !isSeam(gap + 1) && areSlab(a, b, thickestSolid);
        solid_[gap] = isSeam(gap) || plainWall || (a.entering() && hasSolidBehind(a)) ||
                      (!b.entering() && hasSolidBehind(b));
    }
    for (std::size_t gap = 1; gap < count; ++gap) {
        const SurfaceHit& a = hits_[gap - 1];
        const SurfaceHit& b = hits_[gap];
        if (solid_[gap - 1] == 0 && solid_[gap + 1] == 0 && !a.entering() && b.entering() &&
            a.body == b.body && areSlab(a, b, thickestInsideOutWall)) {
            solid_[gap] = 1;
        }
    }
}

std::pair<LineSampler::End, LineSampler::End> LineSampler::addFlight(std::size_t gap) {
    const std::array<const SurfaceHit*, 2> faces{gap > 0 ? &hits_[gap - 1] : nullptr,
                                                 gap < hits_.size() ? &hits_[gap] : nullptr};
    const bool lands = faces[0] != nullptr && faces[1] != nullptr;
    const double span = lands ? faces[1]->distance - faces[0]->distance : infinity;
    const bool behindFace = (faces[0] != nullptr && faces[0]->entering()) ||
                            (faces[1] != nullptr && !faces[1]->entering());
    std::array<End, 2> ends;
    for (std::size_t side = 0; side < 2; ++side) {
        const SurfaceHit* face = faces[side];
        if (face == nullptr) {
            continue;
        }
        const double sign = side == 0 ? 1 : -1;
        const double standOff = std::min({face->standOff(), span / 3, lineMargin / 2});
        const Vec3 point = start_ + direction_ * (face->distance + sign * standOff);
        End& end = ends[side];
        end.point = Vec3f(point - bounds_.min);
        end.facing = Tile::facingOf(side == 0 ? -face->facingBack() : face->facingBack());
        if (bounds_.contains(point)) {
            end.sample = static_cast<std::uint32_t>(samples.size());
            samples.push_back({end.point, Vec3f(direction_ * sign), 0, std::abs(face->cosine),
                               SurfaceSample::sky, Tile::cellOf(end.point, end.facing), 0, lineSet_,
                               behindFace, face->material().scattering, face->reflectance()});
        }
    }
    for (std::size_t side = 0; lands && side < 2; ++side) {
        if (ends[side].sample != SurfaceSample::elsewhere) {
            SurfaceSample& sample = samples[ends[side].sample];
            sample.length = glm::distance(ends[0].point, ends[1].point);
            sample.other = ends[1 - side].sample;
            sample.farFacing = ends[1 - side].facing;
        }
    }
    return {ends[0], ends[1]};
}

// Records what passes through `faces`. Two faces of one body that face in opposite directions are
// one solid, and any other face is a sheet.
void LineSampler::addWall(const End& before, const End& after, std::span<SurfaceHit> faces) {
    const bool fromBefore = before.sample != SurfaceSample::elsewhere;
    if (!fromBefore && after.sample == SurfaceSample::elsewhere) {
        return;
    }
    Bands passing = 1;
    behind_.assign(faces.begin(), faces.end());
    for (auto face = behind_.begin(); face != behind_.end(); ++face) {
        const auto partner = std::find_if(face + 1, behind_.end(), [&](const SurfaceHit& other) {
            return other.body == face->body && other.entering() != face->entering();
        });
        const bool paired = partner != behind_.end();
        passing = withoutInaudible(passing * energyThrough(*face, paired ? *partner : *face),
                                   inaudibleGain * inaudibleGain);
        if (paired) {
            behind_.erase(partner);
        }
    }
    // Reflectance assumes a wall of the material's own thickness. Limit what a thinner wall passes,
    // so that it creates no energy.
    passing = min(passing, 1 - max(faces.front().reflectance(), faces.back().reflectance()));
    if (greatest(passing) > 0) {
        const End& near = fromBefore ? before : after;
        const End& far = fromBefore ? after : before;
        walls.push_back({near.sample, far.sample, far.point, far.facing, passing});
    }
}

} // namespace earshot::detail
