#pragma once

#include "render/kernels.h"

namespace earshot::detail {

// Folds an ear's detail rows into its top two bands, so that the response within them runs through
// each row's gain at that row's frequency. The filters have linear phase, and delay by 0.75 ms.
class Pinna {
public:
    explicit Pinna(float rate);

    void fold(const Kernels& kernels, Row* rows, std::size_t frames);

private:
    std::size_t latency_;
    std::array<History, earRowCount> histories_;
    std::array<Vector<float>, earRowCount> taps_; // for the detail rows
};

} // namespace earshot::detail
