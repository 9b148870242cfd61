// Places nodes on the edges that paths could bend around. Long, sharp edges are sampled at regular
// intervals. Short or blunt edges are grouped into patches, and a patch that curves enough gets one
// node.
#pragma once

#include "paths/graph/edge_node.h"
#include "paths/shorten/cross_section.h"
#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// Collects candidate points from bodies, and turns the useful candidates into nodes.
class EdgeFinder {
public:
    // Short and blunt edges are grouped in cubes of this many metres.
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
        Vec3f outward; // estimated from the mesh alone, ignoring other bodies
        float weight;
    };
    // Returns and clears all the candidates, highest weight first.
    Vector<Candidate> takeCandidates();
    // Appends a node for the candidate, unless it is hidden or one of `nodes` already covers it.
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
