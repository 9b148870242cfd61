#include "world/update/path_scheduler.h"

namespace earshot::detail {
namespace {

// The work allowed in one update: a fixed amount, plus some for each pair with paths, which keeps
// the waits short however many pairs there are.
struct Rate {
    double fixed;
    double perPair;
    double of(std::uint32_t pairs) const { return fixed + perPair * pairs; }
};
constexpr Rate followRate{250, 0.45};
constexpr Rate searchRate{200, 0.15};
// The rate for pairs with no answer at all, as when the maps have just been made. Most get an
// answer within half a second.
constexpr Rate firstAnswerRate{600, 2.5};
// A fast listener outdates paths sooner, so following gets this much more work for each metre that
// the listener moves in an update, up to `longestStride` metres.
constexpr double followsPerMetre = 450;
constexpr double longestStride = 1;
// The rate for the searches of loud pairs, and of pairs with no reliable answer. Unused work is
// saved up for bursts.
constexpr Rate urgentRate{600, 0.2};
constexpr double mostUrgentSaved = 3000;
// The saved work may be spent for this many updates after an urgent pair starts or jumps.
constexpr std::uint64_t burstUpdates = 6;

// The first two weights are relative to routine work.
constexpr float urgentWeight = 100;
constexpr float optionalWeight = 0.05F;
constexpr float leastWeight = 1e-3F;

// The square root keeps the waits of the loudest and the quietest pairs within a factor of about
// ten.
float pathWeightOf(const PairWork& work) { return std::sqrt(work.pair->loudness) + leastWeight; }

// How much a delay would harm a pair, from the most to the least.
enum class Urgency : std::uint8_t {
    loud,
    pressing, // the result may be audibly wrong, or would be loud if its doors opened
    routine,
    optional // the pair's estimate is good enough
};

Urgency urgencyOf(const PairWork& work) {
    constexpr float roundACorner = 0.1F; // the share of amplitude left by a typical corner
    const float open = roundACorner * work.openLoudness();
    if (work.pair->isLoudAmong(work.listener->energy)) {
        return Urgency::loud;
    }
    if (work.demand.rough ||
        (work.demand.behindDoors && open * open >= Pair::loudShare * work.listener->energy)) {
        return Urgency::pressing;
    }
    return work.demand.optional ? Urgency::optional : Urgency::routine;
}

void grantFollow(PairWork& work, Allowance* payer) {
    const bool waited = std::exchange(work.pair->paths.followWaited, 0) > 1;
    work.pathPlan.service = waited && payer != nullptr ? Service::economy : Service::full;
    work.followPayer = payer;
    work.refused = false;
}

void grantSearch(PairWork& work, Allowance* payer) {
    if (work.pathPlan.service == Service::coast) {
        work.followPayer = payer;
    }
    work.pair->paths.followWaited = work.pair->paths.searchWaited = 0;
    work.pathPlan.service = Service::full;
    work.pathPlan.search = true;
    work.searchPayer = payer;
    work.refused = false;
}

} // namespace

void PathScheduler::ask(const UpdateContext& context, PairWork& work) {
    PairPaths& paths = work.pair->paths;
    const PathTracker::Demand& demand = work.demand;
    const bool unlimited = context.settings.searchBudget == 0;
    const Urgency urgency = urgencyOf(work);
    const bool loud = urgency == Urgency::loud;
    const bool urgent = urgency <= Urgency::pressing;
    const float weight = pathWeightOf(work);
    work.pathPlan = {Service::coast, false, loud && unlimited};
    work.followPayer = work.searchPayer = nullptr;
    const bool searches = demand.search > 0 && !(urgency == Urgency::optional && crowded_);
    work.refused = !urgent && (demand.follow > 0 || searches);
    sinceFirst_ = demand.first && urgent ? 0 : sinceFirst_;
    paths.followWaited = demand.follow > 0 ? paths.followWaited : 0;
    paths.searchWaited = searches ? paths.searchWaited : 0;

    if (demand.follow > 0 && (loud || demand.first)) {
        grantFollow(work, nullptr);
    } else if (demand.follow > 0 && !answered(paths.status)) {
        firstAnswers_.claims.ask(work, demand.follow, weight, paths.followWaited++);
    } else if (demand.follow > 0) {
        follows_.claims.ask(work, demand.follow, urgent ? urgentWeight * weight : weight,
                            paths.followWaited++);
    }

    if (!searches) {
        return;
    }
    if (context.paths.deterministic && unlimited && (demand.first || demand.final)) {
        grantSearch(work, nullptr); // a deterministic world settles exactly, whatever that costs
    } else if (unlimited && urgent) {
        urgentSearches_.claims.ask(work, demand.search, weight, paths.searchWaited++);
    } else {
        // Under a search_budget, a loud pair's routine search takes its turn like any other.
        const bool wrong = demand.rough || (demand.first && loud);
        const float kind = wrong ? urgentWeight : urgency == Urgency::optional ? optionalWeight : 1;
        searches_.claims.ask(work, demand.search, weight * kind, paths.searchWaited++);
    }
}

void PathScheduler::share(const UpdateContext& context, std::span<PairWork* const> works,
                          std::uint32_t routed) {
    for (Queue* queue : {&firstAnswers_, &follows_, &urgentSearches_, &searches_}) {
        queue->claims.clear();
    }
    ++sinceFirst_;
    double stride = 0;
    for (PairWork* work : works) {
        if (work->routed) {
            ask(context, *work);
            stride = std::max(stride, work->listener->search->origin().endpoint.moved());
        }
    }

    firstAnswers_.allowance.refill(firstAnswerRate.of(routed), firstAnswerRate.of(routed));
    firstAnswers_.claims.share(firstAnswers_.allowance.limit(), [&](PairWork& work) {
        grantFollow(work, &firstAnswers_.allowance);
    });

    const double forFollows =
        followRate.of(routed) + followsPerMetre * std::min(stride, longestStride);
    follows_.allowance.refill(forFollows, 2 * forFollows);
    const std::uint64_t followed =
        follows_.claims.share(follows_.allowance.limit(),
                              [&](PairWork& work) { grantFollow(work, &follows_.allowance); });
    crowded_ = !follows_.claims.refused().empty();

    // The saved work is for new sounds and jumps, so a busy level gets only the steady rate.
    urgentSearches_.allowance.refill(urgentRate.of(routed),
                                     mostUrgentSaved + urgentRate.of(routed));
    Budget::Limit urgentLimit = urgentSearches_.allowance.limit();
    if (sinceFirst_ > burstUpdates) {
        urgentLimit.cost =
            std::min(urgentLimit.cost, static_cast<std::uint64_t>(urgentRate.of(routed)));
    }
    urgentSearches_.claims.share(
        urgentLimit, [&](PairWork& work) { grantSearch(work, &urgentSearches_.allowance); });

    // Routine searches also get half of the work that following left unused. Under a search_budget
    // every search is in this queue, so it gets the urgent rate too.
    const std::uint32_t searchBudget = context.settings.searchBudget;
    const double forSearches =
        searchRate.of(routed) +
        (crowded_ ? 0 : std::max(0.0, forFollows - static_cast<double>(followed)) / 2) +
        (searchBudget > 0 ? urgentRate.of(routed) : 0);
    searches_.allowance.refill(forSearches,
                               2 * forSearches + (searchBudget > 0 ? mostUrgentSaved : 0));
    Budget::Limit limit = searches_.allowance.limit();
    limit.claims = searchBudget > 0 ? searchBudget : limit.claims;
    searches_.claims.share(limit, [&](PairWork& work) { grantSearch(work, &searches_.allowance); });
}

void PathScheduler::charge(std::span<PairWork* const> works) {

    for (const PairWork* work : works) {
        if (work->routed && work->followPayer != nullptr) {
            work->followPayer->spend(work->outcome.followWork);
        }
        if (work->routed && work->searchPayer != nullptr) {
            work->searchPayer->spend(work->outcome.searchWork);
        }
    }
}

} // namespace earshot::detail
