// Whether a line crosses a triangle, in doubles and with none of the library's code.
#pragma once

#include "arena/meshes.h"

class RayTest {
public:
    explicit RayTest(std::vector<Triangle> triangles);

    // A triangle that the line only starts or ends on, within 0.1 mm, is not crossed.
    bool crosses(const Point& from, const Point& to) const;
    // The same, but a line that passes within 0.1 mm of an outer edge only grazes it. A line along
    // a seam still passes through, as all the lines beside it do.
    bool passesThrough(const Point& from, const Point& to) const;
    // Looks along the axes and the diagonals.
    bool hasRoom(const Point& centre, double radius) const;

private:
    // A binary tree of boxes. A node's first child comes right after it.
    struct Node {
        Point min, max;
        std::size_t begin, end;
        std::size_t second; // 0 in a leaf
    };

    void build(std::size_t begin, std::size_t end);
    template <class Counts>
    bool anyCrossing(std::size_t index, const Point& from, const Point& to,
                     const Counts& counts) const;

    std::vector<Triangle> triangles_;
    std::vector<Node> nodes_;
};
