#pragma once

#include "engine/variant.h"

namespace earshot::godot {

// Sorts a GridMap's cells by item, which GDScript would take a long frame to do. `grid` has:
//   cells      the GridMap's saved data, three integers a cell
//   turns      the x, y and z axes of each of the 24 orientations, scaled
//   origin     the place of cell (0, 0, 0)
//   cell_size
// Gives an Array with a Dictionary for each item: its number, and its cells as a MultiMesh's rows.
Variant sortGridCells(const Variant& grid);

} // namespace earshot::godot
