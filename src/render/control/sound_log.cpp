#include "render/control/sound_log.h"

#include <span>

namespace earshot::detail {
namespace {

bool emitsAlike(const Sound::Emitter& a, const Sound::Emitter& b) {
    constexpr double unnoticedMetres = 1e-3;
    constexpr float unnoticedShare = 0.01F;
    return lengthSquared(a.position - b.position) <= unnoticedMetres * unnoticedMetres &&
           std::abs(a.gain - b.gain) <= unnoticedShare * a.gain;
}

enum class PartKind : std::uint8_t { arrival, echo };

const Sound::Part* findPart(const Sound& sound, PartKind kind, std::uint32_t id) {
    const std::span<const Sound::Part> parts =
        kind == PartKind::arrival ? std::span<const Sound::Part>(sound.arrivals) : sound.echoes;
    const auto part = std::ranges::find(parts, id, &Sound::Part::id);
    return part != parts.end() ? &*part : nullptr;
}

} // namespace

// Reads the entries as a listener hears them now.
class SoundLog::Reader {
public:
    Reader(std::span<const Entry> entries, const ListenerPose& listener, double now)
        : entries_(entries), listener_(listener), now_(now), earliestRead_(entries.size() - 1) {}

    // The first entry whose sound has not all arrived.
    std::size_t current() const {
        const auto arrived = [&](const Entry& entry) {
            return arrivalOf(entry.until, heard(entry, entry.sound.firstArrival())) <= now_;
        };
        const auto older = entries_.first(entries_.size() - 1);
        return static_cast<std::size_t>(std::ranges::partition_point(older, arrived) -
                                        older.begin());
    }

    // Returns a part of the current entry as it arrives now. A part with a longer path left the
    // source earlier, so it is looked up further back, and interpolated between the two results
    // round that moment.
    Sound::Part arriving(std::size_t current, PartKind kind, std::uint32_t id) {
        const auto partOf = [&](std::size_t index) -> std::optional<Sound::Part> {
            const Sound::Part* part =
                index < entries_.size() ? findPart(entries_[index].sound, kind, id) : nullptr;
            return part != nullptr ? std::optional(heard(entries_[index], *part)) : std::nullopt;
        };
        std::size_t index = 0;
        for (std::size_t latest = current; index < latest;) {
            const std::size_t middle = (index + latest) / 2;
            const auto part = partOf(middle);
            if (part && arrivalOf(entries_[middle].until, *part) > now_) {
                latest = middle;
            } else {
                index = middle + 1;
            }
        }
        earliestRead_ = std::min(earliestRead_, index);

        const Entry& entry = entries_[index];
        Sound::Part part = partOf(index).value_or(Sound::Part());
        const double due = arrivalOf(entry.since, part);
        if (due <= now_) {
            return part;
        }
        // With no earlier result, extrapolate the source's motion from the next one.
        const auto before = partOf(index - 1);
        const auto other = before || entry.since != entry.until ? before : partOf(index + 1);
        if (other) {
            const double otherDue =
                arrivalOf(before ? entries_[index - 1].until : entries_[index + 1].since, *other);
            // A supersonic source's later sound arrives first, so interpolate only if the two are
            // in order.
            if (before ? otherDue < due : otherDue > due) {
                const auto share = static_cast<float>((now_ - due) / (otherDue - due));
                part.metres = std::max(std::lerp(part.metres, other->metres, share), 0.F);
            }
        }
        return part;
    }

    Vec3f turned(const Entry& entry, const Vec3f& local) const {
        return entry.sound.listener.axes * local * listener_.axes;
    }
    std::size_t earliestRead() const { return earliestRead_; }

private:
    static double arrivalOf(double time, const Sound::Part& part) {
        return time + part.metres / soundSpeed;
    }

