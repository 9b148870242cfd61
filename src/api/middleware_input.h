// Checks the arguments of the middleware calls.
#pragma once

#include <earshot/middleware.h>

#include "api/boundary.h"

namespace earshot::detail {

template <>
inline constexpr std::size_t firstSize<EarshotMiddlewareDef> = offsetof(EarshotMiddlewareDef,
                                                                        distance_only);

inline constexpr EarshotMiddlewareDef middlewareDefaults{.size = 0,
                                                         .leave_distance = 1,
                                                         .curves = EARSHOT_CURVES_ANY,
                                                         .occlusion_range = 60,
                                                         .obstruction_range = 60,
                                                         .reserved = 0,
                                                         .distance_only = 0,
                                                         .reverb_count = 1,
                                                         .shortest_decay = 0.4F,
                                                         .longest_decay = 3.2F,
                                                         .reverb_kind = EARSHOT_REVERB_ANY,
                                                         .reverb_gain = 1,
                                                         .separate_echoes = 0};

// Null gives the defaults.
EarshotMiddlewareDef readMiddlewareDef(const EarshotMiddlewareDef* given);
// Checks every field that a middleware call reads.
void checkResult(const EarshotResult& result);

} // namespace earshot::detail
