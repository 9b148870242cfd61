// The world's settings and volume, after checking and conversion to metres.
#pragma once

#include "paths/hearing.h"

namespace earshot::detail {

struct Settings {
    float maxDistance = 500;
    float syncDistance = 10;
    float fullObstructionDistance = 5;
    std::uint32_t rayBudget = 0;
    std::uint32_t searchBudget = 0;
    std::uint32_t echoSources = 32;
    PathSettings paths;

    bool operator==(const Settings&) const = default;
};

} // namespace earshot::detail
