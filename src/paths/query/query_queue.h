// Queries that run in the background, oldest first.
#pragma once

#include <deque>

#include "paths/graph/focus_list.h"
#include "paths/query/query.h"

namespace earshot::detail {

// The host's hold on one query. Dropping it cancels the query.
class QueryTicket {
public:
    explicit QueryTicket(std::shared_ptr<Query> query) : query_(std::move(query)) {}
    ~QueryTicket();
    QueryTicket(const QueryTicket&) = delete;
    QueryTicket& operator=(const QueryTicket&) = delete;

    const Query& query() const { return *query_; }
    // Null until it has its answer. Rethrows what stopped it, if anything did.
    const Query* answer() const;
    void markAnswered() { state_ = State::answered; }

private:
    friend class QueryQueue;
    class AttemptTask;
    enum class State : std::uint8_t { waiting, running, answered };

    std::shared_ptr<Query> query_;
    State state_ = State::waiting;
    std::shared_ptr<AttemptTask> task_; // the one that is running, or that failed
    std::shared_ptr<const AirMap>
        lacking_; // the air in which its last attempt found too little mapped
};

class QueryQueue {
public:
    void add(const std::shared_ptr<QueryTicket>& ticket) { waiting_.push_back(ticket); }

    // Takes in finished attempts, and starts those that the maps allow.
    void advance(const PathContext& context, Jobs& jobs, NavDataBuilder& nav, FocusList& foci);

private:
    static void advance(QueryTicket& ticket, const PathContext& context, Jobs& jobs,
                        NavDataBuilder& nav);

    std::deque<std::weak_ptr<QueryTicket>, HostAllocator<std::weak_ptr<QueryTicket>>> waiting_;
    Vector<std::weak_ptr<QueryTicket>> active_; // each has the maps made round its origin
};

} // namespace earshot::detail
