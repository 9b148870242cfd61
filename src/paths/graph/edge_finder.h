#pragma once

#include "paths/graph/edge_node.h"
#include "paths/shorten/cross_section.h"

namespace earshot::detail {

// Gathers the places where paths could bend round some bodies.
class EdgeFinder {
public:
    // Curved surfaces count if they curve by `leastCurvature` (metres of edge times radians)
    // within about a metre: small round props are left to be wrapped as paths meet them.
    EdgeFinder(const Level& level, const Obstacles& obstacles, double leastCurvature,
               double crackWidth);

    void add(const Body& body, Role role, const Bounds& region);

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
    double leastCurvature_;
    CrackDetector cracks_;
    Vector<Candidate> candidates_;
    HashMap<std::uint64_t, Patch> patches_;
};

} // namespace earshot::detail
