#include "reflections/echoes/source_echoes.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Rays may test every path with one bounce, but only this many of the most promising with two.
constexpr std::size_t mostDoubleBounces = 12;
// An echo below this share of a perfect mirror's amplitude, 40 dB down, is dropped.
constexpr float faintestEcho = 0.01F;

float echoConeGain(const EchoEnds& ends, const Bounces& bounces, const Vec3& image) {
    if (ends.cone == nullptr) {
        return 1;
    }
    const Vec3 arriving = unitOr(ends.listener - image, Vec3(0, 1, 0));
    return ends.cone->gain(ends.forward, Vec3f(bounces.leaving(arriving)));
}

float spreadingOver(double length) { return static_cast<float>(1 / std::max(length, 1.0)); }

// Echoes are ranked by their mean gain from 500 Hz to 2 kHz.
float loudnessOf(const Bands& gains) {
    return (gains[kilohertzBand - 1] + gains[kilohertzBand] + gains[kilohertzBand + 1]) / 3;
}

struct EchoCandidate {
    float loudness = 0;
    std::uint8_t last = 0, earlier = 0; // indices of mirrors; equal for one bounce
    Bands strength = 0;
};

} // namespace

void SourceEchoes::choose(const SurfaceTracer& tracer, const MirrorSet& mirrors,
                          const EchoEnds& ends) {
    const auto all = mirrors.all();
    const auto pathOf = [&](std::size_t last, std::size_t earlier) {
        return EchoPath::between(ends.listener,
                                 {all[last].get(), earlier != last ? all[earlier].get() : nullptr},
                                 ends.source);
    };
    // Each candidate is an upper bound on an echo's loudness, and the indices of its two mirrors.
    std::array<std::tuple<float, std::uint8_t, std::uint8_t>, MirrorSet::most * MirrorSet::most>
        candidates;
    std::size_t count = 0;
    for (std::size_t last = 0; last < all.size(); ++last) {
        for (std::size_t earlier = 0; earlier < all.size(); ++earlier) {
            if (const auto path = pathOf(last, earlier)) {
                candidates[count++] = {
                    spreadingOver(path->length) *
                        echoConeGain(ends, path->bounces, path->bounces.image(ends.source)),
                    last, earlier};
            }
        }
    }
    const std::span possible(candidates.data(), count);
    sortItems(possible, std::greater{});

    // The best echoes so far, loudest first, with a spare entry for the one that is being ranked.
    std::array<EchoCandidate, EARSHOT_MAX_ECHOES + 1> best{};
    std::size_t doubleBounces = 0;
    for (const auto& [atMost, last, earlier] : possible) {
        if (atMost <= best[EARSHOT_MAX_ECHOES - 1].loudness) {
            break;
        }
        const auto path = pathOf(last, earlier);
        if (!path || (last != earlier && ++doubleBounces > mostDoubleBounces)) {
            continue;
        }
        const Bands strength = path->strength(tracer, mirrors);
        if (greatest(strength) > faintestEcho) {
            best.back() = {atMost * loudnessOf(strength), last, earlier, strength};
            sortItems(best, std::greater{}, &EchoCandidate::loudness);
        }
    }

    const auto chosen = std::span(best).first(EARSHOT_MAX_ECHOES);
    std::array<std::uint32_t, EARSHOT_MAX_ECHOES> ids{};
    for (std::size_t rank = 0; rank < chosen.size() && chosen[rank].loudness > 0; ++rank) {
        const EchoCandidate& each = chosen[rank];
        Track found{0, all[each.last], each.earlier != each.last ? all[each.earlier] : nullptr};
        ids[rank] = found.id = found.bounces().id();
        auto track = std::ranges::find(tracks_, found.id, &Track::id);
        if (track == tracks_.end()) {
            track = tracks_.insert(track, found);
        }
        track->last = found.last;
        track->earlier = found.earlier;
        track->aimAt(each.strength);
    }
    for (Track& track : tracks_) {
        if (std::ranges::find(ids, track.id) == ids.end()) {
            track.aimAt(0);
        }
    }
}

void SourceEchoes::Track::aimAt(const Bands& target) {
    // Restart the fade only for a new target, or it would never end.
    if (target != to) {
        from = strength();
        to = target;
        glided = 0;
    }
}

void SourceEchoes::fadeOut() {
    for (Track& track : tracks_) {
        track.aimAt(0);
    }
}

void SourceEchoes::dropSilent() {
    std::erase_if(tracks_, [](const Track& track) {
        return greatest(track.to) == 0 && greatest(track.strength()) == 0;
    });
}

void SourceEchoes::glide(float share) {
    for (Track& track : std::span(tracks_).first(heardCount())) {
        track.glided = std::min(track.glided + share, 1.F);
    }
    dropSilent();
}

void SourceEchoes::settle() {
    for (Track& track : tracks_) {
        track.glided = 1;
    }
    dropSilent();
}

void SourceEchoes::place(const Level& level, const EchoEnds& ends, const Bands& airLossPerMetre) {
    listener_ = ends.listener;
    source_ = ends.source;
    count_ = heardCount();
    for (std::size_t index = 0; index < count_; ++index) {
        const Track& track = tracks_[index];
        track.last->follow(level);
        if (track.earlier != nullptr) {
            track.earlier->follow(level);
        }
        const Vec3 image = track.bounces().image(ends.source);
        const double length = glm::distance(ends.listener, image);
        echoes_[index] = {
            .id = track.id,
            .bounces = track.earlier != nullptr ? 2U : 1U,
            .distance = static_cast<float>(length),
            .direction = Vec3f(unitOr(image - ends.listener, -track.last->plane().normal)),
            .gains = track.strength() *
                     gainsFromLoss(airLossPerMetre * static_cast<float>(length)) *
                     (spreadingOver(length) * echoConeGain(ends, track.bounces(), image))};
    }
    sortItems(std::span(echoes_).first(count_), std::greater{},
              [](const Echo& echo) { return loudnessOf(echo.gains); });
}

void SourceEchoes::forEachPath(FunctionRef<void(const EchoPath&)> visit) const {
    for (const Track& track : std::span(tracks_).first(heardCount())) {
        if (const auto path = EchoPath::between(listener_, track.bounces(), source_)) {
            visit(*path);
        }
    }
}

} // namespace earshot::detail
