// A head's response from every direction, interpolated from a grid. It is equalised so that sound
// from all round gives each ear half of the energy in every row, as much as a stereo channel gets.
#pragma once

#include <span>

#include "base/function_ref.h"
#include "base/memory.h"
#include "base/vec.h"
#include "render/layouts/ear_response.h"

namespace earshot::detail {

class Head {
public:
    // `responseTo` takes a unit vector with x right, y up and z behind.
    explicit Head(FunctionRef<EarResponse(const Vec3f&)> responseTo);

    // `direction` must not be zero.
    EarResponse from(const Vec3f& direction) const;

private:
    Vector<EarResponse> grid_;
};

struct Measurement {
    Vec3f direction;
    EarResponse response;
};

// Weighs the nearest measurements by inverse distance, which also closes the gap that most sets
// have below the head.
EarResponse blendNearest(std::span<const Measurement> measurements, const Vec3f& direction);

} // namespace earshot::detail
