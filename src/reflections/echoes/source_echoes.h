// The echoes of one source at one listener. Rays choose and weigh them a few times a second. Their
// lengths and directions need no ray, and follow the two ends in every update.
#pragma once

#include "acoustics/attenuation.h"
#include "reflections/echoes/echo_path.h"
#include "reflections/reflected.h"

namespace earshot::detail {

struct EchoEnds {
    Vec3 listener{0};
    Vec3 source{0};
    const Cone* cone = nullptr; // null: it is as loud in every direction
    Vec3f forward{0, 0, -1};
};

class SourceEchoes {
public:
    // Finds the loudest echoes, for the present ones to glide to.
    void choose(const SurfaceTracer& tracer, const MirrorSet& mirrors, const EchoEnds& ends);
    void fadeOut();
    // `share` is of a whole glide. An echo for which there is no room waits for one to fade out.
    void glide(float share);
    void settle();
    void place(const Level& level, const EchoEnds& ends, const Bands& airLossPerMetre);

    bool empty() const { return tracks_.empty(); }
    // As of the last place(), and loudest first.
    std::span<const Echo> echoes() const { return {echoes_.data(), count_}; }
    void forEachPath(FunctionRef<void(const EchoPath&)> visit) const;

private:
    struct Track {
        std::uint32_t id;
        std::shared_ptr<Mirror> last, earlier;
        Bands from = 0, to = 0; // strengths
        float glided = 0;

        Bounces bounces() const { return {last.get(), earlier.get()}; }
        Bands strength() const { return glided < 1 ? from + (to - from) * glided : to; }
        void aimAt(const Bands& target);
    };

    std::size_t heardCount() const { return std::min(tracks_.size(), echoes_.size()); }
    void dropSilent();

    Vector<Track> tracks_; // those past the first EARSHOT_MAX_ECHOES wait
    Vec3 listener_{0}, source_{0};
    std::array<Echo, EARSHOT_MAX_ECHOES> echoes_;
    std::size_t count_ = 0;
};

} // namespace earshot::detail
