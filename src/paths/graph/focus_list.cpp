#include "paths/graph/focus_list.h"

namespace earshot::detail {
namespace {

constexpr std::size_t mostHeldPlaces = 8;
constexpr double heldFor = 10;           // seconds
constexpr double sharesFocusWithin = 50; // metres

bool sharesFocus(const Vec3& a, const Vec3& b) { return glm::distance(a, b) < sharesFocusWithin; }

} // namespace

void FocusList::update(std::span<const Vec3> listeners, double time) {
    listeners_.assign(listeners.begin(), listeners.end());
    time_ = time;
    // With no listener, keep the old places, since the next query is likely to be near them.
    std::erase_if(
        held_, [&](const Held& held) { return !listeners.empty() && time - held.time > heldFor; });
}

bool FocusList::isNearListener(const Vec3& place) const {
    return std::ranges::any_of(listeners_,
                               [&](const Vec3& listener) { return sharesFocus(listener, place); });
}

bool FocusList::hasRoomFor(const Vec3& place) const {
    return held_.size() < mostHeldPlaces || isNearListener(place) ||
           std::ranges::any_of(held_, [&](const Held& held) {
               return held.round < round_ || sharesFocus(held.place, place);
           });
}

void FocusList::hold(const Vec3& place) {
    if (isNearListener(place)) {
        return;
    }
    const auto near = std::ranges::find_if(
        held_, [&](const Held& held) { return sharesFocus(held.place, place); });
    if (near != held_.end()) {
        *near = {near->place, time_, round_};
    } else if (held_.size() < mostHeldPlaces) {
        held_.push_back({place, time_, round_});
    } else {
        *std::ranges::min_element(held_, {}, &Held::round) = {place, time_, round_};
    }
}

void FocusList::listInto(Vector<Vec3>& points) const {
    points = listeners_;
    for (const Held& held : held_) {
        points.push_back(held.place);
    }
    if (points.empty()) {
        points.emplace_back(0);
    }
}

} // namespace earshot::detail
