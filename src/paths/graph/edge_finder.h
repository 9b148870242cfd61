#pragma once

#include "paths/graph/edge_node.h"
#include "paths/shorten/cross_section.h"
#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// Gathers the places where paths could bend round some bodies.
class EdgeFinder {
public:
    // Metres. Short and blunt edges are judged together, in cubes of this size.
    static constexpr double patchSize = 0.8;

    EdgeFinder(const Level& level, const Obstacles& obstacles, double crackWidth)
        : level_(level), obstacles_(obstacles), crackWidth_(crackWidth) {}

    void add(const Body& body, Role role, const Bounds& region);

    std::size_t faceCount() const { return faceCount_; } // added since the last takeCandidates()

    struct Candidate {
        const Body* body;
        std::uint32_t face;
        std::uint8_t corner;
        Vec3 point;
        Vec3f outward; // a guess from the mesh alone
        float weight;
    };
    // Everything added, strongest first.
    Vector<Candidate> takeCandidates();
    // Makes a node of it, unless it is hidden, or one of `nodes` stands for it already.
    void admit(const Candidate& candidate, Vector<EdgeNode>& nodes);

private:
    struct Patch {
        Candidate central{};
        float curvature = 0;
        Bounds extent;
    };

    void addEdge(const Candidate& start, const Vec3& end, double turn, const Bounds& region);
    static std::uint64_t patchKey(const Candidate& candidate);

    const Level& level_;
    Obstacles obstacles_;
    double crackWidth_;
    std::size_t faceCount_ = 0;
    CrackDetector cracks_;
    OpeningFinder openings_;
    Vector<Candidate> candidates_;
    HashMap<std::uint64_t, Patch> patches_;
};

} // namespace earshot::detail
