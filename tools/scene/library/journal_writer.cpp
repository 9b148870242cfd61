#include "scene/library/journal_writer.h"

#include "scene/input_limits.h"
#include "scene/library/mesh_folder.h"
#include "scene/recording_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

namespace earshot::scene {
namespace {

bool samePose(const EarshotPose& a, const EarshotPose& b) {
    return std::memcmp(&a, &b, sizeof a) == 0; // NOLINT(bugprone-suspicious-memory-comparison)
}

class JournalWriter {
public:
    JournalWriter(const Journal& journal, const JournalContext& context, const std::string& path)
        : journal_(journal), context_(context), describer_(context.world), folder_(path),
          text_(context.updatesBefore + journal.dropped().updates) {
        scene_.path = path;
    }

    void write() {
        addStart();
        uint64_t updatesLeft = journal_.held().updates;
        const bool still = updatesLeft == 0;
        journal_.forEach([&](const Change& change, const SharedSnapshot& snapshot) {
            if (still || updatesLeft > 0) {
                take(change, snapshot);
                updatesLeft -= change.kind == EARSHOT_CHANGE_UPDATED ? 1 : 0;
            }
        });
        if (still) {
            update(0);
        }
        const std::string text = text_.finish();
        if (text.size() > limits::recordingBytes) {
            throw Error(scene_.path + ": not saved: the recording is over the limit of " +
                        std::to_string(limits::recordingBytes) + " bytes");
        }
        scene_.recordingPath = folder_.write(text, ".recording");
        requireSceneName(scene_.path);
        saveScene(scene_, scene_.path);
        folder_.keep();
    }

private:
    struct Thing {
        Subject subject = Subject::Settings;
        uint32_t track = 0;
        std::string name;
        ThingState state;
        // As the first update saw it. Until then changes go into the entry, and make no lines.
        std::optional<Definition> entry;
        KeyMask revisedKeys = 0;
    };

    void addStart() {
        for (size_t subject = 0; subject < things_.size(); ++subject) {
            std::vector<std::pair<uint64_t, const ThingState*>> oldest;
            for (const auto& [id, state] : journal_.start()[subject]) {
                oldest.emplace_back(id, &state);
            }
            std::sort(oldest.begin(), oldest.end(),
                      [](auto& a, auto& b) { return a.second->birth < b.second->birth; });
            for (const auto& [id, state] : oldest) {
                add(static_cast<Subject>(subject), id, *state);
            }
        }
        if (journal_.startsMapped()) {
            text_.mapAir();
        }
    }

    void add(Subject subject, uint64_t id, const ThingState& state) {
        Thing& thing = things_[static_cast<size_t>(subject)][id];
        thing.subject = subject;
        thing.track = tracks_++;
        thing.state = state;
        thing.name = describer_.takeName(
            subject, id, unpack(subject, *state.snapshot, describer_).label.c_str());
        unseen_.emplace_back(subject, id);
        text_.add(thing.track, subject);
        if (state.carrier) {
            carry(thing);
        }
    }

    EarshotPose inScene(const EarshotPose& pose) const {
        return {pose.position, describer_.toScene().pose(pose).rotation};
    }

    void carry(const Thing& thing) {
        const std::optional<EarshotPose>& carrier = thing.state.carrier;
        text_.carry(thing.track, carrier ? std::optional(inScene(*carrier)) : std::nullopt);
    }

