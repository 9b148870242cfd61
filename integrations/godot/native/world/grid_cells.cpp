#include "world/grid_cells.h"

#include <map>

namespace earshot::godot {

Variant sortGridCells(const Variant& grid) {
    const Variant cellList = grid["cells"];
    const Variant turnList = grid["turns"];
    const std::span<const int32_t> cells = cellList.items<int32_t>();
    const std::span<const Vector3> turns = turnList.items<Vector3>();
    const auto origin = grid["origin"].as<Vector3>();
    const auto size = grid["cell_size"].as<Vector3>();

    std::map<int32_t, std::vector<float>> rowsByItem;
    for (size_t first = 0; first + 2 < cells.size(); first += 3) {
        // A cell is x, y and z in 16 bits each, 16 spare, then 16 of item and 5 of orientation.
        const auto coordinate = [](int32_t bits) { return float(static_cast<int16_t>(bits)); };
        const Vector3 at = origin + Vector3{coordinate(cells[first]) * size.x,
                                            coordinate(cells[first] >> 16) * size.y,
                                            coordinate(cells[first + 1]) * size.z};
        const size_t turn = size_t{3} * ((cells[first + 2] >> 16) & 31);
        if (turn + 2 < turns.size()) {
            const Vector3 x = turns[turn], y = turns[turn + 1], z = turns[turn + 2];
            std::vector<float>& rows = rowsByItem[cells[first + 2] & 0xFFFF];
            rows.insert(rows.end(),
                        {x.x, y.x, z.x, at.x, x.y, y.y, z.y, at.y, x.z, y.z, z.z, at.z});
        }
    }
    Variant list = Variant::array();
    for (const auto& [item, rows] : rowsByItem) {
        list.append(Variant::dictionary({{"item", item}, {"rows", Variant::packed<float>(rows)}}));
    }
    return list;
}

} // namespace earshot::godot
