// Computes Eyring's decay time from the mean free path and mean absorption of diffusely bouncing
// rays (Kuttruff, Room Acoustics, chapter 5). A ray that escapes counts as wholly absorbed.
#include "occlusion/surroundings.h"

#include <numbers>

#include "geometry/crossings.h"

#include "acoustics/sound_speed.h"

namespace earshot::detail {
namespace {

constexpr int pathCount = 128;
constexpr int legsPerPath = 24;
constexpr double skyDistance = 500;
constexpr float longestDecay = 60;

// A SplitMix64 generator, used because the standard distributions differ between libraries.
class Dice {
public:
    explicit Dice(int seed) : state_(static_cast<std::uint64_t>(seed)) {}

    double roll() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
        return static_cast<double>((bits ^ (bits >> 31U)) >> 11U) * 0x1p-53;
    }

private:
    std::uint64_t state_;
};

Vec3 directionAbout(const Vec3& axis, double cosine, double turns) {
    const double angle = 2 * std::numbers::pi * turns;
    const Vec3 side = perpendicular(axis);
    return axis * cosine + (side * std::cos(angle) + glm::cross(axis, side) * std::sin(angle)) *
                               std::sqrt(1 - cosine * cosine);
}

struct Surface {
    const Body* body = nullptr;
    std::uint32_t face = 0;
    double distance = skyDistance;
};

// A ray hits a door only if the door's openness is at most `luck`, a random number from 0 to 1.
Surface nextSurface(const Level& level, std::uint32_t layers, const Vec3& from,
                    const Vec3& direction, double luck) {
    const Vec3 to = from + direction * skyDistance;
    Surface next;
    level.anyBodyAlong(from, to, [&](const Body& body) {
        const auto reflects = [&](const TreeHit& hit) {
            return body.material(hit.face).obstruction > 0;
        };
        const RayTree::Accept accept = reflects;
        BodyRay local; // NOLINT(*-member-init)
        if ((body.layerBit & layers) != 0 && body.openness <= luck &&
            body.toTree(from, to, local)) {
            const auto hit = body.mesh->tree().firstHit(local.ray, &accept);
            if (hit && local.along(hit->t) * skyDistance < next.distance) {
                next = {&body, hit->face, local.along(hit->t) * skyDistance};
            }
        }
        return false;
    });
    return next;
}

struct Tally {
    double length = 0; // total metres of the legs that end on a surface
    int surfaces = 0;
    double bouncedLength = 0; // total metres of the legs that both start and end on a surface
    int bouncedLegs = 0;      // the number of legs that start on a surface
    Bands bouncedAbsorption = 0;
    double escapedEnergy = 0;
    double absorbedEnergy = 0;
};

void followPath(const Level& level, std::uint32_t layers, Vec3 from, int path, Tally& tally) {
    Dice dice(path);
    Vec3 direction =
        directionAbout(Vec3(0, 1, 0), 1 - (2 * path + 1.0) / pathCount, path * std::numbers::phi);
    double energy = 1;
    for (int leg = 0; leg < legsPerPath; ++leg) {
        const Surface next = nextSurface(level, layers, from, direction, dice.roll());
        tally.bouncedLegs += leg > 0 ? 1 : 0;
        if (next.body == nullptr) {
            tally.bouncedAbsorption = tally.bouncedAbsorption + (leg > 0 ? 1.F : 0.F);
            tally.escapedEnergy += energy;
            return;
        }
        const Body& body = *next.body;
        // Energy that passes through a light wall counts as absorbed.
        const Bands& passing = body.gains[body.mesh->slot(next.face)];
        const Bands absorption = max(body.material(next.face).absorption, passing * passing);
        tally.length += next.distance;
        tally.surfaces += 1;
        tally.absorbedEnergy += energy * absorption[kilohertzBand];
        energy *= 1 - absorption[kilohertzBand];
        if (leg > 0) {
            tally.bouncedLength += next.distance;
            tally.bouncedAbsorption = tally.bouncedAbsorption + absorption;
        }

        const auto [a, b, c] = body.triangle(next.face);
        const Vec3 front = unitOr(glm::cross(b - a, c - a), -direction);
        const double facing = glm::dot(front, direction);
        // Step back along the leg, because a step along the normal might cross another surface.
        const double backOff = 4 * body.tolerance / std::max(std::abs(facing), 1e-3);
        from += direction * (next.distance - std::min(backOff, next.distance));
        const double cosine = std::sqrt(1 - dice.roll());
        direction = directionAbout(facing < 0 ? front : -front, cosine, dice.roll());
    }
}

// A point that lies on a surface is taken to be in front of it.
Vec3 liftedInFront(const Level& level, std::uint32_t layers, Vec3 point) {
    constexpr double lift = 2e-3;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 direction(0);
        direction[axis] = 1;
        const Surface next =
            nextSurface(level, layers, point - direction * (lift / 4), direction, 0.5);
        if (next.distance < lift / 2) {
            const auto [a, b, c] = next.body->triangle(next.face);
            point += unitOr(glm::cross(b - a, c - a), direction) * lift;
        }
    }
    return offSeams(point, point).from;
}

} // namespace

Surroundings estimateSurroundings(const Level& level, std::uint32_t layers, const Vec3& point,
                                  const Bands& airLossPerMetre) {
    Tally tally;
    const Vec3 start = liftedInFront(level, layers, point);
    for (int path = 0; path < pathCount; ++path) {
        followPath(level, layers, start, path, tally);
    }
    Surroundings found;
    if (tally.surfaces == 0) {
        return found;
    }
    found.meanFreePath = static_cast<float>(tally.length / tally.surfaces);
    found.openness = static_cast<float>(tally.escapedEnergy /
                                        std::max(tally.escapedEnergy + tally.absorbedEnergy, 1e-9));
    if (tally.bouncedLength > 0) {
        const auto legs = static_cast<float>(tally.bouncedLegs);
        const float metresPerLeg = static_cast<float>(tally.bouncedLength) / legs;
        found.decayTimes = eachBand(
            tally.bouncedAbsorption / legs, airLossPerMetre, [&](float absorption, float airLoss) {
                const float legLoss = -10 * std::log10(std::max(1 - absorption, 1e-6F));
                const float lossPerSecond = soundSpeed * (legLoss / metresPerLeg + airLoss);
                return 60 / std::max(lossPerSecond, 60 / longestDecay);
            });
    }
    return found;
}

} // namespace earshot::detail
