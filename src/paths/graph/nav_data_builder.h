// Keeps the two maps of the level up to date with background tasks. The voxel map of the air comes
// first, because it is quick to build and always gives a path. The edge graph follows, and gives
// the best paths.
#pragma once

#include "base/jobs.h"
#include "base/log.h"
#include "paths/graph/mesh_graphs.h"
#include "voxels/air_map.h"

namespace earshot::detail {

// The maps at one moment. `air` and `graph` are immutable.
struct NavData {
    std::shared_ptr<const AirMap> air; // null until the air has been mapped once
    std::shared_ptr<const EdgeGraph> graph;
    std::shared_ptr<MeshGraphs> meshGraphs;
};

struct NavProgress {
    float air = 0;
    float graph = 0;
    double voxelSize = 0; // metres, next to the listeners
    std::uint64_t tilesBuilt = 0;
};

class NavDataBuilder {
public:
    NavDataBuilder(Jobs& jobs, Log log) : jobs_(jobs), log_(log) {}
    NavDataBuilder(const NavDataBuilder&) = delete;
    NavDataBuilder& operator=(const NavDataBuilder&) = delete;

    enum class Wait : std::uint8_t { never, forAir, forAll };
    // Collects finished tasks, and starts those that are due. `time` is the world's, in seconds.
    void update(const std::shared_ptr<const Level>& level, const AirSettings& settings,
                const MapFocus& focus, double time, Wait wait);
    // Asks for the air along these segments to be mapped.
    void request(std::span<const Segment> ways);
    // Whether the air is mapped around every focus point and requested segment. Edits may remain.
    bool hasServedRequests() const {
        return air_.backlog != Backlog::newSpace && !air_.mapsNewSpace;
    }

    const NavData& data() const { return data_; }
    NavProgress progress() const;
    // Returns the seconds of background work collected since the last call.
    double takeSeconds() { return std::exchange(seconds_, 0); }

private:
    class AirTask;
    class GraphTask;

    // Pending work, from least to most urgent. New space is mapped without a break, and other work
    // rests between tasks. `drift` means that a focus has moved or far edits have piled up.
    enum class Backlog : std::uint8_t { none, drift, edits, newSpace };

    // The state of one of the two maps.
    struct Map {
        Backlog backlog = Backlog::newSpace; // the work that no task has taken yet
        Vector<Bounds> edits;
        Vector<Vec3> focus;     // the focus points of the last task
        bool mapsEdits = false; // this flag and the next say what the running task is doing
        bool mapsNewSpace = false;
        bool hasNews = false; // there has been an edit or a move since the last task began
        // The earliest times at which the next task may begin, with and without `hasNews`.
        double notBefore = -infinity;
        double leftoversAt = -infinity;
        std::size_t allowance = 0; // the next task's work budget for new space
        float progress = 0;

        void raise(Backlog to) { backlog = std::max(backlog, to); }
        void note(const Bounds& edit, bool near);
        void follow(const MapFocus& now);
        bool due(double time, bool waits) const;
        void begin(const MapFocus& now);
        void end(double time, double seconds);
        bool behind() const { return backlog >= Backlog::edits || mapsEdits || mapsNewSpace; }
    };

    void restart(const AirSettings& settings);
    // These two functions return true if they should be called again at once.
    bool advanceAir(const std::shared_ptr<const Level>& level, const MapFocus& focus, double time,
                    bool waits);
    bool advanceGraph(const std::shared_ptr<const Level>& level, const MapFocus& focus, double time,
                      bool waits);
    void takeIn(const Task& task, Map& map, double time);

    Jobs& jobs_;
    Log log_;
    std::optional<AirSettings> settings_; // empty if the maps must be rebuilt from scratch
    std::uint64_t levelVersion_ = 0;
    double reach_ = 0;
    Map air_;
    Map graph_;
    Vector<Segment> requests_;
    std::shared_ptr<AirTree> tree_;
    std::shared_ptr<GraphBuilder> builder_;
    std::shared_ptr<AirTask> airTask_;
    std::shared_ptr<GraphTask> graphTask_;
    NavData data_;
    double voxelSize_ = 0;
    bool coarsened_ = false;
    bool warnedOfGraph_ = false;
    std::uint64_t tilesBuilt_ = 0;
    double seconds_ = 0;
};

} // namespace earshot::detail
