#include "base/jobs.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace earshot::detail {
namespace {

constexpr std::size_t backgroundThreadCount = 2;
// A helper's last run ends within microseconds, which is less than a sleep and a wake-up cost.
constexpr int spinsBeforeSleep = 200;

// One parallelFor under way. It lives on the caller's stack.
struct Loop {
    std::size_t count;
    std::size_t grain;
    FunctionRef<void(std::size_t, std::size_t, unsigned)> work;
    std::atomic<std::size_t> next{0};
    std::atomic<bool> failed{false};
    std::exception_ptr failure{};
    unsigned workers = 1;

    void run(unsigned worker) noexcept {
        try {
            for (std::size_t begin = take(); begin < count; begin = take()) {
                work(begin, std::min(begin + grain, count), worker);
            }
        } catch (...) {
            next.store(count, std::memory_order_relaxed);
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    }
    std::size_t take() { return next.fetch_add(grain, std::memory_order_relaxed); }
};

} // namespace

struct Jobs::Shared {
    using Lock = std::unique_lock<std::mutex>;

    Shared(Heap& worldHeap, unsigned threadCount, EarshotSubmitFn hostSubmit, void* hostUser)
        : heap(worldHeap), threads(std::max(threadCount, 1U)), submit(hostSubmit), user(hostUser) {}

    Heap& heap;
    const unsigned threads;
    const EarshotSubmitFn submit;
    void* const user;

    std::mutex mutex;
    std::condition_variable loopOpened, taskQueued, workEnded;
    bool stopping = false;
    Loop* loop = nullptr;
    std::uint64_t loopsOpened = 0;
    std::atomic<unsigned> helping{0};
    Vector<std::shared_ptr<Task>> queue;
    Vector<std::thread> helpers, background;
    std::size_t idleBackground = 0;
    unsigned helpersAtHost = 0; // submitted, and not yet returned
    unsigned tasksAtHost = 0;

    void help(Lock& lock) {
        if (loop == nullptr || loop->workers == threads) {
            return;
        }
        Loop& joined = *loop;
        const unsigned worker = joined.workers++;
        ++helping;
        lock.unlock();
        {
            const HeapScope scope(&heap);
            joined.run(worker);
        }
        lock.lock();
        --helping;
        workEnded.notify_all();
    }

    // False if another thread has taken it.
    bool tryToRun(Task& task) {
        auto expected = Task::State::waiting;
        if (!task.state_.compare_exchange_strong(expected, Task::State::running)) {
            return false;
        }
        try {
            const HeapScope scope(&heap);
            task.run();
        } catch (...) {
            task.failure_ = std::current_exception();
        }
        const Lock lock(mutex);
        task.state_.store(Task::State::finished, std::memory_order_release);
        workEnded.notify_all();
        return true;
    }

    void runOldestTask(Lock& lock) {
        if (queue.empty() || stopping) {
            return;
        }
        std::shared_ptr<Task> task = std::move(queue.front());
        queue.erase(queue.begin());
        lock.unlock();
        tryToRun(*task);
        task.reset(); // may free a whole level, so not under the lock
        lock.lock();
    }

    void helperThread() {
        Lock lock(mutex);
        for (std::uint64_t seen = 0; !stopping;) {
            if (seen == loopsOpened) {
                loopOpened.wait(lock);
            } else {
                seen = loopsOpened;
                help(lock);
            }
        }
    }

    void backgroundThread() {
        Lock lock(mutex);
        while (!stopping) {
            if (queue.empty()) {
                ++idleBackground;
                taskQueued.wait(lock);
                --idleBackground;
            } else {
                runOldestTask(lock);
            }
        }
    }

    static void helpForHost(void* job) {
        auto& self = *static_cast<Shared*>(job);
        Lock lock(self.mutex);
        self.help(lock);
        --self.helpersAtHost;
        self.workEnded.notify_all();
    }

