// Keeps the maps of the level up to date in the background: first the air, which is quick and
// always gives a route, and then the edge graph, which gives the best ones.
#pragma once

#include "air/air.h"
#include "base/jobs.h"
#include "base/log.h"
#include "routes/edge_graph.h"

namespace earshot::detail {

// The maps of one moment. Immutable.
struct Atlas {
    std::shared_ptr<const Air> air;
    std::shared_ptr<const EdgeGraph> graph;
};

class Surveyor {
public:
    Surveyor(Jobs& jobs, Log log);
    ~Surveyor();
    Surveyor(const Surveyor&) = delete;
    Surveyor& operator=(const Surveyor&) = delete;

    enum class Wait { never, forAir, forAll };
    // Takes in finished work, and starts what is due.
    void update(const std::shared_ptr<const Level>& level, const AirSettings& settings,
                std::span<const Vec3> foci, Wait wait);

    // Null until the air has been mapped once.
    const std::shared_ptr<const Atlas>& atlas() const { return atlas_; }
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
    std::shared_ptr<const Atlas> atlas_;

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
