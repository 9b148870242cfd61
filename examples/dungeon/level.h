// The part of the dungeon that is loaded: five by five chunks round the player, with their doors
// and a torch each.
#pragma once

#include <future>
#include <map>
#include <span>
#include <vector>

#include <earshot/earshot.hpp>

#include "maze.h"

namespace dungeon {

class Level {
public:
    static constexpr int reach = 2; // chunks each way

    explicit Level(earshot::World& world);

    // Drops the chunks left behind, starts loading those ahead, and places those that are ready.
    void streamAround(Cell chunk);
    // Doors swing open for whoever is near, and shut behind them.
    void swingDoors(std::span<const EarshotVec3> people, double seconds);

    std::vector<EarshotSource> torches() const;
    std::size_t doorCount() const { return poses_.size(); }
    int chunksPlaced() const { return chunksPlaced_; }

private:
    struct Loaded {
        EarshotMesh mesh;
        std::vector<Doorway> doorways;
    };
    struct Door {
        EarshotObject object;
        Doorway doorway;
        double swing = 0; // radians

        EarshotPose pose() const;
    };
    struct Chunk {
        EarshotObject walls;
        EarshotSource torch;
        std::vector<Door> doors;
    };

    static Loaded load(EarshotWorld* world, Cell chunk);
    Chunk place(Cell chunk, const Loaded& loaded);
    void remove(const Chunk& chunk);

    EarshotWorld* world_;
    EarshotMaterial stone_, wood_;
    EarshotMesh doorMesh_{};
    std::map<Cell, std::future<Loaded>> loading_;
    std::map<Cell, Chunk> chunks_;
    std::vector<EarshotObject> doors_;
    std::vector<EarshotPose> poses_;
    int chunksPlaced_ = 0;
};

} // namespace dungeon
