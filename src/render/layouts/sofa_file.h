#pragma once

#include <memory>
#include <span>

#include <mysofa.h>

namespace earshot::detail {

using SofaFile = std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)>;

// Checked to hold finite responses for two ears, with Cartesian positions. Throws Failure.
SofaFile openSofa(std::span<const char> bytes);

} // namespace earshot::detail
