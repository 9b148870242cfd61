// Decides when one source looks in its listener's searches for new paths. Sources take turns within
// each search period, and each gets a final search once everything has stopped moving.
#pragma once

#include "paths/search/search_origin.h"

namespace earshot::detail {

class SearchScheduler {
public:
    // A final search waits until everything has been still for this many seconds.
    static constexpr double finalAfter = 0.1;

    enum class Due : std::uint8_t {
        no,
        routine, // the source keeps its paths, and adds any that are better
        first,   // the source is new or has teleported
        // The ends and the level are still, so the source searches from scratch, as a new source
        // would. This makes a settled result independent of earlier movement.
        final
    };

    // `turn` is any number that differs between sources, and spreads their searches over the
    // period.
    void reset(std::uint32_t turn);
    void restart() { state_ = State::fresh; }
    void noteMoved(double time);
    // Lets the source search before its turn, because it has lost a path or has no reliable path.
    void hurry() { hurried_ = true; }
    void noteSearched(const PathContext& context, const SearchOrigin& origin, Due kind);
    // Records that an estimate has replaced the source's paths.
    void noteEstimated() { state_ = State::moved; }
    // Records that there is nothing to search for until something moves.
    void noteIdle(const SearchOrigin& origin);

    Due due(const PathContext& context, const SearchOrigin& origin) const;
    // Whether no search will be due until an end moves or the origin has a new search.
    bool atRest(const SearchOrigin& origin) const {
        return !hurried_ && searches_ == origin.searches && state_ == State::settled;
    }
    bool fresh() const { return state_ == State::fresh; }
    double movedAt() const { return movedAt_; }

private:
    enum class State : std::uint8_t {
        fresh,
        moved,       // an end or the maps have changed since the last search from scratch
        provisional, // only doors and moving bodies have changed since then
        settled
    };

    bool readyToFinish(const PathContext& context, const SearchOrigin& origin) const;

    State state_ = State::fresh;
    bool hurried_ = false;
    float phase_ = 0; // from 0 to 1: when in the period the source's turn comes
    double movedAt_ = -infinity;
    double searchedAt_ = -infinity;
    std::uint64_t searches_ = 0; // the origin's search count at the source's last search
};

} // namespace earshot::detail
