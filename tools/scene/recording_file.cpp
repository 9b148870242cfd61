#include "scene/recording_file.h"

#include "scene/files.h"
#include "scene/format.h"
#include "scene/input_limits.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <limits>
#include <utility>

namespace earshot::scene {
namespace {

constexpr std::string_view recordingHeader = "earshot recording 1";

std::string subjectWord(Subject subject) {
    return std::string(format::subjects.at(static_cast<size_t>(subject)));
}

class RecordingReader {
public:
    explicit RecordingReader(std::string path) : path_(std::move(path)) {}

    Recording read(std::string_view text) {
        if (takeLine(text); rest_ != recordingHeader) {
            throw Error(path_ + ": it does not start with " + inQuotes(recordingHeader));
        }
        size_t line = 2;
        try {
            for (; !text.empty() && (takeLine(text), rest_ != "end"); ++line) {
                readLine();
                if (!rest_.empty()) {
                    throw Error(inQuotes(rest_) + " is left over");
                }
            }
            if (rest_ != "end" || result_.updates.empty()) {
                throw Error("the recording is cut short");
            }
            if (!waiting_.empty()) {
                throw Error("no update follows the last calls");
            }
        } catch (const Error& error) {
            throw Error(path_ + ":" + std::to_string(line) + ": " + error.what());
        }
        return std::move(result_);
    }

private:
    void takeLine(std::string_view& text) {
        const size_t end = std::min(text.find('\n'), text.size());
        rest_ = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }

    std::string_view word() {
        const size_t end = std::min(rest_.find(' '), rest_.size());
        const std::string_view taken = rest_.substr(0, end);
        rest_.remove_prefix(std::min(end + 1, rest_.size()));
        return taken;
    }

    template <typename Number> Number number(Number least, Number most) {
        const std::string_view text = word();
        Number value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size() ||
            !(value >= least && value <= most)) {
            throw Error(inQuotes(text) + " must be a number from " +
                        numberText(static_cast<double>(least)) + " to " +
                        numberText(static_cast<double>(most)));
        }
        return value;
    }

    EarshotQuat rotation() {
        constexpr float most = std::numeric_limits<float>::max();
        return {number(-most, most), number(-most, most), number(-most, most), number(-most, most)};
    }

    uint32_t addPose(Track& track) {
        constexpr double most = limits::coordinate;
        track.poses.push_back(
            {{number(-most, most), number(-most, most), number(-most, most)}, rotation()});
        return static_cast<uint32_t>(track.poses.size() - 1);
    }

    uint32_t addRevision(Track& track) {
        Revision revision{0, blankDefinition(track.subject)};
        while (!rest_.empty() && rest_[0] != '{') {
            const std::string_view key = word();
            if (maskOf(track.subject, key) == 0) {
                throw Error("unknown key " + inQuotes(key) +
                            suggestion(key, keysIn(track.subject, ~KeyMask{0})));
            }
            revision.keys |= maskOf(track.subject, key);
        }
        parseDefinition(std::string(std::exchange(rest_, {})), revision.values);
        if (auto* object = std::get_if<Object>(&revision.values); object && !object->mesh.empty()) {
            object->mesh = std::filesystem::absolute(pathBeside(path_, object->mesh)).string();
        }
        track.revisions.push_back(std::move(revision));
        return static_cast<uint32_t>(track.revisions.size() - 1);
    }

    void readUpdate() {
        const double seconds = number(0.0, limits::seconds);
        const double time = result_.updates.empty() ? 0 : result_.updates.back().time + seconds;
        if (time > limits::seconds) {
            throw Error("it is over the limit of " + numberText(limits::seconds) + " seconds");
        }
        for (const auto& [track, step] : waiting_) {
            result_.tracks[track].steps[step].time = time;
        }
        waiting_.clear();
        result_.updates.push_back({time, seconds, result_.order.size()});
    }

    void addStep(uint32_t track, Step step) {
        std::vector<Step>& steps = result_.tracks[track].steps;
        step.order = static_cast<uint32_t>(result_.order.size());
        waiting_.emplace_back(track, steps.size());
        steps.push_back(step);
        result_.order.push_back(track);
    }

    void readAdd() {
        const auto next = static_cast<uint32_t>(result_.tracks.size());
        number(next, next);
        const std::string_view name = word();
        const size_t subject = std::find(format::subjects.begin(), format::subjects.end(), name) -
                               format::subjects.begin();
        if (subject == format::subjects.size()) {
            throw Error("unknown kind " + inQuotes(name) +
                        suggestion(name, {format::subjects.begin(), format::subjects.end()}));
        }
        result_.tracks.emplace_back().subject = static_cast<Subject>(subject);
        Step step;
        step.present = true;
        addStep(next, step);
    }

    void readLine() {
        const std::string_view verb = word();
        if (verb == "update") {
            readUpdate();
        } else if (verb == "add") {
            readAdd();
        } else if (verb == "map") {
            result_.mappedFrom = std::min(result_.mappedFrom, result_.updates.size());
        } else if (verb == "missed") {
            result_.missedUpdates = number(uint64_t{0}, UINT64_MAX);
        } else if (!verb.empty()) {
            readCall(verb);
        }
    }

