#pragma once

#include <utility>

#include "routes/frame.h"
#include "routes/tightener.h"

namespace earshot::detail {

// What following and measuring a route needs to know about its two ends.
struct RouteEnds {
    Vec3 source{0};
    Vec3 listener{0};
    double distance = 0;
    std::span<const ObjectId> ignored; // doors that cost this sound nothing
    bool reversed = false;             // it is heard at the chain's start
};

// One way from a source to a listener, kept tight as they move.
class Route {
public:
    // For the blend: what is heard of it at the moment.
    struct Voice {
        Bands share = 0; // of all the routes' energy
        Bands target = 0;
        Vec3f direction{0};
    };

    Route(std::uint32_t id, const Chain& chain, const Frame& frame, const RouteEnds& ends);

    enum class Followed { same, moved, disturbed, lost };
    // `levelVersion` is the one that it was last followed in.
    Followed follow(const Frame& frame, const RouteEnds& ends, std::uint64_t levelVersion,
                    Tightener& tightener);
    // Takes up the little slack that following leaves.
    void finish(const Frame& frame, const RouteEnds& ends, Tightener& tightener);
    void lose() { live_ = false; }
    // Goes on as another route, which is then silent.
    void takeOver(Route& other) {
        id_ = other.id_;
        voice = std::exchange(other.voice, {});
    }

    std::uint32_t id() const { return id_; }
    bool live() const { return live_; } // if not, it is only fading out
    bool direct() const { return chain_.size() == 2; }
    const Chain& chain() const { return chain_; }
    float length() const { return length_; }
    float turning() const { return turning_; } // about the radians that it turns through
    const Vec3f& arrival() const { return arrival_; }
    const Bands& passed() const { return passed_; } // the share of energy that its doors pass
    std::uint64_t doors() const { return doors_; }

    float weight = 0; // against its rivals, 0 to 1
    Voice voice;

private:
    // The state of the bend beside one end, when the route was last tight.
    struct Tension {
        float pull = 0;
        float slack = 0;
    };

    // What lies near the route, which holds while its bends stay and its ends move only a little.
    struct Vicinity {
        static constexpr double leeway = 0.3;

        Vec3 source{0};
        Vec3 listener{0};
        std::uint64_t unrestVersion = 0; // 0: unknown
        bool unrest = true;
        bool doorsAtSource = true; // by the first leg
        bool doorsAtListener = true;
    };

    void survey(const Level& level, const RouteEnds& ends);
    bool touches(const Bounds& change) const;
    bool followEdges(const Frame& frame, std::uint64_t levelVersion);
    bool strained(std::size_t i, const Tension& tension) const;
    bool slack(std::size_t i, const Tension& tension) const;
    void noteTightened(const Frame& frame);
    void noteTension();
    bool legsClear(const Frame& frame, std::uint64_t levelVersion, const Terrain& terrain) const;
    void measureShape();
    void measureDoors(const Frame& frame, const RouteEnds& ends);
    void measureAll(const Frame& frame, const RouteEnds& ends);
    void measureLastLeg(const Frame& frame, const RouteEnds& ends);

    Chain chain_;
    std::uint32_t id_;
    bool live_ = true;
    bool tight_ = false; // thoroughly, and it has not moved since
    float length_ = 0;
    float turning_ = 0;
    Vec3f arrival_{0, 0, -1};
    Tension first_, last_;
    std::uint64_t doors_ = 0;
    // It goes round the doors that it does not pass already, so with all of them set, no leg needs
    // to be searched for one.
    std::uint64_t solidDoors_ = 0;
    Bands passed_ = 1;

    // All but the last leg, which is what a moving listener changes.
    double innerLength_ = 0;
    float innerTurning_ = 0;
    Vec3f lastButOne_{0};
    Passage inner_;
    Bounds bounds_;
    Vicinity vicinity_;
};

} // namespace earshot::detail
