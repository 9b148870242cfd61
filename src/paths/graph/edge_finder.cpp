#include "paths/graph/edge_finder.h"

#include <bit>
#include <tuple>
#include <utility>

#include "base/scramble.h"
#include "base/sort.h"

namespace earshot::detail {
namespace {

constexpr double widestFacet = 0.2; // edges within this many metres form one curved surface
constexpr unsigned patchBits = 18;

std::uint64_t hashOfVertex(const Vec3f& vertex) {
    const auto bits = [](float value) -> std::uint64_t {
        return std::bit_cast<std::uint32_t>(value + 0.0F); // adding 0 turns -0 into +0
    };
    return scramble(scramble(bits(vertex.x) << 32U | bits(vertex.y)) + bits(vertex.z));
}

// A hash table of triangle sides whose adjacent triangle has not been seen yet. In most meshes the
// neighbour comes soon, so the table stays small.
class WaitingSides {
public:
    struct Side {
        std::uint64_t key = 0;
        std::uint32_t face = 0;
        std::uint8_t corner = 0;
        Vec3f inward{0}; // points into the triangle, perpendicular to the side
    };

    // Removes and returns the side with the same key. If there is none, inserts this side.
    std::optional<Side> match(const Side& side) {
        if (2 * count_ >= slots_.size()) {
            Vector<Side> old(std::max<std::size_t>(256, 2 * slots_.size()));
            old.swap(slots_);
            for (const Side& each : old) {
                if (each.key != 0) {
                    slots_[find(each.key)] = each;
                }
            }
        }
        std::size_t hole = find(side.key);
        if (slots_[hole].key == 0) {
            slots_[hole] = side;
            ++count_;
            return std::nullopt;
        }
        const Side found = slots_[hole];
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = (hole + 1) & mask; slots_[i].key != 0; i = (i + 1) & mask) {
            if (((i - slots_[i].key) & mask) >= ((i - hole) & mask)) {
                slots_[hole] = slots_[i];
                hole = i;
            }
        }
        slots_[hole] = {};
        --count_;
        return found;
    }
    const Vector<Side>& slots() const { return slots_; }

private:
    std::size_t find(std::uint64_t key) const {
        std::size_t i = key & (slots_.size() - 1);
        while (slots_[i].key != 0 && slots_[i].key != key) {
            i = (i + 1) & (slots_.size() - 1);
        }
        return i;
    }

    Vector<Side> slots_;
    std::size_t count_ = 0;
};

// Returns the nearest of 26 directions, whose components are each -1, 0 or 1.
Vec3f wayOf(const Vec3f& unit) { return glm::sign(unit) * glm::step(0.38F, glm::abs(unit)); }

// Ties are broken by position, so the nodes do not depend on the order in which objects were added.
auto rankOf(const EdgeFinder::Candidate& candidate) {
    return std::tuple(candidate.weight, candidate.point.x, candidate.point.y, candidate.point.z);
}

bool blunt(const EdgeNode& node) { return node.tolerance > 0.3F; }

bool standsFor(const EdgeNode& node, const Vec3& point, const Vec3f& outward) {
    return lengthSquared(node.point - point) < 0.75 * 0.75 &&
           glm::dot(node.outward, outward) > (blunt(node) ? 0.88F : 0.8F);
}

} // namespace

