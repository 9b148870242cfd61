// Work that can pause, and the lanes that it takes turns in.
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "base/jobs.h"

namespace earshot::detail::testing {
namespace {

// Writes a letter in each step. It throws in place of a '!'.
Steps spell(std::string word, std::string& log) {
    for (std::size_t index = 0; index < word.size(); ++index) {
        if (index > 0) {
            co_yield Pause{};
        }
        if (word[index] == '!') {
            throw std::runtime_error("misspelt");
        }
        log += word[index];
    }
}

Steps spellInBrackets(std::string word, std::string& log) {
    log += '(';
    co_yield spell(std::move(word), log);
    log += ')';
}

Steps holdForever(std::shared_ptr<int> held) {
    for (;;) {
        ++*held;
        co_yield Pause{};
    }
}

Steps holdInside(std::shared_ptr<int> held) { co_yield holdForever(std::move(held)); }

class SpellingTask final : public Task {
public:
    SpellingTask(Lane lane, std::string word, std::string& log)
        : Task(lane), word_(std::move(word)), log_(log) {}

private:
    Steps run() override { return spell(word_, log_); }

    std::string word_;
    std::string& log_;
};

class EndlessTask final : public Task {
public:
    explicit EndlessTask(std::shared_ptr<int> held) : Task(Lane::mapping), held_(std::move(held)) {}

private:
    Steps run() override { return holdForever(std::move(held_)); }

    std::shared_ptr<int> held_;
};

struct Lanes : ::testing::Test {
    static constexpr double untilIdle = 1e9; // seconds

    std::shared_ptr<Task> start(Lane lane, const char* word) {
        auto task = std::make_shared<SpellingTask>(lane, word, log);
        jobs.start(task);
        return task;
    }

