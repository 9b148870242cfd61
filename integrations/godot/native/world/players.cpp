#include "world/players.h"

#include <cassert>

#include "check.h"
#include "stopwatch.h"
#include "world/source_options.h"

namespace earshot::godot {
namespace {

// Metres. A pooled player is moved and played in one frame, and its new sound must not start with
// the old place's walls, so even a short step then counts as a jump.
constexpr double startingSlack = 0.25;

} // namespace

Players::Player& Players::at(uint64_t id) {
    const auto found = players_.find(id);
    if (found == players_.end()) {
        throw std::invalid_argument("no player has that id");
    }
    return found->second;
}

uint64_t Players::create(const Variant& node) {
    Player player(node);
    SourceDef def;
    def.playing = 0;
    check(earshot_source_create(world_, &def, &player.source));
    const uint64_t id = player.source.id;
    players_.emplace(id, std::move(player));
    return id;
}

void Players::destroy(uint64_t id) {
    stop(id);
    Player& player = at(id);
    if (player.listed) {
        std::erase(active_, &player);
        std::erase_if(sources_, [&](EarshotSource source) { return source.id == id; });
    }
    check(earshot_source_destroy(world_, player.source));
    players_.erase(id);
}

void Players::configure(uint64_t id, const Variant& options) {
    Player& player = at(id);
    SourceOptions source(options);
    options.read("path", player.name);
    player.reflections = source.def.reflections != 0;
    options.read("propagation_delay", player.voiceDef.propagation_delay);
    options.read("max_delay", player.voiceDef.max_delay);
    SourceDef current;
    check(earshot_source_get(world_, player.source, &current));
    source.def.pose = current.pose;
    source.def.playing = current.playing;
    if (earshot_source_set(world_, player.source, &source.def) != EARSHOT_OK) {
        throw std::invalid_argument(player.name + ": " + earshot_last_error());
    }
}

void Players::setVolume(uint64_t id, float gain, float minDistance) {
    const EarshotSource source = at(id).source;
    SourceDef def;
    check(earshot_source_get(world_, source, &def));
    assert(def.attenuation != nullptr);
    EarshotAttenuation attenuation = *def.attenuation;
    attenuation.min_distance = minDistance;
    def.attenuation = &attenuation;
    def.gain = gain;
    check(earshot_source_set(world_, source, &def));
}

void Players::setBus(uint64_t id, size_t bus) {
    buses_.output(bus); // throws if it has not been opened
    at(id).bus = bus;
}

void Players::setPaused(uint64_t id, bool paused) {
    Player& player = at(id);
    player.paused = paused;
    for (const Sound& sound : player.sounds) {
        if (sound.feed) {
            sound.feed->interruption = paused ? FeedState::Paused : FeedState::Audible;
        }
    }
}

void Players::play(uint64_t id, const Variant& stream, const Variant& playback, size_t polyphony) {
    Player& player = at(id);
    buses_.output(player.bus); // throws if it has not been opened
    player.sounds.push_back({std::make_shared<Stream>(stream, playback), {}, {}});
    while (player.sounds.size() > polyphony) {
        close(player.sounds.front());
        player.sounds.erase(player.sounds.begin());
    }
    if (!std::exchange(player.listed, true)) {
        active_.push_back(&player);
    }
}

void Players::stop(uint64_t id) {
    for (const Sound& sound : std::exchange(at(id).sounds, {})) {
        close(sound);
    }
}

Variant Players::playback(uint64_t id) {
    const std::vector<Sound>& sounds = at(id).sounds;
    return sounds.empty() ? Variant() : sounds.back().stream->playback();
}

Variant Players::takeFinished() { return Variant::packed<int64_t>(std::exchange(finished_, {})); }

// A closing sound fades out on its last result, so it needs no source.
void Players::close(const Sound& sound) {
    if (sound.feed) {
        sound.feed->interruption = FeedState::Closing;
        closing_.push_back(sound);
    }
}

void Players::follow(double seconds) {
    const auto finishIfDrained = [](const Sound& sound) {
        const bool drained = sound.isDrained();
        if (drained) {
            sound.finish();
        }
        return drained;
    };
    std::erase_if(closing_, finishIfDrained);
    anyWithoutReflections_ = false;
    std::erase_if(active_, [&](Player* player) {
        if (std::erase_if(player->sounds, finishIfDrained) > 0) {
            finished_.push_back(static_cast<int64_t>(player->node.id()));
        }
        const bool plays = !player->sounds.empty() && !player->paused;
        if (plays) {
            move(*player, seconds);
            anyWithoutReflections_ |= !player->reflections;
        }
        if (std::exchange(player->sourcePlays, plays) != plays) {
            check(earshot_sources_set_playing(world_, &player->source, 1, plays ? 1 : 0));
        }
        player->listed = !player->sounds.empty();
        return !player->listed;
    });
}

void Players::move(Player& player, double seconds) {
    const Transform3D before = player.transform;
    player.node.readGlobalTransform(player.transform);
    if (!player.sourcePlays) {
        player.jumps.restAt(player.transform.origin);
    }
    const bool isStarting = !player.sounds.back().feed;
    const bool jumped = player.jumps.jumpsTo(player.transform.origin, seconds,
                                             isStarting ? startingSlack : JumpDetector::usualSlack);
    if (player.transform == before) {
        return;
    }
    const EarshotPose pose = poseOf(player.transform);
    if (earshot_sources_set_poses(world_, &player.source, 1, &pose, 0,
                                  jumped ? uint32_t{EARSHOT_MOVE_TELEPORT} : 0) != EARSHOT_OK) {
        warnOnce(player, std::string(" stays where it was: ") + earshot_last_error());
    }
}

void Players::render(EarshotListener listener, bool hasListener, double& librarySeconds) {
    sources_.clear();
    soundCount_ = voicelessCount_ = 0;
    for (Player* player : active_) {
        if (player->sourcePlays) {
            sources_.push_back(player->source);
        }
        for (Sound& sound : player->sounds) {
            sound.pitch = player->pitch;
            const std::shared_ptr<Output>& output = buses_.output(player->bus);
            if (sound.output != output && (sound.feed || player->sourcePlays)) {
                close(sound);
                sound.connect(output);
            }
            if (player->sourcePlays) {
                giveVoice(*player, sound);
                const bool heard = hasListener && sound.voice.id != 0;
                sound.addTo(buses_, heard ? FeedState::Audible : FeedState::Muted);
                ++soundCount_;
            } else if (sound.feed) {
                sound.addTo(buses_, FeedState::Paused);
            }
        }
    }
    for (const Sound& sound : closing_) {
        sound.addTo(buses_, FeedState::Closing);
    }

    results_.resize(sources_.size());
    const Stopwatch library(librarySeconds);
    check(earshot_results_get(world_, listener, sources_.data(),
                              static_cast<uint32_t>(sources_.size()), results_.data(),
                              sizeof(EarshotResult)));
    auto result = results_.begin();
    for (Player* player : active_) {
        if (!player->sourcePlays) {
            continue;
        }
        for (const Sound& sound : player->sounds) {
            if (sound.voice.id != 0) {
                sound.output->renderer.set(sound.voice, *result);
            }
        }
        if ((result++)->path_status == EARSHOT_PATH_IN_SOLID && hasListener && !player->warned) {
            warnOnce(*player, ", or the listener, is deep inside a solid, so it has no routes. "
                              "Move it out, or put that mesh or body in the group earshot_ignore. "
                              "A room that is one box needs its faces flipped.");
        }
    }
}

void Players::giveVoice(const Player& player, Sound& sound) {
    const std::shared_ptr<Output>& output = sound.output;
    if (sound.voice.id != 0) {
        return;
    }
    if (output->channels > 0) {
        sound.voice = output->renderer.add(player.voiceDef);
    }
    if (sound.voice.id == 0) {
        ++voicelessCount_;
        if (output->channels > 0 && !std::exchange(warnedOfVoices_, true)) {
            printWarning(player.name + " plays unheard until a voice is free. Raise the project " +
                         "setting earshot/output/max_voices. " + earshot_last_error());
        }
    }
}

void Players::warnOnce(Player& player, const std::string& message) {
    if (!std::exchange(player.warned, true)) {
        printWarning(player.name + message);
    }
}

} // namespace earshot::godot
