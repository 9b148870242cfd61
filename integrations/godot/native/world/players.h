// The native half of every EarshotPlayer3D: its source in the world, and its sounds.
#pragma once

#include <unordered_map>

#include "world/jump_detector.h"
#include "world/sound.h"

namespace earshot::godot {

class Players {
public:
    Players(EarshotWorld* world, Buses& buses) : world_(world), buses_(buses) {}

    // These are called by the player's script. `id` is what create() gave.
    uint64_t create(const Variant& node);
    void destroy(uint64_t id);
    void configure(uint64_t id, const Variant& options);
    void setVolume(uint64_t id, float gain, float minDistance);
    void setPitch(uint64_t id, float pitch) { at(id).pitch = pitch; }
    void setBus(uint64_t id, size_t bus);
    // A player whose node is outside the tree must be paused.
    void setPaused(uint64_t id, bool paused);
    void play(uint64_t id, const Variant& stream, const Variant& playback, size_t polyphony);
    void stop(uint64_t id);
    // The playback of its newest sound, or null.
    Variant playback(uint64_t id);
    // The instance ids of the nodes that have had a sound end since the last call.
    Variant takeFinished();

    // Before the world's update: takes in the sounds that ended, and moves the sources.
    void follow(double seconds);
    // After it: hands each voice its result, and adds every sound to the plan. With no listener,
    // sounds run on unheard. The library's time is added to `librarySeconds`.
    void render(EarshotListener listener, bool hasListener, double& librarySeconds);

    // These describe the last update.
    bool anyWithoutReflections() const { return anyWithoutReflections_; }
    std::span<const EarshotSource> playingSources() const { return sources_; }
    uint32_t soundCount() const { return soundCount_; }
    uint32_t voicelessCount() const { return voicelessCount_; }

private:
    struct Player {
        explicit Player(const Variant& of) : node(of) {}

        NodeRef node;
        std::string name;
        EarshotSource source{};
        VoiceDef voiceDef;
        bool reflections = false;
        size_t bus = 0;
        float pitch = 1;
        bool paused = false;
        std::vector<Sound> sounds; // oldest first
        bool listed = false;       // it is in `active_`
        bool sourcePlays = false;
        Transform3D transform;
        JumpDetector jumps;
        bool warned = false;
    };

    Player& at(uint64_t id);
    void close(const Sound& sound);
    void move(Player& player, double seconds);
    void giveVoice(const Player& player, Sound& sound);
    static void warnOnce(Player& player, const std::string& message);

    EarshotWorld* world_;
    Buses& buses_;
    std::unordered_map<uint64_t, Player> players_;
    std::vector<Player*> active_; // those with sounds, so that idle players cost nothing
    std::vector<Sound> closing_;
    std::vector<int64_t> finished_;
    std::vector<EarshotSource> sources_;
    std::vector<EarshotResult> results_;
    bool anyWithoutReflections_ = false;
    bool warnedOfVoices_ = false;
    uint32_t soundCount_ = 0, voicelessCount_ = 0;
};

} // namespace earshot::godot
