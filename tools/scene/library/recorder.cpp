#include "scene/library/recorder.h"

#include "scene/library/journal_writer.h"

#include <cstdio>
#include <utility>

namespace earshot::scene {
namespace {

// Kept free, for a new block and for what one change adds before the budget is looked at again.
constexpr size_t spareBytes = 4 * Journal::blockChanges * sizeof(Change);

Change changeOf(const EarshotChange& told) {
    return {told.id,
            told.pose,
            told.value,
            static_cast<uint8_t>(told.subject),
            static_cast<uint8_t>(told.kind),
            false,
            false,
            false};
}

EarshotMeshDef trianglesOf(const EarshotWorld* world, uint64_t object) {
    EarshotMeshDef def;
    earshot_mesh_def_init(&def, sizeof def);
    check(earshot_object_get_mesh(world, {object}, &def));
    return def;
}

} // namespace

void* CountedMemory::do_allocate(size_t size, size_t /*alignment*/) {
    void* block = ::operator new(size);
    bytes_ += size + overhead;
    return block;
}

void CountedMemory::do_deallocate(void* block, size_t size, size_t /*alignment*/) {
    ::operator delete(block);
    bytes_ -= size + overhead;
}

Recorder::Recorder(EarshotWorld* world, size_t budgetBytes, Warn warn)
    : world_(world), budget_(budgetBytes), taker_(world), held_(std::make_unique<Held>(&memory_)) {
    if (const EarshotStatus status = earshot_private_watch(world, earshotWatchRelease, watch, this);
        status != EARSHOT_OK) {
        throw StatusError(status, earshot_last_error());
    }
    if (!held_) {
        earshot_private_watch(world, earshotWatchRelease, nullptr, this);
        throw StatusError(status_, cause_.data());
    }
    warn_ = std::move(warn);
}

Recorder::~Recorder() {
    if (world_ != nullptr) {
        earshot_private_watch(world_, earshotWatchRelease, nullptr, this);
    }
}

void Recorder::stop(EarshotStatus status, const char* cause) noexcept {
    held_.reset();
    status_ = status;
    std::snprintf(cause_.data(), cause_.size(), "recording has stopped: %s", cause);
    try {
        if (warn_ && world_ != nullptr) {
            warn_(cause_.data());
        }
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the stats and a save say it
    }
}

void Recorder::watch(void* user, const EarshotChange* change) noexcept {
    Recorder& self = *static_cast<Recorder*>(user);
    if (change->subject == EARSHOT_SUBJECT_WORLD && change->kind == EARSHOT_CHANGE_DESTROYED) {
        self.world_ = nullptr;
        self.stop(EARSHOT_INVALID_ID, "its world was destroyed");
    }
    try {
        if (self.held_) {
            self.take(*change);
        }
    } catch (const StatusError& error) {
        self.stop(error.status, error.what());
    } catch (const std::bad_alloc&) {
        self.stop(EARSHOT_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        self.stop(EARSHOT_INTERNAL_ERROR, error.what());
    }
}

// Drops the oldest play until `bytes` more would fit, and says whether they do.
bool Recorder::makeRoom(size_t bytes) {
    Journal& journal = held_->journal;
    const auto fits = [&] { return memory_.bytes() + bytes + spareBytes <= budget_; };
    while (!journal.isEmpty() && (!fits() || journal.isTooLongToSave())) {
        journal.dropOldest();
    }
    return fits();
}

// Returns the journal, with room for one more change.
Journal& Recorder::openJournal() {
    Journal& journal = held_->journal;
    if (journal.isBlockFull()) {
        if (!makeRoom(0)) {
            throw StatusError(EARSHOT_LIMIT_EXCEEDED,
                              "what the world holds does not fit the memory_budget of " +
                                  std::to_string(budget_ >> 20) + " MB");
        }
        journal.startBlock();
    }
    return journal;
}

void Recorder::take(const EarshotChange& change) {
    if (change.subject == EARSHOT_SUBJECT_WORLD) {
        takeFromWorld(change);
        return;
    }
    switch (change.kind) {
    case EARSHOT_CHANGE_MOVED:
    case EARSHOT_CHANGE_TELEPORTED:
    case EARSHOT_CHANGE_PLAYING:
    case EARSHOT_CHANGE_OPENNESS:
        openJournal().add(changeOf(change));
        return;
    case EARSHOT_CHANGE_LOSING_MESH:
        letGoOfMesh(change.id);
        return;
    case EARSHOT_CHANGE_CREATED:
    case EARSHOT_CHANGE_SET:
        define(change);
        break;
    case EARSHOT_CHANGE_DESTROYED:
        held_->latest.at(change.subject).erase(change.id);
        openJournal().add(changeOf(change));
        break;
    default:
        return;
    }
    makeRoom(std::exchange(meshLost_, false) ? budget_ : 0);
}

void Recorder::takeFromWorld(const EarshotChange& change) {
    if (change.kind == EARSHOT_CHANGE_UPDATED) {
        openJournal().addUpdate(change.value);
        makeRoom(0);
    } else if (change.kind == EARSHOT_CHANGE_CREATED) {
        updatesBefore_ = static_cast<uint64_t>(change.value);
    } else if (change.kind == EARSHOT_CHANGE_PROGRESS_ASKED &&
               !std::exchange(progressAsked_, true)) {
        openJournal().add(changeOf(change));
    }
}

void Recorder::define(const EarshotChange& change) {
    const Reading reading = taker_.take(static_cast<Subject>(change.subject), change.id);
    SharedSnapshot& latest = held_->latest.at(change.subject)[change.id];
    Change noted = changeOf(change);
    noted.value = reading.level;
    noted.on = reading.on;
    noted.hasCarrier = reading.carrier.has_value();
    noted.redefines = !latest || latest->bytes != taker_.bytes();
    if (noted.redefines) {
        makeRoom(taker_.bytes().size());
        Snapshot fresh{std::pmr::string(taker_.bytes(), &memory_), latest ? latest->mesh : nullptr};
        if (reading.mesh != 0 && (!fresh.mesh || fresh.mesh->id != reading.mesh)) {
            fresh.mesh = meshOf(change.id, reading.mesh);
            ++fresh.mesh->users;
        }
        latest = std::allocate_shared<Snapshot>(std::pmr::polymorphic_allocator<Snapshot>(&memory_),
                                                std::move(fresh));
        openJournal().add(noted, latest);
    } else {
        openJournal().add(noted);
    }
    if (reading.carrier) {
        openJournal().add(
            {change.id, *reading.carrier, 0, noted.subject, Change::carried, false, false, false});
    }
}

std::shared_ptr<KeptMesh> Recorder::meshOf(uint64_t object, uint64_t mesh) {
    // One that nothing refers to any more takes itself out of the table.
    struct Listed : KeptMesh {
        Listed(uint64_t meshId, const EarshotMeshDef& def, CountedMemory* memory, Held* owner)
            : KeptMesh(meshId, def, memory), table(owner->meshes) {}
        ~Listed() { table.erase(id); }
        Listed(const Listed&) = delete;
        Listed& operator=(const Listed&) = delete;

        decltype(Held::meshes)& table;
    };
    std::shared_ptr<KeptMesh> kept = held_->meshes[mesh].lock();
    if (!kept) {
        kept = std::allocate_shared<Listed>(std::pmr::polymorphic_allocator<Listed>(&memory_), mesh,
                                            trianglesOf(world_, object), &memory_, held_.get());
        held_->meshes[mesh] = kept;
    }
    return kept;
}

void Recorder::letGoOfMesh(uint64_t object) {
    KeptMesh& mesh = *held_->latest[EARSHOT_SUBJECT_OBJECT].at(object)->mesh;
    if (--mesh.users > 0 || mesh.copied) {
        return;
    }
    const EarshotMeshDef def = trianglesOf(world_, object);
    if (makeRoom(KeptMesh::bytesToCopy(def))) {
        mesh.copy(def);
    } else {
        meshLost_ = true;
    }
}

EarshotRecorderStats Recorder::stats() const {
    EarshotRecorderStats stats{};
    stats.status = status_;
    stats.memory = memory_.bytes();
    if (held_) {
        const Journal::Span kept = held_->journal.held(), dropped = held_->journal.dropped();
        stats.updates = kept.updates;
        stats.seconds = kept.seconds;
        stats.dropped_updates = dropped.updates;
        stats.dropped_seconds = dropped.seconds;
    }
    return stats;
}

void Recorder::save(const std::string& path) const {
    if (!held_) {
        throw StatusError(status_, cause_.data());
    }
    std::unordered_map<uint64_t, uint64_t> userOf; // an object for each mesh in the world
    for (const auto& [object, snapshot] : held_->latest[EARSHOT_SUBJECT_OBJECT]) {
        userOf[snapshot->mesh->id] = object;
    }
    const auto triangles = [&](const KeptMesh& mesh) {
        return mesh.copied ? mesh.definition() : trianglesOf(world_, userOf.at(mesh.id));
    };
    writeJournal(held_->journal, {world_, updatesBefore_, triangles}, path);
}

} // namespace earshot::scene