    // The vertices keep the game's units, which go into the scale. The world then works out the
    // same transform as it did in the game, and no vertex is rounded.
    void setMesh(Object& object, const KeptMesh& kept) {
        const double units = describer_.unitsPerMetre();
        const Vec3 scale{object.scale.x / units, object.scale.y / units, object.scale.z / units};
        const auto [least, most] =
            std::minmax({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
        if (least >= 1 / limits::scale && most <= limits::scale) {
            object.scale = scale;
        } else {
            object.frame.metresPerUnit = 1 / units;
        }
        const auto [file, isNew] = meshFiles_.try_emplace(kept.id);
        if (isNew) {
            EarshotMeshDef def = context_.trianglesOf(kept);
            def.materials = kept.materials.data();
            def.material_count = static_cast<uint32_t>(kept.materials.size());
            file->second =
                folder_.write(describer_.describe(def, describer_.toScene().withoutUnits()));
        }
        object.mesh = file->second;
        object.frame = object.mesh.empty() ? MeshFrame() : object.frame;
    }

    Definition definitionOf(const Thing& thing) {
        Definition definition = unpack(thing.subject, *thing.state.snapshot, describer_).definition;
        if (auto* object = std::get_if<Object>(&definition)) {
            setMesh(*object, *thing.state.snapshot->mesh);
        }
        return definition;
    }

    template <typename Entry> Entry& addEntry(std::vector<Entry>& entries, const Thing& thing) {
        Entry& entry = entries.emplace_back(std::get<Entry>(thing.entry.value()));
        entry.name = thing.name;
        entry.recorded.track = thing.track;
        if constexpr (std::is_base_of_v<Motion, Entry>) {
            const EarshotPose pose = inScene(thing.state.pose);
            setPose(entry, pose);
            if (!samePose(pose, {pose.position, quatFromDegrees(entry.rotation)})) {
                text_.turn(thing.track, pose.rotation);
            }
        }
        return entry;
    }

    void makeEntry(Thing& thing) {
        const Definition& definition = thing.entry.emplace(definitionOf(thing));
        const ThingState& state = thing.state;
        if (thing.subject == Subject::Settings) {
            scene_.settings = std::get<EarshotSettings>(definition);
        } else if (thing.subject == Subject::Volume) {
            scene_.volume = std::get<Volume>(definition);
        } else if (thing.subject == Subject::Material) {
            addEntry(scene_.materials, thing);
        } else if (thing.subject == Subject::Environment) {
            addEntry(scene_.environments, thing);
        } else if (thing.subject == Subject::Object) {
            Object& object = addEntry(scene_.objects, thing);
            object.openness = state.level;
            object.enabled = state.on;
        } else if (thing.subject == Subject::Source) {
            Source& source = addEntry(scene_.sources, thing);
            source.gain = state.level;
            source.playing = state.on;
        } else if (Listener& listener = addEntry(scene_.listeners, thing); state.carrier) {
            setPose(listener.camera.emplace(), inScene(*state.carrier));
        }
    }

    // Writes a `revise` line if the thing's definition has changed, and returns whether it did.
    bool revise(Thing& thing) {
        Definition now = definitionOf(thing);
        const KeyMask keys = differingKeys(now, thing.entry.value());
        if ((keys | std::exchange(thing.revisedKeys, keys)) == 0) {
            return false;
        }
        if (auto* object = std::get_if<Object>(&now)) {
            object->mesh = std::filesystem::path(object->mesh).filename().string(); // it is beside
        }
        text_.revise(thing.track, now, keys);
        return true;
    }

    // A `_set` call wakes a thing even if it changes nothing, so it always leaves a line.
    void set(Thing& thing, const Change& change, const ThingState& before) {
        const ThingState& now = thing.state;
        const bool isSource = thing.subject == Subject::Source;
        bool isSet = now.carrier.has_value(); // its line comes next
        if (before.carrier && !now.carrier) {
            carry(thing);
            isSet = true;
        }
        if (thing.entry) {
            if (!samePose(before.pose, now.pose)) {
                text_.move(thing.track, inScene(now.pose), false);
            }
            if (before.on != now.on) {
                isSource ? text_.play(thing.track, now.on) : text_.enable(thing.track, now.on);
            }
            if (before.level != now.level) {
                isSource ? text_.gain(thing.track, now.level) : text_.open(thing.track, now.level);
                isSet = isSet || isSource;
            }
            isSet = (change.redefines && revise(thing)) || isSet;
        }
        if (!isSet) {
            text_.set(thing.track);
        }
    }

    void remove(Thing& thing, uint64_t id) {
        if (!thing.entry) {
            makeEntry(thing);
        }
        text_.remove(thing.track);
        things_[static_cast<size_t>(thing.subject)].erase(id);
    }

    void update(double seconds) {
        for (const auto& [subject, id] : std::exchange(unseen_, {})) {
            auto& things = things_[static_cast<size_t>(subject)];
            if (const auto found = things.find(id); found != things.end()) {
                makeEntry(found->second);
            }
        }
        text_.update(seconds);
    }

    void take(const Change& change, const SharedSnapshot& snapshot) {
        if (change.kind == EARSHOT_CHANGE_UPDATED) {
            update(change.value);
        } else if (change.kind == EARSHOT_CHANGE_PROGRESS_ASKED) {
            text_.mapAir();
        } else if (change.kind == EARSHOT_CHANGE_CREATED) {
            ThingState state;
            state.take(change, snapshot);
            add(static_cast<Subject>(change.subject), change.id, state);
        } else {
            takeFor(things_.at(change.subject).at(change.id), change, snapshot);
        }
    }

    void takeFor(Thing& thing, const Change& change, const SharedSnapshot& snapshot) {
        const ThingState before = thing.state;
        thing.state.take(change, snapshot);
        if (change.kind == EARSHOT_CHANGE_DESTROYED) {
            remove(thing, change.id);
        } else if (change.kind == EARSHOT_CHANGE_SET) {
            set(thing, change, before);
        } else if (change.kind == Change::carried) {
            carry(thing);
        } else if (!thing.entry) {
            return;
        } else if (change.kind == EARSHOT_CHANGE_PLAYING) {
            text_.play(thing.track, thing.state.on);
        } else if (change.kind == EARSHOT_CHANGE_OPENNESS) {
            text_.open(thing.track, thing.state.level);
        } else {
            text_.move(thing.track, inScene(change.pose), change.kind == EARSHOT_CHANGE_TELEPORTED);
        }
    }

    const Journal& journal_;
    const JournalContext& context_;
    Describer describer_;
    MeshFolder folder_;
    RecordingText text_;
    Scene scene_;
    std::array<std::unordered_map<uint64_t, Thing>, EARSHOT_SUBJECT_WORLD> things_; // now there
    std::vector<std::pair<Subject, uint64_t>> unseen_; // made since the last update
    std::map<uint64_t, std::string> meshFiles_;        // by the mesh's id
    uint32_t tracks_ = 0;
};

} // namespace

void writeJournal(const Journal& journal, const JournalContext& context, const std::string& path) {
    JournalWriter(journal, context, path).write();
}

} // namespace earshot::scene
