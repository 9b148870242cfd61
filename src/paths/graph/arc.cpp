#include "paths/graph/arc.h"

#include <algorithm>
#include <tuple>

#include "base/sort.h"

namespace earshot::detail {

std::array<Arc, 2> arcsBetween(const EdgeNode& a, std::uint32_t indexA, const EdgeNode& b,
                               std::uint32_t indexB) {
    const Vec3f leg(b.point - a.point);
    const float length = glm::length(leg);
    const auto atA = static_cast<std::int16_t>(a.angle(leg) / Arc::angleUnit);
    // Negating the leg would turn 0 into -0, and so a half turn into minus a half turn, at
    // whichever node happened to be linked second.
    const auto atB = static_cast<std::int16_t>(b.angle(Vec3f(a.point - b.point)) / Arc::angleUnit);
    return {Arc{indexB, length, atA, atB}, Arc{indexA, length, atB, atA}};
}

void sortByAngle(std::span<Arc> arcs, FunctionRef<const Vec3&(std::uint32_t)> pointOf) {
    // Arcs to the nodes of one parallel edge share an angle, and their order decides which rivals a
    // search keeps. Node indices depend on earlier edits, so ties go by position.
    const auto order = [&](const Arc& a, const Arc& b) {
        if (a.here != b.here || a.length != b.length) {
            return std::pair(a.here, a.length) < std::pair(b.here, b.length);
        }
        const Vec3& p = pointOf(a.to);
        const Vec3& q = pointOf(b.to);
        return std::tie(p.x, p.y, p.z, a.there) < std::tie(q.x, q.y, q.z, b.there);
    };
    if (!std::is_sorted(arcs.begin(), arcs.end(), order)) {
        sortItems(arcs, order);
    }
}

} // namespace earshot::detail
