#include "world/query/sends.h"

namespace earshot::detail {

std::uint32_t findSends(const World& world, const Vec3& position, std::span<EarshotSend> sends) {
    std::uint32_t count = 0;
    for (const auto& [id, entry] : world.seenEnvironments()) {
        EarshotSend send{{id}, entry->shape.fadeAt(position), entry->decayTime};
        if (send.amount <= 0) {
            continue;
        }
        const std::size_t held = std::min<std::size_t>(count++, sends.size());
        bool placed = false;
        for (EarshotSend& other : sends.first(held)) {
            placed = placed || send.amount > other.amount;
            if (placed) {
                std::swap(send, other);
            }
        }
        if (held < sends.size()) {
            sends[held] = send;
        }
    }
    return count;
}

} // namespace earshot::detail
