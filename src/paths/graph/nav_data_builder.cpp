#include "paths/graph/nav_data_builder.h"

#include <chrono>
#include <cstdio>
#include <utility>

#include "paths/graph/graph_builder.h"

namespace earshot::detail {

// What the steps work on, one at a time.
struct NavDataBuilder::Maps {
    AirBuildControl control;
    std::atomic<bool> hurry{false};

    std::optional<AirSettings> asked;
    AirSettings used; // with larger voxels, if those asked did not fit
    std::size_t facesWhenCoarsened = 0;
    Vector<std::shared_ptr<const Body>> bodies; // that the air is made from, by id
    std::shared_ptr<const AirNode> tree;
    std::shared_ptr<const AirMap> air;

    GraphBuilder builder;
    Vector<Bounds> graphChanges;
    std::shared_ptr<const EdgeGraph> graph;
    std::size_t batch = 0; // rays for the next step

    Vector<Bounds> takeChanges(const Level& level) {
        Vector<std::shared_ptr<const Body>> now;
        level.forEachBody([&](const std::shared_ptr<const Body>& body) {
            if (shapesAir(*body, used.layers) && !body->bounds.empty()) {
                now.push_back(body);
            }
        });
        const auto idOf = [](const std::shared_ptr<const Body>& body) { return body->id; };
        std::ranges::sort(now, {}, idOf);
        Vector<Bounds> changes;
        for (const auto& [these, those] : {std::pair(&now, &bodies), std::pair(&bodies, &now)}) {
            for (const auto& body : *these) {
                const auto same = std::ranges::lower_bound(*those, body->id, {}, idOf);
                if (same == those->end() || (*same)->id != body->id ||
                    (*same)->mesh != body->mesh || (*same)->position != body->position ||
                    (*same)->linear != body->linear || (*same)->roles != body->roles) {
                    changes.push_back(body->bounds);
                }
            }
        }
        bodies = std::move(now);
        // Testing every cell against thousands of changes would cost more than it saves.
        for (; changes.size() > 64; changes.resize((changes.size() + 1) / 2)) {
            for (std::size_t i = 0; i < changes.size(); i += 2) {
                Bounds both = changes[i];
                both.add(changes[std::min(i + 1, changes.size() - 1)]);
                changes[i / 2] = both;
            }
        }
        return changes;
    }

    void mapAir(const Level& level, const AirSettings& settings, const Log& log) {
        if (asked != settings) {
            used = settings;
            bodies.clear();
            tree = nullptr;
            builder.restart(settings);
            graphChanges.clear();
            graph = builder.snapshot();
        }
        asked.reset(); // so that it all starts again if this step throws
        const Vector<Bounds> changes = takeChanges(level);
        graphChanges.insert(graphChanges.end(), changes.begin(), changes.end());
        std::size_t faces = 0;
        for (const auto& body : bodies) {
            faces += body->mesh->faces().size();
        }
        if (used.voxelSize != settings.voxelSize && 2 * faces < facesWhenCoarsened) {
            used = settings;
            tree = nullptr;
        }
        if (!tree || !changes.empty()) {
            buildWithinBudget(level, changes, faces, log);
        }
        asked = settings;
        batch = 200'000;
    }

    void buildWithinBudget(const Level& level, std::span<const Bounds> changes, std::size_t faces,
                           const Log& log) {
        const double tried = used.voxelSize;
        tree = buildAirTree(level, used, tree, changes, control);
        while (!tree && !control.cancelled) {
            used.voxelSize *= 2;
            tree = buildAirTree(level, used, nullptr, {}, control);
        }
        if (tree) {
            air = makeShared<AirMap>(*tree, used);
        }
        if (tree && used.voxelSize != tried) {
            facesWhenCoarsened = faces;
            std::array<char, 200> message{};
            static_cast<void>(std::snprintf(
                message.data(), message.size(),
                "the air does not fit its memory_budget of %u MB at a voxel_size of %g m; %g m "
                "fits, and is in use",
                static_cast<unsigned>(used.memoryBudget >> 20U), tried, used.voxelSize));
            log.warn(message.data());
        }
    }

