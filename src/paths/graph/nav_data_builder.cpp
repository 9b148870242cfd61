#include "paths/graph/nav_data_builder.h"

#include <cstdio>

namespace earshot::detail {
namespace {

// These are fractions of memory_budget.
constexpr double airShare = 0.65;
constexpr double graphShare = 0.25;
constexpr double meshGraphShare = 0.1; // for the graphs of all moving bodies

// The work budget of a task that maps new space. The first is about 10 ms, so that near sounds get
// paths soon. It then doubles up to about half a second, since every task copies the whole map.
constexpr std::size_t firstAllowance = 40'000;
constexpr std::size_t greatestAllowance = 64 * firstAllowance;
// The work budget for a task's edits, about 15 ms. The farthest edits wait for the next task.
constexpr std::size_t graphEditAllowance = 15'000;

// After a task, the next waits this many times the task's duration. The wait is capped (in seconds)
// so that a change is still heard within half a second.
constexpr double restPerSecondWorked = 3;
constexpr double longestRest = 0.12;
// Far edits left over from a task wait longer. The air map already has those edits, so a new
// opening there is heard in the meantime.
constexpr double restBeforeLeftovers = 12;
constexpr double longestRestBeforeLeftovers = 0.5;

// The maps follow a focus once it has moved the first distance, in metres. After a move of the
// second distance, they count as not ready there.
constexpr double driftDistance = 8;
constexpr double jumpDistance = 50;
// Edits out of reach wait until there are mostIdleEdits. Beyond mostEdits, their bounds are merged.
constexpr std::size_t mostIdleEdits = 256;
constexpr std::size_t mostEdits = 16'384;

bool isCramped(const EdgeGraph& graph) {
    constexpr double fewRooms = 20; // metres
    return graph.coverage.cut && graph.coverage.radius < fewRooms;
}

std::size_t shareOf(std::size_t budget, double share) {
    return static_cast<std::size_t>(static_cast<double>(budget) * share);
}

} // namespace

class NavDataBuilder::AirTask final : public Task {
public:
    AirTask() : Task(Lane::mapping) {}

    std::shared_ptr<AirTree> tree;
    std::shared_ptr<const Level> level;
    MapFocus focus;
    Vector<Bounds> edits;
    Vector<Segment> requests;
    std::size_t allowance = 0;
    std::shared_ptr<AirMap> map; // null if nothing has changed

private:
    Steps run() override {
        StepCounter work(16);
        for (const Bounds& edit : edits) {
            tree->invalidate(edit);
            if (work.add()) {
                co_yield Pause{};
            }
        }
        for (const Segment& way : requests) {
            tree->request(*level, way);
            if (work.add()) {
                co_yield Pause{};
            }
        }
        co_yield tree->update(*level, focus, allowance);
        if (tree->takeChanged()) {
            map = makeShared<AirMap>(tree->settings());
            co_yield map->build(tree->root());
        }
    }
};

class NavDataBuilder::GraphTask final : public Task {
public:
    GraphTask() : Task(Lane::mapping) {}

