#pragma once

#include <algorithm>
#include <utility>

#include "engine/math.h"

namespace earshot::godot {

// Tells a respawn or a camera cut from motion, so that a game need not say which it is.
class JumpDetector {
public:
    static constexpr double usualSlack = 4; // metres

    Vector3 position() const { return last_; }
    void restAt(Vector3 position) {
        last_ = position;
        speed_ = 0;
    }

    // `slack` is the metres that a step may have beyond twice what its speed explains.
    bool jumpsTo(Vector3 position, double seconds, double slack = usualSlack) {
        const double step = length(position - std::exchange(last_, position));
        const bool jumped = step > slack + 2 * speed_ * seconds;
        if (seconds > 0 && std::isfinite(step)) {
            speed_ = std::max(std::min(step / seconds, topSpeed),
                              speed_ * std::exp(-seconds / speedMemory));
        }
        return jumped;
    }

private:
    // Seconds. A thing that moves in physics ticks stands still in some frames.
    static constexpr double speedMemory = 0.1;
    // Metres a second. Without it, one far jump would hide those that follow.
    static constexpr double topSpeed = 700;

    Vector3 last_;
    double speed_ = 0; // metres a second
};

} // namespace earshot::godot