void EdgeFinder::add(const Body& body, Role role, const Bounds& region) {
    const auto vertices = body.mesh->vertices();
    WaitingSides waiting;
    // Sort the faces, because the order of an edge's two faces decides where its nodes go.
    Vector<std::uint32_t> faces;
    body.forFacesNear(region, [&](std::uint32_t face) { faces.push_back(face); });
    sortItems(faces);
    for (const std::uint32_t face : faces) {
        const Triangle triangle = body.triangle(face);
        const Vec3f normal(glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
        if (body.role(face) != role || glm::dot(normal, normal) < 1e-16F) {
            continue;
        }
        ++faceCount_;
        const Mesh::Face& corners = body.mesh->faces()[face];
        // The hashes follow the order of `triangle`, whose last two corners swap in a mirrored
        // body.
        const std::array hashes{hashOfVertex(vertices[corners[0]]),
                                hashOfVertex(vertices[corners[body.mirrored ? 2 : 1]]),
                                hashOfVertex(vertices[corners[body.mirrored ? 1 : 2]])};
        for (std::uint8_t corner = 0; corner < 3; ++corner) {
            const std::size_t next = (corner + 1U) % 3;
            const Vec3f side(triangle[next] - triangle[corner]);
            const Vec3f inward = glm::normalize(glm::cross(normal, side));
            const std::uint64_t key = (hashes[corner] + hashes[next]) | std::uint64_t{1} << 63U;
            if (const auto other = waiting.match({key, face, corner, inward})) {
                // The chord length is a good enough approximation of the angle between the faces.
                const float turn = glm::length(inward + other->inward);
                if (turn > 0.005F) {
                    addEdge({&body, face, corner, triangle[corner],
                             (inward + other->inward) / -turn, 0},
                            triangle[next], turn, region);
                }
            }
        }
    }
    for (const WaitingSides::Side& side : waiting.slots()) {
        if (side.key != 0) {
            const Triangle triangle = body.triangle(side.face);
            addEdge({&body, side.face, side.corner, triangle[side.corner], -side.inward, 0},
                    triangle[(side.corner + 1U) % 3], 1, region);
        }
    }
}

void EdgeFinder::addEdge(const Candidate& start, const Vec3& end, double turn,
                         const Bounds& region) {
    // Samples (in metres) are closer than the final nodes, so that even a narrow opening along a
    // long edge gets a sample.
    constexpr double spacing = 0.5;
    constexpr double mostSamples = 128;
    constexpr double fromEnds = 0.04;
    const double length = glm::distance(start.point, end);
    const Vec3 along = (end - start.point) / length;
    const bool sharp = length >= 0.25 && turn >= 0.6;

    // Parallel edges share a grid of sample positions, so a path past several need not zigzag.
    const double step = spacing * std::ceil(length / (spacing * mostSamples));
    const double offset = glm::dot(start.point - 256.0 * glm::round(start.point / 256.0), along);
    const auto first = static_cast<int>(std::ceil((offset + fromEnds) / step));
    const int marks = static_cast<int>(std::floor((offset + length - fromEnds) / step)) - first + 1;
    const bool onMarks = length > spacing && marks > 0;
    const int count = onMarks ? marks : 1;
    for (int i = 0; i < count; ++i) {
        Candidate sample = start;
        sample.point += along * (onMarks ? (first + i) * step - offset : length / 2);
        if (!region.contains(sample.point)) {
            continue;
        }
        if (sharp) {
            const double preference = !onMarks || (first + i) % 2 == 0 ? 4 : 1;
            sample.weight =
                static_cast<float>(preference + std::min(length, 4.0) * std::min(turn, 1.4) / 2);
            candidates_.push_back(sample);
            continue;
        }
        sample.weight = static_cast<float>(std::min(length / count, spacing) * turn);
        Patch& patch = patches_[patchKey(sample)];
        patch.curvature += sample.weight;
        const Vec3 half = along * (std::min(length, step) / 2);
        patch.extent.add(sample.point - half);
        patch.extent.add(sample.point + half);
        // Prefer the edge that best faces the patch's direction, to spread a pillar's nodes evenly.
        sample.weight = glm::dot(sample.outward, glm::normalize(wayOf(sample.outward)));
        if (rankOf(sample) > rankOf(patch.central)) {
            patch.central = sample;
        }
    }
}

// A patch is the set of short or blunt edges in one cube that face the same one of 26 directions.
std::uint64_t EdgeFinder::patchKey(const Candidate& candidate) {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
        key = 3 * key + static_cast<std::uint64_t>(wayOf(candidate.outward)[axis] + 1);
    }
    for (int axis = 0; axis < 3; ++axis) {
        const auto cube = static_cast<std::int64_t>(std::floor(candidate.point[axis] / patchSize));
        key = (key << patchBits) + static_cast<std::uint64_t>(cube);
    }
    return key;
}

