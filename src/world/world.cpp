#include "world/world.h"

#include "base/sort.h"
#include "base/stopwatch.h"
#include "world/update/echoing.h"

namespace earshot::detail {
namespace {

bool sameRays(const SourceTraits& a, const SourceTraits& b) {
    return a.rayMode == b.rayMode && a.pathing == b.pathing && a.layers == b.layers &&
           a.maxHits == b.maxHits && a.ignored == b.ignored && a.probes.size() == b.probes.size() &&
           a.radius == b.radius && a.outdoors == b.outdoors &&
           (!a.pathing ||
            (a.diffractionScale == b.diffractionScale && a.attenuation == b.attenuation));
}

} // namespace

World::World(Heap& heap, const EarshotWorldDef& worldDef, const Settings& firstSettings)
    : def(worldDef), host(def),
      jobs(heap, def.threads, def.submit, def.user, def.background_slice == 0), geometry(heap, tag),
      paths(jobs, Log{def.log, def.user}, def.deterministic != 0), settings(firstSettings),
      seenSettings_(settings), propagation_(jobs) {
    // Queries may come before the first update.
    paths.update(geometry.level(), settings.paths, 0, false, {});
}

std::uint64_t World::addSource(Source source) {
    sourceChanges_.makeRoom(sources_.count());
    const std::uint64_t id = sources_.add(std::move(source));
    sourceChanges_.note(id, sources_.get(id).noted);
    return id;
}

void World::setSource(std::uint64_t id, Source source) {
    Source& held = sources_.get(id);
    held.traits = std::move(source.traits);
    held.pose = source.pose;
    playSource(id, source.playing);
    sourceChanges_.note(id, held.noted);
}

bool World::moveSource(std::uint64_t id, const Pose& pose, bool jump) {
    Source& source = sources_.get(id);
    const bool changes = jump || source.pose != pose;
    if (changes) {
        source.pose = pose;
        source.jumped = source.jumped || jump;
        sourceChanges_.note(id, source.noted);
    }
    return changes;
}

bool World::playSource(std::uint64_t id, bool playing) {
    Source& source = sources_.get(id);
    const bool changes = source.playing != playing;
    if (changes) {
        source.playing = playing;
        source.jumped = source.jumped || playing;
        sourceChanges_.note(id, source.noted);
    }
    return changes;
}

void World::removeSource(std::uint64_t id) {
    unlist(sources_.get(id));
    sources_.remove(id);
    listeners.forEach([&](std::uint64_t, Listener& listener) {
        if (slotOf(id) < listener.pairs.size()) {
            listener.pairs[slotOf(id)] = {};
        }
    });
}

void World::see(const Source& source, SourceView& view, std::uint64_t now) const {
    const SourceTraits& traits = *source.traits;
    if (view.traits != source.traits) {
        if (view.traits == nullptr || !sameRays(*view.traits, traits)) {
            view.refilteredAt = now;
        }
        if (view.traits == nullptr || view.traits->area != traits.area ||
            view.traits->outdoors != traits.outdoors) {
            view.reshapedAt = now;
        }
        view.traits = source.traits;
    }
    view.changedAt = now;
    if (source.jumped) {
        view.restartedAt = now;
    }
    view.playing = source.playing;
    view.pose = source.pose;
    if (!traits.cone.omnidirectional()) {
        view.forward = -host.rotation(source.pose.rotation)[2];
    }
    const Object* anchor = geometry.objects().find(traits.anchor);
    view.carrier = anchor != nullptr ? anchor->pose : traits.anchorPose;
}

void World::takeInEnvironments() {
    if (!environmentsChanged) {
        return;
    }
    seenEnvironments_.reserve(environments.count());
    seenEnvironments_.clear();
    environments.forEach([&](std::uint64_t id, const auto& entry) {
        seenEnvironments_.push_back({id, entry});
    });
    sortItems(seenEnvironments_, [](const auto& a, const auto& b) {
        return std::pair(-a.entry->priority, slotOf(a.id)) <
               std::pair(-b.entry->priority, slotOf(b.id));
    });
    environmentsChanged = false;
}

void World::listAsPlaying(std::uint32_t slot, Source& source) {
    if (!source.playingIndex) {
        playing_.push_back(slot);
        source.playingIndex = static_cast<std::uint32_t>(playing_.size() - 1);
    }
}

void World::unlist(Source& source) {
    if (!source.playingIndex) {
        return;
    }
    const std::uint32_t index = *source.playingIndex;
    const std::uint32_t slot = std::exchange(playing_[index], playing_.back());
    sources_.get(sources_.idAt(playing_.back())).playingIndex = index;
    playing_.pop_back();
    source.playingIndex.reset();
    listeners.forEach([&](std::uint64_t, Listener& listener) {
        if (slot < listener.pairs.size()) {
            listener.pairs[slot].stop();
        }
    });
}

void World::takeInSources(bool objectsChanged) {
    routedSourceStarted_ = false;
    changedReflecting_.clear();
    if (objectsChanged && anyAnchors_) {
        for (const std::uint32_t slot : playing_) {
            const std::uint64_t id = sources_.idAt(slot);
            if (Source& source = sources_.get(id); source.traits->anchor != 0) {
                sourceChanges_.note(id, source.noted);
            }
        }
    }
    sourceChanges_.drain([&](std::uint64_t id) {
        if (Source* source = sources_.find(id)) {
            if (source->playing) {
                listAsPlaying(slotOf(id), *source);
            } else {
                unlist(*source);
            }
            see(*source, source->seen, updateCount_);
            routedSourceStarted_ =
                routedSourceStarted_ || (source->jumped && source->traits->pathing);
            source->jumped = source->noted = false;
            anyAnchors_ = anyAnchors_ || source->traits->anchor != 0;
            anyPaths_ = anyPaths_ || source->traits->pathing;
            anyReflections_ = anyReflections_ || source->traits->reflections;
            if (source->playing && source->traits->reflections) {
                changedReflecting_.push_back(slotOf(id));
            }
        }
    });
}

void World::takeInListeners(double seconds, bool restart) {
    std::array<Vec3, EARSHOT_MAX_LISTENERS> positions{};
    std::size_t count = 0;
    listeners.forEach([&](std::uint64_t id, Listener& listener) {
        Viewpoint& view = listener.viewpoint;
        listener.id = id;
        listener.seen = true;
        listener.settling = std::exchange(listener.jumped, false) || restart;
        listener.moved = view.position != listener.pose.position;
        listener.step = glm::distance(view.position, listener.pose.position);
        view.position = positions[count++] = listener.pose.position;
        view.facing =
            host.rotation((listener.thirdPerson ? listener.camera : listener.pose).rotation);
        view.fromCamera.reset();
        if (listener.thirdPerson) {
            view.fromCamera = view.position - listener.camera.position;
        }
        listener.rayEnd.moveTo(*geometry.level(), view.position);
    });
    // Reflections start from the listener's place in the air, which its search finds. A query can
    // turn them on with no source that uses pathing.
    anyPaths_ = anyPaths_ || anyReflections_;
    paths.update(geometry.level(), seenSettings_.paths, seconds, anyPaths_ || airWanted_,
                 {positions.data(), count});
    if (!anyPaths_) {
        return;
    }
    // Keep the searches up to date even while no source with pathing plays, so that the next such
    // source need not wait.
    listeners.forEach([&](std::uint64_t, Listener& listener) { placeSearch(listener); });
}

void World::placeSearch(Listener& listener) {
    const bool fresh = listener.search == nullptr;
    if (fresh) {
        listener.search = makeShared<ListenerSearch>();
    }
    // In a deterministic world, check at once whether a new source's path needs more mapping.
    // Otherwise the source reports that itself, an update later.
    if (routedSourceStarted_ && def.deterministic != 0) {
        listener.search->checkGoals();
    }
    listener.search->setLoudReach(listener.loudReach);
    const Vec3& position = listener.viewpoint.position;
    paths.place(*listener.search, position, fresh || listener.settling, [&](Vector<Vec3>& goals) {
        for (const std::uint32_t slot : playing_) {
            const SourceView& source = sources_.at(slot)->seen;
            const Placement at = place(source, position);
            if (source.traits->pathing && needsRays(source, at, seenSettings_)) {
                goals.push_back(at.position);
            }
        }
    });
}

// The field is kept up to date even while no source with reflections plays, so that the next such
// source has its reverb at once.
void World::updateReflections(const UpdateContext& context, EarshotStats& stats) {
    listeners.forEach([&](std::uint64_t, Listener& listener) {
        if (listener.echoing == nullptr) {
            listener.reverberation = makeShared<Reverberation>();
            listener.echoing = makeShared<Echoing>();
        }
        listener.reverberation->update(context, jobs, listener, changedReflecting_,
                                       Reverberation::memoryFor(seenSettings_.paths) /
                                           listeners.count());
        listener.reverberation->count(stats);
        listener.echoing->update(context, listener, changedReflecting_);
    });
}

void World::update(double seconds) {
    Stopwatch whole;
    Stopwatch stage;
    seconds = std::min(seconds, limits::timeStep);
    // An update that ran out of memory may have stopped anywhere, so the next starts afresh.
    const bool failed = std::exchange(lastUpdateFailed_, true);
    const bool restart = physics().takeChange() || failed;
    listeners.forEach(
        [&](std::uint64_t, Listener& listener) { listener.pairs.resize(sources_.slotCount()); });
    takeInEnvironments();

    EarshotStats stats{};
    const std::uint64_t levelBefore = geometry.level()->version();
    const bool objectsChanged = geometry.commit(host, seconds);
    stats.geometry_seconds = stage.lap();

    ++updateCount_;
    const bool settingsChanged = seenSettings_ != settings;
    seenSettings_ = settings;
    takeInSources(objectsChanged || restart);
    stats.results_seconds = stage.lap();
    takeInListeners(seconds, restart);
    stats.routes_seconds = stage.lap();

    const Level& level = *geometry.level();
    // The level in the host's physics engine may change at any time without notice.
    const bool levelChanged = level.version() != levelBefore || physics().enabled();
    const UpdateContext context{level,        paths.context(), seenSettings_, host,
                                sources_,     playing_,        updateCount_,  seconds,
                                levelChanged, settingsChanged};
    propagation_.run(context, listeners, stats);
    if (anyReflections_) {
        stage.lap();
        updateReflections(context, stats);
        stats.results_seconds += stage.lap();
    }

    if (def.background_slice > 0) {
        jobs.runTasks(def.background_slice);
    }

    const PathStats routing = paths.stats();
    stats.full_cells = routing.fullCells;
    stats.cut_graphs = routing.cutGraphs;
    stats.listener_searches = routing.listenerSearches;
    stats.air_boxes = routing.airBoxes;
    stats.edge_nodes = routing.edgeNodes;
    stats.tiles_built = routing.tilesBuilt;
    stats.air_seconds = routing.airSeconds;
    stats.search_seconds = routing.searchSeconds;
    stats.update_seconds = whole.lap();
    stats_ = stats;
    lastUpdateFailed_ = false;
}

PathStats World::progress() const {
    airWanted_ = true;
    PathStats stats = paths.stats();
    listeners.forEach([&](std::uint64_t, const Listener& listener) {
        if (listener.reverberation != nullptr) {
            stats.refinement = std::min(stats.refinement, listener.reverberation->progress());
        }
    });
    return stats;
}

} // namespace earshot::detail
