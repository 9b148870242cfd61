#include "voxels/air_tree.h"

#include <algorithm>
#include <cassert>

#include "geometry/faces_in.h"
#include "voxels/open_ground.h"

namespace earshot::detail {
namespace {

// A cell of this scale is called a block, and is mapped or dropped as a whole. A block is 25.6 m
// wide with the default voxels.
constexpr int blockScale = 3;

constexpr std::size_t mostGroundTriangles = 1024;

// Air is mapped before any source needs it, up to this many boxes or this many metres. The limits
// cover a large building, and keep a flood search within about 20 ms.
constexpr std::size_t boxesMappedAhead = 60'000;
constexpr double metresMappedAhead = 100;
// This many voxels around a requested segment are mapped too, since the real path will differ.
constexpr int requestMargin = 32;
// Within this many metres of a listener, voxels grow only if that region alone exceeds the budget.
constexpr double nearListener = 12.8;

// Estimated memory use, including the two AirMaps and the floods that can be alive at once.
constexpr std::size_t bytesPerNode = 160;
constexpr std::size_t bytesPerBox = 170;

// These costs are in units of work. One unit takes about 0.2 microseconds.
constexpr std::size_t workPerCell = 25;
constexpr std::size_t workPerTile = 100;
constexpr std::size_t workPerStep = 2500;

// Returns how many of the finest voxels around a cell must also hold only open ground. Without the
// margin, large voxels could close the gap between the ground and a nearby object.
int groundMargin(const AirCell& cell) {
    return cell.scale == 0 ? 0 : 2 << std::min(cell.scale, AirCell::coarsestGroundScale);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void recount(AirNode& node) {
    node.boxCount = node.kind == AirNode::Kind::tile ? static_cast<std::uint32_t>(node.boxes.size())
                    : node.kind == AirNode::Kind::branch ? 0
                                                         : 1;
    node.nodeCount = 1;
    for (AirNode& child : node.children) {
        recount(child);
        node.boxCount += child.boxCount;
        node.nodeCount += child.nodeCount;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void forgetRequests(AirNode& node) {
    if (std::exchange(node.requested, false)) {
        std::ranges::for_each(node.children, forgetRequests);
    }
}

} // namespace

// Returns the cell's bounds grown slightly, so that a face on the border of two cells is in both.
Bounds AirTree::extentOf(const AirCell& cell, int marginInVoxels) const {
    return cell.bounds(settings_.voxelSize).grown((marginInVoxels + 0.01) * settings_.voxelSize);
}

int AirTree::leastScaleAt(double distance) const {
    const double ratio = std::max(distance, nearListener) / fineWithin_;
    return ratio <= 1 ? 0
                      : std::min(AirCell::rootScale, static_cast<int>(std::ceil(std::log2(ratio))));
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void AirTree::invalidate(AirNode& node, const AirCell& cell, const Bounds& edit) {
    if (!extentOf(cell, groundMargin(cell)).overlaps(edit)) {
        return;
    }
    node.stale = true;
    for (std::size_t index = 0; index < node.children.size(); ++index) {
        invalidate(node.children[index], cell.child(static_cast<int>(index)), edit);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void AirTree::request(const Level& level, AirNode& node, const AirCell& cell, const Segment& way) {
    if (!extentOf(cell, requestMargin).touchedBy(way.from, way.to)) {
        return;
    }
    node.requested = true;
    if (cell.scale <= blockScale) {
        return;
    }
    if (node.kind == AirNode::Kind::unmapped) {
        classify(level, node, cell, 0);
    }
    for (std::size_t index = 0; index < node.children.size(); ++index) {
        request(level, node.children[index], cell.child(static_cast<int>(index)), way);
    }
}

void AirTree::become(AirNode& node, AirNode::Kind kind) {
    node.stale = false;
    if (node.kind == kind) {
        return;
    }
    changed_ = true;
    node.kind = kind;
    node.boxes = Vector<TileBox>();
    node.portals = decltype(node.portals)();
    node.children = Vector<AirNode>(kind == AirNode::Kind::branch ? 8 : 0);
    for (AirNode& child : node.children) {
        child.leastScale = node.leastScale;
    }
    node.boxCount = node.nodeCount = 1;
}

bool AirTree::isEmpty(const Level& level, const AirCell& cell) const {
    return (settings_.volume && !settings_.volume->overlaps(extentOf(cell))) ||
           !hasMappedFacesIn(level, settings_.layers, extentOf(cell));
}

void AirTree::unmap(const Level& level, AirNode& node, const AirCell& cell) {
    if (node.stale || node.kind == AirNode::Kind::tile || node.kind == AirNode::Kind::branch) {
        node.requested = false;
        become(node, isEmpty(level, cell) ? AirNode::Kind::open : AirNode::Kind::unmapped);
    }
}

bool AirTree::isGround(const Level& level, const AirCell& cell) {
    if (cell.scale > AirCell::coarsestGroundScale) {
        return false;
    }
    const Bounds region = extentOf(cell, groundMargin(cell));
    return gatherAlikeSlopes(level, settings_.layers, region, mostGroundTriangles, triangles_) &&
           isOpenGround(triangles_, region);
}

std::size_t AirTree::makeTile(const Level& level, AirNode& node, const AirCell& cell) {
    const Vec3 corner = cell.bounds(settings_.voxelSize).min;
    const double perMetre = 1 / (settings_.voxelSize * (1 << cell.scale));
    VoxelTile voxels;
    std::size_t work = workPerTile;
    anyMappedFaceIn(level, settings_.layers, extentOf(cell), [&](const Triangle& face) {
        voxels.mark({(face[0] - corner) * perMetre, (face[1] - corner) * perMetre,
                     (face[2] - corner) * perMetre});
        ++work;
        return false;
    });
    become(node, AirNode::Kind::tile);
    node.boxes = voxels.freeBoxes();
    node.portals.clear();
    for (std::size_t a = 0; a < node.boxes.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (shareFace(node.boxes[a], node.boxes[b])) {
                node.portals.push_back(
                    {static_cast<std::uint16_t>(a), static_cast<std::uint16_t>(b)});
            }
        }
    }
    node.portals.shrink_to_fit();
    changed_ = true;
    ++tilesBuilt_;
    return work;
}

// Decides whether a node is open air, a tile or a branch. A new branch has unmapped children.
std::size_t AirTree::classify(const Level& level, AirNode& node, const AirCell& cell,
                              int leastScale) {
    node.leastScale = static_cast<std::uint8_t>(leastScale);
    if (isEmpty(level, cell)) {
        become(node, AirNode::Kind::open);
    } else if (cell.scale <= leastScale || isGround(level, cell)) {
        return makeTile(level, node, cell);
    } else {
        become(node, AirNode::Kind::branch);
    }
    return workPerCell;
}

Steps AirTree::mapBlock(const Level& level, AirNode& block, AirCell cell, int leastScale,
                        StepCounter& work) {
    Vector<Visit> waiting(1, Visit{0, &block, cell});
    while (!waiting.empty()) {
        const Visit visit = waiting.back();
        waiting.pop_back();
        AirNode& node = *visit.node;
        if (!node.stale && node.kind != AirNode::Kind::unmapped && node.leastScale == leastScale) {
            continue;
        }
        const bool pause = work.add(classify(level, node, visit.cell, leastScale));
        for (std::size_t index = 0; index < node.children.size(); ++index) {
            waiting.push_back(
                {0, &node.children[index], visit.cell.child(static_cast<int>(index))});
        }
        if (pause) {
            co_yield Pause{};
        }
    }
    recount(block);
}

// Visits the tree nearest first, mapping or dropping each region. The walk stops early, with
// `bytes` over the memory budget, if the regions that must be mapped do not fit.
Steps AirTree::visitAll(const Level& level, const MapFocus& focus, std::size_t allowance,
                        std::size_t& bytes) {
    const auto farther = [](const Visit& a, const Visit& b) {
        return a.distance != b.distance ? a.distance > b.distance : b.cell < a.cell;
    };
    Vector<Visit> waiting(1, Visit{0, &root_, {}});
    StepCounter work(workPerStep);
    std::size_t boxes = 0;
    std::size_t mapped = 0;
    std::size_t postponed = 0;
    while (!waiting.empty() && bytes <= settings_.memoryBudget) {
        std::ranges::pop_heap(waiting, farther);
        const Visit visit = waiting.back();
        waiting.pop_back();
        AirNode& node = *visit.node;

        // Optional regions may use only half of the budget, which leaves room for required ones.
        const bool spare = bytes < settings_.memoryBudget / 2;
        const bool known = node.kind == AirNode::Kind::tile || node.kind == AirNode::Kind::branch;
        const bool wanted =
            visit.distance <= std::max(focus.reach, nearListener) &&
            (visit.distance <= nearListener || node.requested ||
             (spare &&
              (known || (boxes < boxesMappedAhead && visit.distance < metresMappedAhead))));
        const int leastScale = leastScaleAt(visit.distance);
        const bool isBlock = visit.cell.scale <= std::max(blockScale, leastScale);
        const bool due = node.stale || node.kind == AirNode::Kind::unmapped ||
                         (known && node.leastScale != leastScale);
        if (!wanted) {
            unmap(level, node, visit.cell);
        } else if (due && work.total() > allowance) {
            ++postponed;
        } else if (due && isBlock) {
            co_yield mapBlock(level, node, visit.cell, leastScale, work);
        } else if (due) {
            const bool pause = work.add(classify(level, node, visit.cell, leastScale));
            if (node.kind == AirNode::Kind::tile) {
                recount(node);
            }
            if (pause) {
                co_yield Pause{};
            }
        }

        if (isBlock || node.kind != AirNode::Kind::branch) {
            boxes += node.boxCount;
            bytes += node.boxCount * bytesPerBox + node.nodeCount * bytesPerNode;
            mapped +=
                node.kind == AirNode::Kind::tile || node.kind == AirNode::Kind::branch ? 1 : 0;
            continue;
        }
        for (int index = 0; index < 8; ++index) {
            const AirCell child = visit.cell.child(index);
            waiting.push_back({focus.distanceTo(extentOf(child)), &node.children[index], child});
            std::ranges::push_heap(waiting, farther);
        }
    }
    progress_ = postponed == 0
                    ? 1
                    : static_cast<float>(mapped + 1) / static_cast<float>(mapped + postponed + 1);
}

Steps AirTree::update(const Level& level, const MapFocus& focus, std::size_t allowance) {
    const double widest = std::max(focus.reach, nearListener);
    for (bool coarsened = false;; coarsened = true) {
        std::size_t bytes = 0;
        co_yield visitAll(level, focus, allowance, bytes);
        if (bytes > settings_.memoryBudget && leastScaleAt(0) < AirCell::rootScale) {
            // Drop all requests to save memory. Sources will repeat those that they still need.
            forgetRequests(root_);
            fineWithin_ = std::min(fineWithin_, widest) / 2;
            continue;
        }
        // Voxels of half the size take about four times the memory, and eight at most.
        if (!coarsened && progress_ == 1 && fineWithin_ < infinity &&
            bytes < settings_.memoryBudget / 16) {
            fineWithin_ = 2 * fineWithin_ < widest ? 2 * fineWithin_ : infinity;
            progress_ = 0.5F;
        }
        assert(progress_ >= 0 && progress_ <= 1);
        co_return;
    }
}

} // namespace earshot::detail
