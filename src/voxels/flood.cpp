#include "voxels/flood.h"

#include "base/bucket_queue.h"

#include <cassert>

namespace earshot::detail {

namespace {

// The largest index that Step::box can hold. No memory_budget allows so many boxes.
constexpr std::uint32_t mostBoxes = (1U << 30U) - 1;
constexpr std::size_t boxesPerStep = 2048;
constexpr std::size_t pointsPerStep = 256;
// With more goals than this, searching everywhere is quicker than finding the goals' boxes.
constexpr std::size_t mostGoals = 512;
// A path stays this many metres inside a portal's rim, because the rim may almost touch a surface.
constexpr double portalInset = 0.01;

} // namespace

struct Flood::Search {
    double reach = 0;
    std::optional<Bounds> goals;
    BucketQueue open;
};

Flood::Flood(std::shared_ptr<const AirMap> air, const Level& level, const Vec3& origin)
    : air_(std::move(air)), origin_(origin), entries_(air_->enter(origin, level)),
      stepOfBox_(air_->boxCount(), none) {
    assert(air_->boxCount() <= mostBoxes);
}

void Flood::offer(Search& search, std::uint32_t box, const Vec3& entry, double length,
                  std::uint32_t parent) {
    std::uint32_t& index = stepOfBox_[box];
    if (length > search.reach || (index != none && length >= steps_[index].length)) {
        return;
    }
    if (index == none) {
        index = static_cast<std::uint32_t>(steps_.size());
        steps_.emplace_back();
    }
    const bool unmapped = air_->unmapped(box) || (parent != none && steps_[parent].unmapped);
    steps_[index] = {Vec3f(entry - origin_), static_cast<float>(length), parent, box & mostBoxes, 0,
                     unmapped ? 1U : 0U};
    const double left = search.goals ? search.goals->distanceTo(entry) : 0;
    search.open.push(static_cast<float>(length + left), index);
}

void Flood::settle(Search& search, std::uint32_t index) {
    if (steps_[index].settled) {
        return;
    }
    steps_[index].settled = 1;
    const Step step = steps_[index];
    const Vec3 here = origin_ + Vec3(step.entry);
    for (const std::uint32_t next : air_->neighbours(step.box)) {
        if (stepOfBox_[next] == none || !steps_[stepOfBox_[next]].settled) {
            const Bounds face = air_->portal(step.box, next);
            const Vec3 inset = glm::min((face.max - face.min) / 2.0, portalInset);
            const Vec3 entry = glm::clamp(here, face.min + inset, face.max - inset);
            offer(search, next, entry, step.length + glm::distance(here, entry), index);
        }
    }
}

Steps Flood::run(const Level& level, double reach, std::span<const Vec3> goals) {
    Search search;
    search.reach = reach;
    Vector<std::uint32_t> waiting; // the goals' boxes
    if (!goals.empty() && goals.size() <= mostGoals) {
        search.goals.emplace();
        for (const Vec3& goal : goals) {
            search.goals->add(goal);
            for (const AirEntry& entry : air_->enter(goal, level)) {
                if (air_->joined({{entry}, 1}, entries_)) {
                    waiting.push_back(entry.box);
                }
            }
        }
    } else {
        steps_.reserve(air_->boxCount());
    }
    for (const AirEntry& entry : entries_) {
        offer(search, entry.box, entry.point, glm::distance(origin_, entry.point), none);
    }
    StepCounter work(boxesPerStep);
    for (auto bucket = search.open.pop(); !bucket.empty(); bucket = search.open.pop()) {
        for (const std::uint32_t index : bucket) {
            settle(search, index);
        }
        while (!waiting.empty() && stepOfBox_[waiting.back()] != none &&
               steps_[stepOfBox_[waiting.back()]].settled) {
            waiting.pop_back();
        }
        if (search.goals && waiting.empty()) {
            break;
        }
        if (work.add(bucket.size())) {
            co_yield Pause{};
        }
    }
}

AirEntries Flood::enter(const Vec3& point, const Level& level) const {
    const std::optional<std::uint32_t> box = air_->boxAt(point);
    return box && stepOfBox_[*box] != none ? AirEntries{{AirEntry{*box, point}}, 1}
                                           : air_->enter(point, level);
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

const AirEntry& Flood::bestOf(const Vec3& point, const AirEntries& entries) const {
    assert(length(point, entries) < infinity);
    return *std::ranges::min_element(
        entries, {}, [&](const AirEntry& entry) { return lengthVia(point, entry); });
}

bool Flood::crossesUnmapped(const Vec3& point, const AirEntries& entries) const {
    return steps_[stepOfBox_[bestOf(point, entries).box]].unmapped;
}

Steps Flood::findUnmapped(const Level& level, std::span<const Vec3> points,
                          Vector<Segment>& parts) const {
    Vector<bool> seen(steps_.size());
    StepCounter work(pointsPerStep);
    for (const Vec3& point : points) {
        const AirEntries entries = enter(point, level);
        if (work.add()) {
            co_yield Pause{};
        }
        if (length(point, entries) == infinity) {
            continue;
        }
        const AirEntry& best = bestOf(point, entries);
        Vec3 exit = best.point;
        for (std::uint32_t index = stepOfBox_[best.box]; index != none && steps_[index].unmapped;
             index = steps_[index].parent) {
            const Vec3 entry = origin_ + Vec3(steps_[index].entry);
            if (air_->unmapped(steps_[index].box)) {
                parts.push_back({entry, exit});
            }
            if (seen[index]) {
                break; // the rest of the path was reported for an earlier point
            }
            seen[index] = true;
            exit = entry;
        }
    }
}

void Flood::trace(const Vec3& point, const AirEntries& entries, Vector<Vec3>& corners) const {
    const AirEntry& best = bestOf(point, entries);
    corners.push_back(best.point);
    for (std::uint32_t index = stepOfBox_[best.box]; index != none; index = steps_[index].parent) {
        corners.push_back(origin_ + Vec3(steps_[index].entry));
    }
}

} // namespace earshot::detail