    // Adjusts a part for the listener's movement and rotation since, so that it still comes from
    // the same point in the world.
    Sound::Part heard(const Entry& entry, Sound::Part part) const {
        const ListenerPose& then = entry.sound.listener;
        if (then == listener_ || !then.known || !listener_.known || part.direction == Vec3f(0)) {
            return part;
        }
        // A source that has kept pace with the listener is assumed to share its air, as in a
        // vehicle, so the listener's movement does not count.
        const Vec3 walked = listener_.position - then.position;
        const Vec3 followed = entries_.back().emitter.position - entry.emitter.position;
        constexpr double unlikeShare = 0.3; // a share of the listener's movement
        const double unlike =
            glm::distance(followed, walked) / (unlikeShare * glm::length(walked) + 1e-30);
        const Vec3 offset =
            Vec3(then.axes * part.direction) * double{part.metres} - walked * std::min(unlike, 1.0);
        part.metres = static_cast<float>(glm::length(offset));
        part.direction = Vec3f(unitOr(offset, Vec3(0))) * listener_.axes;
        return part;
    }

    std::span<const Entry> entries_;
    const ListenerPose& listener_;
    double now_;
    std::size_t earliestRead_;
};

// A source that stops, or restarts in the same place, also has a new epoch. Its earlier sound is
// still travelling, so the log is kept unless either end has jumped.
bool SoundLog::breaksWith(const Sound& sound) const {
    if (empty() || sound.epoch == newest().epoch) {
        return empty();
    }
    constexpr double nearby = 5; // metres
    const Sound& last = newest();
    return longestDelay_ == 0 || !sound.listener.known ||
           glm::distance(sound.emitter.position, last.emitter.position) > nearby ||
           glm::distance(sound.listener.position, last.listener.position) > nearby;
}

void SoundLog::add(const Sound& sound, double seconds) {
    now_ += seconds;
    if (breaksWith(sound)) {
        entries_.clear();
        oldest_ = 0;
    }
    if (empty() || (longestDelay_ > 0 && !emitsAlike(entries_.back().emitter, sound.emitter))) {
        // While audio is paused no time passes, and the log must not grow.
        constexpr double noTime = 1e-4; // seconds
        if (behind() && now_ - entries_.back().since < noTime) {
            entries_.pop_back();
        }
        entries_.push_back({now_, now_, sound.emitter, sound});
    } else {
        entries_.back().until = now_;
        entries_.back().sound = sound;
    }
}

void SoundLog::wait(double seconds) {
    now_ += seconds;
    entries_.back().until = now_;
}

const Sound& SoundLog::arriving(const ListenerPose& listener, Sound& scratch) {
    while (behind() && entries_[oldest_ + 1].until < now_ - longestDelay_) {
        ++oldest_;
    }
    if (2 * oldest_ > entries_.size()) {
        entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(oldest_));
        oldest_ = 0;
    }
    if (!behind() && (listener == newest().listener || !newest().listener.known)) {
        return newest();
    }

    const auto entries = std::span<const Entry>(entries_).subspan(oldest_);
    Reader reader(entries, listener, now_);
    const std::size_t current = reader.current();
    scratch = entries[current].sound;
    const float firstMetres = scratch.firstArrival().metres;
    for (Sound::Part& arrival : scratch.arrivals) {
        const Sound::Part found = reader.arriving(current, PartKind::arrival, arrival.id);
        arrival.metres = found.metres;
        arrival.direction = found.direction;
        // A result with no listener pose cannot be rotated with the listener's head, so use the
        // newest direction.
        if (const Sound::Part* latest = findPart(newest(), PartKind::arrival, arrival.id);
            latest != nullptr && !listener.known) {
            arrival.direction = latest->direction;
        }
    }
    for (Sound::Part& echo : scratch.echoes) {
        echo = reader.arriving(current, PartKind::echo, echo.id);
    }
    if (scratch.tail) {
        scratch.tail->metres += scratch.firstArrival().metres - firstMetres;
        scratch.tail->lean = reader.turned(entries[current], scratch.tail->lean);
    }
    scratch.listener = listener;

    // Keep the entry before the earliest one read, for interpolation, until the earliest has
    // arrived.
    const Entry& earliest = entries[reader.earliestRead()];
    float longest = 0;
    for (const auto parts : {std::span<const Sound::Part>(scratch.arrivals), {scratch.echoes}}) {
        for (const Sound::Part& part : parts) {
            longest = std::max(longest, part.metres);
        }
    }
    const bool reached = earliest.since + longest / soundSpeed < now_;
    oldest_ += reader.earliestRead() - (reached || reader.earliestRead() == 0 ? 0 : 1);
    return scratch;
}

} // namespace earshot::detail
