#pragma once

#include "paths/search/search_origin.h"

namespace earshot::detail {

// Decides when one source looks at its listener's searches for new paths.
class SearchScheduler {
public:
    enum class Due : std::uint8_t {
        no,
        routine, // it keeps its paths, and adds any that are better
        first,   // it is new or has jumped
        // Its ends and the level stand still, so it searches from nothing, as a new source would.
        // That is what makes a settled result independent of the way there.
        final
    };

    // `turn` spreads the sources' searches over the period: any number that differs between them.
    void reset(std::uint32_t turn);
    void restart() { state_ = State::fresh; }
    void noteMoved(double time);
    // It has lost a path, or has none that can be trusted: it need not wait for its turn.
    void hurry() { hurried_ = true; }
    void noteSearched(const PathContext& context, const SearchOrigin& origin, Due kind);
    // Its paths have been replaced by an estimate.
    void noteEstimated() { state_ = State::moved; }
    // There is nothing to search for, until something moves.
    void noteIdle(const SearchOrigin& origin);

    Due due(const PathContext& context, const SearchOrigin& origin) const;
    // Nothing will be due until an end moves, or the origin has another search.
    bool atRest(const SearchOrigin& origin) const {
        return !hurried_ && searches_ == origin.searches && state_ == State::settled;
    }
    bool fresh() const { return state_ == State::fresh; }
    double movedAt() const { return movedAt_; }

private:
    enum class State : std::uint8_t {
        fresh,
        moved,       // an end or the maps have moved since it last searched from nothing
        provisional, // only doors and moving things have
        settled
    };

    bool readyToFinish(const PathContext& context, const SearchOrigin& origin) const;

    State state_ = State::fresh;
    bool hurried_ = false;
    float phase_ = 0; // of its turn in the period, 0 to 1
    double movedAt_ = -infinity;
    double searchedAt_ = -infinity;
    std::uint64_t searches_ = 0; // the origin's, when it last searched
};

} // namespace earshot::detail
