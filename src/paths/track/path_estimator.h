// Estimates a path cheaply for a quiet or new source. The estimate is the best path in the origin's
// search, with its bends slid along their edges, and has no rivals. In deep shadow no ray tests it,
// and it is within about a decibel of the exact path for a twentieth of the work.
#pragma once

#include "geometry/sight_tester.h"
#include "paths/track/path_seed.h"

namespace earshot::detail {

// A detour of at least this many metres is a deep shadow. In a shallower shadow, an error of a few
// centimetres is audible.
inline constexpr float deepShadow = 1.5F;

class PathEstimator {
public:
    struct Estimate {
        Path path;
        bool trusted; // the estimate may replace the exact path for as long as the source is quiet
    };

    std::optional<Estimate> estimate(const SearchRequest& request);

private:
    struct NearNode {
        std::uint32_t node;
        float distance;
        Vec3f offset; // from the source to the node's position()
        enum class Sight : std::uint8_t { untested, seen, hidden } sight;
    };
    struct RoughPath {
        const ShortestPathTree* tree = nullptr;
        std::uint32_t label = 0;
        float cost = std::numeric_limits<float>::infinity();
        float length = 0;
    };

    void gather(const SearchGraph& graph, const Vec3& source, double radius);
    RoughPath bestIn(const ShortestPathTree& tree, const Vec3& source, SightTester& sight);
    RoughPath findRoughPath(const SearchRequest& request);
    std::optional<Estimate> fromGraph(const SearchRequest& request);

    bool clearAtNodes(const SearchRequest& request);
    std::optional<Estimate> fromFlood(const SearchRequest& request, const AirEntries& entries);

    Vector<NearNode> buffer_;
    std::span<NearNode> near_; // the part of buffer_ that is in use
    PathSeed seed_;
    Chain chain_;
    Vector<Vec3> corners_;
};

} // namespace earshot::detail
