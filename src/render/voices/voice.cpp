#include "render/voices/voice.h"

namespace earshot::detail {
namespace {

// A glide lasts until the next result is due, within these seconds, or else for a long block.
constexpr float shortestGlide = 0.012F, longestGlide = 0.035F, longestBlockGlide = 0.1F;
constexpr float cutSeconds = 0.004F;
constexpr float releaseSeconds = 0.019F;
// Interpolation draws a curve through four frames, and so looks one frame ahead.
constexpr std::size_t curveFrames = 4, leastDelay = 1;

// Puts what a voice's taps hear into the pool. Taps with the same delay and ramp, such as those of
// one arrival in both ears and the reverb, share a pair of rows.
class TapReader {
public:
    // With no history, every tap hears the input.
    TapReader(const History* history, const Row& input, Chunk& chunk)
        : history_(history), input_(input), chunk_(chunk), first_(chunk.pool.used) {}

    // The delay glides between the two values.
    const std::array<Row, 2>& read(double from, double to, const Ramp& ramp) {
        SignalPool& pool = chunk_.pool;
        for (std::size_t i = first_; i < pool.used; ++i) {
            if (keys_[i].from == from && keys_[i].to == to && keys_[i].progress == ramp.progress &&
                keys_[i].step == ramp.step) {
                return pool.pairs[i];
            }
        }
        if (pool.used == SignalPool::capacity) {
            chunk_.flush();
            first_ = 0;
        }
        keys_[pool.used] = {from, to, ramp.progress, ramp.step};
        std::array<Row, 2>& pair = pool.pairs[pool.used++];
        chunk_.kernels.split(delayed(from, to, pair[0]), chunk_.frames, ramp, pair.data());
        return pair;
    }

private:
    struct Key {
        double from, to;
        float progress, step;
    };

    const float* delayed(double from, double to, Row& scratch) const {
        if (history_ == nullptr) {
            return input_.data();
        }
        const auto whole = static_cast<std::int64_t>(from);
        if (from == to && from == static_cast<double>(whole)) {
            return history_->delayed(whole + leastDelay);
        }
        chunk_.kernels.glide(*history_, from + leastDelay, to + leastDelay, chunk_.frames, scratch);
        return scratch.data();
    }

