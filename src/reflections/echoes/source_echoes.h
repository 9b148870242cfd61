// The echoes of one source at one listener. Rays choose the echoes and measure their strength a few
// times a second. Their lengths and directions need no ray, so they follow both ends in every
// update.
#pragma once

#include "acoustics/attenuation.h"
#include "reflections/echoes/echo_path.h"
#include "reflections/reflected.h"

namespace earshot::detail {

struct EchoEnds {
    Vec3 listener{0};
    Vec3 source{0};
    const Cone* cone = nullptr; // null: the source is omnidirectional
    Vec3f forward{0, 0, -1};
};

class SourceEchoes {
public:
    // Finds the loudest echoes, and sets their strengths as the targets that glide() moves towards.
    void choose(const SurfaceTracer& tracer, const MirrorSet& mirrors, const EchoEnds& ends);
    void fadeOut();
    // Advances each fade by `share` of its length. If the list is full, a new echo waits for an old
    // one to fade out.
    void glide(float share);
    void settle();
    void place(const Level& level, const EchoEnds& ends, const Bands& airLossPerMetre);

    bool empty() const { return tracks_.empty(); }
    // The echoes as of the last place(), loudest first.
    std::span<const Echo> echoes() const { return {echoes_.data(), count_}; }
    void forEachPath(FunctionRef<void(const EchoPath&)> visit) const;

private:
    struct Track {
        std::uint32_t id;
        std::shared_ptr<Mirror> last, earlier;
        Bands from = 0, to = 0; // the strengths at the start and the end of the fade
        float glided = 0;

        Bounces bounces() const { return {last.get(), earlier.get()}; }
        Bands strength() const { return glided < 1 ? from + (to - from) * glided : to; }
        void aimAt(const Bands& target);
    };

    std::size_t heardCount() const { return std::min(tracks_.size(), echoes_.size()); }
    void dropSilent();

    Vector<Track> tracks_; // only the first EARSHOT_MAX_ECHOES are heard; the rest wait
    Vec3 listener_{0}, source_{0};
    std::array<Echo, EARSHOT_MAX_ECHOES> echoes_;
    std::size_t count_ = 0;
};

} // namespace earshot::detail
