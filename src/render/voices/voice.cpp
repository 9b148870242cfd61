#include "render/voices/voice.h"

namespace earshot::detail {
namespace {

// Seconds. A glide lasts until the next result is due, within the first two limits. It also lasts
// at least one block, up to the third.
constexpr float shortestGlide = 0.012F, longestGlide = 0.035F, longestBlockGlide = 0.1F;
constexpr float cutSeconds = 0.004F;
constexpr float releaseSeconds = 0.019F;
constexpr float travelSmoothingSeconds = 0.03F;
// Seconds for which delays keep moving at their slopes with no new result, which covers a long game
// frame.
constexpr float overdueSeconds = 0.35F;

} // namespace

// Switches to a longer delay line, and copies the old line's contents into it.
void Voice::moveTo(History& history) {
    if (history_ != nullptr) {
        history.continueFrom(*history_);
    }
    remembered_ = silent() ? forever : std::min(remembered_, memory_);
    silentFrames_ = silent() ? forever : silentFrames_;
    history_ = &history;
    memory_ = history.longestDelay();
}

// A voice that starts again from further off must not play its last sound a second time.
void Voice::forgetHeardSound(float nextDelay) {
    if (drained() && nextDelay >= static_cast<float>(silentFrames_)) {
        forgetSound();
    }
}

void Voice::forgetSound() {
    if (history_ != nullptr && !silent()) {
        history_->clear();
    }
    silentFrames_ = remembered_ = forever;
}

void Voice::aim(const PannedSound* fresh, const VoiceContext& context, std::size_t blockFrames) {
    const auto interval = static_cast<float>(std::exchange(sinceAimed_, 0));
    // A repeated result is still applied four times a second, because a better reverb may have come
    // free.
    const bool needless =
        fresh == nullptr && (sound_ == nullptr || static_cast<float>(sinceGlideBegan_) < rate_ / 4);
    if (released_ || needless) {
        return;
    }
    sinceGlideBegan_ = 0;
    float glide = std::max(std::clamp(interval, shortestGlide * rate_, longestGlide * rate_),
                           std::min(static_cast<float>(blockFrames), longestBlockGlide * rate_));
    if (fresh != nullptr) {
        if (sound_ == nullptr || fresh->epoch != epoch_) {
            forgetHeardSound(fresh->longestDelay);
            // A silent voice cannot click, so it starts at once. A fade would blunt the attack.
            glide = silent() ? 1 : cutSeconds * rate_;
            taps_.tapCount = silent() ? 0 : taps_.tapCount;
            retireTaps(taps_, 1 / glide);
            tail_.forget();
        }
        if (fresh->history != history_) {
            moveTo(*fresh->history);
        }
        sound_ = fresh;
        longestDelay_ = fresh->longestDelay;
        freshSoundAt_ = frame_;
        epoch_ = fresh->epoch;
    }

    const PannedSound& sound = *sound_;
    ReverbSends sends;
    reverbs_ = context.reverbs.route(sound.wet, sound.sends, sends);
    // A delay that changes at more than half the speed of sound has jumped.
    const float leap = 0.5F * std::min(interval, 0.1F * rate_) + 0.002F * rate_;
    const double age =
        std::min<double>(static_cast<double>(frame_) - sound.frame, overdueSeconds * rate_);
    aimTaps(taps_, {sound, sends, 1 / glide, age, leap, travelSmoothingSeconds * rate_},
            context.scratch);

    if (sound.tailLean) {
        const Feed& feed = sound.feeds[sound.wetFeed];
        tail_.aim(std::span(sound.channels).last(feed.channelCount), *sound.tailLean,
                  context.tails);
        tailKey_ = feed.key;
    } else if (std::exchange(tailKey_, std::nullopt)) {
        tail_.forget();
    }
}

void Voice::release() {
    if (!std::exchange(released_, true)) {
        retireTaps(taps_, 1 / (releaseSeconds * rate_));
    }
}

bool Voice::drained() const {
    return static_cast<float>(silentFrames_) > longestDelay_ &&
           std::ranges::all_of(taps_.used(), [&](const Tap& tap) {
               return static_cast<double>(silentFrames_) > tap.delay() + curveFrames;
           });
}

void Voice::prefetchState() const {
    constexpr std::size_t usualTaps = 3;
    const auto* start = reinterpret_cast<const char*>(this);
    prefetch(start, reinterpret_cast<const char*>(&taps_.taps[usualTaps]) - start);
}

void Voice::prefetchTaps() const {
    prefetch(taps_.channels.data(), taps_.channelCount * sizeof(TapChannel));
    prefetch(history_, history_ != nullptr ? sizeof(History) : 0);
}

void Voice::prefetchHistory(std::size_t frames) const {
    if (history_ == nullptr || silent()) {
        return;
    }
    history_->prefetchUpcoming(0, frames);
    for (const Tap& tap : taps_.used()) {
        if (const auto delay = static_cast<std::int64_t>(tap.travel.back());
            delay > static_cast<std::int64_t>(chunkFrames)) {
            history_->prefetchUpcoming(static_cast<std::size_t>(delay) + curveFrames,
                                       frames + curveFrames);
        }
    }
}

// Returns the cleaned samples, or null if both this chunk and the delay line are silent.
const float* Voice::takeInput(const float* samples, BandRows& rows) {
    const std::size_t frames = rows.frames();
    float* input = history_ != nullptr ? history_->nextChunk() : rows.borrow().data();
    const bool sounding = samples != nullptr && rows.kernels().clean(samples, frames, input);
    const bool wasSilent = silent();
    silentFrames_ = sounding ? 0 : std::min(silentFrames_ + frames, forever);
    if (!sounding && (wasSilent || history_ == nullptr)) {
        return nullptr;
    }
    if (samples == nullptr) {
        std::fill_n(input, frames, 0.F);
    }
    if (history_ != nullptr) {
        history_->commit(frames);
        remembered_ = std::min(remembered_ + frames, forever);
    }
    return input;
}

// Advances a tap's smoothed delay by one chunk, and returns it in frames.
double Voice::travelOn(Tap& tap, std::size_t frames) const {
    if (tap.slope != 0 && static_cast<float>(sinceFreshSound()) > overdueSeconds * rate_) {
        tap.slope = 0;
        tap.goal = std::floor(tap.goal);
    }
    tap.goal += tap.slope * static_cast<float>(frames);
    if (tap.travel.back() != tap.goal || tap.travel.front() != tap.goal) {
        const auto length = static_cast<float>(frames);
        const double share = length / (length + travelSmoothingSeconds * rate_);
        double ahead = tap.goal;
        for (double& stage : tap.travel) {
            stage = std::abs(ahead - stage) < 1e-4 ? ahead : stage + (ahead - stage) * share;
            ahead = stage;
        }
    }
    return tap.travel.back();
}

// Returns the chunk as read through a delay that glides between `from` and `to` frames.
const float* Voice::read(const float* input, double from, double to, BandRows& rows) const {
    if (history_ == nullptr || (from == 0 && to == 0)) {
        return input;
    }
    const auto longest = static_cast<double>(memory_ - curveFrames);
    from = std::clamp(from, 1.0, longest);
    to = std::clamp(to, 1.0, longest);
    if (const auto whole = static_cast<std::int64_t>(from);
        from == to && from == static_cast<double>(whole)) {
        return history_->delayed(static_cast<std::size_t>(whole));
    }
    Row& row = rows.borrow();
    rows.kernels().glide(*history_, from, to, rows.frames(), row);
    return row.data();
}

// `progress` is the ramp's value at the end of the chunk.
void Voice::mix(const Tap& tap, const float* signal, float progress, BandRows& rows) {
    const std::size_t frames = rows.frames();
    if (tap.fine || tap.ramp.step == 0) {
        const float step =
            (progress - tap.ramp.progress) * gainStepFrames / static_cast<float>(frames);
        const float start = tap.ramp.progress + step / 2;
        for (const TapChannel& each : taps_.channelsOf(tap)) {
            rows.add(each.channel, signal, {each.from + each.change * start, each.change * step});
        }
        return;
    }
    // An exact glide is mixed as two signals at fixed gains: the samples, and the samples times the
    // ramp.
    Row& ramped = rows.borrow();
    rows.kernels().applyRamp(signal, frames, tap.ramp, ramped);
    for (const TapChannel& each : taps_.channelsOf(tap)) {
        rows.add(each.channel, signal, {each.from, 0});
        rows.add(each.channel, ramped.data(), {each.change, 0});
    }
}

void Voice::rampOn(Tap& tap, float progress) {
    tap.ramp.progress = progress;
    if (progress == 1) {
        tap.channelCount = tap.liveChannels;
        tap.ramp.step = 0;
    }
}

void Voice::render(const float* samples, const VoiceContext& context) {
    static_assert(1 + 2 * TapList::mostTaps <= BandRows::mostReserved);
    BandRows& rows = context.rows;
    const std::size_t frames = rows.frames();
    rows.reserve(1 + 2 * taps_.tapCount);
    const float* input = takeInput(samples, rows);
    frame_ += frames;
    sinceAimed_ += frames;
    sinceGlideBegan_ += frames;

    float tailEnergy = 0;
    std::size_t kept = 0;
    for (Tap& tap : taps_.used()) {
        const double before = tap.delay();
        const double reach = before + static_cast<double>(frames + curveFrames);
        // A new echo of a sound that is already playing waits until the history reaches back that
        // far. Otherwise it would start abruptly at the history's edge.
        const bool waits = reach > static_cast<double>(remembered_) && before > 1 && !tap.heard;
        tap.heard = !waits;
        const float progress =
            waits ? 0
                  : std::min(tap.ramp.progress + tap.ramp.step * static_cast<float>(frames), 1.F);
        const double after = travelOn(tap, frames) + (tap.lagFrom + tap.lagChange * progress);
        if (input != nullptr && !waits &&
            static_cast<double>(silentFrames_) < reach + chunkFrames) {
            const float* signal = read(input, before, after, rows);
            mix(tap, signal, progress, rows);
            tailEnergy += tap.key == tailKey_ ? rows.kernels().energy(signal, frames) : 0;
        }
        rampOn(tap, progress);
        if (tap.channelCount > 0 && tap.shareLeft() > finestStep) {
            if (&taps_.taps[kept] != &tap) {
                taps_.taps[kept] = tap;
            }
            ++kept;
        }
    }
    taps_.tapCount = kept;
    if (tailKey_) {
        tail_.feed(tailEnergy, frames, context.tails);
    }
}

} // namespace earshot::detail
