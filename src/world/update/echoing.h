// Keeps the echoes of one listener's loudest sources with reflections. It ranks the sources,
// refreshes the listener's mirrors, and lets the sources take turns to cast rays.
#pragma once

#include "reflections/echoes/source_echoes.h"
#include "world/update/reverberation.h"

namespace earshot::detail {

class Echoing {
public:
    // Call after Reverberation::update(), with the same `changed`.
    void update(const UpdateContext& context, const Listener& listener,
                std::span<const std::uint32_t> changed);

    // Returns null for a source that has no echoes.
    const SourceEchoes* of(std::uint32_t slot) const;

private:
    struct Echoed {
        std::uint32_t slot = 0;
        std::uint32_t epoch = 0;    // the pair's startEpoch
        bool wanted = true;         // the source is among the loudest
        bool starts = false;        // the source has just started, so its echoes do not fade in
        std::uint64_t chosenIn = 0; // the update in which its echoes were last chosen; 0: never
        Vec3 lift{0}; // the offset from a source that is on or in a surface to the air
        SourceEchoes echoes;
    };

    void dropStopped(const UpdateContext& context, const Listener& listener);
    void rank(const UpdateContext& context, const Listener& listener);
    void noteChanges(const UpdateContext& context, const Listener& listener);
    void choose(const UpdateContext& context, const Listener& listener, Echoed& source);

    Vector<Echoed> sources_; // in order of slot
    Vector<std::pair<float, std::uint32_t>> ranking_;
    double rankedAt_ = -infinity;

    MirrorSet mirrors_;
    double lookedAt_ = -infinity;
    double movedAt_ = -infinity;
    bool lookIsStale_ = true;
    std::uint64_t levelVersion_ = 0;
    std::uint64_t changedIn_ = 0; // the last update that changed what every source's rays meet

    double turns_ = 0; // how many sources are due a turn; the fraction carries over
    std::size_t next_ = 0;
};

} // namespace earshot::detail