    void readCall(std::string_view verb) {
        const uint32_t index = number(0U, UINT32_MAX);
        if (index >= result_.tracks.size() || !result_.tracks[index].steps.back().present) {
            throw Error("track " + std::to_string(index) + " is not there at this point");
        }
        Track& track = result_.tracks[index];
        const bool object = track.subject == Subject::Object;
        const bool source = track.subject == Subject::Source;
        const bool listener = track.subject == Subject::Listener;
        Step step = track.steps.back();
        step.verb = Verb::Set;
        if (verb == "move" && (object || source || listener)) {
            step.verb = Verb::Move;
            step.pose = addPose(track);
        } else if (verb == "teleport" && (source || listener)) {
            step.verb = Verb::Teleport;
            step.pose = addPose(track);
        } else if (verb == "turn" && (object || source || listener)) {
            track.exactRotation = rotation();
            return;
        } else if ((verb == "play" && source) || (verb == "enable" && object)) {
            step.verb = source ? Verb::Play : Verb::Set;
            step.on = number(0, 1) == 1;
        } else if (verb == "open" && object) {
            step.verb = Verb::Open;
            step.level = number(0.0F, 1.0F);
        } else if (verb == "gain" && source) {
            step.level = number(0.0F, 1e6F);
        } else if (verb == "carry" && (source || listener)) {
            step.carrier = rest_.empty() ? Step::noCarrier : addPose(track);
        } else if (verb == "revise" && !listener) {
            step.revision = addRevision(track);
        } else if (verb == "remove" && track.subject >= Subject::Material) {
            step.verb = Verb::Remove;
            step.present = false;
        } else if (verb != "set") {
            throw Error(inQuotes(verb) + " is no call for this " + subjectWord(track.subject));
        }
        addStep(index, step);
    }

    std::string path_;
    std::string_view rest_; // of the line
    Recording result_;
    std::vector<std::pair<uint32_t, size_t>> waiting_; // steps whose update is still to come
};

} // namespace

void attachRecording(Scene& scene) {
    const std::string path = resolvePath(scene, scene.recordingPath);
    const auto recording = within(scene.path + ": recording", [&] {
        return std::make_shared<const Recording>(
            RecordingReader(path).read(decodeText(readFile(path, limits::recordingBytes), path)));
    });
    scene.recordedSettings.track = settingsTrack;
    scene.recordedVolume.track = volumeTrack;
    const std::vector<Track>& tracks = recording->tracks;
    std::vector<bool> taken(tracks.size());
    forEachThing(scene, [&](Subject subject, size_t, Recorded& thing) {
        if (!thing.track) {
            return;
        }
        const uint32_t track = *thing.track;
        const bool fits = track < tracks.size() && tracks[track].subject == subject;
        if (!fits || taken[track]) {
            throw Error(
                scene.path + ": track " + std::to_string(track) +
                (fits ? " is given twice" : " is no " + subjectWord(subject) + "'s in " + path));
        }
        taken[track] = true;
        thing.life = {recording, &tracks[track]};
    });
    scene.recording = recording;
}

RecordingText::RecordingText(uint64_t missedUpdates) : text_(recordingHeader) {
    if (missedUpdates > 0) {
        text_ += "\nmissed";
        put(missedUpdates);
    }
}

// The shortest digits that read back as the same values.
template <typename... Numbers> void RecordingText::put(Numbers... numbers) {
    std::array<char, 32 * sizeof...(numbers)> digits;
    char* end = digits.data();
    ((*end = ' ', end = std::to_chars(end + 1, end + 32, numbers).ptr), ...);
    text_.append(digits.data(), end);
}

void RecordingText::putPose(const EarshotPose& pose) {
    const auto& [at, turn] = pose;
    put(at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w);
}

void RecordingText::start(const char* verb, uint32_t track) {
    text_.append("\n").append(verb);
    put(track);
}

void RecordingText::add(uint32_t track, Subject subject) {
    start("add", track);
    text_.append(" ").append(subjectWord(subject));
}

void RecordingText::turn(uint32_t track, EarshotQuat rotation) {
    start("turn", track);
    put(rotation.x, rotation.y, rotation.z, rotation.w);
}

void RecordingText::move(uint32_t track, const EarshotPose& pose, bool teleport) {
    start(teleport ? "teleport" : "move", track);
    putPose(pose);
}

void RecordingText::setValue(const char* verb, uint32_t track, float value) {
    start(verb, track);
    put(value);
}

void RecordingText::carry(uint32_t track, const std::optional<EarshotPose>& carrier) {
    start("carry", track);
    if (carrier) {
        putPose(*carrier);
    }
}

void RecordingText::revise(uint32_t track, const Definition& values, KeyMask keys) {
    const auto subject = static_cast<Subject>(values.index());
    Definition written = blankDefinition(subject);
    copyKeys(written, values, keys);
    const std::string json = formatDefinition(written);
    written = blankDefinition(subject);
    within("not saved", [&] { parseDefinition(json, written); });
    start("revise", track);
    for (const std::string_view key : keysIn(subject, keys)) {
        text_.append(" ").append(key);
    }
    text_.append(" ").append(json);
}

void RecordingText::update(double seconds) {
    text_ += "\nupdate";
    put(seconds);
}

} // namespace earshot::scene
