#include "world/update/path_scheduler.h"

namespace earshot::detail {
namespace {

// A pair is loud if it has this share of the amplitude of its listener's loudest: 20 dB less.
constexpr float loudShare = 0.1F;

// Work in one update. The quiet pairs get a fixed amount, and some for each routed pair, which
// keeps their waits short however many they are.
struct Allowance {
    double fixed;
    double perPair;
    std::uint64_t of(std::uint32_t pairs) const {
        return static_cast<std::uint64_t>(fixed + perPair * pairs);
    }
};
constexpr Allowance followAllowance{700, 0.5};
constexpr Allowance searchAllowance{900, 0.3};
// For the searches of loud pairs, and of those with no answer that can be trusted.
constexpr std::uint64_t urgentAllowance = 8000;

// Weights, against a routine search.
constexpr float urgentWeight = 100;
constexpr float optionalWeight = 0.05F;
constexpr float leastWeight = 1e-3F;

// The root keeps the waits of the loudest and the quietest within about ten times of each other.
float pathWeightOf(const PairWork& work) { return std::sqrt(work.pair->loudness) + leastWeight; }

void grantFollow(PairWork& work) {
    const bool waited = std::exchange(work.pair->paths.followWaited, 0) > 1;
    work.pathPlan.service = waited ? Service::economy : Service::full;
}

void grantSearch(PairWork& work) {
    work.pair->paths.followWaited = work.pair->paths.searchWaited = 0;
    work.pathPlan.service = Service::full;
    work.pathPlan.search = true;
}

} // namespace

PathScheduler::Deferred PathScheduler::share(const UpdateContext& context,
                                             std::span<PairWork* const> works,
                                             std::uint32_t routed) {
    const std::uint32_t searchBudget = context.settings.searchBudget;
    // A deterministic world settles exactly, whatever that costs.
    const bool settlesExactly = context.paths.deterministic && searchBudget == 0;
    follows_.clear();
    urgentSearches_.clear();
    searches_.clear();
    for (PairWork* work : works) {
        PairPaths& paths = work->pair->paths;
        const PathTracker::Demand& demand = work->demand;
        const bool loud = work->pair->loudness >= loudShare * work->listener->loudest;
        const float weight = pathWeightOf(*work);
        work->pathPlan = {Service::coast, false, loud && searchBudget == 0};

        if (demand.follow > 0 && (loud || demand.first)) {
            paths.followWaited = 0;
            grantFollow(*work);
        } else if (demand.follow > 0) {
            follows_.ask(*work, demand.follow, weight, paths.followWaited++);
        }

        if (demand.search == 0) {
            continue;
        }
        const bool urgent = loud || demand.rough;
        if (settlesExactly && (demand.first || demand.final)) {
            grantSearch(*work);
        } else if (urgent && searchBudget == 0) {
            urgentSearches_.ask(*work, demand.search, weight, paths.searchWaited++);
        } else {
            const float kind = demand.first || demand.rough ? urgentWeight
                               : demand.optional && !loud   ? optionalWeight
                                                            : 1;
            searches_.ask(*work, demand.search, weight * kind, paths.searchWaited++);
        }
    }

    const std::uint64_t forFollows = followAllowance.of(routed);
    const std::uint64_t followed = follows_.share({forFollows}, &grantFollow);
    urgentSearches_.share({urgentAllowance}, &grantSearch);
    Budget::Limit limit{searchAllowance.of(routed) + forFollows - std::min(forFollows, followed)};
    if (searchBudget > 0) {
        limit = {limit.cost + urgentAllowance, searchBudget};
    }
    searches_.share(limit, &grantSearch);

    Deferred deferred;
    for (const Budget::Claim& claim : follows_.refused()) {
        deferred.follows += claim.work->pathPlan.service == Service::coast ? 1 : 0;
    }
    deferred.searches =
        static_cast<std::uint32_t>(urgentSearches_.refused().size() + searches_.refused().size());
    return deferred;
}

} // namespace earshot::detail
