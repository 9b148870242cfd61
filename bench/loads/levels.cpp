#include "loads.h"
#include "town.h"

#include <deque>

namespace bench::loads {
namespace {

constexpr double chunkSide = 128; // metres
constexpr int chunkQuads = 64;    // along each side
constexpr double walkSpeed = 2;   // m/s

// Hills, hummocks and bumps.
double groundHeight(double x, double z) {
    return 18 * std::sin(x / 70) * std::cos(z / 90) + 4 * std::sin(x / 17 + z / 23) +
           0.4 * std::sin(x / 3) * std::sin(z / 4);
}

Point aboveGround(double x, double z, double height) { return {x, groundHeight(x, z) + height, z}; }

void scatterSourcesOnHills(Stage& stage, double reach) {
    stage.randomPlace = [&dice = stage.dice, reach] {
        const double z = dice.between(-reach, reach);
        return aboveGround(dice.between(-reach, reach), z, earHeight);
    };
    stage.addSources(usualSourceCount);
}

// The corner of one chunk in a square of them round the origin. Indices wrap round.
Point chunkCorner(int index, int chunksPerSide) {
    const int x = index % chunksPerSide - chunksPerSide / 2;
    const int z = index / chunksPerSide % chunksPerSide - chunksPerSide / 2;
    return chunkSide * Point(x, 0, z);
}

EarshotMesh addHouseMesh(Stage& stage) { return stage.addMesh(makeBuilding(2, 1, 2)); }

std::vector<EarshotObject> addChunk(Stage& stage, EarshotMesh house, Point corner) {
    const auto surface = [&](double u, double v) {
        return aboveGround(corner.x + chunkSide * u, corner.z + chunkSide * v, 0) - corner;
    };
    const EarshotMesh ground = stage.addMesh(Triangles().addSheet(chunkQuads, chunkQuads, surface));
    std::vector objects{stage.addObject(ground, corner)};
    stage.world.destroy(ground);

    // Each house stands in a strip of its own, on stilts. These are metres from the corner.
    constexpr double stripStart = 15, stripEnd = 110, stripDepth = 20, stiltHeight = 1;
    for (const double strip : {20, 84}) {
        const double x = corner.x + stage.dice.between(stripStart, stripEnd);
        const double z = corner.z + strip + stage.dice.between(0, stripDepth);
        const Point place = aboveGround(x, z, stiltHeight);
        objects.push_back(stage.addObject(house, place, stage.randomYaw()));
    }
    return objects;
}

} // namespace

void terrain(Stage& stage, int chunksPerSide) {
    constexpr double sourceReach = 120; // metres
    const EarshotMesh house = addHouseMesh(stage);
    for (int i = 0; i < chunksPerSide * chunksPerSide; ++i) {
        addChunk(stage, house, chunkCorner(i, chunksPerSide));
    }
    scatterSourcesOnHills(stage, sourceReach);
    stage.walk = [](double seconds) { return aboveGround(walkSpeed * seconds, 0, earHeight); };
}

void streaming(Stage& stage, int chunksPerSide) {
    constexpr double sourceReach = 60; // metres: all within the middle chunk
    const auto load = [&stage, chunksPerSide, house = addHouseMesh(stage)](int index) {
        const Point toMiddle(chunkSide / 2, 0, chunkSide / 2);
        return addChunk(stage, house, chunkCorner(index, chunksPerSide) - toMiddle);
    };
    std::deque<std::vector<EarshotObject>> chunks;
    for (int i = 0; i < chunksPerSide * chunksPerSide; ++i) {
        chunks.push_back(load(i));
    }
    scatterSourcesOnHills(stage, sourceReach);
    stage.walk = [](double seconds) {
        return aboveGround(20 * std::sin(seconds / 10), 0, earHeight);
    };
    stage.script = [&stage, load, chunks](int frame) mutable {
        if (startsSecond(frame)) {
            for (const EarshotObject object : chunks.front()) {
                stage.world.destroy(object);
            }
            chunks.pop_front();
            chunks.push_back(load(frame / framesPerSecond));
        }
    };
}

void forest(Stage& stage, int treesAndRocks) {
    constexpr double areaEach = 25;    // square metres
    constexpr double sourceReach = 80; // metres
    const double reach = std::sqrt(areaEach * treesAndRocks) / 2;
    const EarshotMesh tree = stage.addMesh(
        Triangles().addEllipsoid({0, 2, 0}, 0.3, 4, 8).addEllipsoid({0, 7, 0}, 1.8, 3, 10));
    const EarshotMesh rock = stage.addMesh(Triangles().addEllipsoid(Point(0), 1, 0.9, 10, 0.2));
    stage.addObject(stage.addMesh(Triangles().addBox({-reach, -1, -reach}, {reach, 0, reach})));

    const auto randomWithin = [&dice = stage.dice](double metres, double height) {
        return Point{dice.between(-metres, metres), height, dice.between(-metres, metres)};
    };
    for (int i = 0; i < treesAndRocks; ++i) {
        const double yaw = stage.randomYaw();
        stage.addObject(i % 4 == 0 ? rock : tree, randomWithin(reach, 0), yaw);
    }
    stage.randomPlace = [=] { return randomWithin(std::min(reach, sourceReach), soundHeight); };
    stage.walk = [](double seconds) { return Point(walkSpeed * seconds, earHeight, 0); };
    stage.addSources(usualSourceCount);
}

void carvedHall(Stage& stage) {
    constexpr int columnsPerSide = 10, columnDetail = 142;
    constexpr double spacing = 6, span = spacing * (columnsPerSide - 1); // metres
    Triangles hall;
    for (int z = 0; z < columnsPerSide; ++z) {
        for (int x = 0; x < columnsPerSide; ++x) {
            hall.addEllipsoid({spacing * x, 2, spacing * z}, 1.3, 4, columnDetail, 0.1);
        }
    }
    hall.addBox({-5, -1, -5}, {60, 0, 60}); // the floor
    hall.addBox({-5, 5, -5}, {60, 6, 60});  // the roof
    stage.addObject(stage.addMesh(hall));

    // In the middle third of an aisle.
    stage.randomPlace = [&dice = stage.dice] {
        const double aisle = spacing * std::floor(dice.between(0, columnsPerSide - 1));
        return Point{aisle + dice.between(spacing / 3, 2 * spacing / 3), soundHeight,
                     dice.between(0, span)};
    };
    stage.walk = [](double seconds) {
        return Point(span / 2 + 10 * std::sin(seconds / 5), earHeight, span / 2);
    };
    stage.addSources(usualSourceCount);
}

} // namespace bench::loads
