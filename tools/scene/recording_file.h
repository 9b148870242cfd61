// A recording's own file, which a scene names: a line for each call. docs/scene-file.md lists them.
// It is not JSON, since a minute of play can hold a million poses.
#pragma once

#include "scene/recording.h"

namespace earshot::scene {

// Reads the file that the scene names, and gives each entry its track. Throws Error.
void attachRecording(Scene& scene);

// Builds a file's text, line by line.
class RecordingText {
public:
    explicit RecordingText(uint64_t missedUpdates);

    void add(uint32_t track, Subject subject);
    void remove(uint32_t track) { start("remove", track); }
    void turn(uint32_t track, EarshotQuat rotation);
    void move(uint32_t track, const EarshotPose& pose, bool teleport);
    void play(uint32_t track, bool playing) { setValue("play", track, playing ? 1 : 0); }
    void open(uint32_t track, float openness) { setValue("open", track, openness); }
    // These five each stand for a `_set` call.
    void set(uint32_t track) { start("set", track); }
    void enable(uint32_t track, bool enabled) { setValue("enable", track, enabled ? 1 : 0); }
    void gain(uint32_t track, float gain) { setValue("gain", track, gain); }
    void carry(uint32_t track, const std::optional<EarshotPose>& carrier);
    // Throws Error for values that no file may hold.
    void revise(uint32_t track, const Definition& values, KeyMask keys);
    void mapAir() { text_ += "\nmap"; }
    void update(double seconds);

    std::string finish() { return std::move(text_ += "\nend\n"); }

private:
    void start(const char* verb, uint32_t track);
    void setValue(const char* verb, uint32_t track, float value);
    template <typename... Numbers> void put(Numbers... numbers);
    void putPose(const EarshotPose& pose);

    std::string text_;
};

} // namespace earshot::scene
