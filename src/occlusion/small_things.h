// Tells small objects on the straight line, such as pillars, bars and people, from walls. Sound
// that passes through the walls can diffract around the small objects instead of going through
// them. A LineSurvey finds the detours, and is reused while the line moves only a little.
#pragma once

#include "acoustics/attenuation.h"
#include "occlusion/line_survey.h"

namespace earshot::detail {

// The settings that decide how much energy a detour loses.
struct DetourLoss {
    float diffractionStrength = 1;
    const Attenuation* attenuation = nullptr; // null: nothing is lost to distance
    const Bands* airPerMetre = nullptr;       // dB; null: nothing is lost to the air

    // Returns the share of energy left after a detour. Both lengths are in metres.
    Bands energyAfter(double detour, double distance) const;
};

// What is already heard of a source, which may make a search for small objects unnecessary.
struct HeardAlready {
    Bands faint = 0;       // sound that passes the walls at or below this gain does not matter
    bool shortWay = false; // an open path with a detour under shortDetour is heard
};

class SmallThings {
public:
    // Surveys the line from the source to the listener, whose ray has the gain `centre`. Stops
    // early and finds nothing if small objects could add nothing audible. Never allocates.
    void find(const Level& level, const Segment& line, const Bands& centre, const RayFilter& filter,
              const DetourLoss& loss, const HeardAlready& heard);
    void clear();
    // Call when the filter or the loss changes.
    void invalidate() { version_ = 0; }
    // Whether find() reused an earlier survey because the line is moving. Call find() again once
    // the line stops, to get a result that does not depend on its history.
    bool carried() const { return carried_; }

    // ofWalls() is the gain through everything on the line except the small objects. pastThem() is
    // that gain after passing the small objects too. Both are 0 if there are no small objects.
    const Bands& ofWalls() const { return ofWalls_; }
    const Bands& pastThem() const { return pastThem_; }
    // Whether find() would give another result, given what is `heard` now.
    bool outdatedBy(const HeardAlready& heard) const {
        return max(overlooked_, heard.faint) != heard.faint ||
               (heard.shortWay ? allHeavy_ && pastThem_ != Bands(0) : leftToPath_);
    }
    // The region besides the line in which a change to the level could change the result.
    const Bounds& examined() const { return examined_; }

private:
    // A line with more small objects than this is surveyed again in every update.
    static constexpr std::size_t mostKept = 3;

    struct Thing {
        WayRound way;
        Bands through = 0; // the share of energy that passes through the object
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
    bool allHeavy_ = false;   // every object on the line passes almost nothing
    bool leftToPath_ = false; // find() stopped early because a short path is heard
    bool carried_ = false;
    std::uint64_t version_ = 0; // the level version in which the survey is known to hold; 0: none
    Segment surveyed_;
    Segment lastLine_;
    Bands lastCentre_ = 0;
    Bounds examined_;
    std::size_t keptCount_ = 0;
    std::array<Thing, mostKept> kept_; // as found along `surveyed_`
    Bands pastWalls_ = 0;              // the greatest gain that can pass `walls_`
    OccluderCache walls_;              // the broad faces that last made find() stop early
};

} // namespace earshot::detail
