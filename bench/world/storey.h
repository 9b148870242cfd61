// The plan of one storey of the office, in which every room can be reached.
#pragma once

#include "workload.h"

#include <glm/vec2.hpp>

namespace bench {

inline constexpr double roomSide = 6;

struct Rect {
    glm::dvec2 low, high; // x, z
};

class Storey {
public:
    Storey(int rooms, Dice& dice);

    const std::vector<Rect>& solids() const { return solids_; } // walls and pillars
    const std::vector<Rect>& doorways() const { return doorways_; }

    // These keep `margin` away from every solid.
    glm::dvec2 spot(Dice& dice, double margin) const;
    Rect walk(Dice& dice, double metres, double margin) const; // from `low` to `high`

private:
    void addWall(int axis, int line, int cell, bool doorway, Dice& dice);
    bool isFree(glm::dvec2 place, double margin) const;

    double side_;
    std::vector<Rect> solids_, doorways_;
};

} // namespace bench
