// Work on other threads: the host's, if it gave a job system, or else our own.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "base/function_ref.h"
#include "base/memory.h"
#include "base/steps.h"

namespace earshot::detail {

// Lanes take turns, a step each, so that no kind of work can starve another. Within a lane, the
// oldest task goes first.
enum class Lane : std::uint8_t { listeners, mapping, queries, reflections };

// One piece of background work.
class Task {
public:
    explicit Task(Lane lane) : lane_(lane) {}
    virtual ~Task() = default;

    bool done() const { return done_.load(std::memory_order_acquire); }
    // It takes no further step, and its results mean nothing.
    void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
    // These are for a task that is done.
    bool failed() const { return failure_ != nullptr; }
    void rethrowFailure() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }
    double seconds() const { return seconds_; } // that its steps took

protected:
    virtual Steps run() = 0;

private:
    friend class Jobs;

    // False once it has ended, for whatever reason.
    bool step() noexcept;

    Lane lane_;
    std::atomic<bool> done_{false};
    std::atomic<bool> cancelled_{false};
    bool begun_ = false;
    bool running_ = false; // some thread is taking a step; guarded by the lock of Jobs
    Steps steps_;
    std::exception_ptr failure_;
    double seconds_ = 0;
};

class Jobs {
public:
    // Unless `inBackground`, tasks advance only in runTasks() and finish().
    Jobs(Heap& heap, unsigned threads, EarshotSubmitFn submit, void* user, bool inBackground);
    ~Jobs(); // drops every task at the end of its step
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    unsigned threads() const;

    // Calls work(begin, end, worker) over [0, count) in runs of `grain`, on this thread (worker 0)
    // and any others that turn up (worker < threads()). Rethrows the first exception. Only for the
    // thread that holds the world, and never nested.
    void parallelFor(std::size_t count, std::size_t grain,
                     FunctionRef<void(std::size_t, std::size_t, unsigned)> work);

    void start(const std::shared_ptr<Task>& task);
    // Returns once the task is done, running it here if no thread has taken it, started or not.
    void finish(Task& task);
    // Takes steps on this thread for about so long, and at least one if any task waits.
    void runTasks(double seconds);

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace earshot::detail
