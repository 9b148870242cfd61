#include "voxels/air_tree.h"

#include <bit>

#include "voxels/open_ground.h"

namespace earshot::detail {
namespace {

using NodePtr = std::shared_ptr<const AirNode>;

constexpr int coarsestScale = 4;
constexpr std::size_t mostGroundTriangles = 1024;
constexpr std::size_t bytesPerNode = 256;
constexpr std::size_t bytesPerBox = 128;

struct BinnedFace {
    const Body* body;
    std::uint32_t face;
    glm::ivec3 min, max; // in voxels, inclusive
};

// The faces near a cell.
struct Part {
    Vector<std::uint32_t> faces;
    glm::ivec3 min{std::numeric_limits<int>::max()};
    glm::ivec3 max{std::numeric_limits<int>::min()};

    void add(std::uint32_t index, const BinnedFace& face) {
        faces.push_back(index);
        min = glm::min(min, face.min);
        max = glm::max(max, face.max);
    }
};

// A bit for each child of a cell that voxels come within `slack` of.
unsigned childrenNear(const AirCell& cell, int slack, const glm::ivec3& min,
                      const glm::ivec3& max) {
    constexpr std::array lowerHalves{0x55U, 0x33U, 0x0FU};
    unsigned children = 0xFF;
    for (int axis = 0; axis < 3; ++axis) {
        const int corner = cell.corner[axis];
        const int middle = corner + cell.width() / 2;
        const bool lower = min[axis] < middle + slack && max[axis] >= corner - slack;
        const bool upper = max[axis] >= middle - slack && min[axis] < corner + cell.width() + slack;
        children &= (lower ? lowerHalves[axis] : 0) | (upper ? ~lowerHalves[axis] : 0);
    }
    return children;
}

class TreeBuild {
public:
    TreeBuild(const Level& level, const AirSettings& settings, std::span<const Bounds> changes,
              AirBuildControl& control)
        : level_(level), settings_(settings), changes_(changes), control_(control) {
        auto open = makeShared<AirNode>();
        open->boxes.push_back({{0, 0, 0}, {tileVoxels, tileVoxels, tileVoxels}});
        open->cost = bytesPerBox;
        open->empty = true;
        open_ = open;
    }

    bool failed() const { return cost_ > settings_.memoryBudget || control_.cancelled; }

    // Goes down the old tree as far as it can before it has to look at triangles.
    NodePtr revise(const AirCell& cell, const NodePtr& before) {
        if (before && !changed(cell)) {
            return before;
        }
        if (before && !before->children.empty() && cell.scale > coarsestScale) {
            return branch([&](int i) { return revise(cell.child(i), before->children[i]); });
        }
        gather(surroundings(cell));
        Part all;
        for (std::uint32_t i = 0; i < faces_.size(); ++i) {
            all.add(i, faces_[i]);
        }
        return build(cell, before, std::move(all), before ? 0 : 1);
    }

private:
    // Large voxels must leave room for the air between their ground and whatever stands near.
    static int margin(const AirCell& cell) {
        return cell.scale == 0 ? 0 : 2 << std::min(cell.scale, coarsestScale);
    }
    Bounds surroundings(const AirCell& cell) const {
        return cell.bounds(settings_.voxelSize).grown((margin(cell) + 0.01) * settings_.voxelSize);
    }
    bool changed(const AirCell& cell) const {
        const Bounds region = surroundings(cell);
        return std::ranges::any_of(changes_, [&](const Bounds& b) { return b.overlaps(region); });
    }

    void gather(const Bounds& region) {
        constexpr double farthest = 1 << 30;
        const auto voxel = [&](const Vec3& point, double slack) {
            return glm::ivec3(
                glm::floor(glm::clamp(point / settings_.voxelSize + slack, -farthest, farthest)));
        };
        faces_.clear();
        level_.forBodiesNear(region, [&](const Body& body) {
            if (!shapesAir(body, settings_.layers)) {
                return;
            }
            body.forFacesNear(region, [&](std::uint32_t face) {
                if (body.role(face) == Role::solid) {
                    const auto [a, b, c] = body.triangle(face);
                    faces_.push_back({&body, face, voxel(glm::min(glm::min(a, b), c), -0.01),
                                      voxel(glm::max(glm::max(a, b), c), 0.01)});
                }
            });
        });
    }

    bool touches(const BinnedFace& face, const AirCell& cell, int slack) const {
        const glm::ivec3 min = cell.corner - slack;
        const glm::ivec3 max = cell.corner + cell.width() + slack;
        if (face.max.x < min.x || face.min.x >= max.x || face.max.y < min.y ||
            face.min.y >= max.y || face.max.z < min.z || face.min.z >= max.z) {
            return false;
        }
        const Vec3 extent = Vec3(face.max) - Vec3(face.min);
        if (extent.x + extent.y + extent.z < cell.width()) {
            return true;
        }
        const Triangle triangle = face.body->triangle(face.face);
        const Vec3 centre = (Vec3(min) + Vec3(max)) * (settings_.voxelSize / 2);
        const double half = (cell.width() / 2.0 + slack + 0.01) * settings_.voxelSize;
        const auto reaches = [&](const Vec3& inward, const Vec3& from) {
            const Vec3 size = glm::abs(inward);
            return glm::dot(inward, centre - from) >= -half * (size.x + size.y + size.z);
        };
        const auto [a, b, c] = triangle;
        const Vec3 normal = glm::cross(b - a, c - a);
        return reaches(normal, a) && reaches(-normal, a) && reaches(glm::cross(normal, b - a), a) &&
               reaches(glm::cross(normal, c - b), b) && reaches(glm::cross(normal, a - c), c);
    }

