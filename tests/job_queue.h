// A game's job system whose jobs wait for runJobs(), so that background work lags in the same way
// in every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

#include <earshot/earshot.hpp>

class JobQueue {
public:
    // Sets `def.user` to this queue.
    earshot::WorldDef serving(earshot::WorldDef def) {
        def.user = this;
        def.submit = [](void* user, EarshotJobFn run, void* job, std::int32_t) {
            JobQueue& queue = *static_cast<JobQueue*>(user);
            const std::lock_guard lock(queue.mutex_);
            queue.jobs_.emplace_back(run, job);
        };
        return def;
    }

    // Runs the oldest jobs, and any that they submit, up to `most`.
    void runJobs(std::size_t most = ~std::size_t{0}) {
        for (std::optional<Job> job; most > 0 && (job = takeOldest()); --most) {
            job->first(job->second);
        }
    }

    std::size_t waitingJobs() const {
        const std::lock_guard lock(mutex_);
        return jobs_.size();
    }

private:
    using Job = std::pair<EarshotJobFn, void*>;

    std::optional<Job> takeOldest() {
        const std::lock_guard lock(mutex_);
        if (jobs_.empty()) {
            return {};
        }
        const Job job = jobs_.front();
        jobs_.pop_front();
        return job;
    }

    mutable std::mutex mutex_;
    std::deque<Job> jobs_;
};
