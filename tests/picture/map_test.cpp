#include "picture/map.h"
#include "scene/scene_file.h"

#include <gtest/gtest.h>
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <cstring>

using namespace earshot;
using namespace earshot::picture;

namespace {

// A wall across the X axis from z = -4 to 1, and beside it a door to z = 2.
scene::Scene yard() {
    return scene::parseScene(R"({
        "settings": {"smoothing_time": 0},
        "objects": [
            {"box": {"min": [2, -9, -4], "max": [2.4, 9, 1]}, "material": "brick"},
            {"box": {"min": [2.1, -9, 1], "max": [2.2, 9, 2]}, "material": "curtain", "door": true}],
        "listeners": [{"name": "ear", "position": [30, 1, 0]}],
        "sources": [{"name": "radio", "position": [-1, 1, 0], "pathing": true,
                     "occlusion": {"mode": "multi_ray"}}]})",
                             "yard.json");
}

// A map as its PNG file has it.
struct Drawn {
    explicit Drawn(MapOptions options, scene::Scene level = yard()) : player(std::move(level)) {
        options.area = {{-3, -5}, {9, 5}};
        options.columns = 180;
        options.arrows = false;
        player.seek(0);
        map = drawMap(player, options);
        const std::string file = encode(map.figure, Format::Png);
        stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                                static_cast<int>(file.size()), &bitmap.width,
                                                &bitmap.height, nullptr, 4);
        bitmap.pixels.resize(static_cast<size_t>(bitmap.width) * bitmap.height);
        std::memcpy(bitmap.pixels.data(), pixels, bitmap.pixels.size() * sizeof(Color));
        stbi_image_free(pixels);
    }

    // The plan has 15 pixels to the metre.
    Color colorAt(double x, double z) const {
        return bitmap.pixels.at(static_cast<int>(map.corner.y + (z + 5) * 15) * bitmap.width +
                                static_cast<int>(map.corner.x + (x + 3) * 15));
    }

    // 0 for the darkest colour of the scale, and 1 for the brightest.
    double shareAt(double x, double z) const {
        const Color seen = colorAt(x, z);
        double best = 0;
        int least = 1000;
        for (int step = 0; step <= 400; ++step) {
            const Color color = heatColor(step / 400.0);
            const int gap = std::abs(color.r - seen.r) + std::abs(color.g - seen.g) +
                            std::abs(color.b - seen.b);
            best = gap < least ? step / 400.0 : best;
            least = std::min(least, gap);
        }
        EXPECT_LE(least, 3) << "not a colour of the scale, at " << x << ", " << z;
        return best;
    }

    // By a real listener, which takes another way through the library than the map does.
    EarshotResult heardAt(double x, double z) {
        const EarshotPose pose{{x, 1, z}, {}};
        earshot_listener_set_pose(player.world(), player.listeners()[0], &pose,
                                  EARSHOT_MOVE_TELEPORT);
        player.update(0.1);
        std::vector<EarshotResult> results;
        player.getResults(0, results);
        return results[0];
    }

    // Visits pixels' centres on both sides of the wall, clear of it and of the source's label.
    template <typename Visit> void forPlaces(Visit visit) {
        for (const int column : {3, 61, 93, 110, 139, 175}) {
            for (int row = 30; row < 150; row += 13) {
                const double x = (column + 0.5) / 15 - 3, z = (row + 0.5) / 15 - 5;
                SCOPED_TRACE("at " + std::to_string(x) + ", " + std::to_string(z));
                visit(shareAt(x, z), heardAt(x, z));
            }
        }
    }

    scene::Player player;
    Map map;
    Bitmap bitmap;
};

MapOptions showing(Quantity::Kind kind, std::optional<size_t> band = {}) {
    MapOptions options;
    options.quantity = {kind, band};
    return options;
}

TEST(Map, ARoomsReverbHasTheDiffuseLevelAndEyringsDecayTime) {
    const auto room = [] {
        return scene::parseScene(R"({
            "settings": {"air_absorption": false},
            "materials": {"plaster": {"obstruction": 1}},
            "objects": [{"box": {"min": [-4, -2, -6], "max": [10, -1, 6]}, "material": "plaster"},
                        {"box": {"min": [-4, 7, -6], "max": [10, 8, 6]}, "material": "plaster"},
                        {"box": {"min": [-5, -2, -7], "max": [-4, 8, 7]}, "material": "plaster"},
                        {"box": {"min": [10, -2, -7], "max": [11, 8, 7]}, "material": "plaster"},
                        {"box": {"min": [-4, -2, -7], "max": [10, 8, -6]}, "material": "plaster"},
                        {"box": {"min": [-4, -2, 6], "max": [10, 8, 7]}, "material": "plaster"}],
            "listeners": [{"position": [-3, 2, -4]}],
            "sources": [{"position": [0, 2, 0]}]})",
                                 "room.json");
    };
    // 752 square metres absorb a tenth, round 1,344 cubic metres.
    MapOptions options = showing(Quantity::Kind::Reverb);
    options.range = {-10, 10};
    EXPECT_NEAR(Drawn(options, room()).shareAt(5, 2) * 20 - 10, -2.2, 0.6);
    options = showing(Quantity::Kind::DecayTime, 4);
    options.range = {0, 5};
    EXPECT_NEAR(Drawn(options, room()).shareAt(5, 2) * 5, 2.73, 0.3);
}

