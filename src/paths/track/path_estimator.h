// A cheap answer for a quiet or a new source: the best way in the origin's search, with its bends
// slid along their edges, but with no ray cast along it and no rivals. In deep shadow it is within
// a decibel or so of the exact path, for a twentieth of the work.
#pragma once

#include "geometry/sight_tester.h"
#include "paths/track/path_seed.h"

namespace earshot::detail {

// Metres of detour. In a shallower shadow, a few centimetres more or less can be heard.
inline constexpr float deepShadow = 1.5F;

class PathEstimator {
public:
    struct Estimate {
        Path path;
        bool trusted; // it may stand in for the exact path for as long as the source is quiet
    };

    std::optional<Estimate> estimate(const SearchRequest& request);

private:
    struct NearNode {
        std::uint32_t node;
        float distance;
        Vec3f offset; // from the source to its position()
        enum class Sight : std::uint8_t { untested, seen, hidden } sight;
    };
    struct Way {
        const ShortestPathTree* tree = nullptr;
        std::uint32_t label = 0;
        float cost = std::numeric_limits<float>::infinity();
        float length = 0;
    };

    void gather(const SearchGraph& graph, const Vec3& source, double radius);
    Way bestIn(const ShortestPathTree& tree, const Vec3& source, SightTester& sight);
    Way findWay(const SearchRequest& request);
    std::optional<Estimate> fromGraph(const SearchRequest& request);

    bool clearAtNodes(const SearchRequest& request);
    std::optional<Estimate> fromFlood(const SearchRequest& request, const AirEntries& entries);

    Vector<NearNode> buffer_;
    std::span<NearNode> near_; // its first part
    PathSeed seed_;
    Chain chain_;
    Vector<Vec3> corners_;
};

} // namespace earshot::detail
