// What scripts may ask of the world: results, hearing, routes and debug drawing.
#pragma once

#include <unordered_map>

#include <earshot/earshot.hpp>

#include "world/players.h"

namespace earshot::godot {

class Queries {
public:
    Queries(EarshotWorld* world, EarshotListener listener, const Players& players)
        : world_(world), listener_(listener), players_(players) {}

    // What the listener hears of a player, as a Dictionary.
    Variant result(uint64_t player);

    // A request gives an id to poll. A poll gives null until the answer is in, and then frees it.
    uint64_t requestHearing(Vector3 position, const Variant& ears, const Variant& sound);
    Variant pollHearing(uint64_t id);
    uint64_t requestRoute(Vector3 from, Vector3 to);
    Variant pollRoute(uint64_t id);

    // The ends of lines with their colours, and labels. `player` is 0 for all.
    Variant draw(uint32_t flags, uint64_t player, float range);

private:
    EarshotWorld* world_;
    EarshotListener listener_;
    const Players& players_;
    std::unordered_map<uint64_t, uint32_t> earCounts_;
};

} // namespace earshot::godot