TEST(Map, PixelsShowTheLevelThatAListenerHears) {
    Drawn drawn({});
    ASSERT_EQ(drawn.map.range, Point(-60, 0));
    drawn.forPlaces([](double share, const EarshotResult& heard) {
        double energy = 0;
        for (const float gain : heard.dry) {
            energy += gain * gain / 8;
        }
        EXPECT_NEAR(60 * share - 60, std::max(-60.0, 10 * std::log10(energy)), 1.5);
    });
}

TEST(Map, PixelsShowOneBand) {
    MapOptions options = showing(Quantity::Kind::Dry, 6);
    options.range = {-80, 0};
    options.everyPixel = true;
    Drawn(options).forPlaces([](double share, const EarshotResult& heard) {
        EXPECT_NEAR(80 * share - 80, std::max(-80.F, 20 * std::log10(heard.dry[6])), 1);
    });
}

TEST(Map, PixelsShowOcclusionObstructionAndRouteLength) {
    Drawn(showing(Quantity::Kind::Occlusion)).forPlaces([](double share, const auto& heard) {
        EXPECT_NEAR(1 - share, heard.occlusion, 0.03);
    });
    Drawn(showing(Quantity::Kind::Obstruction)).forPlaces([](double share, const auto& heard) {
        EXPECT_NEAR(1 - share, heard.obstruction, 0.03);
    });
    MapOptions options = showing(Quantity::Kind::RouteLength);
    options.range = {0, 16};
    Drawn(options).forPlaces([](double share, const EarshotResult& heard) {
        EXPECT_NEAR(16 * (1 - share), heard.path_length, 0.4);
    });
}

TEST(Map, InTheOpenTheLevelFallsSixDecibelsADoubling) {
    scene::Scene open = yard();
    open.objects.clear();
    open.settings.air_absorption = 0;
    open.sources[0].playing = false; // a map is of how it would sound
    const Drawn drawn({}, open);
    EXPECT_NEAR(60 * drawn.shareAt(1, 0) - 60, -6, 0.4);
    EXPECT_NEAR(60 * drawn.shareAt(7, 0) - 60, -18, 0.4);
    EXPECT_NEAR(60 * drawn.shareAt(-1, 4) - 60, -12, 0.4);
}

TEST(Map, FilledInReadingsAreNearTheExactOnes) {
    scene::Player player(yard());
    player.seek(0);
    SourceDef sound;
    earshot_source_get(player.world(), player.sources()[0], &sound);
    const Plan plan{{-3, -5}, 0.08, 150, 125, 1};
    Survey quick(player.world(), sound, plan, {}, false);
    quick.refine({}, 1.5, -60);
    const Survey exact(player.world(), sound, plan, {}, true);
    int taken = 0, wrong = 0;
    for (int row = 0; row < plan.rows; ++row) {
        for (int column = 0; column < plan.columns; ++column) {
            const Reading &guess = quick.at(column, row), &truth = exact.at(column, row);
            taken += guess.taken ? 1 : 0;
            wrong +=
                std::abs(std::max(guess.value, -60.F) - std::max(truth.value, -60.F)) > 1.5 ? 1 : 0;
        }
    }
    EXPECT_LT(taken, plan.rows * plan.columns / 2);
    EXPECT_LT(wrong, plan.rows * plan.columns / 100);
}

TEST(Map, WallsAreWhiteAndDoorsBlue) {
    const Drawn drawn({});
    const Color wall = drawn.colorAt(2.01, -2), door = drawn.colorAt(2.1, 1.5);
    EXPECT_GT(std::min({wall.r, wall.g, wall.b}), 140);
    EXPECT_GT(door.b, door.r + 80);
}

TEST(Map, ArrowsPointToTheEdgeThatTheSoundComesRound) {
    scene::Scene level = yard();
    level.objects.pop_back();
    scene::Player player(level);
    player.seek(0);
    SourceDef sound;
    earshot_source_get(player.world(), player.sources()[0], &sound);
    // One pixel, at 3.4, 0: a metre east and north of the edge.
    const Survey survey(player.world(), sound, {{3.35, -0.05}, 0.1, 1, 1, 1}, {}, true);
    EXPECT_NEAR(survey.at(0, 0).east, -0.707, 0.05);
    EXPECT_NEAR(survey.at(0, 0).south, 0.707, 0.05);
}

TEST(Map, TheWetScaleReachesTheSourcesWetGain) {
    scene::Scene level = yard();
    level.sources[0].wetGain = 10;
    MapOptions options;
    options.quantity.kind = Quantity::Kind::Wet;
    EXPECT_EQ(Drawn(options, level).map.range.y, 20);
}

TEST(Map, LeavesOutLayersThatTheSourceNeverMeets) {
    scene::Scene level = yard();
    level.settings.path_layers = level.sources[0].occlusion.layers = 1;
    const std::string without = encode(Drawn({}, level).map.figure, Format::Png);
    scene::Object& boundary = level.objects.emplace_back();
    boundary.box = {{5, -9, -4}, {6, 9, 4}};
    boundary.layer = 3;
    EXPECT_TRUE(encode(Drawn({}, level).map.figure, Format::Png) == without);
}

} // namespace
