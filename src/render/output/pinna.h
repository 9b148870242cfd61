// Adds the pinna's peaks and notches to the top two bands of binaural output, by FIR filters.
#pragma once

#include "render/kernels.h"
#include "render/layouts/ear_response.h"

namespace earshot::detail {

// A filter for each detail row. They have linear phase, and delay by 0.75 ms.
struct PinnaDesign {
    explicit PinnaDesign(float rate);

    std::size_t latency; // frames
    std::array<Vector<float>, bandCount> taps;
};

// Folds an ear's detail rows into its top two bands, so that the response within them runs through
// each row's gain at that row's frequency.
class Pinna {
public:
    explicit Pinna(const PinnaDesign& design);

    void fold(const Kernels& kernels, Row* bands, Row* details, std::size_t frames);

private:
    const PinnaDesign* design_;
    std::array<History, bandCount> bands_, details_;
};

} // namespace earshot::detail
