// Computes the loss to the narrow openings that a path from an area passes through. An ordinary
// path loses energy at an opening only as far as it bends there, but an area nearly always has a
// part that needs no bend. So here an opening counts whenever the path goes through it.
//
// Openings are measured at the graph's nodes when a path first comes near, and then cached.
#pragma once

#include "paths/search/path_context.h"
#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

class NarrowOpenings {
public:
    struct Request {
        const PathContext& context;
        std::span<const ObjectId> ignored;
        OpeningFinder& finder;
        std::uint32_t& work; // a running total, in units of about one ray
    };

    // The share of energy that the openings leave on a path that ends at the listener.
    float keptAlong(const Request& request, std::span<const Vec3> way);
    // Call when the set of obstacles has changed.
    void forget() { cells_.clear(); }

private:
    // A node that may be on the rim of an opening.
    struct Rim {
        Vec3 point;
        std::uint32_t node;
        bool besideDoor; // the opening's far side is a door, which may move
        bool measured = false;
        Vec3f along{0}; // the direction of the node's edge
        Opening opening{};
    };
    struct Cell {
        Vec3 centre{0};
        std::optional<std::uint64_t> revision; // the latest graph revision that this fits
        std::uint64_t levelVersion = 0;
        Vector<Rim> rims;
    };
    struct Passage {
        double toListener; // metres along the path
        double loss;       // the natural logarithm of a factor of energy
    };

    std::span<Rim> rimsOf(const PathContext& context, std::uint32_t cell);
    Opening measure(const Request& request, const Rim& rim, double shift);
    std::optional<Passage> passageOf(const Request& request, Rim& rim, const Vec3& from,
                                     const Vec3& to);
    void addPassages(const Request& request, const Vec3& from, const Vec3& to, double toListener);

    Vector<Cell> cells_; // parallel to the graph's cells
    Vector<Passage> passages_;
    Chain probe_;
};

} // namespace earshot::detail
