// Guards patrol near the player, and go toward where a footstep seems to come from.
#pragma once

#include <random>
#include <vector>

#include <earshot/earshot.hpp>

#include "walker.h"

namespace dungeon {

class Guards {
public:
    Guards(EarshotWorld* world, int count);

    void patrol(Cell playerRoom, double seconds);
    // Returns how many of them heard it.
    int hear(EarshotVec3 footstep);

    const std::vector<EarshotVec3>& positions() const { return positions_; }
    // Their armour, which the player hears.
    const std::vector<EarshotSource>& sources() const { return sources_; }

private:
    Walker postNear(Cell room);

    EarshotWorld* world_;
    std::mt19937 random_{7};
    std::vector<Walker> walkers_;
    std::vector<EarshotVec3> positions_;
    std::vector<EarshotSource> sources_;
    std::vector<EarshotResult> heard_;
};

} // namespace dungeon
