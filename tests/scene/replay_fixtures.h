// What the tests of the recorder and of replays share.
#pragma once

#include "scene/player.h"
#include "scene/random_game.h"
#include "scene/scene_file.h"
#include "scene/support.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cmath>

namespace earshot::test {

using OwnedRecorder = std::unique_ptr<EarshotRecorder, void (*)(EarshotRecorder*)>;

inline OwnedRecorder recorderOf(EarshotWorld* world, uint32_t megabytes = 32) {
    EarshotRecorderDef def;
    earshot_recorder_def_init(&def, sizeof def);
    def.memory_budget = megabytes;
    EarshotRecorder* recorder = nullptr;
    EXPECT_EQ(earshot_recorder_create(world, &def, &recorder), EARSHOT_OK)
        << earshot_scene_last_error();
    return {recorder, earshot_recorder_destroy};
}

inline EarshotRecorderStats statsOf(const OwnedRecorder& recorder) {
    EarshotRecorderStats stats;
    earshot_recorder_stats_init(&stats, sizeof stats);
    EXPECT_EQ(earshot_recorder_get_stats(recorder.get(), &stats), EARSHOT_OK);
    return stats;
}

inline Hearing hearingOf(const scene::Player& player) {
    Hearing hearing;
    for (size_t ear = 0; ear < player.listeners().size(); ++ear) {
        const scene::Listener& listener = player.scene().listeners[ear];
        for (const size_t source : player.presentSources()) {
            if (player.listeners()[ear].id != 0) {
                hearing[listener.name + "," + player.scene().sources[source].name] =
                    heardIn(player.resultOf(ear, source));
            }
        }
    }
    return hearing;
}

// Of any number in any result. The two must have the same listeners and sources.
inline float greatestDifference(const Hearing& a, const Hearing& b) {
    EXPECT_EQ(a.size(), b.size());
    float most = 0;
    for (const auto& [pair, heard] : a) {
        for (size_t i = 0; i < heard.size(); ++i) {
            most = std::max(most, std::abs(heard[i] - b.at(pair)[i]));
        }
    }
    return most;
}

class Replay : public testing::Test {
protected:
    std::vector<Hearing> recordPlay(const GameRules& rules, int frames) {
        RandomGame game(rules);
        // Either side of loading the level is the game's start.
        OwnedRecorder recorder(nullptr, earshot_recorder_destroy);
        if (rules.seed % 2 == 0) {
            recorder = recorderOf(game.world());
        }
        game.buildLevel();
        if (!recorder) {
            recorder = recorderOf(game.world());
        }
        std::vector<Hearing> played(frames);
        std::generate(played.begin(), played.end(), [&] { return game.playFrame(); });
        save(recorder);
        return played;
    }

    void save(const OwnedRecorder& recorder) const {
        ASSERT_EQ(earshot_recorder_save(recorder.get(), path.c_str()), EARSHOT_OK)
            << earshot_scene_last_error();
    }

    std::unique_ptr<scene::Player> replay(bool onlyPresent = true) {
        const auto warn = [this](const std::string& warning) { warnings += warning; };
        return std::make_unique<scene::Player>(scene::loadScene(path),
                                               scene::PlayerOptions{1, true, warn, onlyPresent});
    }

    float replayError(const GameRules& rules, int frames) {
        const std::vector<Hearing> played = recordPlay(rules, frames);
        const auto player = replay();
        EXPECT_EQ(scene::lastFrameOf(player->scene()), frames - 1);
        float most = 0;
        for (int frame = 0; frame < frames; ++frame) {
            player->playFrame(frame);
            most = std::max(most, greatestDifference(played[frame], hearingOf(*player)));
        }
        return most;
    }

    Folder folder;
    const std::string path = folder.path("bug.json");
    std::string warnings;
};

// A listener at the origin, in a world that is cheap to update.
class SmallReplay : public Replay {
protected:
    SmallReplay() {
        const ListenerDef def;
        EarshotListener ear{};
        scene::check(earshot_listener_create(world(), &def, &ear));
    }

    EarshotWorld* world() const { return game.world(); }
    void update() const { scene::check(earshot_world_update(world(), 0.25)); }

    EarshotSource addSource(double x) const {
        SourceDef def;
        def.pose.position.x = x;
        EarshotSource id{};
        scene::check(earshot_source_create(world(), &def, &id));
        return id;
    }

    // Its mesh takes 48 bytes a triangle.
    EarshotObject addObject(uint32_t triangles, float size) const {
        std::vector<float> corners;
        for (uint32_t i = 0; i < triangles; ++i) {
            const auto z = static_cast<float>(i);
            corners.insert(corners.end(), {0, 0, z, size, 0, z, 0, size, z});
        }
        MeshDef mesh;
        mesh.vertices = corners.data();
        mesh.vertex_count = 3 * triangles;
        mesh.triangle_count = triangles;
        ObjectDef def;
        EarshotObject id{};
        scene::check(earshot_mesh_create(world(), &mesh, &def.mesh));
        scene::check(earshot_object_create(world(), &def, &id));
        scene::check(earshot_mesh_destroy(world(), def.mesh));
        return id;
    }

    RandomGame game{{}};
};

} // namespace earshot::test
