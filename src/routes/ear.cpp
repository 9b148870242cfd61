#include "routes/ear.h"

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

class Ear::Search final : public Task {
public:
    std::shared_ptr<const Atlas> atlas;
    std::shared_ptr<const Level> level;
    RouteSettings settings;
    Vec3 origin{0};
    Standing::Earlier earlier;

    std::shared_ptr<const Standing> standing;
    double seconds = 0;

    void run() override {
        const auto start = std::chrono::steady_clock::now();
        standing = makeShared<Standing>(atlas, *level, settings, origin, earlier,
                                        std::span<const Vec3>(), infinity);
        earlier.search = nullptr;
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
};

void Ear::forget() {
    standing_ = nullptr;
    searchIsVoid_ = true;
    trail_.clear();
    searchCrumb_ = 0;
}

void Ear::update(const Frame& frame, Jobs& jobs, const Vec3& position, bool teleported, bool wait) {
    constexpr std::size_t longestTrail = 256;
    const Vec3 before = anchor_.place();
    const Vec3 wasAt = anchor_.position();
    if (teleported) {
        anchor_.reset();
    }
    anchor_.update(frame, position, {.ignored = {}, .holdsInSolid = true});
    movedAt_ = anchor_.moved() > 0 ? frame.time : movedAt_;
    moves_ += teleported || anchor_.place() != before || position != wasAt ? 1 : 0;
    if (teleported || anchor_.crossed() || trail_.size() > longestTrail) {
        forget();
    } else if (anchor_.moved() > 0 && !trail_.empty() &&
               frame.level->blocked(trail_.back(), anchor_.place(), frame.solids())) {
        trail_.push_back(before);
    }

    if (search_ && search_->done()) {
        takeIn();
    }
    if (search_ || !frame.atlas) {
        return;
    }
    const Subject subject{anchor_.place(), frame.level->obstaclesVersion(), frame.scopeVersion};
    if (!standing_ || standing_->atlas != frame.atlas ||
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

bool Ear::searchedHere(const Frame& frame) const {
    return standing_ && standing_->atlas == frame.atlas && standing_->origin == anchor_.place() &&
           standing_->flood->origin() == anchor_.place();
}

void Ear::start(const Frame& frame, Jobs& jobs) {
    // The flood only says where to look, so it serves a listener on the move for a while.
    constexpr double floodServesWithin = 3;
    constexpr std::size_t floodServesForCrumbs = 24;
    auto search = makeShared<Search>();
    search->atlas = frame.atlas;
    search->level = frame.level;
    search->settings = frame.settings;
    search->origin = anchor_.place();
    if (standing_ && searched_.scopeVersion == frame.scopeVersion) {
        search->earlier = {standing_,
                           standing_->atlas->air == frame.atlas->air &&
                               trail_.size() < floodServesForCrumbs &&
                               standing_->flood->entries().count > 0 &&
                               glm::distance(standing_->flood->origin(), search->origin) <=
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

void Ear::takeIn() {
    const std::shared_ptr<Search> search = std::exchange(search_, nullptr);
    if (search->failure()) {
        forget();
        std::rethrow_exception(search->failure());
    }
    if (searchIsVoid_) {
        return;
    }
    standing_ = search->standing;
    standingVersion_ = search->level->obstaclesVersion();
    searchSeconds_ = search->seconds;
    ++searches_;
    searchCrumb_ = nextCrumb_;
    if (!search->earlier.floodServes) {
        ++floods_;
        trail_.erase(trail_.begin(), trail_.begin() + static_cast<std::ptrdiff_t>(nextCrumb_));
        searchCrumb_ = 0;
    }
}

void Ear::searchOnce(const Frame& frame, const RoutedSource& from, std::span<const Vec3> goals,
                     bool isSound) {
    isSound_ = isSound;
    ignored_ = from.ignored;
    anchor_.update(frame, from.position, {.ignored = from.ignored, .holdsInSolid = true});
    if (frame.atlas) {
        standing_ =
            makeShared<Standing>(frame.atlas, *frame.level, frame.settings, anchor_.place(),
                                 Standing::Earlier{}, goals, audibleWithin(from.attenuation));
        searches_ = floods_ = 1;
    }
}

} // namespace earshot::detail
