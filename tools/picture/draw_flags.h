// The debug drawing's flags, as the tools name them.
#pragma once

#include <earshot/debug.h>

#include <array>
#include <string>
#include <vector>

namespace earshot::picture {

struct DrawFlag {
    const char* name;
    char letter; // CryEngine's, or 0
    uint32_t bit;
};

inline constexpr std::array<DrawFlag, 10> drawFlags{{{"sources", 'b', EARSHOT_DRAW_SOURCES},
                                                     {"rays", 'g', EARSHOT_DRAW_RAYS},
                                                     {"ray-labels", 'h', EARSHOT_DRAW_RAY_LABELS},
                                                     {"routes", 0, EARSHOT_DRAW_ROUTES},
                                                     {"apparent", 0, EARSHOT_DRAW_APPARENT},
                                                     {"distances", 0, EARSHOT_DRAW_DISTANCES},
                                                     {"areas", 0, EARSHOT_DRAW_AREAS},
                                                     {"air", 0, EARSHOT_DRAW_AIR},
                                                     {"echoes", 0, EARSHOT_DRAW_ECHOES},
                                                     {"zones", 0, EARSHOT_DRAW_ZONES}}};

inline constexpr const char* drawFlagsHelp =
    "Debug drawing: any of sources, rays, ray-labels, routes, apparent, distances, areas, air, "
    "echoes and zones; all or none; or CryEngine's letters b (sources), g (rays) and h "
    "(ray-labels)";

// Each word is a name, "all", "none", or a run of letters. Throws scene::Error.
uint32_t parseDrawFlags(const std::vector<std::string>& words);

} // namespace earshot::picture
