// The triangle-voxel overlap test checks the triangle's plane and its three axis projections. Each
// check is linear in x, so the voxels touched in a row form one interval, set with one bit mask.
#include "voxels/voxel_tile.h"

#include <bit>

namespace earshot::detail {
namespace {

// A little over half a voxel, so that a face on the border of two voxels marks both.
constexpr double halfVoxel = 0.501;

struct Interval {
    double low;
    double high;

    // Keeps the part where slope * x + offset >= 0.
    void keep(double slope, double offset) {
        if (slope > 0) {
            low = std::max(low, -offset / slope);
        } else if (slope < 0) {
            high = std::min(high, -offset / slope);
        } else if (offset < 0) {
            high = -infinity;
        }
    }
};

// Narrows `centres` to the positions on axis `u` at which a voxel overlaps the triangle's
// projection onto the u-v plane. `at` is the coordinate of the voxel's centre on axis `v`.
Interval touchingCentres(const Triangle& triangle, int u, int v, double facing, double at,
                         Interval centres) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3& from = triangle[corner];
        const Vec3 side = (triangle[(corner + 1) % 3] - from) * (facing < 0 ? -1.0 : 1.0);
        const double reach = halfVoxel * (std::abs(side[u]) + std::abs(side[v]));
        centres.keep(-side[v], side[v] * from[u] + side[u] * (at - from[v]) + reach);
    }
    return centres;
}

int firstVoxel(double centre) { return static_cast<int>(std::ceil(centre - 0.5)); }
int lastVoxel(double centre) { return static_cast<int>(std::floor(centre - 0.5)); }

std::uint16_t rowMask(int first, int count) {
    return static_cast<std::uint16_t>(((1U << count) - 1) << first);
}

} // namespace

void VoxelTile::mark(const Triangle& triangle) {
    const Vec3 low =
        glm::max(glm::min(glm::min(triangle[0], triangle[1]), triangle[2]) - halfVoxel, 0.5);
    const Vec3 high = glm::min(
        glm::max(glm::max(triangle[0], triangle[1]), triangle[2]) + halfVoxel, tileVoxels - 0.5);
    if (low.x > high.x || low.y > high.y || low.z > high.z) {
        return;
    }
    const int firstY = firstVoxel(low.y);
    const int lastY = lastVoxel(high.y);
    const int firstZ = firstVoxel(low.z);
    const int lastZ = lastVoxel(high.z);

    // Most of a fine mesh's triangles lie in voxels that their neighbours have marked already.
    const auto span = rowMask(firstVoxel(low.x), lastVoxel(high.x) - firstVoxel(low.x) + 1);
    bool anyFree = false;
    for (int z = firstZ; z <= lastZ; ++z) {
        for (int y = firstY; y <= lastY; ++y) {
            anyFree = anyFree || (rows_[z][y] & span) != span;
        }
    }
    if (!anyFree) {
        return;
    }

    const Vec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const double reach = halfVoxel * (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
    std::array<Interval, tileVoxels> byY{};
    for (int y = firstY; y <= lastY; ++y) {
        byY[y] = touchingCentres(triangle, 0, 1, normal.z, y + 0.5, {low.x, high.x});
    }
    for (int z = firstZ; z <= lastZ; ++z) {
        const Interval xs = touchingCentres(triangle, 0, 2, -normal.y, z + 0.5, {low.x, high.x});
        const Interval ys = touchingCentres(triangle, 1, 2, normal.x, z + 0.5, {low.y, high.y});
        for (int y = firstY; y <= lastY; ++y) {
            if (y + 0.5 < ys.low || y + 0.5 > ys.high) {
                continue;
            }
            Interval row{std::max(xs.low, byY[y].low), std::min(xs.high, byY[y].high)};
            const double offset = glm::dot(normal, Vec3(0, y + 0.5, z + 0.5) - triangle[0]);
            row.keep(normal.x, reach + offset);
            row.keep(-normal.x, reach - offset);
            if (row.low <= row.high) {
                const int first = firstVoxel(row.low);
                rows_[z][y] |= rowMask(first, lastVoxel(row.high) - first + 1);
            }
        }
    }
}

Vector<TileBox> VoxelTile::freeBoxes() const {
    Vector<TileBox> boxes;
    auto taken = rows_;
    const auto isFree = [&](std::uint16_t mask, int z, int fromY, int toY) {
        return std::all_of(taken[z].begin() + fromY, taken[z].begin() + toY,
                           [mask](std::uint16_t row) { return (row & mask) == 0; });
    };
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    for (int z = 0; z < tileVoxels; ++z) {
        for (int y = 0; y < tileVoxels; ++y) {
            while (taken[z][y] != 0xFFFF) {
                const int x = std::countr_one(taken[z][y]);
                const int width = std::countr_zero((taken[z][y] | 0x10000U) >> x);
                const std::uint16_t mask = rowMask(x, width);
                int endY = y + 1;
                while (endY < tileVoxels && isFree(mask, z, endY, endY + 1)) {
                    ++endY;
                }
                int endZ = z + 1;
                while (endZ < tileVoxels && isFree(mask, endZ, y, endY)) {
                    ++endZ;
                }
                for (int k = z; k < endZ; ++k) {
                    for (int j = y; j < endY; ++j) {
                        taken[k][j] |= mask;
                    }
                }
                boxes.push_back(
                    {{byte(x), byte(y), byte(z)}, {byte(x + width), byte(endY), byte(endZ)}});
            }
        }
    }
    boxes.shrink_to_fit();
    return boxes;
}

} // namespace earshot::detail