    std::array<Part, 8> split(const AirCell& cell, Part whole) const {
        const int slack = margin(cell.child(0));
        std::array<Part, 8> parts;
        // The tree is far larger than any level, so for most of the way down nothing divides.
        if (const unsigned children = childrenNear(cell, slack, whole.min, whole.max);
            std::has_single_bit(children) && cell.scale > coarsestScale + 1) {
            parts[std::countr_zero(children)] = std::move(whole);
            return parts;
        }
        for (const std::uint32_t index : whole.faces) {
            const BinnedFace& face = faces_[index];
            const unsigned children = childrenNear(cell, slack, face.min, face.max);
            for (unsigned left = children; left != 0; left &= left - 1) {
                const int child = std::countr_zero(left);
                if (std::has_single_bit(children) || touches(face, cell.child(child), slack)) {
                    parts[child].add(index, face);
                }
            }
        }
        return parts;
    }

    // `share` is this cell's part of the whole build's progress.
    NodePtr build(const AirCell& cell, const NodePtr& before, Part part, float share) {
        const Vector<std::uint32_t>& near = part.faces;
        const auto finished = [&](NodePtr node) {
            control_.progress = control_.progress + share;
            return node;
        };
        if (before && !changed(cell)) {
            return finished(before);
        }
        if (failed() ||
            (settings_.volume && !settings_.volume->overlaps(cell.bounds(settings_.voxelSize))) ||
            std::ranges::none_of(near, [&](auto i) { return touches(faces_[i], cell, 0); })) {
            return finished(open_);
        }
        if (cell.scale == 0 || isGround(cell, near)) {
            return finished(tile(cell, near));
        }
        std::array<Part, 8> parts = split(cell, std::move(part));
        std::size_t total = 1;
        for (const Part& each : parts) {
            total += each.faces.size();
        }
        const bool hadChildren = before && !before->children.empty();
        return branch([&](int i) {
            const auto count = static_cast<float>(parts[i].faces.size());
            return build(cell.child(i), hadChildren ? before->children[i] : nullptr,
                         std::move(parts[i]), share * count / static_cast<float>(total));
        });
    }

    NodePtr branch(FunctionRef<NodePtr(int)> childAt) {
        auto node = makeShared<AirNode>();
        node->cost = bytesPerNode;
        node->children.reserve(8);
        for (int i = 0; i < 8; ++i) {
            node->children.push_back(childAt(i));
            node->cost += node->children.back()->cost;
        }
        const bool empty = std::ranges::all_of(node->children, [](auto& c) { return c->empty; });
        return empty ? open_ : node;
    }

    bool isGround(const AirCell& cell, const Vector<std::uint32_t>& near) {
        if (cell.scale > coarsestScale || near.size() > mostGroundTriangles) {
            return false;
        }
        triangles_.clear();
        for (const std::uint32_t i : near) {
            triangles_.push_back(faces_[i].body->triangle(faces_[i].face));
        }
        return isOpenGround(triangles_, surroundings(cell));
    }

    NodePtr tile(const AirCell& cell, const Vector<std::uint32_t>& near) {
        const Vec3 corner = cell.bounds(settings_.voxelSize).min;
        const double perMetre = 1 / (settings_.voxelSize * (1 << cell.scale));
        VoxelTile voxels;
        for (const std::uint32_t i : near) {
            Triangle triangle = faces_[i].body->triangle(faces_[i].face);
            for (Vec3& point : triangle) {
                point = (point - corner) * perMetre;
            }
            voxels.mark(triangle);
        }
        auto node = makeShared<AirNode>();
        node->boxes = voxels.freeBoxes();
        for (std::size_t a = 0; a < node->boxes.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                if (shareFace(node->boxes[a], node->boxes[b])) {
                    node->portals.push_back(
                        {static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)});
                }
            }
        }
        node->cost = bytesPerNode + bytesPerBox * node->boxes.size();
        cost_ += node->cost;
        ++control_.tilesBuilt;
        return node;
    }

    const Level& level_;
    const AirSettings& settings_;
    std::span<const Bounds> changes_;
    AirBuildControl& control_;
    NodePtr open_;
    Vector<BinnedFace> faces_;
    Vector<Triangle> triangles_;
    std::size_t cost_ = 0;
};

} // namespace

bool shapesAir(const Body& body, std::uint32_t layers) {
    return !body.moving && (body.layerBit & layers) != 0 &&
           std::ranges::find(body.roles, Role::solid) != body.roles.end();
}

NodePtr buildAirTree(const Level& level, const AirSettings& settings, const NodePtr& before,
                     std::span<const Bounds> changes, AirBuildControl& control) {
    control.progress = 0;
    TreeBuild build(level, settings, changes, control);
    NodePtr root = build.revise({}, before);
    return build.failed() || root->cost > settings.memoryBudget ? nullptr : root;
}

} // namespace earshot::detail
