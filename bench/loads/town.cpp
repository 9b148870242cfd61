#include "town.h"

namespace bench {
namespace {

constexpr int townStoreys = 4;
constexpr double outskirts = 50;    // metres of ground round the town
constexpr double wallClearance = 1; // metres

double randomWhole(Dice& dice, int count) { return std::floor(dice.between(0, count)); }

double randomInBlocks(Dice& dice, int blocks) {
    const double block = blockSide * randomWhole(dice, blocks);
    return block + randomInRooms(dice, townRooms + 1); // the last "room" is in the street
}

} // namespace

double randomInRooms(Dice& dice, int rooms) {
    const double room = roomSide * randomWhole(dice, rooms);
    return room + dice.between(wallClearance, roomSide - wallClearance);
}

double randomHeight(Dice& dice, int storeys) {
    return storeyHeight * randomWhole(dice, storeys) + soundHeight;
}

void buildTown(Stage& stage, const TownOptions& options) {
    const Point low(-outskirts, -1, -outskirts);
    const Point high(options.blocksX * blockSide + outskirts, -0.1,
                     options.blocksZ * blockSide + outskirts);
    stage.addObject(stage.addMesh(Triangles().addBox(low, high)));
    const EarshotMesh building = stage.addMesh(makeBuilding(townRooms, townRooms, townStoreys));
    for (int z = 0; z < options.blocksZ; ++z) {
        for (int x = 0; x < options.blocksX; ++x) {
            stage.addObject(building, blockSide * Point(x, 0, z));
        }
    }
    stage.randomPlace = [&dice = stage.dice, options] {
        return Point{randomInBlocks(dice, options.blocksX), randomHeight(dice, townStoreys),
                     randomInBlocks(dice, options.blocksZ)};
    };
    // To and fro through the doorways of the second row of rooms, at up to 2 m/s.
    stage.walk = [](double seconds) {
        return Point(2 * roomSide - 10 * std::cos(seconds / 5), earHeight, 1.5 * roomSide);
    };
    stage.addSources(options.sources);
}

} // namespace bench
