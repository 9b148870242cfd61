// Someone who walks from room to room, through the doors.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "maze.h"

namespace dungeon {

struct Walker {
    Cell from, to;
    double progress = 1;                    // from one room's middle to the other's
    std::optional<EarshotDirection> intent; // the way to try next; else any door will do

    explicit Walker(Cell room) : from(room), to(room) {}

    EarshotVec3 position() const {
        const EarshotVec3 a = middleOf(from);
        const EarshotVec3 b = middleOf(to);
        return {std::lerp(a.x, b.x, progress), a.y, std::lerp(a.z, b.z, progress)};
    }

    void walk(double metres, std::mt19937& random) {
        progress += metres / roomSize;
        if (progress < 1) {
            return;
        }
        std::vector<Cell> exits = exitsFrom(to);
        if (exits.size() > 1 && !intent) {
            std::erase(exits, from);
        }
        std::ranges::shuffle(exits, random);
        const EarshotDirection way = intent.value_or(EarshotDirection{});
        from = to;
        to = std::ranges::max(exits, {}, [&](Cell exit) {
            return static_cast<float>(exit.x - from.x) * way.x +
                   static_cast<float>(exit.z - from.z) * way.z;
        });
        progress = 0;
        intent.reset();
    }
};

} // namespace dungeon
