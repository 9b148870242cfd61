#include "render/control/delay_tracker.h"

#include <utility>

namespace earshot::detail {
namespace {

constexpr std::uint64_t echoName = std::uint64_t{1} << 32U;
// This is far above any key from nextKey_, so the keys of common delays never collide with others.
constexpr std::uint64_t commonKey = std::uint64_t{1} << 60U;

// Seconds over which a slope is averaged. A game's physics may move a source in uneven steps.
constexpr float slopeSeconds = 0.04F;
// A delay has jumped if it misses its predicted value by more than this many seconds plus twice its
// recent moves. Gliding to it would bend the pitch.
constexpr float smallestJump = 0.001F;
constexpr float moveMemorySeconds = 0.25F;
// These slopes limit the Doppler shift to between six times the pitch and a quarter of it.
constexpr float leastSlope = -5, mostSlope = 0.75F;
constexpr float restingSlope = 1e-5F;

// The gap before the tail is a noisy estimate, and a reverb that followed it would change pitch. So
// the gap is kept until it is off by this many seconds plus this share, and is then crossfaded.
constexpr float tailSlack = 0.003F, tailSlackShare = 0.1F;

} // namespace

// Another arrival takes over only once it is clearly louder.
std::size_t DelayTracker::chooseLoudest(const Sound& sound) {
    std::size_t loudest = 0;
    float bestClaim = -1;
    for (std::size_t index = 0; index < sound.arrivals.size(); ++index) {
        const Sound::Part& part = sound.arrivals[index];
        const float claim = sum(part.gains * part.gains) * (part.id == loudestId_ ? 4.F : 1.F);
        if (claim > bestClaim) {
            bestClaim = claim;
            loudest = index;
        }
    }
    loudestId_ = sound.arrivals[loudest].id;
    return loudest;
}

DelayTracker::Track DelayTracker::advance(std::uint64_t name, float frames, float step) {
    const Track* known = std::ranges::find(tracks_, name, &Track::name);
    if (known == tracks_.end()) {
        // A new part starts with the loudest arrival's slope, or its pitch would have to slide
        // there.
        return {name, nextKey_++, frames, loudestSlope_, std::abs(loudestSlope_) * step};
    }
    Track track = *known;
    const float move = frames - std::exchange(track.frames, frames);
    const float surprise = move - track.slope * step;
    if (std::abs(surprise) > smallestJump * options_.rate + 2 * track.recentMove) {
        track.key = nextKey_++;
    } else {
        track.slope += surprise / std::max(step, slopeSeconds * options_.rate);
        track.slope = std::abs(track.slope) > restingSlope
                          ? std::clamp(track.slope, leastSlope, mostSlope)
                          : 0;
    }
    track.recentMove = std::max(
        std::abs(move), track.recentMove / (1 + step / (moveMemorySeconds * options_.rate)));
    return track;
}

Delay DelayTracker::tailDelay(const Delay& from, float wantedGap) {
    const float slack = tailSlack * options_.rate + tailSlackShare * wantedGap;
    const std::uint64_t follows = from.common ? commonKey : from.key;
    if (std::exchange(tailFollows_, follows) != follows || std::abs(wantedGap - tailGap_) > slack) {
        tailKey_ = nextKey_++;
        tailGap_ = std::round(wantedGap);
    }
    const float most = options_.least + options_.longest;
    const float frames = from.frames + tailGap_;
    return {tailKey_, std::min(frames, most), frames < most ? from.slope : 0};
}

void DelayTracker::follow(const Sound& sound, double step, Delays& delays) {
    Tracks next;
    const auto track = [&](std::uint64_t name, float frames, float atLeast) -> Delay {
        const Track& now =
            next.add(advance(name, std::min(frames, options_.longest), static_cast<float>(step)));
        // A source at rest gets a whole number of frames, so it needs no interpolation, which would
        // dull its treble.
        const float own = now.slope == 0 ? std::floor(now.frames) : now.frames;
        const float total = std::max(options_.least + own, atLeast);
        delays.longest = std::max(delays.longest, total);
        return {now.key, total, now.slope};
    };

    delays.longest = 0;
    delays.loudest = chooseLoudest(sound);
    for (std::size_t index = 0; index < sound.arrivals.size(); ++index) {
        const Sound::Part& part = sound.arrivals[index];
        delays.arrivals[index] = options_.propagation
                                     ? track(part.id, framesOf(part.metres), 0)
                                     : Delay{commonKey | part.id, options_.least, 0, true};
    }
    const Delay& loudest = delays.arrivals[delays.loudest];
    loudestSlope_ = loudest.slope;
    if (sound.tail) {
        const float skipped = options_.propagation ? 0 : sound.firstArrival().metres;
        for (std::size_t index = 0; index < sound.echoes.size(); ++index) {
            const Sound::Part& part = sound.echoes[index];
            delays.echoes[index] = track(echoName | part.id, framesOf(part.metres - skipped), 1);
        }
        const float before = options_.propagation ? sound.arrivals[delays.loudest].metres : skipped;
        delays.tail = tailDelay(loudest, framesOf(std::max(sound.tail->metres - before, 0.F)));
        delays.longest = std::max(delays.longest, delays.tail.frames);
    }
    tracks_ = next;
}

DelayTracker DelayTracker::restarted() const {
    DelayTracker fresh(options_);
    fresh.nextKey_ = nextKey_;
    return fresh;
}

bool DelayTracker::atRest() const {
    return std::ranges::all_of(tracks_, [](const Track& track) { return track.slope == 0; });
}

} // namespace earshot::detail
