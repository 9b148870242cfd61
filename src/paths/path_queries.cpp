// Searches that need no standing source or listener.
#include "paths/path_system.h"

namespace earshot::detail {
namespace {

PathAnswer pathBetween(const PathContext& frame, const Vec3& from, const Vec3& to) {
    ListenerSearch ear;
    ear.searchOnce(frame, {to, nullptr, {}}, std::span(&from, 1), false);
    PathTracker link;
    PathScratch scratch;
    const RoutedSource source{from, nullptr, {}};
    link.follow(frame, ear, source, true, scratch);

    PathAnswer answer;
    answer.status = link.status();
    if (answered(answer.status)) {
        answer.obstruction = link.hear(frame, ear, source, {}).pathObstruction;
        link.points(0, answer.points);
    }
    return answer;
}

} // namespace

class PathQuery {
public:
    class Search final : public Task {
    public:
        PathContext frame;
        Vec3 from{0};
        Vec3 to{0};
        std::atomic<bool> cancelled{false};
        PathAnswer answer;

        void run() override {
            if (!cancelled) {
                answer = pathBetween(frame, from, to);
            }
            // An answer may be kept for long, and must not keep a whole level with it.
            frame.level = nullptr;
            frame.nav = nullptr;
        }
    };

    PathQuery() = default;
    ~PathQuery() { search->cancelled = true; }
    PathQuery(const PathQuery&) = delete;
    PathQuery& operator=(const PathQuery&) = delete;

    std::shared_ptr<Search> search = makeShared<Search>();
    PathAnswer pending;
};

PathAnswer PathSystem::findPath(const Vec3& from, const Vec3& to) {
    if (!frame_.level) {
        return {EARSHOT_PATH_NOT_READY, 1, {}};
    }
    survey(NavDataBuilder::Wait::forAir);
    return pathBetween(frame_, from, to);
}

void PathSystem::start(const std::shared_ptr<PathQuery>& query) {
    PathContext& frame = query->search->frame;
    frame.level = frame_.level;
    frame.nav = frame_.nav;
    frame.settings = frame_.settings;
    if (deterministic_) {
        jobs_.finish(*query->search);
    } else {
        jobs_.start(query->search);
    }
}

std::shared_ptr<PathQuery> PathSystem::requestPath(const Vec3& from, const Vec3& to) {
    auto query = makeShared<PathQuery>();
    query->search->from = from;
    query->search->to = to;
    wanted_ = true;
    if (frame_.level) {
        survey(NavDataBuilder::Wait::never);
    }
    if (navBuilder_.airProgress() == 1) {
        start(query);
    } else {
        waiting_.push_back(query);
    }
    return query;
}

const PathAnswer& PathSystem::poll(PathQuery& query) {
    if (!query.search->done()) {
        return query.pending;
    }
    if (query.search->failure()) {
        std::rethrow_exception(query.search->failure());
    }
    return query.search->answer;
}

void PathSystem::hear(const RoutedSource& sound, std::span<const Vec3> ears,
                      FunctionRef<StraightLine(std::size_t)> straight,
                      FunctionRef<void(std::size_t, std::int32_t, const Hearing&)> heard) {
    ListenerSearch origin;
    if (frame_.level && !ears.empty()) {
        survey(NavDataBuilder::Wait::never);
        origin.searchOnce(frame_, sound, ears, true);
    }
    scratch_.resize(jobs_.threads());
    // Ears in a close row, as on a map, start from the paths of the one before.
    constexpr double close = 0.5;
    const std::size_t grain = ears.size() > 1024 ? 128 : 8;
    jobs_.parallelFor(ears.size(), grain, [&](std::size_t begin, std::size_t end, unsigned worker) {
        PathTracker link;
        for (std::size_t i = begin; i < end; ++i) {
            const StraightLine line = straight(i);
            if (!frame_.level) {
                heard(i, EARSHOT_PATH_NOT_READY, {});
                continue;
            }
            if (i % grain != 0 && glm::distance(ears[i - 1], ears[i]) < close) {
                link.resettle();
            } else {
                link.reset(0);
            }
            const RoutedSource ear{ears[i], sound.attenuation, sound.ignored};
            link.follow(frame_, origin, ear, true, scratch_[worker]);
            heard(i, link.status(),
                  answered(link.status()) ? link.hear(frame_, origin, ear, line) : Hearing{});
        }
    });
}

} // namespace earshot::detail
