#include "geometry/change_log.h"

#include <cassert>

namespace earshot::detail {
namespace {

// More changes than this mean that a level is being loaded. Nearly everything near them is new
// anyway, so they are merged into one box for each kind.
constexpr std::size_t mostEntries = 8192;
// A query that meets more than this many versions with many changes just reports a change, because
// searching them would cost more than the rays that it might save.
constexpr std::size_t mostBusyVersions = 3;
constexpr std::size_t manyChanges = 64;

} // namespace

ChangeLog ChangeLog::with(Vector<Entry> entries) const {
    if (entries.size() > mostEntries) {
        std::array<Bounds, kindCount> byKind;
        for (const Entry& entry : entries) {
            byKind[static_cast<std::size_t>(entry.kind)].add(entry.bounds);
        }
        entries = Vector<Entry>();
        for (std::size_t kind = 0; kind < kindCount; ++kind) {
            if (!byKind[kind].empty()) {
                entries.push_back({byKind[kind], static_cast<ChangeKind>(kind)});
            }
        }
    }
    ChangeLog next = *this;
    ++next.version_;
    auto added = makeShared<Version>();
    Vector<BoundsTree::Item> items;
    items.reserve(entries.size());
    for (const Entry& entry : entries) {
        items.push_back(
            {entry.bounds.grown(widestMargin), static_cast<std::uint32_t>(items.size())});
        for (std::size_t kind = 0; kind <= static_cast<std::size_t>(entry.kind); ++kind) {
            added->extents[kind].add(items.back().bounds);
            ++added->counts[kind];
            next.latest_[kind] = next.version_;
        }
    }
    added->tree = BoundsTree(std::move(items));
    added->entries = std::move(entries);
    next.versions_[next.version_ % versionsKept] = std::move(added);
    return next;
}

template <class Search, class Touches>
bool ChangeLog::any(const Search& search, const Bounds& extent, std::uint64_t since,
                    ChangeKind least, const Touches& touches) const {
    const auto kind = static_cast<std::size_t>(least);
    if (since > 0 && since >= latest_[kind]) {
        return false;
    }
    if (!remembers(since)) {
        return true;
    }
    std::size_t busy = 0;
    for (std::uint64_t number = latest_[kind]; number > since; --number) {
        const Version& changed = *versions_[number % versionsKept];
        if (!changed.extents[kind].overlaps(extent)) {
            continue;
        }
        busy += changed.counts[kind] > manyChanges ? 1 : 0;
        if (busy > mostBusyVersions || changed.tree.any(search, [&](std::uint32_t index) {
                const Entry& entry = changed.entries[index];
                return entry.kind >= least && touches(entry.bounds);
            })) {
            return true;
        }
    }
    return false;
}

bool ChangeLog::touch(const Bounds& region, std::uint64_t since, ChangeKind least) const {
    return any(region, region, since, least,
               [&](const Bounds& change) { return change.overlaps(region); });
}

bool ChangeLog::touch(const Segment& segment, double margin, std::uint64_t since,
                      ChangeKind least) const {
    assert(margin <= widestMargin);
    return any(segment, Bounds::spanning(segment.from, segment.to), since, least,
               [&](const Bounds& change) {
                   return change.grown(margin).touchedBy(segment.from, segment.to);
               });
}

void ChangeLog::forEachSince(std::uint64_t since, ChangeKind least,
                             FunctionRef<void(const Bounds&)> visit) const {
    const std::uint64_t latest = latest_[static_cast<std::size_t>(least)];
    if (since < latest && !remembers(since)) {
        visit(Bounds{Vec3(-infinity), Vec3(infinity)});
        return;
    }
    for (std::uint64_t number = since + 1; number <= latest; ++number) {
        for (const Entry& entry : versions_[number % versionsKept]->entries) {
            if (entry.kind >= least) {
                visit(entry.bounds);
            }
        }
    }
}

} // namespace earshot::detail
