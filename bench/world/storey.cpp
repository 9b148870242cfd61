#include "storey.h"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace bench {

Storey::Storey(int rooms, Dice& dice) : side_(rooms * roomSide) {
    std::vector<std::array<int, 3>> walls; // axis, line, cell
    for (int i = 0; i < 2 * (rooms + 1) * rooms; ++i) {
        walls.push_back({i % 2, i / 2 / rooms, i / 2 % rooms});
        std::swap(walls.back(), walls[dice.below(walls.size())]);
    }
    // Kruskal's spanning tree of doorways, and some more to make loops.
    std::vector<int> group(rooms * rooms);
    std::iota(group.begin(), group.end(), 0);
    for (const auto& [axis, line, cell] : walls) {
        bool doorway = false;
        if (line > 0 && line < rooms) {
            const int across = axis == 0 ? rooms : 1;
            const int room = line * across + cell * (axis == 0 ? 1 : rooms);
            const int here = group[room];
            const int there = group[room - across];
            doorway = here != there || dice.between(0, 1) < 0.4;
            if (doorway) {
                std::replace(group.begin(), group.end(), here, there);
            }
        }
        addWall(axis, line, cell, doorway, dice);
    }
    for (int room = 0; room < rooms * rooms; ++room) {
        if (dice.between(0, 1) < 0.3) {
            const glm::dvec2 within{dice.between(0.35, 0.5), dice.between(0.35, 0.5)};
            const glm::dvec2 size{dice.between(0.6, 1.2), dice.between(0.6, 1.2)};
            const glm::dvec2 corner = (glm::dvec2(room / rooms, room % rooms) + within) * roomSide;
            solids_.push_back({corner, corner + size});
        }
    }
}

void Storey::addWall(int axis, int line, int cell, bool doorway, Dice& dice) {
    constexpr double half = 0.1;
    const auto stretch = [&](double from, double to) {
        Rect rect{glm::dvec2(from), glm::dvec2(to)};
        rect.low[axis] = line * roomSide - half;
        rect.high[axis] = line * roomSide + half;
        return rect;
    };
    double start = cell * roomSide - half;
    const double end = (cell + 1) * roomSide + half;
    if (doorway) {
        const double width = dice.between(0.9, 1.6);
        const double jamb = dice.between(start + 0.6, end - 0.6 - width);
        solids_.push_back(stretch(start, jamb));
        start = jamb + width;
        doorways_.push_back(stretch(jamb, start));
    }
    solids_.push_back(stretch(start, end));
}

bool Storey::isFree(glm::dvec2 place, double margin) const {
    const auto holds = [&](const Rect& rect) {
        return place.x >= rect.low.x - margin && place.x <= rect.high.x + margin &&
               place.y >= rect.low.y - margin && place.y <= rect.high.y + margin;
    };
    return holds({{0, 0}, {side_, side_}}) && std::none_of(solids_.begin(), solids_.end(), holds);
}

glm::dvec2 Storey::spot(Dice& dice, double margin) const {
    for (;;) {
        const glm::dvec2 place{dice.between(0, side_), dice.between(0, side_)};
        if (isFree(place, margin)) {
            return place;
        }
    }
}

Rect Storey::walk(Dice& dice, double metres, double margin) const {
    constexpr int steps = 30;
    for (;;) {
        const glm::dvec2 from = spot(dice, margin);
        const double turn = dice.between(0, 2 * std::numbers::pi);
        const glm::dvec2 way = metres * glm::dvec2(std::cos(turn), std::sin(turn));
        int step = 1;
        while (step <= steps && isFree(from + way * (1.0 * step / steps), margin)) {
            ++step;
        }
        if (step > steps) {
            return {from, from + way};
        }
    }
}

} // namespace bench
