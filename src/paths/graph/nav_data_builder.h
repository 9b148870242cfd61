// Keeps the maps of the level up to date in the background: first the air, which is quick and
// always gives a path, and then the edge graph, which gives the best ones.
#pragma once

#include "base/jobs.h"
#include "base/log.h"
#include "paths/graph/edge_graph.h"
#include "voxels/air_map.h"

namespace earshot::detail {

// The maps of one moment. Immutable.
struct NavData {
    std::shared_ptr<const AirMap> air;
    std::shared_ptr<const EdgeGraph> graph;
};

class NavDataBuilder {
public:
    NavDataBuilder(Jobs& jobs, Log log);
    ~NavDataBuilder();
    NavDataBuilder(const NavDataBuilder&) = delete;
    NavDataBuilder& operator=(const NavDataBuilder&) = delete;

    enum class Wait { never, forAir, forAll };
    // Takes in finished work, and starts what is due.
    void update(const std::shared_ptr<const Level>& level, const AirSettings& settings,
                std::span<const Vec3> foci, Wait wait);

    // Null until the air has been mapped once.
    const std::shared_ptr<const NavData>& nav() const { return nav_; }
    float airProgress() const;
    float refinement() const;
    std::uint64_t tilesBuilt() const;
    // Of background work taken in since the last call.
    double takeSeconds();

private:
    struct Maps;
    class Step;

    bool airIsStale() const;
    void takeIn();

    Jobs& jobs_;
    Log log_;
    std::shared_ptr<Maps> maps_;
    std::shared_ptr<Step> step_;
    std::shared_ptr<const NavData> nav_;

    struct Subject {
        std::uint64_t restingVersion;
        AirSettings settings;
        bool operator==(const Subject&) const = default;
    };
    std::optional<Subject> wanted_;
    std::optional<Subject> mapped_;
    float refinement_ = 0;
    double seconds_ = 0;
};

} // namespace earshot::detail