    static void runTaskForHost(void* job) {
        auto& self = *static_cast<Shared*>(job);
        Lock lock(self.mutex);
        self.runOldestTask(lock);
        --self.tasksAtHost;
        self.workEnded.notify_all();
    }

    void open(Loop& opened) {
        const std::size_t runs = (opened.count + opened.grain - 1) / opened.grain;
        const auto wanted = static_cast<unsigned>(std::min<std::size_t>(threads, runs)) - 1;
        Lock lock(mutex);
        if (submit == nullptr) {
            helpers.reserve(threads);
            while (helpers.size() < wanted) {
                helpers.emplace_back([this] { helperThread(); });
            }
        }
        loop = &opened;
        ++loopsOpened;
        if (submit == nullptr) {
            lock.unlock();
            loopOpened.notify_all();
            return;
        }
        // Helpers that the host has not yet started will serve this loop instead.
        const unsigned missing = wanted - std::min(wanted, helpersAtHost);
        helpersAtHost += missing;
        lock.unlock();
        for (unsigned helper = 0; helper < missing; ++helper) {
            submit(user, helpForHost, this, 0);
        }
    }

    void close() {
        Lock lock(mutex);
        loop = nullptr;
        lock.unlock();
        for (int spin = 0; spin < spinsBeforeSleep; ++spin) {
            if (helping == 0) {
                return;
            }
            std::this_thread::yield();
        }
        lock.lock();
        workEnded.wait(lock, [this] { return helping == 0; });
    }
};

Jobs::Jobs(Heap& heap, unsigned threads, EarshotSubmitFn submit, void* user)
    : shared_(makeShared<Shared>(heap, threads, submit, user)) {}

Jobs::~Jobs() {
    Shared& shared = *shared_;
    Shared::Lock lock(shared.mutex);
    shared.stopping = true;
    shared.loopOpened.notify_all();
    shared.taskQueued.notify_all();
    shared.workEnded.wait(lock, [&] { return shared.helpersAtHost + shared.tasksAtHost == 0; });
    lock.unlock();
    for (auto* threads : {&shared.helpers, &shared.background}) {
        for (std::thread& thread : *threads) {
            thread.join();
        }
    }
}

unsigned Jobs::threads() const { return shared_->threads; }

void Jobs::parallelFor(std::size_t count, std::size_t grain,
                       FunctionRef<void(std::size_t, std::size_t, unsigned)> work) {
    Loop loop{count, std::max<std::size_t>(grain, 1), work};
    const bool shareable = shared_->threads > 1 && count > loop.grain;
    if (shareable) {
        shared_->open(loop);
    }
    loop.run(0);
    if (shareable) {
        shared_->close();
    }
    if (loop.failure) {
        std::rethrow_exception(loop.failure);
    }
}

void Jobs::start(const std::shared_ptr<Task>& task) {
    Shared& shared = *shared_;
    Shared::Lock lock(shared.mutex);
    if (shared.stopping) {
        return;
    }
    if (shared.submit == nullptr && shared.idleBackground <= shared.queue.size() &&
        shared.background.size() < backgroundThreadCount) {
        shared.background.reserve(backgroundThreadCount);
        shared.background.emplace_back([&shared] { shared.backgroundThread(); });
    }
    shared.queue.push_back(task);
    if (shared.submit == nullptr) {
        lock.unlock();
        shared.taskQueued.notify_one();
        return;
    }
    ++shared.tasksAtHost;
    lock.unlock();
    shared.submit(shared.user, Shared::runTaskForHost, &shared, 1);
}

void Jobs::finish(Task& task) {
    if (task.done()) {
        return;
    }
    Shared::Lock lock(shared_->mutex);
    // Left in the queue, it would hold on to its level until some thread got round to it.
    std::erase_if(shared_->queue, [&](const auto& queued) { return queued.get() == &task; });
    lock.unlock();
    shared_->tryToRun(task);
    lock.lock();
    shared_->workEnded.wait(lock, [&] { return task.done(); });
}

} // namespace earshot::detail
