// What games do to a world. Each of these sets a stage for measureLoad to play.
#pragma once

#include "stage.h"

namespace bench::loads {

// Large levels, in levels.cpp. A chunk is 128 m of hills each way, with two houses.
void terrain(Stage& stage, int chunksPerSide);
void streaming(Stage& stage, int chunksPerSide); // one chunk is replaced each second
void forest(Stage& stage, int treesAndRocks);
void carvedHall(Stage& stage); // one mesh of 2 million triangles

// Geometry that moves, in geometry.cpp.
void ship(Stage& stage); // with the listener and every source aboard
void doors(Stage& stage, int count, int blocksPerSide);
void props(Stage& stage, int count); // bodies that never stop
void crowd(Stage& stage, int count); // bodies that stand for one second in three
void destruction(Stage& stage);      // in each frame, one wall panel goes and another appears

// Sources and listeners in the town, in sounds.cpp.
void car(Stage& stage);               // the listener drives down a street
void bursts(Stage& stage, int count); // sources that each live for one frame
void teleports(Stage& stage);         // of the listener, each second
void movers(Stage& stage, int count);
void listeners(Stage& stage, int count); // up to four, each walking in its own building
void hearing(Stage& stage, int guards);  // of one noise in each frame

} // namespace bench::loads
