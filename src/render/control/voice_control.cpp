#include "render/control/voice_control.h"

#include "render/flush_denormals.h"
#include "render/voices/voice.h"

namespace earshot::detail {

VoiceControl::VoiceControl(const VoiceOptions& options, const ControlContext& context)
    : options_{context.rate, options.propagationDelay,
               std::ceil(options.longestDelay * context.rate),
               options.propagationDelay ? 1 : context.panner.leastDelay()},
      clock_(context.rate), log_(options.propagationDelay ? options.longestDelay : 0),
      tracker_(options_) {
    if (options_.least > 0) {
        growHistory(options_.least + (options_.propagation ? options_.longest : 0), context);
    }
}

void VoiceControl::growHistory(float delay, const ControlContext& context) {
    const float besides = context.longestLag + Voice::curveFrames + 1;
    histories_.push_back(makeShared<History>(static_cast<std::size_t>(delay + besides)));
    history_ = histories_.back().get();
    historyHolds_ = static_cast<float>(history_->longestDelay()) - besides + 1;
}

void VoiceControl::pan(const Sound& sound, DelayTracker& tracker, double step,
                       ControlContext& context, PannedSound& panned) {
    tracker.follow(sound, step, context.delays);
    // With no propagation delay, a voice's delay line only has to hold its echoes. It is kept
    // longer than they need, so that a receding echo never reaches its end.
    constexpr float leastAhead = 1.25F, newlyAhead = 1.5F;
    const float most = options_.least + options_.longest;
    if (std::min(leastAhead * context.delays.longest, most) > historyHolds_) {
        growHistory(std::min(newlyAhead * context.delays.longest, most), context);
    }
    panned.longestDelay = context.delays.longest;
    context.panner.pan(sound, context.delays,
                       sound.listener.known ? sound.listener.axes : context.listener.axes, panned);
}

void VoiceControl::post(const ListenerPose& listener, const ResultClock::Moment& moment,
                        ControlContext& context, Mailbox<PostedSounds>& mailbox) {
    const FlushDenormals flush;
    PostedSounds& posted = mailbox.draft();
    const Sound& sound = log_.arriving(listener, context.sound);
    pan(sound, tracker_, moment.step, context, posted.now);
    posted.now.frame = moment.frame;
    posted.laterAfter = 0;
    if (log_.behind()) {
        // Wait this long after the newest sound is due, so that a late result is not mistaken for
        // the end of results.
        constexpr float graceSeconds = 0.3F;
        posted.laterAfter =
            static_cast<std::size_t>(context.delays.longest + graceSeconds * options_.rate);
        DelayTracker resting = tracker_.restarted();
        pan(log_.newest(), resting, 0, context, posted.later);
        posted.later.history = history_;
        posted.now.longestDelay = std::max(posted.now.longestDelay, posted.later.longestDelay);
    }
    posted.now.history = history_;
    mailbox.postDraft();
    postedFor_ = listener;
    posted_ = true;
}

void VoiceControl::give(const GivenSound& given, double now, ControlContext& context,
                        Mailbox<PostedSounds>& mailbox) {
    const bool repeats = posted_ && log_.newest() == given.sound;
    if (repeats && clock_.repeats(given.time)) {
        return;
    }
    const ResultClock::Moment moment = clock_.next(given.time, now);
    const double seconds = moment.step / options_.rate;
    if (repeats) {
        log_.wait(seconds);
        if (!log_.behind() && tracker_.atRest()) {
            return;
        }
    } else {
        if (jumpsTo(given.sound)) {
            tracker_ = tracker_.restarted();
        }
        posted_ = false;
        log_.add(given.sound, seconds);
    }
    post(given.sound.listener, moment, context, mailbox);
}

bool VoiceControl::carryOn(double now, ControlContext& context, Mailbox<PostedSounds>& mailbox) {
    if (log_.empty()) {
        return false;
    }
    const ListenerPose& own = log_.newest().listener;
    const ResultClock::Moment moment = clock_.next(own.known ? context.time : std::nullopt, now);
    log_.wait(moment.step / options_.rate);
    const ListenerPose& listener = own.known ? context.listener : own;
    if (!log_.behind() && tracker_.atRest() && listener == postedFor_) {
        return false;
    }
    post(listener, moment, context, mailbox);
    return true;
}

} // namespace earshot::detail
