#pragma once

#include <utility>

#include "paths/search/path_context.h"
#include "paths/shorten/path_shortener.h"

namespace earshot::detail {

// What following and measuring a path needs to know about its two ends.
struct PathEnds {
    Vec3 source{0};
    Vec3 listener{0};
    double distance = 0;
    std::span<const ObjectId> ignored; // doors that cost this sound nothing
    bool reversed = false;             // it is heard at the chain's start
};

// One way from a source to a listener, kept tight as they move.
class Path {
public:
    // For the blend: what is heard of it at the moment.
    struct Heard {
        Bands share = 0; // of all the paths' energy
        Bands target = 0;
        Vec3f direction{0};
    };

    Path(std::uint32_t id, const Chain& chain, const PathContext& frame, const PathEnds& ends);

    enum class Followed { same, moved, disturbed, lost };
    // `levelVersion` is the one that it was last followed in.
    Followed follow(const PathContext& frame, const PathEnds& ends, std::uint64_t levelVersion,
                    PathShortener& shortener);
    // Takes up the little slack that following leaves.
    void finish(const PathContext& frame, const PathEnds& ends, PathShortener& shortener);
    void lose() { live_ = false; }
    // Goes on as another path, which is then silent.
    void takeOver(Path& other) {
        id_ = other.id_;
        heard = std::exchange(other.heard, {});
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
    Heard heard;

private:
    // The state of the bend beside one end, when the path was last tight.
    struct Tension {
        float pull = 0;
        float slack = 0;
    };

    // What lies near the path, which holds while its bends stay and its ends move only a little.
    struct Vicinity {
        static constexpr double leeway = 0.3;

        Vec3 source{0};
        Vec3 listener{0};
        std::uint64_t dirtyVersion = 0; // 0: unknown
        bool dirtyRegions = true;
        bool doorsAtSource = true; // by the first leg
        bool doorsAtListener = true;
    };

    void survey(const Level& level, const PathEnds& ends);
    bool touches(const Bounds& change) const;
    bool followEdges(const PathContext& frame, std::uint64_t levelVersion);
    bool strained(std::size_t i, const Tension& tension) const;
    bool slack(std::size_t i, const Tension& tension) const;
    void noteTightened(const PathContext& frame);
    void noteTension();
    bool legsClear(const PathContext& frame, std::uint64_t levelVersion,
                   const CollisionContext& collision) const;
    void measureShape();
    void measureDoors(const PathContext& frame, const PathEnds& ends);
    void measureAll(const PathContext& frame, const PathEnds& ends);
    void measureLastLeg(const PathContext& frame, const PathEnds& ends);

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
