// Runs queries as background tasks, oldest first, with a limit on how many are active at once.
#pragma once

#include <deque>

#include "paths/graph/focus_list.h"
#include "paths/query/query.h"

namespace earshot::detail {

// The host's handle to one query. Destroying the ticket cancels the query.
class QueryTicket {
public:
    explicit QueryTicket(std::shared_ptr<Query> query) : query_(std::move(query)) {}
    ~QueryTicket();
    QueryTicket(const QueryTicket&) = delete;
    QueryTicket& operator=(const QueryTicket&) = delete;

    const Query& query() const { return *query_; }
    // Returns null until the query is answered. Rethrows the query's exception, if it failed.
    const Query* answer() const;
    void markAnswered() { state_ = State::answered; }

private:
    friend class QueryQueue;
    class AttemptTask;
    enum class State : std::uint8_t { waiting, running, answered };

    std::shared_ptr<Query> query_;
    State state_ = State::waiting;
    std::shared_ptr<AttemptTask> task_;     // the task that is running, or that failed
    std::shared_ptr<const AirMap> lacking_; // the map that the last attempt found incomplete
};

class QueryQueue {
public:
    void add(const std::shared_ptr<QueryTicket>& ticket) { waiting_.push_back(ticket); }

    // Collects finished attempts, and starts those whose maps are ready.
    void advance(const PathContext& context, Jobs& jobs, NavDataBuilder& nav, FocusList& foci);

private:
    static void advance(QueryTicket& ticket, const PathContext& context, Jobs& jobs,
                        NavDataBuilder& nav);

    std::deque<std::weak_ptr<QueryTicket>, HostAllocator<std::weak_ptr<QueryTicket>>> waiting_;
    // The maps are built around each active query's origin.
    Vector<std::weak_ptr<QueryTicket>> active_;
};

} // namespace earshot::detail
