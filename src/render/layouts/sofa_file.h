// Opens and checks the contents of a SOFA file, through libmysofa.
#pragma once

#include <memory>
#include <span>

#include <mysofa.h>

namespace earshot::detail {

using SofaFile = std::unique_ptr<MYSOFA_HRTF, decltype(&mysofa_free)>;

// The returned file has finite responses for two ears, and Cartesian positions. Throws Failure.
SofaFile openSofa(std::span<const char> bytes);

} // namespace earshot::detail
