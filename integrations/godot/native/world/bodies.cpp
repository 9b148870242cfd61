#include "world/bodies.h"

#include <stdexcept>

namespace earshot::godot {
namespace {

// Polling this many takes some tens of microseconds.
constexpr size_t restingPollsPerFrame = 512;
constexpr double secondsUntilResting = 10;

} // namespace

Bodies::List::iterator Bodies::at(uint64_t id) const {
    const auto found = byId_.find(id);
    if (found == byId_.end()) {
        throw std::invalid_argument("no body has that id");
    }
    return found->second;
}

uint64_t Bodies::create(const Variant& options) {
    const auto entry = resting_.emplace(resting_.end(), world_, options);
    if (entry->body.isDoor()) {
        entry->isMoving = true;
        moving_.splice(moving_.end(), resting_, entry);
    }
    byId_.emplace(++lastId_, entry);
    return lastId_;
}

void Bodies::destroy(uint64_t id) {
    const auto entry = at(id);
    (entry->isMoving ? moving_ : resting_).erase(entry);
    byId_.erase(id);
}

void Bodies::setInstances(uint64_t id, const Variant& rows, size_t stride,
                          const Transform3D& inner) {
    constexpr size_t matrixFloats = 12;
    if (stride < matrixFloats) {
        throw std::invalid_argument("an instance needs 12 floats");
    }
    const std::span<const float> floats = rows.items<float>();
    std::vector<Transform3D> transforms(floats.size() / stride);
    for (size_t index = 0; index < transforms.size(); ++index) {
        const float* m = &floats[index * stride];
        transforms[index] = {{{{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}}},
                             {m[3], m[7], m[11]}};
        transforms[index] = transforms[index] * inner;
    }
    at(id)->body.setInstances(transforms);
}

void Bodies::follow(double seconds) {
    for (auto next = moving_.begin(); next != moving_.end();) {
        const auto entry = next++;
        entry->restSeconds = entry->body.follow() ? 0 : entry->restSeconds + seconds;
        if (entry->restSeconds > secondsUntilResting && !entry->body.isDoor()) {
            entry->isMoving = false;
            resting_.splice(resting_.end(), moving_, entry);
        }
    }
    // What has moved uses no turn, so the pieces of a large thing that starts to move are all
    // found in one frame.
    for (size_t turns = std::min(restingPollsPerFrame, resting_.size());
         turns > 0 && !resting_.empty();) {
        const auto entry = resting_.begin();
        entry->isMoving = entry->body.follow();
        entry->restSeconds = 0;
        List& list = entry->isMoving ? moving_ : resting_;
        list.splice(list.end(), resting_, entry);
        turns -= entry->isMoving ? 0 : 1;
    }
}

uint64_t Bodies::latencyFrames() const {
    return (resting_.size() + restingPollsPerFrame - 1) / restingPollsPerFrame;
}

} // namespace earshot::godot
