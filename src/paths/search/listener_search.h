#pragma once

#include "paths/search/endpoint.h"
#include "paths/search/search_snapshot.h"

namespace earshot::detail {

// A listener's place in the air, and its standing search.
class ListenerSearch {
public:
    // With `wait`, a search that is due is finished before this returns.
    void update(const PathContext& frame, Jobs& jobs, const Vec3& position, bool teleported,
                bool wait);

    // For one query: searches now, as far as `goals`. If this is really the sound, the sources
    // that link to it are its listeners.
    void searchOnce(const PathContext& frame, const RoutedSource& from, std::span<const Vec3> goals,
                    bool isSound);

    const Endpoint& endpoint() const { return endpoint_; }
    bool isSound() const { return isSound_; }
    std::span<const ObjectId> ignored() const { return ignored_; }
    std::uint64_t moves() const { return moves_; } // rises whenever it moves

    // Null until a search from here has finished.
    const SearchSnapshot* snapshot() const { return snapshot_.get(); }
    // Whether the standing search, and its flood, are from where it is now and of the newest maps.
    bool searchedHere(const PathContext& frame) const;
    // The same, and no door or moving thing has changed since.
    bool upToDate(const PathContext& frame) const {
        return searchedHere(frame) && snapshotVersion_ == frame.level->obstaclesVersion();
    }
    std::uint64_t searches() const { return searches_; }
    std::uint64_t floods() const { return floods_; }
    double searchSeconds() const { return searchSeconds_; } // of the last one

    // A clear way from where the search, or its flood, began to near the listener's place now.
    std::span<const Vec3> trailFromSearch() const {
        return std::span(trail_).subspan(searchCrumb_);
    }
    std::span<const Vec3> trailFromFlood() const { return trail_; }

private:
    class Search;

    void forget();
    void start(const PathContext& frame, Jobs& jobs);
    void takeIn();

    Endpoint endpoint_;
    bool isSound_ = false;
    std::span<const ObjectId> ignored_;
    std::uint64_t moves_ = 0;

    std::shared_ptr<const SearchSnapshot> snapshot_;
    std::shared_ptr<Search> search_;
    bool searchIsVoid_ = false;
    std::uint64_t snapshotVersion_ = 0; // the level's obstaclesVersion()
    std::uint64_t searches_ = 0;
    std::uint64_t floods_ = 0;
    double searchSeconds_ = 0;

    struct Subject {
        Vec3 place{0};
        std::uint64_t levelVersion = 0;
        std::uint64_t scopeVersion = 0;
        bool operator==(const Subject&) const = default;
    };
    Subject searched_;
    double searchedAt_ = -infinity;
    double movedAt_ = -infinity;

    Vector<Vec3> trail_;
    std::size_t searchCrumb_ = 0;
    std::size_t nextCrumb_ = 0;
};

} // namespace earshot::detail
