#include "level.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "check.h"

namespace dungeon {
Level::Level(earshot::World& world)
    : world_(world.get()), stone_(world.addMaterial("thick_brick")),
      wood_(world.addMaterial("wood_door")) {
    check(earshot_mesh_create_box(world_, {0, 0, -0.025}, {doorWidth, doorHeight, 0.025},
                                  &doorMesh_));
}

void Level::streamAround(Cell chunk) {
    std::erase_if(chunks_, [&](const auto& entry) {
        const Cell cell = entry.first;
        const bool behind =
            std::max(std::abs(cell.x - chunk.x), std::abs(cell.z - chunk.z)) > reach;
        if (behind) {
            remove(entry.second);
        }
        return behind;
    });
    for (int x = chunk.x - reach; x <= chunk.x + reach; ++x) {
        for (int z = chunk.z - reach; z <= chunk.z + reach; ++z) {
            const Cell cell{x, z};
            if (!chunks_.contains(cell) && !loading_.contains(cell)) {
                loading_[cell] = std::async(std::launch::async, load, world_, cell);
            }
        }
    }
    for (auto entry = loading_.begin(); entry != loading_.end();) {
        if (entry->second.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            chunks_[entry->first] = place(entry->first, entry->second.get());
            entry = loading_.erase(entry);
        } else {
            ++entry;
        }
    }
}

// Making a mesh is the slow part of streaming, and the one call that another thread may make.
Level::Loaded Level::load(EarshotWorld* world, Cell chunk) {
    const ChunkShape shape = shapeOf(chunk);
    earshot::MeshDef def;
    def.vertices = shape.vertices.data();
    def.vertex_count = static_cast<std::uint32_t>(shape.vertices.size() / 3);
    def.indices = shape.indices.data();
    def.triangle_count = static_cast<std::uint32_t>(shape.indices.size() / 3);
    Loaded loaded{{}, shape.doorways};
    check(earshot_mesh_create(world, &def, &loaded.mesh));
    return loaded;
}

Level::Chunk Level::place(Cell chunk, const Loaded& loaded) {
    Chunk placed{};
    earshot::ObjectDef walls;
    walls.mesh = loaded.mesh;
    walls.material = stone_;
    walls.pose.position = originOf(chunk);
    check(earshot_object_create(world_, &walls, &placed.walls));
    check(earshot_mesh_destroy(world_, loaded.mesh)); // the object keeps it

    for (const Doorway& doorway : loaded.doorways) {
        Door door{{}, doorway};
        earshot::ObjectDef def;
        def.mesh = doorMesh_;
        def.material = wood_;
        def.door = 1;
        def.pose = door.pose();
        check(earshot_object_create(world_, &def, &door.object));
        placed.doors.push_back(door);
    }

    earshot::SourceDef torch;
    torch.pose.position = {walls.pose.position.x + 0.4, 2, walls.pose.position.z + 2};
    torch.pathing = 1;
    check(earshot_source_create(world_, &torch, &placed.torch));
    ++chunksPlaced_;
    return placed;
}

void Level::remove(const Chunk& chunk) {
    check(earshot_object_destroy(world_, chunk.walls));
    check(earshot_source_destroy(world_, chunk.torch));
    for (const Door& door : chunk.doors) {
        check(earshot_object_destroy(world_, door.object));
    }
}

EarshotPose Level::Door::pose() const {
    const auto half = static_cast<float>((doorway.yaw + swing) / 2);
    return {doorway.hinge, {0, std::sin(half), 0, std::cos(half)}};
}

void Level::swingDoors(std::span<const EarshotVec3> people, double seconds) {
    constexpr double radiansPerSecond = 3;
    doors_.clear();
    poses_.clear();
    for (auto& entry : chunks_) {
        for (Door& door : entry.second.doors) {
            const EarshotVec3 hinge = door.doorway.hinge;
            const bool opens = std::ranges::any_of(people, [&](const EarshotVec3& person) {
                return std::hypot(person.x - hinge.x, person.z - hinge.z) < 2.5;
            });
            door.swing = std::clamp(door.swing + (opens ? 1 : -1) * radiansPerSecond * seconds, 0.0,
                                    std::numbers::pi / 2);
            doors_.push_back(door.object);
            poses_.push_back(door.pose());
        }
    }
    // Doors that have not moved cost nothing, so there is no need to pick out those that have.
    check(earshot_objects_set_poses(world_, doors_.data(),
                                    static_cast<std::uint32_t>(doors_.size()), poses_.data(), 0));
}

std::vector<EarshotSource> Level::torches() const {
    std::vector<EarshotSource> sources;
    sources.reserve(chunks_.size());
    for (const auto& entry : chunks_) {
        sources.push_back(entry.second.torch);
    }
    return sources;
}

} // namespace dungeon
