#pragma once

#include "render/output/sofa.h"

namespace earshot::detail {

// A head's response from every direction, equalised so that sound from all round gives each ear
// half of the energy in every row: as much as a stereo channel gets.
class Head {
public:
    explicit Head(const Vector<Measurement>& measurements);

    // The direction is not zero.
    EarResponse from(const Vec3f& direction) const;

private:
    Vector<EarResponse> grid_;
};

} // namespace earshot::detail
