#include "cli/stats_report.h"

#include "scene/error.h"

#include <algorithm>
#include <cstdio>

namespace earshot::cli {
namespace {

struct StatsRow {
    const char* label;
    double (*read)(const EarshotStats&);
    double scale = 1;
    int decimals = 0;
};

template <auto Member> double statsField(const EarshotStats& stats) {
    return static_cast<double>(stats.*Member);
}

constexpr StatsRow statsRows[] = {
    {"update, ms", statsField<&EarshotStats::update_seconds>, 1e3, 3},
    {"  geometry", statsField<&EarshotStats::geometry_seconds>, 1e3, 3},
    {"  rays", statsField<&EarshotStats::rays_seconds>, 1e3, 3},
    {"  routes", statsField<&EarshotStats::routes_seconds>, 1e3, 3},
    {"  results", statsField<&EarshotStats::results_seconds>, 1e3, 3},
    {"background air, ms", statsField<&EarshotStats::air_seconds>, 1e3, 3},
    {"background search, ms", statsField<&EarshotStats::search_seconds>, 1e3, 3},
    {"background reverb, ms", statsField<&EarshotStats::reverb_seconds>, 1e3, 3},
    {"playing sources", statsField<&EarshotStats::playing_sources>},
    {"occlusion rays", statsField<&EarshotStats::occlusion_rays>},
    {"routes followed", statsField<&EarshotStats::routes>},
    {"source searches", statsField<&EarshotStats::source_searches>},
    {"listener searches", statsField<&EarshotStats::listener_searches>},
    {"deferred rays", statsField<&EarshotStats::deferred_rays>},
    {"deferred searches", statsField<&EarshotStats::deferred_searches>},
    {"air boxes", statsField<&EarshotStats::air_boxes>},
    {"edge nodes", statsField<&EarshotStats::edge_nodes>},
    {"tiles built so far", statsField<&EarshotStats::tiles_built>},
    {"memory, MB", statsField<&EarshotStats::memory>, 1.0 / (1 << 20), 1},
    {"estimated routes", statsField<&EarshotStats::estimated_routes>},
    {"deferred routes", statsField<&EarshotStats::deferred_routes>},
    {"full cells", statsField<&EarshotStats::full_cells>},
    {"cut graphs", statsField<&EarshotStats::cut_graphs>},
    {"reverb zones", statsField<&EarshotStats::reverb_zones>},
    {"omitted reverb tiles", statsField<&EarshotStats::omitted_reverb_tiles>},
    {"estimated reverbs", statsField<&EarshotStats::estimated_reverbs>},
};

} // namespace

void StatsReport::record(const EarshotWorld* world) {
    EarshotStats stats;
    earshot_stats_init(&stats, sizeof stats);
    scene::check(earshot_world_get_stats(world, &stats));
    figures_.resize(std::size(statsRows));
    for (size_t i = 0; i < figures_.size(); ++i) {
        const double value = statsRows[i].read(stats) * statsRows[i].scale;
        if (updates_ == 0) {
            figures_[i].first = value;
        } else {
            figures_[i].sum += value;
            figures_[i].most = std::max(figures_[i].most, value);
        }
    }
    ++updates_;
}

std::string StatsReport::text() const {
    char line[256];
    const std::string title = std::to_string(updates_) + (updates_ == 1 ? " update" : " updates");
    std::snprintf(line, sizeof line, "%-22s%13s%s\n", title.c_str(), "first",
                  updates_ > 1 ? "   later mean   later most" : "");
    std::string out = line;
    for (size_t i = 0; i < figures_.size(); ++i) {
        const int decimals = statsRows[i].decimals;
        std::snprintf(line, sizeof line, "%-22s%13.*f", statsRows[i].label, decimals,
                      figures_[i].first);
        out += line;
        if (updates_ > 1) {
            const double mean = figures_[i].sum / static_cast<double>(updates_ - 1);
            std::snprintf(line, sizeof line, "%13.*f%13.*f", std::max(decimals, 2), mean, decimals,
                          figures_[i].most);
            out += line;
        }
        out += '\n';
    }
    return out;
}

} // namespace earshot::cli
