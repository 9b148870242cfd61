// What the tool says on standard error while it works.
#pragma once

#include <memory>
#include <string>

namespace earshot::cli {

// Prints "earshot: warning: ...", clear of any progress bar. It serves as a scene::Warn.
void warn(const std::string& message);

// Writes to standard output, clear of any progress bar. Throws scene::Error if it cannot.
void print(std::string_view text);
bool outputIsTerminal();

// Shows once work has taken a second, and only on a terminal; it is wiped when destroyed. It draws
// from a thread of its own, so it keeps moving through one long call.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ~ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    // Starts a new stage, which shows only the time taken until `set` is called.
    void stage(std::string label);
    // 0 to 1. Cheap, and for any thread.
    void set(double fraction);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace earshot::cli
