#pragma once

#include <earshot/world.h>

#include <string>
#include <vector>

namespace earshot::cli {

// The world's counters and stage times over a run. The first update maps the air, so it stands
// apart from the rest.
class StatsReport {
public:
    // After each update.
    void record(const EarshotWorld* world);
    std::string text() const;

private:
    struct Figure {
        double first = 0, sum = 0, most = 0;
    };

    std::vector<Figure> figures_;
    size_t updates_ = 0;
};

} // namespace earshot::cli
