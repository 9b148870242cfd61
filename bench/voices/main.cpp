// The cost of a voice, beside OpenAL Soft's. docs/performance.md explains the table.
#include "clock.h"
#include "load.h"
#include "table.h"

#include <earshot/render.h>

#include <stdexcept>

namespace bench {
namespace {

double medianBlock(Load& load) {
    std::vector<double> times;
    for (int block = 0; block < 400; ++block) {
        load.prepare(block);
        const double start = processCpu();
        load.render();
        times.push_back(processCpu() - start);
    }
    return median(times);
}

void addRow(Table& table, const std::string& name,
            const std::function<std::unique_ptr<Load>(int)>& make) {
    table.add(name, [&] {
        Cells cells;
        for (const int count : {256, 32, 1}) {
            const std::unique_ptr<Load> load = make(count);
            cells.push_back(load ? figure(medianBlock(*load) / count * 1e6, " µs")
                                 : "not available");
        }
        return cells;
    });
}

void printVoices(Filter& filter, const std::vector<std::string>& others) {
    if (!others.empty()) {
        throw std::invalid_argument("unknown argument " + others.front());
    }
    Table table(filter, "voice", {"one of 256", "one of 32", "alone"});
    constexpr int32_t stereo = EARSHOT_OUTPUT_STEREO;
    constexpr int32_t binaural = EARSHOT_OUTPUT_BINAURAL;
    const std::vector<std::pair<const char*, Voices>> rows{
        {"stereo, dry", {stereo, 1, 0, false}},
        {"stereo, reverb", {stereo, 1, 1, false}},
        {"stereo, reverb, 4 arrivals", {stereo, 4, 1, false}},
        {"stereo, 8 reverbs, 4 arrivals", {stereo, 4, 8, false}},
        {"stereo, reverb, Doppler", {stereo, 1, 1, true}},
        {"stereo, reverb, 4 arrivals, Doppler", {stereo, 4, 1, true}},
        {"stereo, own reverb", {.output = stereo, .reflections = true}},
        {"stereo, 6 echoes, own reverb", {.output = stereo, .reflections = true, .echoes = 6}},
        {"stereo, separate, own reverb", {.output = stereo, .reflections = true, .separate = true}},
        {"7.1.4, own reverb", {.output = EARSHOT_OUTPUT_7_1_4, .reflections = true}},
        {"third order, own reverb", {.output = EARSHOT_OUTPUT_AMBISONIC_3, .reflections = true}},
        {"binaural, dry", {binaural, 1, 0, false}},
        {"binaural, reverb, 4 arrivals", {binaural, 4, 1, false}},
        {"binaural, reverb, 4 arrivals, Doppler", {binaural, 4, 1, true}}};
    for (const auto& row : rows) {
        addRow(table, row.first, [&](int count) { return earshotLoad(count, row.second); });
    }
    addRow(table, "OpenAL Soft HRTF, dry", [](int count) { return openAlLoad(count, false); });
    addRow(table, "OpenAL Soft HRTF, dry, lowpass",
           [](int count) { return openAlLoad(count, true); });
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::runTables(argc, argv, "bench_voices [--only WORD]...", bench::printVoices);
}
