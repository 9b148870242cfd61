#include "cli/terminal.h"

#include "scene/error.h"
#include "scene/system.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <thread>

namespace earshot::cli {
namespace {

std::mutex terminalMutex;
size_t barWidthOnScreen = 0; // guarded by terminalMutex

void wipeBar() {
    if (barWidthOnScreen > 0) {
        std::fprintf(stderr, "\r%*s\r", static_cast<int>(barWidthOnScreen), "");
        barWidthOnScreen = 0;
    }
}

std::string barText(const std::string& label, double fraction, std::chrono::seconds elapsed) {
    std::string text = label;
    if (fraction >= 0) {
        constexpr size_t cells = 30;
        const auto filled = static_cast<size_t>(fraction * cells);
        text.append(" [").append(filled, '#').append(cells - filled, '.').append("] ");
        text.append(std::to_string(static_cast<int>(100 * fraction))) += '%';
    }
    return text.append("  ").append(std::to_string(elapsed.count())).append(" s");
}

} // namespace

void warn(const std::string& message) {
    const std::lock_guard lock(terminalMutex);
    wipeBar();
    std::fprintf(stderr, "earshot: warning: %s\n", message.c_str());
}

void print(std::string_view text) {
    const std::lock_guard lock(terminalMutex);
    if (barWidthOnScreen > 0 && outputIsTerminal()) {
        wipeBar();
    }
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw scene::Error("standard output cannot be written: " +
                           std::generic_category().message(errno));
    }
}

bool outputIsTerminal() { return scene::isTerminal(stdout); }

struct ProgressBar::State {
    void draw() {
        using namespace std::chrono;
        const auto start = steady_clock::now();
        std::unique_lock lock(terminalMutex);
        for (auto pause = 1000ms; !wake.wait_for(lock, pause, [&] { return finished; });
             pause = 100ms) {
            std::string text =
                barText(label, fraction, duration_cast<seconds>(steady_clock::now() - start));
            text.resize(std::max(text.size(), barWidthOnScreen), ' ');
            barWidthOnScreen = text.size();
            std::fprintf(stderr, "\r%s", text.c_str());
        }
        wipeBar();
    }

    std::string label;
    bool finished = false;
    std::atomic<double> fraction = -1;
    std::condition_variable wake;
    std::thread thread;
};

ProgressBar::ProgressBar(std::string label) : state_(std::make_unique<State>()) {
    state_->label = std::move(label);
    if (scene::isTerminal(stderr)) {
        state_->thread = std::thread([state = state_.get()] { state->draw(); });
    }
}

ProgressBar::~ProgressBar() {
    if (state_->thread.joinable()) {
        {
            const std::lock_guard lock(terminalMutex);
            state_->finished = true;
        }
        state_->wake.notify_one();
        state_->thread.join();
    }
}

void ProgressBar::stage(std::string label) {
    const std::lock_guard lock(terminalMutex);
    state_->label = std::move(label);
    state_->fraction = -1;
}

void ProgressBar::set(double fraction) {
    state_->fraction.store(fraction > 0 ? std::min(fraction, 1.0) : 0, std::memory_order_relaxed);
}

} // namespace earshot::cli