    void refine(const Level& level, std::span<const Vec3> foci, bool whole) {
        const std::optional<AirSettings> settings = std::exchange(asked, std::nullopt);
        builder.revise(level, graphChanges);
        graphChanges.clear();
        builder.advance(level, foci, whole ? ~std::size_t{0} : batch, hurry);
        batch *= 2;
        graph = builder.snapshot();
        asked = settings;
    }
};

class NavDataBuilder::Step final : public Task {
public:
    std::shared_ptr<Maps> maps;
    std::shared_ptr<const Level> level;
    Subject subject{};
    Vector<Vec3> foci;
    Log log;
    bool mapsAir = false;
    bool whole = false;

    std::shared_ptr<const NavData> nav;
    float refinement = 0;
    double seconds = 0;

    void run() override {
        const auto start = std::chrono::steady_clock::now();
        // The first air goes out alone, since it is what gives the first paths.
        const bool first = mapsAir && maps->asked != subject.settings;
        const bool behind = !maps->graphChanges.empty();
        if (mapsAir) {
            maps->mapAir(*level, subject.settings, log);
        }
        if (!maps->control.cancelled && (!mapsAir || (behind && !first))) {
            maps->refine(*level, foci, whole);
        }
        nav = makeShared<NavData>(NavData{maps->air, maps->graph});
        refinement = maps->graphChanges.empty() ? maps->builder.progress() : 0;
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
};

NavDataBuilder::NavDataBuilder(Jobs& jobs, Log log)
    : jobs_(jobs), log_(log), maps_(makeShared<Maps>()) {}

NavDataBuilder::~NavDataBuilder() {
    maps_->control.cancelled = true;
    maps_->hurry = true;
}

bool NavDataBuilder::airIsStale() const { return !mapped_ || mapped_ != wanted_; }

void NavDataBuilder::takeIn() {
    const std::shared_ptr<Step> step = std::exchange(step_, nullptr);
    if (step->failure()) {
        mapped_.reset();
        std::rethrow_exception(step->failure());
    }
    nav_ = step->nav;
    mapped_ = step->subject;
    refinement_ = step->refinement;
    seconds_ += step->seconds;
}

void NavDataBuilder::update(const std::shared_ptr<const Level>& level, const AirSettings& settings,
                            std::span<const Vec3> foci, Wait wait) {
    wanted_ = {level->restingVersion(), settings};
    for (;;) {
        const bool mustWait = wait == Wait::forAll || (wait == Wait::forAir && airIsStale());
        if (step_) {
            maps_->hurry = step_->subject != wanted_;
            if (mustWait) {
                jobs_.finish(*step_);
            } else if (!step_->done()) {
                return;
            }
            takeIn();
            continue;
        }
        if (!airIsStale() && refinement_ == 1) {
            return;
        }
        auto step = makeShared<Step>();
        step->maps = maps_;
        step->level = level;
        step->subject = *wanted_;
        step->foci.assign(foci.begin(), foci.end());
        step->log = log_;
        step->mapsAir = airIsStale();
        step->whole = wait == Wait::forAll;
        maps_->hurry = false;
        maps_->control.progress = 0;
        jobs_.start(step);
        step_ = step;
        if (!mustWait) {
            return;
        }
    }
}

float NavDataBuilder::airProgress() const {
    return airIsStale() ? std::min(maps_->control.progress.load(), 0.99F) : 1;
}

float NavDataBuilder::refinement() const { return airIsStale() ? 0 : refinement_; }

std::uint64_t NavDataBuilder::tilesBuilt() const { return maps_->control.tilesBuilt; }

double NavDataBuilder::takeSeconds() { return std::exchange(seconds_, 0); }

} // namespace earshot::detail
