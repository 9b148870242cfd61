// A workload in a world, driven as a game would drive it.
#pragma once

#include "scene/player.h"
#include "workload.h"

#include <earshot/earshot.hpp>

namespace bench {

class Game {
public:
    // Hands everything over, and makes no update.
    Game(const Workload& workload, const earshot::scene::PlayerOptions& options);

    // Updates with everything standing still, until the air is refined and the fades are over.
    void settle();
    // Moves things to their places in that frame, and updates.
    void play(int frame) { player_.advanceTo(timeOf(frame)); }
    void idle() { player_.update(timeOf(1)); }

    int frameCount() const;
    double timeOf(int frame) const { return frame / scene().rate; }
    const earshot::scene::Scene& scene() const { return player_.scene(); }
    EarshotWorld* world() const { return player_.world(); }

    const std::vector<EarshotResult>& readResults();
    earshot::Stats stats() const;
    bool isRefined() const;
    bool hasRoutedSources() const;
    // Of every object, where it now is.
    Soup triangles() const;

private:
    earshot::scene::Player player_;
    std::vector<EarshotResult> results_;
};

void sleepUntil(double wallTime);

} // namespace bench
