#include "paths/search/listener_search.h"

#include <chrono>
#include <utility>

namespace earshot::detail {

namespace {

double audibleWithin(const Attenuation* attenuation) {
    if (attenuation == nullptr) {
        return infinity;
    }
    const float end = attenuation->model == EARSHOT_MODEL_CURVE
                          ? attenuation->points.back().distance
                          : attenuation->maxDistance;
    return attenuation->gain(end + 1e-3F) == 0 ? end : infinity;
}

} // namespace

class ListenerSearch::Search final : public Task {
public:
    std::shared_ptr<const NavData> nav;
    std::shared_ptr<const Level> level;
    PathSettings settings;
    Vec3 origin{0};
    SearchSnapshot::Earlier earlier;

    std::shared_ptr<const SearchSnapshot> standing;
    double seconds = 0;

    void run() override {
        const auto start = std::chrono::steady_clock::now();
        standing = makeShared<SearchSnapshot>(nav, *level, settings, origin, earlier,
                                              std::span<const Vec3>(), infinity);
        earlier.search = nullptr;
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
};

void ListenerSearch::forget() {
    snapshot_ = nullptr;
    searchIsVoid_ = true;
    trail_.clear();
    searchCrumb_ = 0;
}

void ListenerSearch::update(const PathContext& frame, Jobs& jobs, const Vec3& position,
                            bool teleported, bool wait) {
    constexpr std::size_t longestTrail = 256;
    const Vec3 before = endpoint_.place();
    const Vec3 wasAt = endpoint_.position();
    if (teleported) {
        endpoint_.reset();
    }
    endpoint_.update(frame, position, {.ignored = {}, .holdsInSolid = true});
    movedAt_ = endpoint_.moved() > 0 ? frame.time : movedAt_;
    moves_ += teleported || endpoint_.place() != before || position != wasAt ? 1 : 0;
    if (teleported || endpoint_.crossed() || trail_.size() > longestTrail) {
        forget();
    } else if (endpoint_.moved() > 0 && !trail_.empty() &&
               frame.level->blocked(trail_.back(), endpoint_.place(), frame.solids())) {
        trail_.push_back(before);
    }

    if (search_ && search_->done()) {
        takeIn();
    }
    if (search_ || !frame.nav) {
        return;
    }
    const Subject subject{endpoint_.place(), frame.level->obstaclesVersion(), frame.scopeVersion};
    if (!snapshot_ || snapshot_->nav != frame.nav ||
        subject.scopeVersion != searched_.scopeVersion ||
        ((subject != searched_ || !searchedHere(frame)) &&
         frame.time - searchedAt_ >= frame.searchPeriod() - 1e-9)) {
        start(frame, jobs);
        searched_ = subject;
        searchedAt_ = frame.time;
        if (wait) {
            jobs.finish(*search_);
            takeIn();
        }
    }
}

bool ListenerSearch::searchedHere(const PathContext& frame) const {
    return snapshot_ && snapshot_->nav == frame.nav && snapshot_->origin == endpoint_.place() &&
           snapshot_->flood->origin() == endpoint_.place();
}

void ListenerSearch::start(const PathContext& frame, Jobs& jobs) {
    // The flood only says where to look, so it serves a listener on the move for a while.
    constexpr double floodServesWithin = 3;
    constexpr std::size_t floodServesForCrumbs = 24;
    auto search = makeShared<Search>();
    search->nav = frame.nav;
    search->level = frame.level;
    search->settings = frame.settings;
    search->origin = endpoint_.place();
    if (snapshot_ && searched_.scopeVersion == frame.scopeVersion) {
        search->earlier = {snapshot_,
                           snapshot_->nav->air == frame.nav->air &&
                               trail_.size() < floodServesForCrumbs &&
                               snapshot_->flood->entries().count > 0 &&
                               glm::distance(snapshot_->flood->origin(), search->origin) <=
                                   (frame.time - movedAt_ < 0.05 ? floodServesWithin : 0)};
    }
    if (trail_.empty() || trail_.back() != search->origin) {
        trail_.push_back(search->origin);
    }
    nextCrumb_ = trail_.size() - 1;
    jobs.start(search);
    search_ = search;
    searchIsVoid_ = false;
}

void ListenerSearch::takeIn() {
    const std::shared_ptr<Search> search = std::exchange(search_, nullptr);
    if (search->failure()) {
        forget();
        std::rethrow_exception(search->failure());
    }
    if (searchIsVoid_) {
        return;
    }
    snapshot_ = search->standing;
    snapshotVersion_ = search->level->obstaclesVersion();
    searchSeconds_ = search->seconds;
    ++searches_;
    searchCrumb_ = nextCrumb_;
    if (!search->earlier.floodServes) {
        ++floods_;
        trail_.erase(trail_.begin(), trail_.begin() + static_cast<std::ptrdiff_t>(nextCrumb_));
        searchCrumb_ = 0;
    }
}

void ListenerSearch::searchOnce(const PathContext& frame, const RoutedSource& from,
                                std::span<const Vec3> goals, bool isSound) {
    isSound_ = isSound;
    ignored_ = from.ignored;
    endpoint_.update(frame, from.position, {.ignored = from.ignored, .holdsInSolid = true});
    if (frame.nav) {
        snapshot_ = makeShared<SearchSnapshot>(frame.nav, *frame.level, frame.settings,
                                               endpoint_.place(), SearchSnapshot::Earlier{}, goals,
                                               audibleWithin(from.attenuation));
        searches_ = floods_ = 1;
    }
}

} // namespace earshot::detail