    const History* history_;
    const Row& input_;
    Chunk& chunk_;
    std::size_t first_; // of this voice's pairs in the pool
    std::array<Key, SignalPool::capacity> keys_;
};

} // namespace

Voice::Voice(const Panner& panner, float longestTravel)
    : rate_(panner.rate()), longestTravel_(longestTravel) {
    const auto longest = static_cast<std::size_t>(longestTravel_ + panner.longestLag());
    memory_ = longest > 0 ? longest + leastDelay + curveFrames : 0;
    silentFrames_ = memory_ + 1;
    if (memory_ > 0) {
        history_ = History(memory_);
    }
}

void Voice::aim(const PannedSound* fresh, ReverbBank& reverbs, std::size_t blockFrames) {
    const auto interval = static_cast<float>(sinceAimed_);
    sinceAimed_ = 0;
    // The same result is still taken now and then, since a better reverb may have come free.
    const bool needless = fresh == nullptr && static_cast<float>(sinceGlideBegan_) < rate_ / 4;
    if (released_ || needless) {
        return;
    }
    sinceGlideBegan_ = 0;
    float glide = std::max(std::clamp(interval, shortestGlide * rate_, longestGlide * rate_),
                           std::min(static_cast<float>(blockFrames), longestBlockGlide * rate_));
    if (fresh != nullptr) {
        if (sound_ == nullptr || fresh->epoch != epoch_) {
            // Out of silence nothing can click, and a fade would blunt the attack.
            const bool silent = silentFrames_ > memory_;
            glide = silent ? 1 : cutSeconds * rate_;
            tapCount_ = silent ? 0 : tapCount_;
            retireAll(1 / glide);
        }
        sound_ = fresh;
        epoch_ = fresh->epoch;
    }

    const DryFeeds& dry = sound_->dry;
    WetFeeds wet;
    reverbs.route(*sound_, wet);
    const auto feedAt = [&](std::size_t i) -> const Feed& {
        return i < dry.count ? dry.items[i] : wet.items[i - dry.count];
    };
    const float perFrame = 1 / glide;
    // A delay that changes at more than half the speed of sound has jumped: that is crossfaded.
    const float leap = 0.5F * std::min(interval, 0.1F * rate_) + 0.002F * rate_;
    std::uint32_t continued = 0; // a bit for each tap
    std::uint32_t untapped = 0;  // a bit for each feed
    const Tap* sibling = nullptr;
    for (std::size_t i = 0; i < dry.count + wet.count; ++i) {
        const Feed& feed = feedAt(i);
        Tap* tap = tapFor(feed);
        if (tap != nullptr && std::abs(tap->travelTarget - feed.travel) > leap) {
            tap->fadeOut(perFrame);
            tap->retired = true;
            tap = nullptr;
        }
        if (tap == nullptr) {
            untapped |= 1U << i;
            continue;
        }
        tap->aim(feed, perFrame);
        continued |= 1U << (tap - taps_.data());
        sibling = sibling != nullptr ? sibling : tap;
    }
    // Fades restart with the other glides, so that a sum of taps moves in a straight line too.
    for (std::size_t i = 0; i < tapCount_; ++i) {
        if ((continued >> i & 1U) == 0 && !taps_[i].retired) {
            taps_[i].fadeOut(perFrame);
            if (sibling == nullptr && longestTravel_ > 0) {
                sibling = &taps_[i];
            }
        }
    }
    for (std::size_t i = 0; untapped >> i != 0; ++i) {
        if ((untapped >> i & 1U) != 0) {
            startTap(feedAt(i), sibling, perFrame);
        }
    }
}

void Voice::release() {
    if (!released_) {
        released_ = true;
        retireAll(1 / (releaseSeconds * rate_));
    }
}

void Voice::retireAll(float perFrame) {
    for (Tap& tap : std::span(taps_.data(), tapCount_)) {
        if (!tap.retired) {
            tap.fadeOut(perFrame);
            tap.retired = true;
        }
    }
}

Tap* Voice::tapFor(const Feed& feed) {
    for (Tap& tap : std::span(taps_.data(), tapCount_)) {
        if (tap.channel == feed.channel && tap.arrival == feed.arrival && !tap.retired) {
            return &tap;
        }
    }
    return nullptr;
}

void Voice::startTap(const Feed& feed, const Tap* sibling, float perFrame) {
    Tap tap;
    tap.arrival = feed.arrival;
    tap.channel = feed.channel;
    tap.lagFrom = feed.lag;
    // It sets off at the speed of the voice's other taps, or its pitch would have to slide there.
    for (std::size_t stage = 0; stage < tap.travel.size(); ++stage) {
        const double behind =
            sibling != nullptr ? sibling->travel[stage] - sibling->travelTarget : 0;
        tap.travel[stage] = std::clamp<double>(feed.travel + behind, 0, longestTravel_);
    }
    tap.aim(feed, perFrame);
    if (tapCount_ < tapCapacity) {
        taps_[tapCount_++] = tap;
        return;
    }
    const auto left = [](const Tap& other) {
        return other.presence < 1 ? other.presence * (1 - other.ramp.progress) : 1;
    };
    *std::ranges::min_element(taps_, {}, left) = tap;
}

ChannelSet Voice::channels() const {
    ChannelSet used = 0;
    for (const Tap& tap : std::span(taps_.data(), tapCount_)) {
        used |= only(tap.channel);
    }
    return used;
}

void Voice::prefetchState() const {
    const auto* start = reinterpret_cast<const char*>(this);
    prefetch(start, reinterpret_cast<const char*>(taps_.data()) - start);
}

void Voice::prefetchTaps() const { prefetch(taps_.data(), tapCount_ * sizeof(Tap)); }

void Voice::prefetchHistory(std::size_t frames) const {
    if (memory_ == 0 || silentFrames_ > memory_) {
        return;
    }
    history_.prefetchUpcoming(0, frames);
    std::int64_t fetched = 0;
    for (const Tap& tap : std::span(taps_.data(), tapCount_)) {
        if (const auto delay = static_cast<std::int64_t>(tap.travel.back()); delay != fetched) {
            history_.prefetchUpcoming(delay + curveFrames, frames + curveFrames);
            fetched = delay;
        }
    }
}

// False if there is nothing to hear, in this chunk or still on its way.
bool Voice::takeInput(const float* samples, const Chunk& chunk, Row& input) {
    const bool sounding = samples != nullptr && chunk.kernels.clean(samples, chunk.frames, input);
    if (!sounding && silentFrames_ > memory_) {
        return false;
    }
    silentFrames_ = sounding ? 0 : silentFrames_ + chunk.frames;
    if (samples == nullptr) {
        input.fill(0);
    }
    if (memory_ > 0) {
        history_.push(input.data(), chunk.frames);
    }
    return true;
}

void Voice::render(const float* samples, Chunk& chunk) {
    Row input;
    const bool audible = takeInput(samples, chunk, input);
    sinceAimed_ += chunk.frames;
    sinceGlideBegan_ += chunk.frames;
    TapReader reader(memory_ > 0 ? &history_ : nullptr, input, chunk);
    for (std::size_t i = 0; i < tapCount_;) {
        Tap& tap = taps_[i];
        const double before = tap.delay();
        const double after = tap.travelOn(chunk.frames, chunk.travelShare);
        if (audible) {
            const auto& [plain, ramped] = reader.read(before, after, tap.ramp);
            Batch& batch = chunk.batches[tap.channel];
            batch.add(chunk.kernels, plain, chunk.frames, tap.from);
            if (tap.ramp.step > 0) {
                batch.add(chunk.kernels, ramped, chunk.frames, tap.change);
            }
            chunk.fed |= only(tap.channel);
        }
        tap.rampOn(chunk.frames);
        if (tap.finished()) {
            tap = taps_[--tapCount_];
        } else {
            ++i;
        }
    }
}

} // namespace earshot::detail
