#include "loads.h"
#include "town.h"

#include <deque>

namespace bench::loads {
namespace {

// Each door or body is this far ahead of the one before, so that they do not move in step.
constexpr double staggerSeconds = 0.37;
constexpr double radiansPerSecond = 2; // of the cycle of a door's swing or a body's circle

struct Placed {
    EarshotObject object;
    Point home;
};

// Bodies circle in the rooms and streets, and stand still for the start of each cycle.
void addBodies(Stage& stage, int count, double standingSeconds) {
    constexpr double cycleSeconds = 3;
    constexpr double circleRadius = 0.6; // metres
    buildTown(stage);
    const EarshotMesh mesh = stage.addMesh(Triangles().addEllipsoid({0, -0.6, 0}, 0.3, 0.9, 8));
    std::vector<Placed> bodies(count);
    for (Placed& body : bodies) {
        body.home = stage.randomPlace();
        body.object = stage.addObject(mesh, body.home);
    }
    stage.script = [&stage, bodies, standingSeconds](int frame) {
        double seconds = secondsAt(frame);
        for (const Placed& body : bodies) {
            seconds += staggerSeconds;
            if (standingSeconds == 0 || std::fmod(seconds, cycleSeconds) > standingSeconds) {
                const double angle = radiansPerSecond * seconds;
                const Point outwards(std::cos(angle), 0, std::sin(angle));
                stage.world.setPose(body.object, poseOf(body.home + circleRadius * outwards));
            }
        }
    };
}

// Doors fill the doorways that face along x: the ground floor of every building, then the next.
Point hingeOf(int door, int blocksPerSide) {
    constexpr int perRow = townRooms + 1;
    constexpr int perFloor = perRow * townRooms;
    const int buildings = blocksPerSide * blocksPerSide;
    const int building = door / perFloor % buildings;
    const int storey = door / perFloor / buildings;
    const int blockRow = building / blocksPerSide;
    const int roomRow = door / perRow % townRooms;
    return {building % blocksPerSide * blockSide + door % perRow * roomSide, storey * storeyHeight,
            blockRow * blockSide + roomRow * roomSide + doorwayStart};
}

} // namespace

void ship(Stage& stage) {
    constexpr int roomsLong = 8, roomsWide = 2, decks = 3, sourceCount = 64;
    constexpr double speed = 10; // m/s
    const auto sailed = [](double seconds) { return Point(speed * seconds, 0, 0); };
    const EarshotObject hull =
        stage.addObject(stage.addMesh(makeBuilding(roomsLong, roomsWide, decks)));
    stage.randomPlace = [&dice = stage.dice] {
        return Point{randomInRooms(dice, roomsLong), randomHeight(dice, decks),
                     randomInRooms(dice, roomsWide)};
    };
    stage.walk = [=](double seconds) { return Point(20, earHeight, 8) + sailed(seconds); };
    stage.addSources(sourceCount);
    stage.script = [&stage, hull, sailed](int frame) {
        const Point offset = sailed(secondsAt(frame));
        stage.world.setPose(hull, poseOf(offset));
        for (int i = 0; i < sourceCount; ++i) {
            // Each sound starts afresh once a second.
            const uint32_t flags = startsSecond(frame + i) ? EARSHOT_MOVE_TELEPORT : 0;
            stage.world.setPose(stage.sources[i], poseOf(stage.homes[i] + offset), flags);
        }
    };
}

void doors(Stage& stage, int count, int blocksPerSide) {
    constexpr double leafThickness = 0.04; // metres
    constexpr double widestRadians = 1.6;
    buildTown(stage, {.blocksX = blocksPerSide, .blocksZ = blocksPerSide});
    const EarshotMesh mesh = stage.addMesh(Triangles().addBox(
        {-leafThickness / 2, 0, 0}, {leafThickness / 2, doorwayHeight, doorwayWidth}));
    std::vector<Placed> leaves(count);
    for (int i = 0; i < count; ++i) {
        leaves[i].home = hingeOf(i, blocksPerSide);
        leaves[i].object = stage.addDoor(mesh, leaves[i].home);
    }
    stage.script = [&stage, leaves](int frame) {
        double seconds = secondsAt(frame);
        for (const Placed& leaf : leaves) {
            seconds += staggerSeconds;
            const double yaw = widestRadians * (1 + std::sin(radiansPerSecond * seconds)) / 2;
            stage.world.setPose(leaf.object, poseOf(leaf.home, yaw));
        }
    };
}

void props(Stage& stage, int count) { addBodies(stage, count, 0); }

void crowd(Stage& stage, int count) { addBodies(stage, count, 1); }

void destruction(Stage& stage) {
    constexpr size_t panelCount = 300;
    buildTown(stage);
    const EarshotMesh mesh = stage.addMesh(Triangles().addBox({-0.9, -1.5, -0.1}, {0.9, 1.2, 0.1}));
    const auto addPanel = [&stage, mesh] {
        const double yaw = stage.randomYaw();
        return stage.addObject(mesh, stage.randomPlace(), yaw);
    };
    std::deque<EarshotObject> panels;
    while (panels.size() < panelCount) {
        panels.push_back(addPanel());
    }
    stage.script = [&stage, addPanel, panels](int) mutable {
        stage.world.destroy(panels.front());
        panels.pop_front();
        panels.push_back(addPanel());
    };
}

} // namespace bench::loads
