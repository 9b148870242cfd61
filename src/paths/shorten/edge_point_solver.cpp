// The path's length is convex in the bends' positions along their edges, and each position
// interacts only with its neighbours. So the solver takes projected Newton steps on a tridiagonal
// system.
#include "paths/shorten/edge_point_solver.h"

namespace earshot::detail {

double EdgePointSolver::measure(const Chain& chain) {
    double length = 0;
    Vec3 here = chain[0].onEdge();
    for (std::size_t i = 0; i + 1 < chain.size(); ++i) {
        const Vec3 next = chain[i + 1].onEdge();
        const double leg = std::sqrt(lengthSquared(next - here) + 1e-8);
        rows_[i].inverse = 1 / leg;
        rows_[i].leg = (next - here) * rows_[i].inverse;
        length += leg;
        here = next;
    }
    return length;
}

// Stores the Newton step in the rows. If `coupled` is false, each bend's step ignores the other
// steps. Returns false once the path has converged.
bool EdgePointSolver::solve(const Chain& chain, bool coupled) {
    const std::size_t last = chain.size() - 2;
    double strongest = 0;
    double coupling = 0;
    rows_[0].step = rows_[0].upper = 0;
    for (std::size_t i = 1; i <= last; ++i) {
        const Bend& bend = chain[i];
        Row& row = rows_[i];
        const Row& before = rows_[i - 1];
        const double in = glm::dot(bend.edge.along, before.leg);
        const double out = glm::dot(bend.edge.along, row.leg);
        const double pull = out - in;
        if (!bend.held() || (bend.t < row.low + 2e-4 && pull < 0) ||
            (bend.t > row.high - 2e-4 && pull > 0)) {
            row.step = row.upper = coupling = 0;
            continue;
        }
        strongest = std::max(strongest, std::abs(pull));
        const double stiffness = (1 - in * in) * before.inverse + (1 - out * out) * row.inverse;
        const double pivot = 1 / std::max(stiffness - coupling * before.upper, 1e-6);
        row.step = (pull - coupling * before.step) * pivot;
        const Vec3& next = chain[i + 1].edge.along;
        coupling = (out * glm::dot(next, row.leg) - glm::dot(bend.edge.along, next)) * row.inverse;
        coupling = coupled ? coupling : 0;
        row.upper = coupling * pivot;
    }
    for (std::size_t i = last - 1; i >= 1; --i) {
        rows_[i].step -= rows_[i].upper * rows_[i + 1].step;
    }
    return strongest > 3e-4;
}

void EdgePointSolver::slide(Chain& chain) {
    // A bend may slide this many metres past its edge's end. Removing it then finds the next edge.
    constexpr double overrun = 1;
    constexpr double longestStep = 2;
    if (chain.size() < 3) {
        return;
    }
    const std::size_t last = chain.size() - 2;
    rows_.resize(std::max(rows_.size(), chain.size()));
    for (std::size_t i = 1; i <= last; ++i) {
        const Bend& bend = chain[i];
        rows_[i].low = std::min(bend.t, std::max<double>(bend.low, -overrun));
        rows_[i].high = std::max(bend.t, std::min<double>(bend.high, bend.edge.length + overrun));
    }

    double length = measure(chain);
    bool coupled = true;
    for (int iteration = 0; iteration < 20 && solve(chain, coupled); ++iteration) {
        double longest = longestStep;
        for (std::size_t i = 1; i <= last; ++i) {
            rows_[i].start = chain[i].t;
            longest = std::max(longest, std::abs(rows_[i].step));
        }
        const auto lengthAfter = [&](double share) {
            for (std::size_t i = 1; i <= last; ++i) {
                const Row& row = rows_[i];
                chain[i].t = std::clamp(row.start + share * row.step, row.low, row.high);
            }
            return measure(chain);
        };
        double share = longestStep / longest;
        double after = lengthAfter(share);
        for (int tries = 0; tries < 6 && after >= length; ++tries) {
            share *= 0.3;
            after = lengthAfter(share);
        }
        if (after >= length && !coupled) {
            lengthAfter(0);
            break;
        }
        // A coupled step can fail when a bend hits its limit, so fall back to independent steps.
        coupled = after < length;
        length = coupled ? after : lengthAfter(0);
    }
    for (std::size_t i = 1; i <= last; ++i) {
        standOff(chain[i - 1], chain[i], chain[i + 1]);
    }
}

void EdgePointSolver::standOff(const Bend& before, Bend& bend, const Bend& after) {
    if (!bend.held()) {
        return;
    }
    const Vec3& along = bend.edge.along;
    const Vec3 point = bend.onEdge();
    const auto across = [&](const Vec3& v) { return v - along * glm::dot(v, along); };
    const Vec3 in = unitOr(across(point - before.onEdge()), Vec3(0));
    const Vec3 out = unitOr(across(after.onEdge() - point), Vec3(0));
    Vec3 outward = glm::cross(along, in + out) * static_cast<double>(bend.side);
    if (bend.slack(in, out) < 0 || glm::dot(in, out) < -0.99) {
        outward += in - out;
    }
    const Vec3 asBefore = unitOr(across(bend.at - point), Vec3(0));
    bend.at = point + unitOr(outward, asBefore) * static_cast<double>(bend.edge.gap);
}

} // namespace earshot::detail
