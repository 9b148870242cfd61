// Work on other threads: the host's, if it gave a job system, or else our own.
#pragma once

#include <atomic>
#include <exception>

#include "base/function_ref.h"
#include "base/memory.h"

namespace earshot::detail {

// One piece of background work.
class Task {
public:
    virtual ~Task() = default;
    virtual void run() = 0;

    bool done() const { return state_.load(std::memory_order_acquire) == State::finished; }
    // Once done: what run() threw, if anything.
    std::exception_ptr failure() const { return failure_; }

private:
    friend class Jobs;
    enum class State { waiting, running, finished };
    std::atomic<State> state_{State::waiting};
    std::exception_ptr failure_;
};

class Jobs {
public:
    Jobs(Heap& heap, unsigned threads, EarshotSubmitFn submit, void* user);
    ~Jobs(); // waits for every job handed out
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    unsigned threads() const;

    // Calls work(begin, end, worker) over [0, count) in runs of `grain`, on this thread (worker 0)
    // and any others that turn up (worker < threads()). Rethrows the first exception. Only for the
    // thread that holds the world, and never nested.
    void parallelFor(std::size_t count, std::size_t grain,
                     FunctionRef<void(std::size_t, std::size_t, unsigned)> work);

    // Two tasks can run at once, so that a long one does not starve the short ones.
    void start(const std::shared_ptr<Task>& task);
    // Returns once the task is done, running it here if no thread has taken it, started or not.
    void finish(Task& task);

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace earshot::detail
