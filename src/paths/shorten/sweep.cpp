#include "paths/shorten/sweep.h"

namespace earshot::detail {
namespace {

Vec3 overshot(const Vec3& from, const Vec3& to, double gap) {
    return gap == 0 ? to : to + towards(from, to) * (0.4 * gap);
}

// Finds the first obstacle that the moving string touches. The search swings back from the string's
// final position: each blocked ray moves to the rim of the triangle that it hit, until one is
// clear.
class ContactSearch {
public:
    enum class Found { nothing, bend, stop, failure };

    ContactSearch(const CollisionContext& collision, const Vec3& pivot, const Vec3& from,
                  const Bend& to, bool sliding)
        : collision_(collision), pivot_(pivot), from_(from), to_(to), sliding_(sliding) {}

    Found run() {
        constexpr int mostRays = 96;
        Found found = Found::nothing;
        for (int ray = 0; ray < mostRays; ++ray) {
            const auto hit = collision_.firstHit(pivot_, overshot(pivot_, farEnd(), to_.edge.gap));
            if (!hit && (found == Found::nothing || found == Found::stop)) {
                return found;
            }
            if (!hit && found == Found::bend && placeBend()) {
                return found;
            }
            if (share_ == 0) {
                break;
            }
            found = hit ? pass(*hit) : crossCrack();
        }
        return Found::failure;
    }

    Vec3 farEnd() const { return share_ == 1 ? to_.at : from_ + (to_.at - from_) * share_; }
    const Bend& bend() const { return bend_; }

private:
    Vec3 normal() const { return glm::cross(from_ - pivot_, to_.at - pivot_); }

    // Swings back to the ray that clears a point by `margin`.
    void swingPast(const Vec3& point, double margin) {
        const Vec3 up = normal();
        const Vec3 ray = point - pivot_ + unitOr(glm::cross(point - pivot_, up), Vec3(0)) * margin;
        const double behind = glm::dot(glm::cross(from_ - pivot_, ray), up);
        const double ahead = glm::dot(glm::cross(ray, to_.at - pivot_), up);
        const double least = share_ - 0.5 * margin / glm::distance(from_, to_.at);
        const double wanted = behind > 0 && behind + ahead > 0 ? behind / (behind + ahead) : 0;
        share_ = std::max(0.0, std::min(wanted, least));
    }

    Found pass(const Hit& hit) {
        const Triangle triangle = hit.body->triangle(hit.face);
        const Vec3 ray = farEnd() - pivot_;
        const Vec3 struck =
            pivot_ + (overshot(pivot_, farEnd(), to_.edge.gap) - pivot_) * hit.along;
        const Vec3 up = normal();
        const auto cut = cutTriangle(triangle, pivot_, up);

        if (!cut) {
            // The plane misses the triangle, so the hit was a rounding error.
            contact_ = struck;
            bend_ = Bend::loose(struck);
            swingPast(struck, 5e-4);
            return Found::bend;
        }
        const Vec3 back = glm::cross(ray, up);
        const std::size_t rim = glm::dot(cut->ends[1] - cut->ends[0], back) > 0 ? 1 : 0;
        contact_ = cut->ends[rim];
        bend_ = Bend{};
        bend_.edge = Edge::of(*hit.body, hit.face, triangle, cut->corners[rim]);
        const double gap = bend_.edge.gap;

        // Measure how far the contact is from the far end's line of travel, towards the pivot.
        const Vec3 inward = unitOr(glm::cross(up, to_.at - from_), Vec3(0));
        const double depth = glm::dot(contact_ - from_, inward);
        if (depth < -6 * gap) {
            const double struckDepth = std::max(0.0, glm::dot(struck - from_, inward));
            swingPast(struck + (contact_ - struck) * (struckDepth / (struckDepth - depth)), gap);
            return Found::stop;
        }
        swingPast(contact_, gap);
        if (sliding_ && depth < 6 * gap && !bend_.edge.inLineWith(to_.edge)) {

            return Found::stop;
        }
        const Vec3 free = glm::cross(bend_.edge.along, contact_ - pivot_);
        bend_.side = glm::dot(free, glm::cross(contact_ - pivot_, up)) < 0 ? -1 : 1;
        bend_.t = glm::dot(contact_ - bend_.edge.origin, bend_.edge.along);
        return Found::bend;
    }

    // Puts the bend on the clear ray. Returns false if that ray goes through a crack.
    bool placeBend() {
        const double length = glm::distance(pivot_, farEnd());
        const double distance = glm::distance(pivot_, contact_);
        const double gap = std::max(bend_.edge.gap, 5e-4F);
        const Vec3 ray = towards(pivot_, farEnd());
        bend_.at =
            pivot_ + ray * std::min(distance + gap / 2, std::max(length - gap / 4, length / 2));
        if (!bend_.held()) {
            bend_ = Bend::loose(bend_.at);
            return true;
        }
        // Limit the width near an end, or a wall behind that end would look like the side of a
        // crack.
        const double width = std::min({collision_.crackWidth, distance, length - distance});
        const Vec3 outward =
            unitOr(glm::cross(bend_.edge.along, ray), Vec3(0)) * static_cast<double>(bend_.side);
        return width < 4 * gap ||
               !collision_.cracks.inCrack(*collision_.level, collision_.obstacles, bend_.edge,
                                          bend_.t, outward, width);
    }

    Found crossCrack() {
        const double distance = glm::distance(pivot_, contact_);
        swingPast(pivot_ + towards(pivot_, farEnd()) * distance, collision_.crackWidth / 3);
        return Found::failure;
    }

    const CollisionContext& collision_;
    const Vec3 pivot_;
    const Vec3 from_;
    const Bend& to_;
    const bool sliding_;
    double share_ = 1; // the fraction of its move that the far end has made
    Vec3 contact_{0};

    Bend bend_;
};

} // namespace

bool CollisionContext::clear(const Bend& from, const Bend& to) const {
    return !blocked(from.at, overshot(from.at, to.at, to.edge.gap));
}

Swept sweep(const CollisionContext& collision, const Vec3& pivot, const Vec3& from, const Bend& to,
            bool sliding, Chain& bends) {
    constexpr int mostBends = 96;
    Vec3 tiedAt = pivot;
    Vec3 start = from;
    for (int count = 0; count < mostBends; ++count) {
        ContactSearch search(collision, tiedAt, start, to, sliding);
        switch (search.run()) {
        case ContactSearch::Found::nothing:
            return {};
        case ContactSearch::Found::stop:
            return {Swept::Outcome::stopped, search.farEnd()};
        case ContactSearch::Found::failure:
            return {Swept::Outcome::failed};
        case ContactSearch::Found::bend:
            bends.push_back(search.bend());
            tiedAt = search.bend().at;
            start = search.farEnd();
        }
    }
    return {Swept::Outcome::failed};
}

} // namespace earshot::detail
