#pragma once

#include "render/control/panner.h"
#include "render/control/result_clock.h"
#include "render/control/sound_log.h"
#include "render/voices/mailbox.h"

namespace earshot::detail {

struct VoiceOptions {
    bool propagationDelay;
    float longestDelay; // seconds
    bool separate;
};

// What the game thread needs to pan any voice.
struct ControlContext {
    ControlContext(const Layout& layout, float sampleRate)
        : panner(layout, sampleRate), rate(sampleRate), longestLag(layout.longestLag * rate) {}

    Panner panner;
    float rate;
    float longestLag;           // frames
    ListenerPose listener;      // from the latest result that had a pose
    std::optional<double> time; // of that result
    Sound sound;
    Delays delays;
};

// One voice on the game thread, where its sounds are panned. On the audio thread, that work would
// all land in the one block after a game's frame, however short that block is.
class VoiceControl {
public:
    VoiceControl(const VoiceOptions& options, const ControlContext& context);

    // `now` is the frame of the voice's own that its next block starts at.
    void give(const GivenSound& given, double now, ControlContext& context,
              Mailbox<PostedSounds>& mailbox);
    // For a voice that gets no more results. False if it had nothing new to post.
    bool carryOn(double now, ControlContext& context, Mailbox<PostedSounds>& mailbox);
    // Whether that sound would be cut to, not glided to.
    bool jumpsTo(const Sound& sound) const { return !posted_ || log_.breaksWith(sound); }

private:
    void post(const ListenerPose& listener, const ResultClock::Moment& moment,
              ControlContext& context, Mailbox<PostedSounds>& mailbox);
    void pan(const Sound& sound, DelayTracker& tracker, double step, ControlContext& context,
             PannedSound& panned);
    void growHistory(float delay, const ControlContext& context);

    DelayOptions options_;
    ResultClock clock_;
    SoundLog log_;
    DelayTracker tracker_;
    ListenerPose postedFor_;
    bool posted_ = false; // false if memory ran out before the newest sound was posted
    // The last is in use. The audio thread may still be reading any before it.
    Vector<std::shared_ptr<History>> histories_;
    History* history_ = nullptr;
    float historyHolds_ = 0; // frames of delay
};

} // namespace earshot::detail
