// A stretch of play: the calls that a game made, in their order, and its updates between them.
// Results depend on that order, and on when each thing was made, which keyframes cannot say.
#pragma once

#include "scene/model.h"

#include <string_view>
#include <variant>

namespace earshot::scene {

// Each in the order of the EARSHOT_SUBJECT_* constants.
enum class Subject : uint8_t { Settings, Volume, Material, Object, Environment, Listener, Source };
using Definition =
    std::variant<EarshotSettings, Volume, Material, Object, Environment, Listener, Source>;
constexpr uint32_t settingsTrack = 0, volumeTrack = 1;

// The keys of an entry that the game had changed by some moment. The rest stay the entry's, so
// that an edit to the scene holds throughout the recording.
struct Revision {
    KeyMask keys = 0;
    Definition values;
};

enum class Verb : uint8_t { Add, Remove, Move, Teleport, Play, Open, Set };

// One call, and the state that it left. What is not given is the entry's own.
struct Step {
    static constexpr uint32_t none = UINT32_MAX;
    static constexpr uint32_t noCarrier = none - 1;

    double time = 0;    // of the update that took it in
    uint32_t order = 0; // among all the recording's steps
    Verb verb = Verb::Add;
    bool present = false;
    std::optional<bool> on;     // playing or enabled
    std::optional<float> level; // gain or openness
    uint32_t pose = none;       // in the track's poses
    uint32_t carrier = none;    // likewise: a listener's camera, or a source's probe anchor
    uint32_t revision = none;
};

// Every step of one thing, from its creation to its removal.
struct Track {
    Subject subject = Subject::Settings;
    std::vector<Step> steps;
    std::vector<EarshotPose> poses;
    std::vector<Revision> revisions;
    // The entry's rotation to the last bit, which its degrees cannot give.
    std::optional<EarshotQuat> exactRotation;
};

struct Recording {
    struct Update {
        double time;    // the first is at 0
        double seconds; // what the game passed
        size_t steps;   // how many come before it
    };

    // How many steps come before the last update at or before `time`.
    size_t stepsBy(double time) const;

    std::vector<Track> tracks;
    std::vector<uint32_t> order;  // the track of each step
    std::vector<Update> updates;  // at least one
    uint64_t missedUpdates = 0;   // updates made before the recording starts
    size_t mappedFrom = SIZE_MAX; // the first update after the game asked for progress
};

// A point in a scene's play. Several updates of a recording may share a time.
struct Moment {
    double time = 0;
    size_t steps = 0;
};

// A thing with no track is always present, as its entry has it.
const Step& stepAt(const Recorded& thing, double time);
const Step& stepAt(const Recorded& thing, Moment moment);

std::vector<std::string_view> keysIn(Subject subject, KeyMask keys);
// 0 for a key that no revision can hold.
KeyMask maskOf(Subject subject, std::string_view key);
// Both are of one subject.
KeyMask differingKeys(const Definition& a, const Definition& b);
void copyKeys(Definition& to, const Definition& from, KeyMask keys);
// With every key at its default.
Definition blankDefinition(Subject subject);

// The entry with the keys of the step's revision. If there is one, the result is held in `copy`.
template <typename Entry>
const Entry& revised(const Entry& entry, const Recorded& thing, const Step& step,
                     std::optional<Entry>& copy) {
    if (step.revision == Step::none) {
        return entry;
    }
    const Revision& revision = thing.life->revisions[step.revision];
    Definition result = entry;
    copyKeys(result, revision.values, revision.keys & ~thing.heldKeys);
    return copy.emplace(std::get<Entry>(std::move(result)));
}

// Calls visit(subject, index, recorded) for the settings, the volume and every entry, in the order
// of Subject, so that a thing comes after those that it can name.
template <typename SceneType, typename Visit> void forEachThing(SceneType& scene, Visit visit) {
    const auto each = [&](Subject subject, auto& entries) {
        for (size_t index = 0; index < entries.size(); ++index) {
            visit(subject, index, entries[index].recorded);
        }
    };
    visit(Subject::Settings, size_t{0}, scene.recordedSettings);
    visit(Subject::Volume, size_t{0}, scene.recordedVolume);
    each(Subject::Material, scene.materials);
    each(Subject::Object, scene.objects);
    each(Subject::Environment, scene.environments);
    each(Subject::Listener, scene.listeners);
    each(Subject::Source, scene.sources);
}

} // namespace earshot::scene
