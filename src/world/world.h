// World owns everything that the host has created. Its update() takes in the host's changes, and
// then runs the rays, paths and reflections.
#pragma once

#include "paths/path_system.h"
#include "world/objects/geometry_store.h"
#include "world/objects/listener.h"
#include "world/update/propagation.h"

namespace earshot::detail {

struct EnvironmentEntry {
    Shape shape;
    float decayTime = 1;
    float priority = 0;
    Name name;
    mutable ShapeDescription description;
};

struct SeenEnvironment {
    std::uint64_t id = 0;
    std::shared_ptr<const EnvironmentEntry> entry;
};

// The arrays of the last EarshotPath that was filled.
struct PathArrays {
    Vector<Vec3> path;
    Vector<EarshotVec3> points;
    Vector<EarshotDirection> directions;
    Vector<float> angles;
};

// The API checks arguments and sets the public members. update() takes them in, and results are
// read only from what it took in.
class World {
public:
    World(Heap& heap, const EarshotWorldDef& worldDef, const Settings& firstSettings);

    std::uint64_t addSource(Source source);
    void setSource(std::uint64_t id, Source source);
    // These two return whether anything changed.
    bool moveSource(std::uint64_t id, const Pose& pose, bool jump);
    bool playSource(std::uint64_t id, bool playing);
    void removeSource(std::uint64_t id);
    const Pool<Source>& sources() const { return sources_; }

    // Brings a view up to date with its source, as of update number `now`.
    void see(const Source& source, SourceView& view, std::uint64_t now) const;

    void update(double seconds);
    std::uint64_t updateCount() const { return updateCount_; }
    const Settings& seenSettings() const { return seenSettings_; }
    // The environments as of the last update, the highest priority first.
    std::span<const SeenEnvironment> seenEnvironments() const { return seenEnvironments_; }
    HostPhysics& physics() { return propagation_.physics; }
    PathScratch& scratch() { return propagation_.scratch(); }
    const EarshotStats& stats() const { return stats_; }
    // A host that asks for progress is waiting for the maps, so this also starts mapping, even if
    // no source uses pathing.
    PathStats progress() const;
    // Starts mapping the listeners' zones from the next update on, even if no source has
    // reflections.
    void wantReflections() const { anyReflections_ = true; }

    const EarshotWorldDef def;
    const std::uint16_t tag = nextWorldTag();
    Conventions host;
    Jobs jobs; // declared before the members that start tasks, so it outlives them
    GeometryStore geometry;
    PathSystem paths;
    Settings settings;
    Pool<Listener> listeners{tag, Kind::listener, EARSHOT_MAX_LISTENERS};
    Pool<std::shared_ptr<const EnvironmentEntry>> environments{tag, Kind::environment};
    bool environmentsChanged = false;
    Pool<std::shared_ptr<QueryTicket>> pathQueries{tag, Kind::pathQuery};
    Pool<std::shared_ptr<QueryTicket>> hearQueries{tag, Kind::hearQuery};
    PathArrays pathArrays;

private:
    void takeInEnvironments();
    void takeInSources(bool objectsChanged);
    void listAsPlaying(std::uint32_t slot, Source& source);
    void unlist(Source& source);
    void placeSearch(Listener& listener);
    void takeInListeners(double seconds, bool restart);
    void updateReflections(const UpdateContext& context, EarshotStats& stats);

    Pool<Source> sources_{tag, Kind::source};
    ChangeList sourceChanges_;
    Vector<std::uint32_t> playing_;    // slots, in no order: an update looks at no other source
    bool routedSourceStarted_ = false; // a source with pathing started or jumped in this update
    bool anyAnchors_ = false;          // these three stay set, since such sources come and go
    bool anyPaths_ = false;
    mutable bool anyReflections_ = false;
    Vector<std::uint32_t> changedReflecting_; // changed slots that play and have reflections
    mutable bool airWanted_ = false;

    Settings seenSettings_;
    Vector<SeenEnvironment> seenEnvironments_;
    Propagation propagation_;
    std::uint64_t updateCount_ = 0;
    bool lastUpdateFailed_ = false;
    EarshotStats stats_{};
};

} // namespace earshot::detail
