#pragma once

#include <cstdint>

#include <earshot/base.h>

// Where random operations get their choices: a seeded generator, or a fuzzer's bytes.
class Dice {
public:
    virtual ~Dice() = default;

    // From 0 to count - 1.
    virtual std::uint32_t below(std::uint32_t count) = 0;
    // Mostly from `least` to `greatest`, but now and then something that a careless host might
    // pass.
    virtual double about(double least, double greatest) = 0;

    bool oneIn(std::uint32_t count) { return below(count) == count - 1; }
    std::int32_t choice(std::uint32_t count) { return static_cast<std::int32_t>(below(count)); }
    float number(double least, double greatest) {
        return static_cast<float>(about(least, greatest));
    }
    EarshotVec3 point(double reach) {
        return {about(-reach, reach), about(-reach / 4, reach / 4), about(-reach, reach)};
    }
    EarshotQuat rotation() {
        if (!oneIn(2)) {
            return {0, 0, 0, 1};
        }
        return {number(-0.2, 0.2), number(-1, 1), number(-0.2, 0.2), number(-1, 1)};
    }
};
