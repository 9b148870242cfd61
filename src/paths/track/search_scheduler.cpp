#include "paths/track/search_scheduler.h"

namespace earshot::detail {

void SearchScheduler::reset(std::uint32_t turn) {
    constexpr std::uint32_t goldenRatio = 0x9E3779B9U; // spreads any run of turns evenly
    *this = {};
    phase_ = static_cast<float>((turn * goldenRatio) >> 8U) / (1U << 24U);
}

void SearchScheduler::noteMoved(double time) {
    movedAt_ = time;
    state_ = fresh() ? state_ : State::moved;
}

void SearchScheduler::noteSearched(const PathContext& context, const SearchOrigin& origin,
                                   Due kind) {
    if (kind == Due::first || kind == Due::final) {
        state_ = origin.upToDate       ? State::settled
                 : origin.searchedHere ? State::provisional
                                       : State::moved;
    } else if (origin.mapsChangedAt > searchedAt_) {
        state_ = State::moved;
    } else if (state_ == State::settled) {
        state_ = State::provisional;
    }
    hurried_ = false;
    searchedAt_ = context.time;
    searches_ = origin.searches;
}

void SearchScheduler::noteIdle(const SearchOrigin& origin) {
    state_ = State::settled;
    hurried_ = false;
    searches_ = origin.searches;
}

bool SearchScheduler::readyToFinish(const PathContext& context, const SearchOrigin& origin) const {
    if (context.time - std::max(movedAt_, origin.mapsChangedAt) <= finalAfter) {
        return false;
    }
    return state_ == State::moved ? origin.searchedHere
                                  : origin.upToDate && context.time - origin.changedAt > finalAfter;
}

SearchScheduler::Due SearchScheduler::due(const PathContext& context,
                                          const SearchOrigin& origin) const {
    if (!origin.snapshot && !origin.flood) {
        return Due::no;
    }
    if (fresh()) {
        return Due::first;
    }
    if (atRest(origin)) {
        return Due::no;
    }
    const double period = origin.searchPeriod;
    const auto turnsBy = [&](double time) { return std::floor(time / period + phase_); };
    if (!hurried_ && period > context.seconds && turnsBy(context.time) == turnsBy(searchedAt_)) {
        return Due::no;
    }
    if (readyToFinish(context, origin)) {
        return Due::final;
    }
    return hurried_ || searches_ != origin.searches || movedAt_ > searchedAt_ ? Due::routine
                                                                              : Due::no;
}

} // namespace earshot::detail
