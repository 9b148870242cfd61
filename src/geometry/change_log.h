// Records the bounds of each change in the latest versions of the level, so that only work near a
// change has to be done again.
#pragma once

#include <array>
#include <cstdint>

#include "base/function_ref.h"
#include "geometry/bounds_tree.h"

namespace earshot::detail {

// The kinds are in rising order: code that cares about one kind also cares about those after it.
enum class ChangeKind : std::uint8_t {
    raysOnly,  // only rays are affected, not paths
    slimMover, // paths bend round the body, but searches ignore it
    obstacle,  // a door, a material or a large moving thing
    mapped     // solid faces at rest, which the maps are made from
};

// A log is immutable. It keeps a fixed number of versions, and assumes that everything has changed
// since any older one.
class ChangeLog {
public:
    // Metres: the most that a segment's `margin` may be.
    static constexpr double widestMargin = 0.75;

    struct Entry {
        Bounds bounds;
        ChangeKind kind;
    };

    // Returns the log of the next version, whose changes are `entries`.
    ChangeLog with(Vector<Entry> entries) const;
    std::uint64_t version() const { return version_; }

    // These return false only if nothing of kind `least` or above has changed in the region, or
    // near the segment, since version `since`.
    bool touch(const Bounds& region, std::uint64_t since, ChangeKind least) const;
    bool touch(const Segment& segment, double margin, std::uint64_t since, ChangeKind least) const;
    // Visits the bounds of each such change, or all of space if version `since` is no longer kept.
    void forEachSince(std::uint64_t since, ChangeKind least,
                      FunctionRef<void(const Bounds&)> visit) const;

private:
    // Half a second at 60 updates a second, which is longer than a source waits for its turn.
    static constexpr std::size_t versionsKept = 32;
    static constexpr std::size_t kindCount = 4;

    struct Version {
        Vector<Entry> entries;
        BoundsTree tree;                       // of the entries, grown by widestMargin
        std::array<Bounds, kindCount> extents; // the bounds of each kind and above, grown likewise
        std::array<std::size_t, kindCount> counts{}; // the entries of each kind and above
    };

    bool remembers(std::uint64_t since) const {
        return since > 0 && since <= version_ && version_ - since <= versionsKept;
    }
    template <class Search, class Touches>
    bool any(const Search& search, const Bounds& extent, std::uint64_t since, ChangeKind least,
             const Touches& touches) const;

    std::array<std::shared_ptr<const Version>, versionsKept> versions_; // by version, in a ring
    std::array<std::uint64_t, kindCount> latest_{}; // the last version with each kind or above
    std::uint64_t version_ = 1;
};

} // namespace earshot::detail
