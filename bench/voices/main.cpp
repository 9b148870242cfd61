// The cost of a voice, beside OpenAL Soft's. Usage: bench_voices [WORD], for the rows that have
// WORD.
#include "load.h"

#include <earshot/render.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <functional>
#include <string>

namespace bench {
namespace {

constexpr int manyVoices = 256;

double cpuMicroseconds() {
    timespec now{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

double medianBlock(Load& load) {
    std::vector<double> times;
    for (int block = 0; block < 400; ++block) {
        load.prepare(block);
        const double start = cpuMicroseconds();
        load.render();
        times.push_back(cpuMicroseconds() - start);
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

void measure(const std::string& name, const std::string& word,
             const std::function<std::unique_ptr<Load>(int)>& make) {
    if (name.find(word) == std::string::npos) {
        return;
    }
    std::printf("%-52s", name.c_str());
    for (const int count : {manyVoices, 32, 1}) {
        const std::unique_ptr<Load> load = make(count);
        if (load == nullptr) {
            std::printf("not available");
            break;
        }
        std::printf("%10.2f", medianBlock(*load) / count);
    }
    std::printf("\n");
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    using namespace bench;
    const std::string word = argc > 1 ? argv[1] : "";
    std::printf(
        "Microseconds of CPU a voice for %d frames at %d Hz, with a new result every block.\n"
        "Handing over the results and all shared work are included.\n\n%-52s%10d%10d%10d\n",
        blockFrames, sampleRate, "voices playing:", manyVoices, 32, 1);
    constexpr int32_t stereo = EARSHOT_OUTPUT_STEREO;
    constexpr int32_t binaural = EARSHOT_OUTPUT_BINAURAL;
    const std::vector<std::pair<const char*, Voices>> rows{
        {"stereo, dry", {stereo, 1, 0, false}},
        {"stereo, reverb", {stereo, 1, 1, false}},
        {"stereo, reverb, 4 arrivals", {stereo, 4, 1, false}},
        {"stereo, 8 reverbs, 4 arrivals", {stereo, 4, 8, false}},
        {"stereo, reverb, Doppler", {stereo, 1, 1, true}},
        {"stereo, reverb, 4 arrivals, Doppler", {stereo, 4, 1, true}},
        {"binaural, dry", {binaural, 1, 0, false}},
        {"binaural, reverb, 4 arrivals", {binaural, 4, 1, false}},
        {"binaural, reverb, 4 arrivals, Doppler", {binaural, 4, 1, true}}};
    for (const auto& row : rows) {
        measure(row.first, word, [&](int count) { return earshotLoad(count, row.second); });
    }
    measure("OpenAL Soft HRTF, dry", word, [](int count) { return openAlLoad(count, false); });
    measure("OpenAL Soft HRTF, dry, lowpass", word,
            [](int count) { return openAlLoad(count, true); });
}
