#include "geometry/level_builder.h"

#include <cassert>

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Seconds within which a second move makes a body count as moving. Slim bodies get longer, here and
// in restsAfter(), because characters often pause and are not worth mapping each time.
double movesAgainWithin(const Body& body) { return body.slim ? 3 : 0.5; }
double restsAfter(const Body& body) { return (body.slim ? 3 : 0.25) - 1e-9; }
// Seconds. Longer time steps are clamped to this, which exceeds every other time limit in this
// file.
constexpr double longestStep = 4;
// Seconds. A body that changed this recently will probably change again, so it stays in the recent
// set.
constexpr double livelyFor = 1;

bool describes(const ObjectState& state, const Body& body) {
    return state.mesh == body.mesh && state.linear == body.linear &&
           state.position == body.position && state.materials == body.surfaces->materials &&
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

    body->layerBit = state.layerBit;
    body->openness = state.openness;
    body->door = state.door;
    body->raysOnly = state.raysOnly;
    if (before != nullptr) {
        const bool moved = !body->liesAs(*before);
        const double rested = now - before->movedAt;
        body->moving = moved ? rested <= movesAgainWithin(*before)
                             : before->moving && rested < restsAfter(*before);
        body->movedAt = moved ? now : before->movedAt;
        body->changedAt = now;
    }
    body->derive(state.materials, before);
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
    return a->mesh == b->mesh && a->liesAs(*b) && a->layerBit == b->layerBit &&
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
        if (!body->moving || now - body->movedAt < restsAfter(*body)) {
            continue;
        }
        const auto set = pending_.find(body->id);
        if (set == pending_.end() || describes(set->second, *body)) {
            auto rested = makeShared<Body>(*body);
            rested->moving = false;
            changes.push_back({body->id, body.get(), std::move(rested)});
        }
    }
    sortItems(changes, [](const Change& a, const Change& b) { return a.id < b.id; });
    return changes;
}

void LevelBuilder::record(const Change& change, Vector<ChangeLog::Entry>& entries) {
    const bool sameAir = shapeAirAlike(change.before, change.after.get());
    const std::size_t earlier = entries.size();
    for (const Body* body : {change.before, change.after.get()}) {
        if (body == nullptr || body->bounds.empty()) {
            continue;
        }
        ChangeKind kind = ChangeKind::obstacle;
        if (!sameAir && shapesAir(body)) {
            kind = ChangeKind::mapped;
        } else if (!body->has(Role::solid) && !body->has(Role::passable)) {
            kind = ChangeKind::raysOnly;
        } else if (solidGroupOf(*body) == Group::slim && !body->has(Role::passable)) {
            kind = ChangeKind::slimMover;
        }
        if (entries.size() > earlier && entries.back().kind == kind &&
            entries.back().bounds.overlaps(body->bounds)) {
            entries.back().bounds.add(body->bounds);
        } else {
            entries.push_back({body->bounds, kind});
        }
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
            // The settled set may hold the last reference to the old mesh, so count its memory as
            // waste.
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
    // Clamp the step, because a huge one would cost the clock its precision.
    const double now = clock_ + std::min(seconds, longestStep);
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
        Vector<ChangeLog::Entry> entries;
        entries.reserve(changes.size());
        for (const Change& change : changes) {
            record(change, entries);
            next->passableBodies_ += change.after && change.after->has(Role::passable) ? 1 : 0;
            next->passableBodies_ -=
                change.before != nullptr && change.before->has(Role::passable) ? 1 : 0;
        }
        next->changes_ = last.changes_.with(std::move(entries));
        assert(next->changes_.version() == next->version_);
        waste_ = arrange(*next, changes, now);
        level_ = std::move(next);
    }
    if (!pending_.empty()) {
        // clear() would keep the buckets from loading a whole level, and every update would sweep
        // them.
        pending_ = HashMap<ObjectId, ObjectState>();
    }
    clock_ = now;
    return level_;
}

} // namespace earshot::detail
