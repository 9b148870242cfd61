// Runs parallel loops and background tasks, on the host's job system if it gave one, or else on the
// library's own threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

#include "base/function_ref.h"
#include "base/memory.h"
#include "base/steps.h"

namespace earshot::detail {

// A lane is a queue of tasks. The lanes take turns, a step each, so that no kind of work can starve
// another. Within a lane, the oldest task goes first.
enum class Lane : std::uint8_t { listeners, mapping, queries, reflections };

// One piece of background work.
class Task {
public:
    explicit Task(Lane lane) : lane_(lane) {}
    virtual ~Task() = default;

    bool done() const { return done_.load(std::memory_order_acquire); }
    // A cancelled task takes no further step, and its results must not be used.
    void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
    // Call these three only once the task is done.
    bool failed() const { return failure_ != nullptr; }
    void rethrowFailure() const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    }
    double seconds() const { return seconds_; } // the total time that the steps took

protected:
    virtual Steps run() = 0;

private:
    friend class Jobs;

    // Runs one step. Returns false once the task has finished, failed or been cancelled.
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
    ~Jobs(); // drops each task once its current step has ended
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    unsigned threads() const;

    // Calls work(begin, end, worker) over [0, count) in runs of `grain`, on this thread (worker 0)
    // and on any helper threads that join in (worker < threads()). Rethrows the first exception.
    // Only the thread that is using the world may call this, and calls must not nest.
    void parallelFor(std::size_t count, std::size_t grain,
                     FunctionRef<void(std::size_t, std::size_t, unsigned)> work);

    void start(const std::shared_ptr<Task>& task);
    // Returns once the task is done. This thread runs its remaining steps, even if start() was
    // never called.
    void finish(Task& task);
    // Runs tasks on this thread for about `seconds`, and for at least one step if any task waits.
    void runTasks(double seconds);

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace earshot::detail
