// The game thread's side of a voice. It times each result, works out its delays, pans it, and posts
// it to the audio thread.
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
    std::optional<double> time; // the world's time in that result
    Sound sound;
    Delays delays;
};

// Panning is done on the game thread because, on the audio thread, it would all land in the one
// block after each game frame, however short that block is.
class VoiceControl {
public:
    VoiceControl(const VoiceOptions& options, const ControlContext& context);

    // `now` is the frame at which the voice's next block starts, by the voice's own count.
    void give(const GivenSound& given, double now, ControlContext& context,
              Mailbox<PostedSounds>& mailbox);
    // Keeps a voice that gets no more results moving with time and the listener. Returns false if
    // there was nothing new to post.
    bool carryOn(double now, ControlContext& context, Mailbox<PostedSounds>& mailbox);
    // Whether the voice would cut to `sound` rather than glide to it.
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
    // The last delay line is in use. The audio thread may still be reading any earlier one.
    Vector<std::shared_ptr<History>> histories_;
    History* history_ = nullptr;
    float historyHolds_ = 0; // frames of delay
};

} // namespace earshot::detail
