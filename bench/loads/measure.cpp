#include "measure.h"

#include "process.h"

#include <chrono>
#include <thread>

namespace bench {
namespace {

// Each phase is over this many seconds after the start, by the wall clock.
constexpr double loadingDeadline = 30, playingDeadline = 51, settlingDeadline = 60;
// Frames that pass with the air refined, before playing and before results count as settled.
constexpr int restingFrames = 60, settlingFrames = 120;
constexpr std::chrono::milliseconds pollInterval{2};

constexpr size_t comparedBand = 4;    // 1 kHz
constexpr double quietestGain = 1e-5; // differences below -100 dB do not count
constexpr double offDecibels = 6;

// Updates, and gives the caller's CPU for that. The frame then lasts until background work is idle
// or has had a frame of CPU, as in a game with one spare core, however busy this machine is.
double finishFrame(Stage& stage) {
    const double backgroundStart = backgroundCpu();
    const double start = threadCpu();
    stage.world.update(frameSeconds);
    const double spent = threadCpu() - start;
    stage.check();
    while (backgroundCpu() - backgroundStart < frameSeconds && isBackgroundBusy()) {
        std::this_thread::sleep_for(pollInterval);
    }
    return spent;
}

void refine(Stage& stage, double deadline, Figures& figures) {
    const auto hasBends = [](const EarshotResult& result) {
        return result.path_status == EARSHOT_PATH_FOUND;
    };
    const double backgroundStart = backgroundCpu();
    double updating = 0;
    for (int rested = 0; rested < restingFrames && wallClock() < deadline;) {
        updating += finishFrame(stage);
        if (!figures.contains(Figure::FirstRoute) &&
            std::ranges::any_of(stage.results(), hasBends)) {
            figures[Figure::FirstRoute] = updating + backgroundCpu() - backgroundStart;
        }
        rested += rested > 0 || stage.isRefined() ? 1 : 0;
    }
}

// Counts how the routes of each frame were answered.
class Answers {
public:
    void add(const std::vector<EarshotResult>& results) {
        waits_.resize(results.size());
        for (size_t i = 0; i < results.size(); ++i) {
            const int32_t status = results[i].path_status;
            const bool waiting = status == EARSHOT_PATH_NOT_READY || status == EARSHOT_PATH_PENDING;
            waits_[i] = waiting ? waits_[i] + 1 : 0;
            longestWait_ = std::max(longestWait_, waits_[i]);
            asked_ += status != EARSHOT_PATH_OFF ? 1 : 0;
            answered_ += status >= EARSHOT_PATH_DIRECT && status <= EARSHOT_PATH_TOO_LONG ? 1 : 0;
            routed_ += status == EARSHOT_PATH_DIRECT || status == EARSHOT_PATH_FOUND ? 1 : 0;
        }
    }

    void report(Figures& figures) const {
        if (asked_ > 0) {
            figures[Figure::LongestWait] = static_cast<double>(longestWait_) / framesPerSecond;
            figures[Figure::Answered] = answered_ / asked_;
            figures[Figure::Routed] = routed_ / asked_;
        }
    }

private:
    std::vector<int> waits_; // frames in a row, for each result
    int longestWait_ = 0;
    double asked_ = 0, answered_ = 0, routed_ = 0;
};

// Gives the results of the last frame, or none if there was no time for one.
std::vector<EarshotResult> play(Stage& stage, int frames, double deadline, Figures& figures) {
    std::vector<double> calls;
    std::vector<double> updates;
    std::vector<EarshotResult> results;
    Answers answers;
    const double backgroundStart = backgroundCpu();
    for (int frame = 1; frame <= frames && wallClock() < deadline; ++frame) {
        const double start = threadCpu();
        stage.act(frame);
        calls.push_back(threadCpu() - start);
        updates.push_back(finishFrame(stage));
        results = stage.results();
        answers.add(results);
    }
    if (!updates.empty()) {
        const double background =
            (backgroundCpu() - backgroundStart) / static_cast<double>(updates.size());
        figures[Figure::UpdateMean] = mean(updates);
        figures[Figure::UpdateP99] = quantile(updates, 0.99);
        figures[Figure::CallsMean] = mean(calls);
        figures[Figure::ProcessMean] = mean(updates) + mean(calls) + background;
    }
    answers.report(figures);
    return results;
}

// False if the deadline comes first.
bool settle(Stage& stage, double deadline) {
    int rested = 0;
    while (rested < settlingFrames && wallClock() < deadline) {
        finishFrame(stage);
        rested = stage.isRefined() ? rested + 1 : 0;
    }
    return rested == settlingFrames;
}

double shareOff(const std::vector<EarshotResult>& heard,
                const std::vector<EarshotResult>& settled) {
    const auto decibels = [](const EarshotResult& result) {
        return 20 * std::log10(result.dry[comparedBand] + quietestGain);
    };
    double off = 0;
    for (size_t i = 0; i < heard.size(); ++i) {
        off += std::abs(decibels(heard[i]) - decibels(settled[i])) > offDecibels ? 1 : 0;
    }
    return off / static_cast<double>(heard.size());
}

} // namespace

Figures measureLoad(const SetUp& setUp, int frames) {
    const double start = wallClock();
    const double residentBefore = residentMebibytes();
    Stage stage;
    stage.material = stage.world.addMaterial("brick");
    setUp(stage);
    if (stage.listeners.empty()) {
        stage.addListener(stage.walk(0));
    }
    stage.check();

    Figures figures;
    refine(stage, start + loadingDeadline, figures);
    const std::vector<EarshotResult> last = play(stage, frames, start + playingDeadline, figures);
    figures[Figure::PeakMemory] = peakResidentMebibytes() - residentBefore;
    if (settle(stage, start + settlingDeadline) && !last.empty()) {
        figures[Figure::Off] = shareOff(last, stage.results());
    }

    const double destroyStart = processCpu();
    { const earshot::World destroyed = std::move(stage.world); }
    figures[Figure::Destroy] = processCpu() - destroyStart;
    return figures;
}

} // namespace bench
