#include "world/query/sends.h"

namespace earshot::detail {
namespace {

// Overlapping environments of equal priority each keep their whole fade while nothing outranks
// them, but must fit into what is left once something does. They blend from the first rule to the
// second as higher environments take up to this share of the sound.
constexpr float shareThatOutranks = 0.25F;

using Environments = std::span<const SeenEnvironment>;

Environments highestRank(Environments all) {
    const float priority = all.front().entry->priority;
    const auto end = std::partition_point(all.begin(), all.end(), [&](const SeenEnvironment& each) {
        return each.entry->priority == priority;
    });
    return {all.begin(), end};
}

// The factor for the fades of environments of equal priority, when higher ones have left the share
// `left` of the sound.
float scaleOfRank(Environments equals, const Vec3& position, float left) {
    if (left == 1) {
        return 1;
    }
    float fades = 0;
    for (const SeenEnvironment& each : equals) {
        fades += each.entry->shape.fadeAt(position);
    }
    const float outranked = std::min((1 - left) / shareThatOutranks, 1.F);
    return left / std::lerp(1.F, std::max(fades, 1.F), outranked);
}

// Inserts `send` in order. `sends` already holds the strongest of `count` others, strongest first.
void insertSend(EarshotSend send, std::span<EarshotSend> sends, std::size_t count) {
    const std::size_t held = std::min(count, sends.size());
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

} // namespace

std::uint32_t findSends(const World& world, const Vec3& position, std::span<EarshotSend> sends) {
    std::uint32_t count = 0;
    float left = 1;
    for (Environments rest = world.seenEnvironments(); !rest.empty() && left > 0;) {
        const Environments equals = highestRank(rest);
        rest = rest.subspan(equals.size());
        const float scale = scaleOfRank(equals, position, left);
        float fades = 0;
        for (const auto& [id, entry] : equals) {
            const float fade = entry->shape.fadeAt(position);
            fades += fade;
            if (fade * scale > 0) {
                insertSend({{id}, fade * scale, entry->decayTime}, sends, count++);
            }
        }
        left *= 1 - std::min(fades, 1.F);
    }
    return count;
}

} // namespace earshot::detail
