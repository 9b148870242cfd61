#include "paths/query/query_queue.h"

namespace earshot::detail {
namespace {

// Each active query keeps its version of the level alive, so their number is limited. This many
// keep the background threads busy for longer than an update.
constexpr std::size_t mostActiveQueries = 32;

} // namespace

class QueryTicket::AttemptTask final : public Task {
public:
    AttemptTask(std::shared_ptr<Query> query, const PathContext& context)
        : Task(Lane::queries), attempt{context, nullptr, {}}, query_(std::move(query)) {}

    Query::Attempt attempt;

private:
    Steps run() override { return query_->run(attempt); }

    std::shared_ptr<Query> query_;
};

QueryTicket::~QueryTicket() {
    if (task_) {
        task_->cancel();
    }
}

const Query* QueryTicket::answer() const {
    if (state_ != State::answered) {
        return nullptr;
    }
    if (task_) {
        task_->rethrowFailure();
    }
    return query_.get();
}

void QueryQueue::advance(QueryTicket& ticket, const PathContext& context, Jobs& jobs,
                         NavDataBuilder& nav) {
    using State = QueryTicket::State;
    if (ticket.state_ == State::running && ticket.task_->done()) {
        Query::Attempt& attempt = ticket.task_->attempt;
        const bool failed = ticket.task_->failed();
        nav.request(attempt.unmapped);
        ticket.state_ = failed || attempt.unmapped.empty() ? State::answered : State::waiting;
        ticket.lacking_ = ticket.state_ == State::waiting ? attempt.context.nav.air : nullptr;
        // The host may keep an answer for a long time, so release the level and the maps.
        attempt = {};
        ticket.task_ = failed ? ticket.task_ : nullptr;
    }
    const bool needsMaps = ticket.query_->needsMaps();
    if (ticket.state_ != State::waiting || (needsMaps && !context.nav.air)) {
        return;
    }
    if (!needsMaps || context.nav.air != ticket.lacking_) {
        auto task = makeShared<QueryTicket::AttemptTask>(ticket.query_, context);
        jobs.start(task);
        ticket.task_ = std::move(task);
        ticket.state_ = State::running;
    } else if (nav.hasServedRequests()) {
        ticket.state_ = State::answered; // no more can be mapped
        ticket.lacking_ = nullptr;
    }
}

void QueryQueue::advance(const PathContext& context, Jobs& jobs, NavDataBuilder& nav,
                         FocusList& foci) {
    foci.startRound();
    std::erase_if(active_, [&](const std::weak_ptr<QueryTicket>& held) {
        const std::shared_ptr<QueryTicket> ticket = held.lock();
        if (ticket) {
            if (ticket->query_->needsMaps()) {
                foci.hold(ticket->query_->origin());
            }
            advance(*ticket, context, jobs, nav);
        }
        return !ticket || ticket->state_ == QueryTicket::State::answered;
    });
    for (; !waiting_.empty() && active_.size() < mostActiveQueries; waiting_.pop_front()) {
        if (const std::shared_ptr<QueryTicket> ticket = waiting_.front().lock()) {
            if (ticket->query_->needsMaps()) {
                if (!foci.hasRoomFor(ticket->query_->origin())) {
                    break;
                }
                foci.hold(ticket->query_->origin());
            }
            active_.push_back(ticket);
            advance(*ticket, context, jobs, nav);
        }
    }
}

} // namespace earshot::detail
