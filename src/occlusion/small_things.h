// Tells the small things on the straight line, such as pillars, bars and people, from the walls.
// Sound that passes the walls may go round those, and need not go through them.
#pragma once

#include "acoustics/attenuation.h"
#include "occlusion/line_survey.h"

namespace earshot::detail {

// What a detour costs.
struct DetourLoss {
    float diffractionStrength = 1;
    const Attenuation* attenuation = nullptr; // null: nothing is lost to distance
    const Bands* airPerMetre = nullptr;       // dB; null: nothing is lost to the air

    // The share of the energy that is left.
    Bands energyAfter(double detour, double distance) const;
};

// What is heard of a source already, so that the small things on its line need not be looked for.
struct HeardAlready {
    Bands faint = 0;       // what the walls leave below this gain does not matter
    bool shortWay = false; // an open path is heard, with less than a shortDetour
};

class SmallThings {
public:
    // Looks along a line from the source to the listener, whose ray has the gain `centre`. It stops
    // early, and finds none, if they could add nothing to what is heard. Allocates nothing.
    void find(const Level& level, const Segment& line, const Bands& centre, const RayFilter& filter,
              const DetourLoss& loss, const HeardAlready& heard);
    void clear();
    // Call when the filter or the loss changes.
    void invalidate() { version_ = 0; }
    // The line is moving, and find() made do with an earlier survey. Once the line rests, another
    // call gives a result that does not depend on where it has been.
    bool carried() const { return carried_; }

    // The gain of all else on the line, and what is left of it past the small things. Both are 0
    // with none.
    const Bands& ofWalls() const { return ofWalls_; }
    const Bands& pastThem() const { return pastThem_; }
    // Whether find() stopped early, and would not now that less is heard.
    bool overlooked(const HeardAlready& heard) const {
        return max(overlooked_, heard.faint) != heard.faint || (leftToPath_ && !heard.shortWay);
    }
    // Where else than on the line a change to the level may matter.
    const Bounds& examined() const { return examined_; }

private:
    // Of one line. With more, each update surveys it anew.
    static constexpr std::size_t mostKept = 3;

    struct Thing {
        WayRound way;
        Bands through = 0; // energy
    };
    class Passage;

    bool carryOver(const Level& level, const Segment& line, const Bands& centre,
                   const DetourLoss& loss);
    bool followThings(const Segment& line, const DetourLoss& loss);
    void survey(const Level& level, const Segment& line, const RayFilter& filter,
                const DetourLoss& loss, const HeardAlready& heard);
    bool worthLooking(const Level& level, const Segment& line, const RayFilter& filter,
                      const Bands& faint);

    Bands ofWalls_ = 0;
    Bands pastThem_ = 0;
    Bands overlooked_ = 0;    // the most that can pass the walls, if find() stopped early
    bool leftToPath_ = false; // it stopped early for a short way
    bool carried_ = false;
    std::uint64_t version_ = 0; // of the level that the survey is known to hold in; 0: none
    Segment surveyed_;
    Segment lastLine_;
    Bands lastCentre_ = 0;
    Bounds examined_;
    std::size_t keptCount_ = 0;
    std::array<Thing, mostKept> kept_; // as found along `surveyed_`
    Bands pastWalls_ = 0;              // the most that passes `walls_`
    OccluderCache walls_;              // the broad faces that last stopped it early
};

} // namespace earshot::detail
