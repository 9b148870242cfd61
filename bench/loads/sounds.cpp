#include "loads.h"
#include "town.h"

namespace bench::loads {

void car(Stage& stage) {
    constexpr double speed = 40;                                         // m/s
    constexpr double streetLength = 280, streetZ = 30, seatHeight = 1.2; // metres
    buildTown(stage, {.blocksX = 8});
    // It turns back at each end.
    stage.walk = [](double seconds) {
        const double lap = std::fmod(speed * seconds + streetLength, 2 * streetLength);
        return Point(std::abs(lap - streetLength), seatHeight, streetZ);
    };
}

void bursts(Stage& stage, int count) {
    constexpr int lastingSources = 56;
    buildTown(stage, {.sources = lastingSources + count});
    stage.script = [&stage, count](int) {
        stage.removeNewestSources(count);
        stage.addSources(count);
    };
}

void teleports(Stage& stage) {
    buildTown(stage);
    stage.addListener(stage.walk(0));
    stage.walk = nullptr;
    stage.script = [&stage](int frame) {
        if (startsSecond(frame)) {
            stage.world.setPose(stage.listeners.front(), poseOf(stage.randomPlace()),
                                EARSHOT_MOVE_TELEPORT);
        }
    };
}

void movers(Stage& stage, int count) {
    constexpr double sway = 0.75;       // metres each way
    constexpr double swayPerSecond = 4; // radians, which makes about 3 m/s
    buildTown(stage, {.sources = count});
    stage.script = [&stage, count](int frame) {
        const double angle = swayPerSecond * secondsAt(frame);
        for (int i = 0; i < count; ++i) {
            const Point offset = sway * Point(std::sin(angle), 0, std::sin(angle + i));
            stage.world.setPose(stage.sources[i], poseOf(stage.homes[i] + offset));
        }
    };
}

void listeners(Stage& stage, int count) {
    buildTown(stage);
    const auto placeOf = [&stage](int listener, int frame) {
        return stage.walk(secondsAt(frame)) + blockSide * Point(listener % 2, 0, listener / 2 % 2);
    };
    for (int i = 0; i < count; ++i) {
        stage.addListener(placeOf(i, 0));
    }
    stage.script = [&stage, count, placeOf](int frame) {
        for (int i = 1; i < count; ++i) {
            stage.world.setPose(stage.listeners[i], poseOf(placeOf(i, frame)));
        }
    };
}

void hearing(Stage& stage, int guards) {
    buildTown(stage, {.sources = 16});
    std::vector<EarshotVec3> ears(guards);
    for (EarshotVec3& ear : ears) {
        ear = toVec3(stage.randomPlace());
    }
    stage.script = [&stage, ears, heard = std::vector<EarshotResult>(guards)](int) mutable {
        stage.world.hear(stage.routedSound(stage.randomPlace()), ears.data(),
                         static_cast<uint32_t>(ears.size()), heard.data());
    };
}

} // namespace bench::loads
