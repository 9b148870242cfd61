// Turns a source's paths and its straight line into the gains and directions that are heard.
//
// The acoustic model is continuous in the positions. But on a rough mesh a path may be found late
// or lost, and sound changes very fast within centimetres of an edge. So the output follows the
// model at a limited rate, which ordinary movement does not reach.
#pragma once

#include "paths/track/arrivals.h"

namespace earshot::detail {

class PathSmoother {
public:
    using Ends = HeardEnds;

    // Makes the next result jump to the model's value.
    void settle() { start_ = Start::settled; }
    // Makes the next result fade in from the occlusion rays' values, which were in use until now.
    void fadeIn() { start_ = Start::fromRays; }
    // Lifts the rate limit for a change such as a door opening. Only smoothing_time then applies.
    void allowStep() { stepping_ = true; }

    Hearing& update(const PathContext& context, std::span<Path> paths, const StraightLine& straight,
                    const Ends& ends);
    bool steady() const { return steady_; }

private:
    enum class Start : std::uint8_t { running, settled, fromRays };
    struct Target {
        Bands dry = 0; // energy
        Bands wet = 0;
        float occluded = 1; // shares of the rays' blockage
        float obstructed = 0;
        float pathObstruction = 1;
    };

    static Target model(const PathSettings& settings, std::span<Path> paths, const Ends& ends);
    void followWalls(const PathContext& context, std::span<Path> paths,
                     const StraightLine& straight, const Target& target);
    void followLevel(const PathContext& context, const Target& target, const Ends& ends);
    void followDirections(const PathContext& context, std::span<Path> paths, const Target& target,
                          const Ends& ends);
    void describe(std::span<const Path> paths, const StraightLine& straight, const Ends& ends);

    Start start_ = Start::settled;
    bool stepping_ = false;
    bool steady_ = false;
    Bands through_ = 0; // gain
    Bands dry_ = 0;     // the energy that arrives along paths
    Bands wet_ = 0;
    float occluded_ = 0;
    float obstructed_ = 0;
    Vec3f straight_{0};
    Hearing hearing_;
};

} // namespace earshot::detail
