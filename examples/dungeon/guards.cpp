#include "guards.h"

#include "check.h"

namespace dungeon {
namespace {

constexpr int beat = 3;             // rooms from the player: within what is always loaded
constexpr double pace = 1.3;        // metres a second
constexpr float faintest = 0.0032f; // -50 dB
constexpr std::size_t band500 = 3;

} // namespace

Guards::Guards(EarshotWorld* world, int count)
    : world_(world), positions_(count), sources_(count), heard_(count) {
    for (EarshotSource& source : sources_) {
        walkers_.push_back(postNear({}));
        earshot::SourceDef armour;
        armour.pose.position = walkers_.back().position();
        armour.pathing = 1;
        check(earshot_source_create(world, &armour, &source));
    }
}

Walker Guards::postNear(Cell room) {
    std::uniform_int_distribution<int> offset(-beat, beat);
    return Walker({room.x + offset(random_), room.z + offset(random_)});
}

void Guards::patrol(Cell playerRoom, double seconds) {
    for (std::size_t i = 0; i < walkers_.size(); ++i) {
        Walker& guard = walkers_[i];
        const bool strayed = std::abs(guard.from.x - playerRoom.x) > beat ||
                             std::abs(guard.from.z - playerRoom.z) > beat;
        if (strayed) {
            guard = postNear(playerRoom);
        }
        guard.walk(pace * seconds, random_);
        positions_[i] = guard.position();
        const EarshotPose pose{positions_[i], {}};
        check(earshot_sources_set_poses(world_, &sources_[i], 1, &pose, 0,
                                        strayed ? EARSHOT_MOVE_TELEPORT : 0));
    }
}

int Guards::hear(EarshotVec3 footstep) {
    // The search runs on this thread, out to the farthest ear that could hear: give it a range.
    earshot::Attenuation range;
    range.max_distance = 20;
    range.beyond_max = EARSHOT_BEYOND_MAX_SILENCE;
    earshot::SourceDef sound;
    sound.attenuation = &range;
    sound.pose.position = footstep;
    sound.pathing = 1;
    check(earshot_hear(world_, &sound, positions_.data(), static_cast<std::uint32_t>(heard_.size()),
                       0, heard_.data(), sizeof(EarshotResult)));
    int alerted = 0;
    for (std::size_t i = 0; i < heard_.size(); ++i) {
        if (heard_[i].dry[band500] > faintest) {
            walkers_[i].intent = heard_[i].direction; // toward the doorway, not through the wall
            ++alerted;
        }
    }
    return alerted;
}

} // namespace dungeon