Vector<EdgeFinder::Candidate> EdgeFinder::takeCandidates() {
    // A curved surface gets a node if it has this much curvature (metres of edge times radians)
    // within about a metre. The threshold rises with the face count, so small round props in
    // detailed areas get no nodes. Tightening still wraps paths around them.
    const double leastCurvature =
        std::clamp(static_cast<double>(std::exchange(faceCount_, 0)) / 2500, 0.2, 1.1);
    // Sort the keys, because a hash map's order differs between platforms.
    Vector<std::uint64_t> keys;
    for (const auto& each : patches_) {
        keys.push_back(each.first);
    }
    sortItems(keys);
    for (const std::uint64_t key : keys) {
        const Patch& patch = patches_.at(key);
        // Include touching patches, so the result does not depend on where the cubes' borders fall.
        double curvature = 0;
        for (int i = 0; i < 27 && patch.curvature > leastCurvature / 6; ++i) {
            const auto shift = [&](int steps, unsigned axis) {
                return static_cast<std::uint64_t>(steps % 3 - 1) << (axis * patchBits);
            };
            const auto beside =
                patches_.find(key + shift(i, 0) + shift(i / 3, 1) + shift(i / 9, 2));
            if (beside != patches_.end() &&
                beside->second.extent.overlaps(patch.extent.grown(widestFacet))) {
                curvature += beside->second.curvature;
            }
        }
        if (curvature >= leastCurvature) {
            candidates_.push_back(patch.central);
            candidates_.back().weight = static_cast<float>(std::min(curvature, 3.0));
        }
    }
    patches_.clear();
    sortItems(candidates_, std::greater(), rankOf);
    return std::exchange(candidates_, {});
}

void EdgeFinder::admit(const Candidate& candidate, Vector<EdgeNode>& nodes) {
    const auto covered = [&](const Vec3f& outward) {
        return std::ranges::any_of(
            nodes, [&](const EdgeNode& node) { return standsFor(node, candidate.point, outward); });
    };
    if (covered(candidate.outward)) {
        return;
    }
    const Body& body = *candidate.body;
    EdgeNode node;
    node.edge = Edge::of(body, candidate.face, body.triangle(candidate.face), candidate.corner);
    const auto wedge =
        exposedWedge(level_, obstacles_, candidate.point, node.edge.along, EdgeNode::leastStandOff);
    const double t = glm::dot(candidate.point - node.edge.origin, node.edge.along);
    if (!wedge || covered(Vec3f(wedge->outward)) ||
        cracks_.inCrack(level_, obstacles_, node.edge, t, wedge->outward, crackWidth_)) {
        return;
    }
    // A node on a curve represents edges that face up to about 30 degrees to either side.
    const double leeway = wedge->halfAngle > 1.2 ? 0.55 : 0.15;
    node.point = candidate.point;
    node.outward = Vec3f(wedge->outward);
    node.across = Vec3f(glm::cross(node.edge.along, wedge->outward));
    node.tangentLimit = static_cast<float>(std::cos(std::max(0.0, wedge->halfAngle - leeway)));
    node.tolerance = static_cast<float>(leeway);
    // Small objects get short arcs. A long path can ignore one, and wrap it during tightening.
    node.range = blunt(node) ? 8 + 6 * std::min(node.edge.length, 1.F) : 14 + 10 * node.edge.length;

    if (blunt(node) &&
        !level_.blocked(node.position(),
                        node.point + wedge->outward * (2.0 * EdgeNode::mostStandOff), obstacles_)) {
        node.standOff = EdgeNode::mostStandOff;
    }
    // Samples lie at round coordinates, so offset the slice to avoid cutting through vertices.
    constexpr double offRound = 0.0013; // metres
    const Opening opening =
        openings_.narrowestAt(level_, obstacles_.layers, node.edge, t + offRound);
    node.gap = node.gapOf(opening.across, opening.area);
    node.line = static_cast<std::uint32_t>(
        scramble(scramble(body.id) + 3 * std::uint64_t{candidate.face} + candidate.corner));
    nodes.push_back(node);
}

} // namespace earshot::detail
