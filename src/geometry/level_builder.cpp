#include "geometry/level_builder.h"

namespace earshot::detail {
namespace {

constexpr double movesAgainWithin = 0.5;
constexpr double restsAfter = 0.25 - 1e-9;
// A body that changed this lately will probably change again.
constexpr double livelyFor = 1;
// A body's changes share one trace for this many versions.
constexpr std::uint64_t versionsPerTrace = 16;
constexpr std::size_t mostTraces = 128;

bool samePose(const Body& a, const Body& b) {
    return a.linear == b.linear && a.position == b.position;
}

bool describes(const ObjectState& state, const Body& body) {
    return state.mesh == body.mesh && state.linear == body.linear &&
           state.position == body.position && state.materials == body.materials &&
           state.layerBit == body.layerBit && state.openness == body.openness &&
           state.door == body.door && state.raysOnly == body.raysOnly;
}

std::shared_ptr<Body> makeBody(ObjectId id, const ObjectState& state, const Body* before,
                               double now) {
    auto body = makeShared<Body>();
    body->id = id;
    body->mesh = state.mesh;
    body->linear = state.linear;
    body->position = state.position;
    body->materials = state.materials;
    body->layerBit = state.layerBit;
    body->openness = state.openness;
    body->door = state.door;
    body->raysOnly = state.raysOnly;
    if (before != nullptr) {
        const bool moved = !samePose(*body, *before);
        const double rested = now - before->movedAt;
        body->moving = moved ? rested <= movesAgainWithin : before->moving && rested < restsAfter;
        body->movedAt = moved ? now : before->movedAt;
        body->changedAt = now;
    }
    body->derive(before);
    return body;
}

bool shapesAir(const Body* body) {
    return body != nullptr && !body->moving && body->has(Role::solid);
}

bool shapeAirAlike(const Body* a, const Body* b) {
    if (!shapesAir(a) || !shapesAir(b)) {
        return shapesAir(a) == shapesAir(b);
    }
    const auto slots = a->mesh->usedSlots();
    return a->mesh == b->mesh && samePose(*a, *b) && a->layerBit == b->layerBit &&
           std::all_of(slots.begin(), slots.end(), [&](std::uint16_t slot) {
               return (a->roles[slot] == Role::solid) == (b->roles[slot] == Role::solid);
           });
}

} // namespace

void LevelBuilder::set(ObjectId id, ObjectState state) {
    if (state.mesh && !state.mesh->usedSlots().empty()) {
        const std::size_t slots = std::size_t{state.mesh->usedSlots().back()} + 1;
        state.materials.resize(std::max(slots, state.materials.size()));
    }
    state.openness = state.door ? state.openness : 0;
    pending_.insert_or_assign(id, std::move(state));
}

void LevelBuilder::remove(ObjectId id) { pending_.insert_or_assign(id, ObjectState{}); }

Vector<LevelBuilder::Change> LevelBuilder::gatherChanges(double now) const {
    Vector<Change> changes;
    for (const auto& [id, state] : pending_) {
        const Body* before = level_->find(id);
        if (state.mesh && (before == nullptr || !describes(state, *before))) {
            auto body = makeBody(id, state, before, now);
            body->version = level_->version() + 1;
            changes.push_back({id, before, std::move(body)});
        } else if (!state.mesh && before != nullptr) {
            changes.push_back({id, before, nullptr});
        }
    }
    for (const auto& body : level_->recent_.bodies()) {
        if (!body->moving || now - body->movedAt < restsAfter) {
            continue;
        }
        const auto set = pending_.find(body->id);
        if (set == pending_.end() || describes(set->second, *body)) {
            auto rested = makeShared<Body>(*body);
            rested->moving = false;
            changes.push_back({body->id, body.get(), std::move(rested)});
        }
    }
    std::sort(changes.begin(), changes.end(),
              [](const Change& a, const Change& b) { return a.id < b.id; });
    return changes;
}

void LevelBuilder::record(Level& next, const Change& change) {
    Level::Trace trace{{}, change.id, next.version_};
    const std::size_t earlierChanges = next.changes_.size();
    for (const Body* body : {change.before, change.after.get()}) {
        if (body == nullptr) {
            continue;
        }
        trace.bounds.add(body->bounds);
        if (!body->has(Role::solid) && !body->has(Role::passable)) {
            continue;
        }
        if (next.changes_.size() > earlierChanges && next.changes_.back().overlaps(body->bounds)) {
            next.changes_.back().add(body->bounds);
        } else {
            next.changes_.push_back(body->bounds);
        }
    }
    next.passableBodies_ += change.after && change.after->has(Role::passable) ? 1 : 0;
    next.passableBodies_ -= change.before != nullptr && change.before->has(Role::passable) ? 1 : 0;

    auto& traces = next.traces_;
    const auto earlier = std::find_if(traces.begin(), traces.end(), [&](const Level::Trace& other) {
        return other.id == trace.id &&
               other.version / versionsPerTrace == trace.version / versionsPerTrace;
    });
    if (earlier != traces.end()) {
        trace.bounds.add(earlier->bounds);
        traces.erase(earlier);
    } else if (traces.size() == mostTraces) {
        next.tracedSince_ = traces.front().version;
        traces.erase(traces.begin());
    }
    if (!trace.bounds.empty()) {
        traces.push_back(trace);
    }
}

void LevelBuilder::noteDirtyRegions(Level& next) const {
    constexpr std::size_t mostRegions = 64;
    constexpr double room = 0.4;
    const Level& last = *level_;
    next.dirtyVersion_ = last.dirtyVersion_;
    if (next.changes_.size() > mostRegions) {
        next.dirtyRegions_.assign(1, {Vec3(-1e100), Vec3(1e100)});
        ++next.dirtyVersion_;
        return;
    }
    for (const Bounds& change : next.changes_) {
        const Bounds roomy = change.grown(room);
        const auto known = std::ranges::find_if(last.dirtyRegions_, [&](const Bounds& region) {
            return region.contains(change.min) && region.contains(change.max) &&
                   roomy.grown(1).contains(region.min) && roomy.grown(1).contains(region.max);
        });
        next.dirtyRegions_.push_back(known != last.dirtyRegions_.end() ? *known : roomy);
        next.dirtyVersion_ += known != last.dirtyRegions_.end() ? 0 : 1;
    }
}

std::size_t LevelBuilder::arrange(Level& next, std::span<const Change> changes, double now) const {
    const Level& last = *level_;
    const Bodies& settled = last.settled_->bodies();
    next.settled_ = last.settled_;
    next.replaced_ = last.replaced_;
    std::size_t waste = waste_;
    Bodies recent;
    Vector<bool> superseded(last.recent_.bodies().size());
    for (const Change& change : changes) {
        if (const auto index = last.recent_.indexOf(change.id)) {
            superseded[*index] = true;
        } else if (change.before != nullptr) {
            next.replaced_.resize(settled.size());
            next.replaced_[last.settled_->indexOf(change.id).value_or(0)] = true;
        }
        if (change.before != nullptr &&
            (!change.after || change.after->mesh != change.before->mesh)) {
            // The settled tier may be all that keeps this mesh's memory in use.
            waste += 1 + change.before->mesh->faces().size() / 4;
        }
        if (change.after) {
            recent.push_back(change.after);
        }
    }
    for (std::size_t index = 0; index < superseded.size(); ++index) {
        if (!superseded[index]) {
            recent.push_back(last.recent_.bodies()[index]);
        }
    }

    const auto idle = std::partition(recent.begin(), recent.end(), [now](const auto& body) {
        return body->moving || now - body->changedAt < livelyFor;
    });
    waste += static_cast<std::size_t>(recent.end() - idle);
    if (waste >= settled.size() && waste > 0) {
        Bodies staying(idle, recent.end());
        recent.erase(idle, recent.end());
        for (std::size_t index = 0; index < settled.size(); ++index) {
            if (!next.replaced(index)) {
                staying.push_back(settled[index]);
            }
        }
        next.settled_ = makeShared<BodySet>(std::move(staying));
        next.replaced_.clear();
        waste = 0;
    }
    next.recent_ = BodySet(std::move(recent));
    return waste;
}

const std::shared_ptr<const Level>& LevelBuilder::commit(double seconds) {
    // Every rule looks back a second at most, and a huge step would cost the clock its precision.
    const double now = clock_ + std::min(seconds, 2 * livelyFor);
    const Vector<Change> changes = gatherChanges(now);
    if (!changes.empty()) {
        const Level& last = *level_;
        auto next = makeShared<Level>();
        const bool sameAir = std::all_of(changes.begin(), changes.end(), [](const Change& change) {
            return shapeAirAlike(change.before, change.after.get());
        });
        next->version_ = last.version_ + 1;
        next->restingVersion_ = last.restingVersion_ + (sameAir ? 0 : 1);
        next->passableBodies_ = last.passableBodies_;
        next->traces_ = last.traces_;
        next->tracedSince_ = last.tracedSince_;
        for (const Change& change : changes) {
            record(*next, change);
        }
        next->obstaclesVersion_ = last.obstaclesVersion_ + (next->changes_.empty() ? 0 : 1);
        noteDirtyRegions(*next);
        waste_ = arrange(*next, changes, now);
        level_ = std::move(next);
    }
    if (!pending_.empty()) {
        // Clearing would keep the buckets of a whole level's load, and sweep them in each update.
        pending_ = HashMap<ObjectId, ObjectState>();
    }
    clock_ = now;
    return level_;
}

} // namespace earshot::detail
