// Where the latest versions of the level differ, so that only work near a change is done again.
#pragma once

#include <array>
#include <cstdint>

#include "base/function_ref.h"
#include "geometry/bounds_tree.h"

namespace earshot::detail {

// In rising order: whoever cares about one kind also cares about those after it.
enum class ChangeKind : std::uint8_t {
    raysOnly,  // paths do not see it
    slimMover, // paths wrap it, but searches do not see it
    obstacle,  // a door, a material or a large moving thing
    mapped     // solid faces at rest, which the maps are made from
};

// Immutable. It remembers a fixed number of versions, and takes anything older to have changed.
class ChangeLog {
public:
    // Metres: the most that a segment's `margin` may be.
    static constexpr double widestMargin = 0.75;

    struct Entry {
        Bounds bounds;
        ChangeKind kind;
    };

    // The log of the next version.
    ChangeLog with(Vector<Entry> entries) const;
    std::uint64_t version() const { return version_; }

    // False only if nothing of kind `least` or above has changed there since an earlier version.
    bool touch(const Bounds& region, std::uint64_t since, ChangeKind least) const;
    bool touch(const Segment& segment, double margin, std::uint64_t since, ChangeKind least) const;
    // Visits each such change, or all of space if the version is forgotten.
    void forEachSince(std::uint64_t since, ChangeKind least,
                      FunctionRef<void(const Bounds&)> visit) const;

private:
    // Half a second at 60 updates a second, which is longer than a source waits for its turn.
    static constexpr std::size_t versionsKept = 32;
    static constexpr std::size_t kindCount = 4;

    struct Version {
        Vector<Entry> entries;
        BoundsTree tree;                       // of the entries, grown by widestMargin
        std::array<Bounds, kindCount> extents; // of each kind and those above it, grown likewise
        std::array<std::size_t, kindCount> counts{}; // likewise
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
