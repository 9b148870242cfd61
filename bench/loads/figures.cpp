#include "figures.h"

#include <sstream>

namespace bench {
namespace {

struct Unit {
    const char* symbol;
    double perMeasured; // how many of it make a second, a MiB or a whole
    bool cpuTime;
};
constexpr Unit cpuSeconds{" s", 1, true}, cpuMilliseconds{" ms", 1e3, true};
constexpr Unit gameSeconds{" s", 1, false}, mebibytes{" MiB", 1, false}, percent{"%", 100, false};

struct Meaning {
    const char* name;
    Unit unit;
    bool moreIsBetter = false;
};

Meaning meaningOf(Figure which) {
    static const std::map<Figure, Meaning> meanings{
        {Figure::FirstRoute, {"first route", cpuSeconds}},
        {Figure::UpdateMean, {"update", cpuMilliseconds}},
        {Figure::UpdateP99, {"update p99", cpuMilliseconds}},
        {Figure::CallsMean, {"calls", cpuMilliseconds}},
        {Figure::ProcessMean, {"all threads", cpuMilliseconds}},
        {Figure::Destroy, {"destroy", cpuMilliseconds}},
        {Figure::PeakMemory, {"peak memory", mebibytes}},
        {Figure::LongestWait, {"longest wait", gameSeconds}},
        {Figure::Answered, {"answered", percent, true}},
        {Figure::Routed, {"routed", percent, true}},
        {Figure::Off, {"6 dB off", percent}},
        {Figure::Block64P99, {"64 frames p99", cpuMilliseconds}},
        {Figure::Block128P99, {"128 frames p99", cpuMilliseconds}},
        {Figure::Block512Mean, {"512 frames", cpuMilliseconds}}};
    return meanings.at(which);
}

} // namespace

Targets doubled(Targets targets) {
    for (auto& [which, limit] : targets) {
        limit *= meaningOf(which).unit.cpuTime || which == Figure::PeakMemory ? 2 : 1;
    }
    return targets;
}

Cells judge(const Figures& figures, const Targets& targets, double raySeconds) {
    std::ostringstream text;
    const char* separator = "";
    bool allMet = true;
    for (const auto& [which, limit] : targets) {
        const auto [name, unit, moreIsBetter] = meaningOf(which);
        std::string shown = "not reached";
        bool met = false;
        if (const auto found = figures.find(which); found != figures.end()) {
            const double scale = unit.cpuTime ? usualRaySeconds / raySeconds : 1;
            const double value = found->second * unit.perMeasured * scale;
            shown = figure(value, unit.symbol);
            met = moreIsBetter ? value >= limit : value <= limit;
        }
        const char* emphasis = met ? "" : "**";
        text << separator << name << ' ' << emphasis << shown << emphasis
             << (moreIsBetter ? " (≥ " : " (≤ ") << limit << ')';
        separator = ", ";
        allMet = allMet && met;
    }
    return {text.str(), allMet ? "yes" : "**no**"};
}

} // namespace bench
