#include "voxels/flood.h"

#include "base/min_heap.h"

namespace earshot::detail {

Flood::Flood(std::shared_ptr<const AirMap> air, const Level& level, const Vec3& origin,
             double reach, std::span<const Vec3> goals)
    : air_(std::move(air)), origin_(origin), entries_(air_->enter(origin, level)),
      stepOfBox_(air_->boxCount(), none) {
    // With very many goals it is quicker to reach everything than to find their boxes.
    constexpr std::size_t mostGoals = 512;
    const bool aimed = !goals.empty() && goals.size() <= mostGoals;
    farthestGoal_ = aimed ? 0 : reach;
    Bounds goalBounds;
    Vector<std::pair<Vec3, AirEntry>> waiting;
    for (const Vec3& goal : aimed ? goals : std::span<const Vec3>()) {
        goalBounds.add(goal);
        for (const AirEntry& entry : air_->enter(goal, level)) {
            if (air_->joined({{entry}, 1}, entries_)) {
                waiting.emplace_back(goal, entry);
            }
        }
    }

    MinHeap open;
    const auto offer = [&](std::uint32_t box, const Vec3& entry, double length,
                           std::uint32_t parent) {
        std::uint32_t& index = stepOfBox_[box];
        if (length > reach || (index != none && length >= steps_[index].length)) {
            return;
        }
        if (index == none) {
            index = static_cast<std::uint32_t>(steps_.size());
            steps_.emplace_back();
        }
        steps_[index] = {Vec3f(entry - origin_), static_cast<float>(length), box, parent, false};
        const double left = aimed ? glm::distance(entry, goalBounds.nearest(entry)) : 0;
        open.push(static_cast<float>(length + left), index);
    };
    for (const AirEntry& entry : entries_) {
        offer(entry.box, entry.point, glm::distance(origin, entry.point), none);
    }

    while (!open.empty() && !(aimed && waiting.empty())) {
        const std::uint32_t index = open.pop();
        if (steps_[index].settled) {
            continue;
        }
        steps_[index].settled = true;
        const Step step = steps_[index];
        const Vec3 here = origin_ + Vec3(step.entry);
        for (const std::uint32_t next : air_->neighbours(step.box)) {
            if (stepOfBox_[next] == none || !steps_[stepOfBox_[next]].settled) {
                // A little inside the portal's rim, which may be a hair from a surface.
                const Bounds face = air_->portal(step.box, next);
                const Vec3 inset = glm::min((face.max - face.min) / 2.0, 0.01);
                const Vec3 entry = glm::clamp(here, face.min + inset, face.max - inset);
                offer(next, entry, step.length + glm::distance(here, entry), index);
            }
        }
        while (!waiting.empty() && stepOfBox_[waiting.back().second.box] != none &&
               steps_[stepOfBox_[waiting.back().second.box]].settled) {
            const auto& [goal, entry] = waiting.back();
            farthestGoal_ = std::max(farthestGoal_, lengthVia(goal, entry));
            waiting.pop_back();
        }
    }
    if (!waiting.empty()) {
        farthestGoal_ = reach;
    }
}

double Flood::lengthVia(const Vec3& point, const AirEntry& entry) const {
    if (stepOfBox_[entry.box] == none) {
        return infinity;
    }
    const Step& step = steps_[stepOfBox_[entry.box]];
    return step.length + glm::distance(origin_ + Vec3(step.entry), entry.point) +
           glm::distance(entry.point, point);
}

double Flood::length(const Vec3& point, const AirEntries& entries) const {
    double least = infinity;
    for (const AirEntry& entry : entries) {
        least = std::min(least, lengthVia(point, entry));
    }
    return least;
}

void Flood::trace(const Vec3& point, const AirEntries& entries, Vector<Vec3>& corners) const {
    const AirEntry& best = *std::ranges::min_element(
        entries, {}, [&](const AirEntry& entry) { return lengthVia(point, entry); });
    corners.push_back(best.point);
    for (std::uint32_t index = stepOfBox_[best.box]; index != none; index = steps_[index].parent) {
        corners.push_back(origin_ + Vec3(steps_[index].entry));
    }
}

} // namespace earshot::detail
