#include "base/jobs.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "base/stopwatch.h"

namespace earshot::detail {
namespace {

constexpr std::size_t backgroundThreadCount = 2;
// A helper thread finishes its last run within microseconds, so spinning is cheaper than sleeping.
constexpr int spinsBeforeSleep = 200;

// The state of one parallelFor() call, which lives on the caller's stack.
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

bool Task::step() noexcept {
    Stopwatch watch;
    bool more = false;
    try {
        if (!cancelled_.load(std::memory_order_relaxed)) {
            if (!std::exchange(begun_, true)) {
                steps_ = run();
            }
            more = steps_.next();
        }
    } catch (...) {
        failure_ = std::current_exception();
    }
    if (!more) {
        steps_ = Steps();
    }
    seconds_ += watch.lap();
    return more;
}

struct Jobs::Shared {
    using Queue = std::list<std::shared_ptr<Task>, HostAllocator<std::shared_ptr<Task>>>;
    using Lock = std::unique_lock<std::mutex>;

    Shared(Heap& worldHeap, unsigned threadCount, EarshotSubmitFn hostSubmit, void* hostUser,
           bool hasBackground)
        : heap(worldHeap), threads(std::max(threadCount, 1U)), submit(hostSubmit), user(hostUser),
          inBackground(hasBackground) {}

    Heap& heap;
    const unsigned threads;
    const EarshotSubmitFn submit;
    void* const user;
    const bool inBackground;

    std::mutex mutex;
    std::condition_variable loopOpened, taskQueued, workEnded;
    bool stopping = false;
    Loop* loop = nullptr;
    std::uint64_t loopsOpened = 0;
    std::atomic<unsigned> helping{0};
    std::array<Queue, 4> lanes; // a task stays in its lane until it is done
    std::size_t nextLane = 0;
    const Task* awaited = nullptr; // the task that finish() runs; other threads leave it alone
    Vector<std::thread> helpers, background;
    std::size_t idleBackground = 0;
    unsigned helpersAtHost = 0; // jobs submitted to the host that have not yet returned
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

    // Runs one step, and returns the task if that step ended it. Release the task outside the lock,
    // because it may hold the last reference to a whole level.
    std::shared_ptr<Task> step(Task& task, Lock& lock) {
        task.running_ = true;
        lock.unlock();
        bool more = false;
        {
            const HeapScope scope(&heap);
            more = task.step();
        }
        lock.lock();
        task.running_ = false;
        std::shared_ptr<Task> ended;
        if (!more) {
            Queue& queue = lanes[static_cast<std::size_t>(task.lane_)];
            const auto place = std::ranges::find(queue, &task, &std::shared_ptr<Task>::get);
            if (place != queue.end()) {
                ended = std::move(*place);
                queue.erase(place);
            }
            task.done_.store(true, std::memory_order_release);
        }
        workEnded.notify_all();
        return ended;
    }

    enum class Turn : std::uint8_t { idle, stepped, endedTask };

    Turn takeTurn(Lock& lock) {
        for (std::size_t tried = 0; tried < lanes.size() && !stopping; ++tried) {
            Queue& queue = lanes[nextLane++ % lanes.size()];
            const auto task = std::ranges::find_if(
                queue, [&](const auto& t) { return !t->running_ && t.get() != awaited; });
            if (task == queue.end()) {
                continue;
            }
            std::shared_ptr<Task> ended = step(**task, lock);
            if (!ended) {
                return Turn::stepped;
            }
            lock.unlock();
            ended.reset();
            lock.lock();
            return Turn::endedTask;
        }
        return Turn::idle;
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
            if (takeTurn(lock) == Turn::idle && !stopping) {
                ++idleBackground;
                taskQueued.wait(lock);
                --idleBackground;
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
        // One job is submitted for each task, so each job runs until some task ends, not always its
        // own.
        while (self.takeTurn(lock) == Turn::stepped) {
        }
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
        // Helper jobs from earlier loops that the host has not yet started will join this loop, so
        // submit only the shortfall.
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

Jobs::Jobs(Heap& heap, unsigned threads, EarshotSubmitFn submit, void* user, bool inBackground)
    : shared_(makeShared<Shared>(heap, threads, submit, user, inBackground)) {}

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
    // A paused coroutine refers to its task, so destroy the coroutine first.
    for (Shared::Queue& queue : shared.lanes) {
        for (const auto& task : queue) {
            task->steps_ = Steps();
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
    const bool ownThreads = shared.inBackground && shared.submit == nullptr;
    if (ownThreads && shared.idleBackground == 0 &&
        shared.background.size() < backgroundThreadCount) {
        shared.background.reserve(backgroundThreadCount);
        shared.background.emplace_back([&shared] { shared.backgroundThread(); });
    }
    shared.lanes[static_cast<std::size_t>(task->lane_)].push_back(task);
    if (ownThreads || !shared.inBackground) {
        lock.unlock();
        shared.taskQueued.notify_one();
        return;
    }
    ++shared.tasksAtHost;
    lock.unlock();
    shared.submit(shared.user, Shared::runTaskForHost, &shared, 1);
}

void Jobs::finish(Task& task) {
    Shared::Lock lock(shared_->mutex);
    shared_->awaited = &task;
    shared_->workEnded.wait(lock, [&] { return !task.running_; });
    while (!task.done()) {
        shared_->step(task, lock); // the caller's reference keeps the task alive
    }
    shared_->awaited = nullptr;
}

void Jobs::runTasks(double seconds) {
    Stopwatch watch;
    Shared::Lock lock(shared_->mutex);
    while (shared_->takeTurn(lock) != Shared::Turn::idle) {
        seconds -= watch.lap();
        if (seconds <= 0) {
            break;
        }
    }
}

} // namespace earshot::detail