    std::shared_ptr<GraphBuilder> builder;
    std::shared_ptr<const Level> level;
    MapFocus focus;
    Vector<Bounds> edits;
    GraphBuilder::Allowance allowance;
    std::shared_ptr<const EdgeGraph> graph; // null if nothing has changed

private:
    Steps run() override {
        for (const Bounds& edit : edits) {
            builder->invalidate(edit);
        }
        co_yield builder->update(*level, focus, allowance);
        graph = builder->takeSnapshot();
    }
};

void NavDataBuilder::Map::note(const Bounds& edit, bool near) {
    if (edits.size() < mostEdits) {
        edits.push_back(edit);
    } else {
        edits.back().add(edit);
    }
    hasNews = true;
    raise(near ? Backlog::edits : edits.size() >= mostIdleEdits ? Backlog::drift : Backlog::none);
}

void NavDataBuilder::Map::follow(const MapFocus& now) {
    for (const Vec3& point : now.points) {
        double moved = infinity;
        for (const Vec3& before : focus) {
            moved = std::min(moved, glm::distance(point, before));
        }
        if (moved > driftDistance) {
            hasNews = true;
            raise(moved > jumpDistance ? Backlog::newSpace : Backlog::drift);
        }
    }
}

bool NavDataBuilder::Map::due(double time, bool waits) const {
    return backlog == Backlog::newSpace ||
           (backlog != Backlog::none && (waits || time >= (hasNews ? notBefore : leftoversAt)));
}

void NavDataBuilder::Map::begin(const MapFocus& now) {
    focus = now.points;
    mapsEdits = backlog == Backlog::edits;
    mapsNewSpace = backlog == Backlog::newSpace;
    backlog = Backlog::none;
    hasNews = false;
    allowance = progress < 1 ? std::clamp(2 * allowance, firstAllowance, greatestAllowance)
                             : firstAllowance;
}

void NavDataBuilder::Map::end(double time, double seconds) {
    mapsEdits = mapsNewSpace = false;
    notBefore = time + std::min(longestRest, restPerSecondWorked * seconds);
    leftoversAt = time + std::min(longestRestBeforeLeftovers, restBeforeLeftovers * seconds);
}

void NavDataBuilder::restart(const AirSettings& settings) {
    if (airTask_) {
        std::exchange(airTask_, nullptr)->cancel();
    }
    if (graphTask_) {
        std::exchange(graphTask_, nullptr)->cancel();
    }
    AirSettings air = settings;
    air.memoryBudget = shareOf(settings.memoryBudget, airShare);
    GraphSettings graph{settings.layers, settings.volume, settings.voxelSize / 4,
                        shareOf(settings.memoryBudget, graphShare)};
    tree_ = makeShared<AirTree>(air);
    builder_ = makeShared<GraphBuilder>(graph);
    graph.memoryBudget = shareOf(settings.memoryBudget, meshGraphShare);
    // Keep the old air map until the new one is ready. Rays verify the paths that come from it.
    data_.graph = makeShared<EdgeGraph>();
    data_.meshGraphs = makeShared<MeshGraphs>(graph);
    air_ = {};
    graph_ = {};
    requests_.clear();
    voxelSize_ = settings.voxelSize;
    coarsened_ = warnedOfGraph_ = false;
}

void NavDataBuilder::takeIn(const Task& task, Map& map, double time) {
    task.rethrowFailure();
    map.end(time, task.seconds());
    seconds_ += task.seconds();
}

bool NavDataBuilder::advanceAir(const std::shared_ptr<const Level>& level, const MapFocus& focus,
                                double time, bool waits) {
    if (airTask_ && waits) {
        jobs_.finish(*airTask_);
    }
    if (airTask_ && airTask_->done()) {
        const std::shared_ptr<AirTask> task = std::exchange(airTask_, nullptr);
        takeIn(*task, air_, time);
        data_.air = task->map ? task->map : data_.air;
        air_.progress = tree_->progress();
        air_.raise(air_.progress < 1 ? Backlog::newSpace : Backlog::none);
        tilesBuilt_ += tree_->takeTilesBuilt();
        voxelSize_ = std::ldexp(tree_->settings().voxelSize, tree_->leastScaleAt(0));
        if (!std::exchange(coarsened_, tree_->leastScaleAt(focus.reach) > 0) && coarsened_) {
            log_.warn("the air does not fit its memory_budget, so it has larger voxels far from "
                      "the listeners; EarshotProgress.voxel_size gives the size beside them");
        }
    }
    if (airTask_ || !air_.due(time, waits)) {
        return false;
    }
    auto task = makeShared<AirTask>();
    air_.begin(focus);
    task->tree = tree_;
    task->level = level;
    task->focus = focus;
    task->edits.swap(air_.edits);
    task->requests.swap(requests_);
    task->allowance = waits ? ~std::size_t{0} : air_.allowance;
    airTask_ = task;
    if (!waits) {
        jobs_.start(task);
    }
    return waits;
}

bool NavDataBuilder::advanceGraph(const std::shared_ptr<const Level>& level, const MapFocus& focus,
                                  double time, bool waits) {
    if (graphTask_ && waits) {
        jobs_.finish(*graphTask_);
    }
    if (graphTask_ && graphTask_->done()) {
        const std::shared_ptr<GraphTask> task = std::exchange(graphTask_, nullptr);
        takeIn(*task, graph_, time);
        if (task->graph && isCramped(*task->graph) && !std::exchange(warnedOfGraph_, true)) {
            log_.warn("the level's edges do not fit their memory_budget, so even near sources may "
                      "get routes that are too long; EarshotStats.cut_graphs counts this");
        }
        data_.graph = task->graph ? task->graph : data_.graph;
        graph_.progress = builder_->hasNewCellsLeft() ? builder_->progress() : 1;
        graph_.raise(builder_->hasNewCellsLeft() ? Backlog::newSpace
                     : builder_->hasEditsLeft()  ? Backlog::edits
                                                 : Backlog::none);
    }
    // The graph waits for the first air map, because that map gives the first paths.
    if (graphTask_ || !graph_.due(time, waits) || air_.progress == 0) {
        return false;
    }
    auto task = makeShared<GraphTask>();
    graph_.begin(focus);
    task->builder = builder_;
    task->level = level;
    task->focus = focus;
    task->edits.swap(graph_.edits);
    graphTask_ = task;
    if (!waits) {
        task->allowance = {graph_.allowance, graphEditAllowance};
        jobs_.start(task);
    }
    return waits;
}

void NavDataBuilder::update(const std::shared_ptr<const Level>& level, const AirSettings& settings,
                            const MapFocus& focus, double time, Wait wait) {
    // Emptying settings_ forces a restart in the next update if anything below throws.
    if (std::exchange(settings_, std::nullopt) != settings) {
        restart(settings);
        levelVersion_ = level->version();
    }
    level->changes().forEachSince(levelVersion_, ChangeKind::mapped, [&](const Bounds& edit) {
        const bool near = focus.distanceTo(edit) <= focus.reach;
        air_.note(edit, near);
        graph_.note(edit, near);
    });
    levelVersion_ = level->version();
    for (Map* map : {&air_, &graph_}) {
        map->follow(focus);
        map->raise(focus.reach > reach_ ? Backlog::newSpace : Backlog::none);
    }
    reach_ = focus.reach;

    while (advanceAir(level, focus, time, wait != Wait::never)) {
    }
    while (advanceGraph(level, focus, time, wait == Wait::forAll)) {
    }
    settings_ = settings;
}

void NavDataBuilder::request(std::span<const Segment> ways) {
    requests_.insert(requests_.end(), ways.begin(), ways.end());
    air_.raise(ways.empty() ? Backlog::none : Backlog::newSpace);
}

NavProgress NavDataBuilder::progress() const {
    const float air = air_.behind() ? std::min(air_.progress, nearlyDone) : 1;
    const float graph =
        air_.behind() || graph_.behind() ? std::min(graph_.progress, nearlyDone) : 1;
    return {air, graph, voxelSize_, tilesBuilt_};
}

} // namespace earshot::detail
