// The narrow openings that a way from an area passes. A route pays for one only as far as it bends
// there, but an area nearly always has a part that needs no bend. So here an opening counts
// whenever the way goes through it.
//
// Openings are measured at the graph's nodes when a way first comes near, and then kept.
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
        std::uint32_t& work; // is added to, in units of about a ray
    };

    // The share of the energy that they leave to a way, which ends at the listener.
    float keptAlong(const Request& request, std::span<const Vec3> way);
    // For when what counts as an obstacle has changed.
    void forget() { cells_.clear(); }

private:
    // A node that may be on the rim of one.
    struct Rim {
        Vec3 point;
        std::uint32_t node;
        bool besideDoor; // the far side is a door, which may move
        bool measured = false;
        Vec3f along{0}; // its edge
        Opening opening{};
    };
    struct Cell {
        Vec3 centre{0};
        std::optional<std::uint64_t> revision; // of the latest graph that it is known to hold for
        std::uint64_t levelVersion = 0;
        Vector<Rim> rims;
    };
    struct Passage {
        double toListener; // metres along the way
        double loss;       // the natural logarithm of a factor of energy
    };

    std::span<Rim> rimsOf(const PathContext& context, std::uint32_t cell);
    Opening measure(const Request& request, const Rim& rim, double shift);
    std::optional<Passage> passageOf(const Request& request, Rim& rim, const Vec3& from,
                                     const Vec3& to);
    void addPassages(const Request& request, const Vec3& from, const Vec3& to, double toListener);

    Vector<Cell> cells_; // as in the graph
    Vector<Passage> passages_;
    Chain probe_;
};

} // namespace earshot::detail
