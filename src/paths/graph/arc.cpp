#include "paths/graph/arc.h"

#include <algorithm>

#include "base/sort.h"

namespace earshot::detail {

std::array<Arc, 2> arcsBetween(const EdgeNode& a, std::uint32_t indexA, const EdgeNode& b,
                               std::uint32_t indexB) {
    const Vec3f leg(b.point - a.point);
    const float length = glm::length(leg);
    const auto atA = static_cast<std::int16_t>(a.angle(leg) / Arc::angleUnit);
    const auto atB = static_cast<std::int16_t>(b.angle(-leg) / Arc::angleUnit);
    return {Arc{indexB, length, atA, atB}, Arc{indexA, length, atB, atA}};
}

void sortByAngle(std::span<Arc> arcs) {
    const auto order = [](const Arc& a, const Arc& b) { return a.here < b.here; };
    if (!std::is_sorted(arcs.begin(), arcs.end(), order)) {
        sortItems(arcs, order);
    }
}

} // namespace earshot::detail
