// The search behind a query: a temporary search from one point, shared by any number of far ends.
// Ends with a line of sight are answered first, and the rest from a flood and a graph search.
#pragma once

#include "paths/query/query.h"
#include "paths/track/path_tracker.h"

namespace earshot::detail {

struct FarEnd {
    Vec3 position{0};
    StraightLine straight;

    // The answer. `hearing` is valid only if the status is answered().
    std::int32_t status = EARSHOT_PATH_PENDING;
    Hearing hearing;
    Vector<Vec3> points; // the path from this end; filled only for From::ear
};

class QuerySearch {
public:
    enum class From : std::uint8_t { sound, ear };

    // `traits` gives the origin's position, and the sound's distance model and ignored objects.
    QuerySearch(Query::Attempt& attempt, From from, const RoutedSource& traits,
                std::span<FarEnd> ends);
    Steps run();

private:
    enum class Effort : std::uint8_t { estimate, exact };

    bool graphSuffices() const;
    Steps searchGraph(double reach, bool rivals);
    Steps searchAir(double& farthest);
    Steps answerOpenEnds(Effort effort);
    void answer(std::size_t begin, std::size_t end, Effort effort, PathScratch& scratch);

    Query::Attempt& attempt_;
    const PathContext& context_;
    RoutedSource traits_;
    std::span<FarEnd> ends_;
    SearchOrigin origin_;
    Vector<std::size_t> open_;    // the ends that have no answer yet
    Vector<PathScratch> scratch_; // by thread
};

// The path between two points.
class PathQuery final : public Query {
public:
    PathQuery(const Vec3& from, const Vec3& to) : to_(to) { from_.position = from; }

    Vec3 origin() const override { return to_; }
    Steps run(Attempt& attempt) override;

    std::int32_t status() const { return from_.status; }
    float obstruction() const { return answered(status()) ? from_.hearing.pathObstruction : 1; }
    std::span<const Vec3> points() const { return from_.points; }

private:
    Vec3 to_;
    FarEnd from_;
};

} // namespace earshot::detail