    std::string log;
    Heap heap;
    Jobs jobs{heap, 1, nullptr, nullptr, false};
};

TEST(PausingWork, RunsOnlyWhenAskedAndAStepAtATime) {
    std::string log;
    Steps steps = spell("ab", log);
    EXPECT_EQ(log, "");
    EXPECT_TRUE(steps.next());
    EXPECT_EQ(log, "a");
    EXPECT_FALSE(steps.next());
    EXPECT_FALSE(steps.next());
    EXPECT_EQ(log, "ab");
    EXPECT_FALSE(Steps().next());
}

TEST(PausingWork, PausesWhereInnerWorkDoesAndPassesOnWhatItThrows) {
    std::string log;
    Steps steps = spellInBrackets("abc", log);
    while (log.size() < 2) {
        ASSERT_TRUE(steps.next());
    }
    EXPECT_EQ(log, "(a");
    steps.finish();
    EXPECT_EQ(log, "(abc)");

    log.clear();
    EXPECT_THROW(spellInBrackets("a!c", log).finish(), std::runtime_error);
    EXPECT_EQ(log, "(a");
}

TEST(PausingWork, DroppedHalfwayItLetsGoOfWhatItHolds) {
    const auto held = std::make_shared<int>(0);
    Steps steps = holdInside(held);
    while (*held < 3) {
        ASSERT_TRUE(steps.next());
    }
    EXPECT_EQ(held.use_count(), 2);
    steps = Steps();
    EXPECT_EQ(held.use_count(), 1);
}

TEST(PausingWork, ACounterEndsAStepAtEachMultiple) {
    StepCounter counter(10);
    EXPECT_FALSE(counter.add(9));
    EXPECT_TRUE(counter.add());
    EXPECT_FALSE(counter.add(9));
    EXPECT_TRUE(counter.add(25));
    EXPECT_EQ(counter.total(), 44U);
}

TEST_F(Lanes, TakeTurnsWithTheOldestTaskOfEachFirst) {
    start(Lane::queries, "12");
    start(Lane::queries, "345");
    start(Lane::mapping, "ab");
    const auto last = start(Lane::listeners, "ABC");
    EXPECT_EQ(log, "");
    jobs.runTasks(untilIdle);
    EXPECT_EQ(log, "Aa1Bb2C345");
    EXPECT_TRUE(last->done());
}

TEST_F(Lanes, TakeOneStepEvenWithNoTime) {
    const auto task = start(Lane::mapping, "abc");
    jobs.runTasks(0);
    EXPECT_EQ(log, "a");
    EXPECT_FALSE(task->done());
}

TEST_F(Lanes, ACancelledTaskTakesNoFurtherStep) {
    const auto begun = start(Lane::queries, "abc");
    const auto waiting = start(Lane::queries, "def");
    start(Lane::queries, "xy");
    jobs.runTasks(0);
    begun->cancel();
    waiting->cancel();
    jobs.runTasks(untilIdle);
    EXPECT_EQ(log, "axy");
    EXPECT_TRUE(begun->done() && waiting->done());
}

TEST_F(Lanes, FinishRunsOneTaskAloneStartedOrNot) {
    start(Lane::queries, "abc");
    const auto second = start(Lane::queries, "12");
    jobs.runTasks(0);
    jobs.finish(*second);
    SpellingTask unstarted(Lane::mapping, "XY", log);
    jobs.finish(unstarted);
    EXPECT_TRUE(second->done() && unstarted.done());
    jobs.finish(*second);
    jobs.runTasks(untilIdle);
    EXPECT_EQ(log, "a12XYbc");
}

TEST_F(Lanes, AFailureStaysWithItsTask) {
    const auto bad = start(Lane::mapping, "a!c");
    const auto good = start(Lane::mapping, "12");
    jobs.runTasks(untilIdle);
    EXPECT_EQ(log, "a12");
    EXPECT_TRUE(bad->done() && bad->failed());
    EXPECT_THROW(bad->rethrowFailure(), std::runtime_error);
    EXPECT_FALSE(good->failed());
}

TEST(BackgroundThreads, EndlessTasksStarveNoOtherLaneAndAreDroppedAtTheEnd) {
    const auto first = std::make_shared<int>(0);
    const auto second = std::make_shared<int>(0);
    std::string log;
    Heap heap;
    {
        Jobs jobs(heap, 1, nullptr, nullptr, true);
        jobs.start(std::make_shared<EndlessTask>(first));
        jobs.start(std::make_shared<EndlessTask>(second));
        const auto task = std::make_shared<SpellingTask>(Lane::listeners, "abc", log);
        jobs.start(task);
        while (!task->done()) {
            std::this_thread::yield();
        }
    }
    EXPECT_EQ(log, "abc");
    EXPECT_EQ(first.use_count() + second.use_count(), 2);
    EXPECT_EQ(heap.bytes, 0);
}

TEST(HostJobs, TheEndStopsTheOneThatRunsAndLeavesNothingForThoseQueued) {
    using Queue = std::vector<std::pair<EarshotJobFn, void*>>;
    const EarshotSubmitFn submit = [](void* user, EarshotJobFn run, void* job, std::int32_t) {
        static_cast<Queue*>(user)->emplace_back(run, job);
    };
    const auto first = std::make_shared<int>(0);
    const auto second = std::make_shared<int>(0);
    std::string log;
    Queue queue;
    Heap heap;
    std::thread worker;
    {
        Jobs jobs(heap, 1, submit, &queue, true);
        const auto task = std::make_shared<SpellingTask>(Lane::listeners, "abc", log);
        jobs.start(task);
        jobs.start(std::make_shared<EndlessTask>(first));
        jobs.start(std::make_shared<EndlessTask>(second));
        worker = std::thread([&] {
            for (const auto& [run, job] : queue) {
                run(job);
            }
        });
        while (!task->done()) {
            std::this_thread::yield();
        }
    }
    worker.join();
    EXPECT_EQ(queue.size(), 3U);
    EXPECT_GT(*first, 0);
    EXPECT_EQ(*second, 0);
    EXPECT_EQ(first.use_count() + second.use_count(), 2);
    EXPECT_EQ(heap.bytes, 0);
}

} // namespace
} // namespace earshot::detail::testing
