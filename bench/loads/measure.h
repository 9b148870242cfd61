#pragma once

#include "figures.h"
#include "stage.h"

namespace bench {

using SetUp = std::function<void(Stage&)>;

// Loads the level and lets it refine, plays that many frames, then stops everything and lets the
// results settle. A slow load is cut short after about a minute.
Figures measureLoad(const SetUp& setUp, int frames);

// Renders stereo voices with reverb and propagation delay. Their results are those of a walk
// through a building, and change in every frame of the game.
Figures measureVoices(int voiceCount);

} // namespace bench
