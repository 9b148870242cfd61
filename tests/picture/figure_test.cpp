#include "picture/draw_flags.h"
#include "picture/echogram.h"
#include "picture/font.h"
#include "picture/map.h"
#include "picture/plot.h"
#include "scene/scene_file.h"

#include <gtest/gtest.h>
#include <pugixml.hpp>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <set>

using namespace earshot;
using namespace earshot::picture;

namespace {

// The listener walks straight away from the source, from 1 m to 11 m.
scene::Scene walk() {
    return scene::parseScene(R"({
        "settings": {"air_absorption": false},
        "listeners": [{"name": "ear", "keyframes": [
            {"time": 0, "position": [1, 0, 0]}, {"time": 2, "position": [11, 0, 0]}]}],
        "sources": [{"name": "bell",
                     "attenuation": {"model": "linear", "min_distance": 2, "max_distance": 16}}]})",
                             "walk.json");
}

// Fails unless the file is XML, with only shapes and plain text in it.
std::string wordsOf(const Figure& figure) {
    pugi::xml_document file;
    EXPECT_TRUE(file.load_string(encodeSvg(figure).c_str()));
    const std::set<std::string> known{"svg", "defs", "g", "use", "path", "rect", "image", "text"};
    for (const pugi::xpath_node& found : file.select_nodes("//*")) {
        EXPECT_TRUE(known.contains(found.node().name())) << found.node().name();
    }
    EXPECT_TRUE(file.select_nodes("//text/*").empty());
    std::string words;
    for (const pugi::xml_node element : file.child("svg").children("text")) {
        words += std::string(element.child_value()) + '\n';
    }
    return words;
}

TEST(Svg, NamesStayText) {
    const std::string name = "</text><a b='&amp;\">]]>é";
    scene::Scene level = walk();
    level.sources[0].name = name;
    level.listeners[0].name = "<!--\x01\xff\uFFFF";
    scene::Player player(level);
    PlotOptions plot;
    plot.sources = {0};
    plot.title = "<script/>";
    const std::string plotted = wordsOf(drawPlot(player, plot));
    EXPECT_NE(plotted.find(name + ": linear"), std::string::npos);
    EXPECT_NE(plotted.find("<script/>\n"), std::string::npos);
    EXPECT_NE(plotted.find("heard by <!-- \uFFFD\uFFFD\n"), std::string::npos);

    MapOptions map;
    map.drawFlags = EARSHOT_DRAW_SOURCES;
    const std::string mapped = wordsOf(drawMap(player, map).figure);
    EXPECT_NE(mapped.find("Level of " + name + '\n'), std::string::npos);
    EXPECT_NE(mapped.find(name + ": occlusion"), std::string::npos);
}

TEST(Svg, AnImageIsItsPngInBase64) {
    Figure figure{1, 1, {}};
    figure.add(Image{{0, 0}, {1, 1, {ink}}});
    // The signature, and the header of an image one pixel square.
    EXPECT_NE(encodeSvg(figure).find("base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAAB"), std::string::npos);
}

TEST(Figure, ALongNameIsCutBetweenCharacters) {
    const double room = textWidth("äää...", 12) + 1;
    EXPECT_EQ(fitted("ääääääää", 12, room), "äää...");
    EXPECT_EQ(fitted("äää", 12, room), "äää");
    EXPECT_EQ(fitted("äää", 12, 0), "...");
}

// Each chart's one line, with both axes running from 0 to 1.
std::vector<Polyline> linesOf(const Figure& figure) {
    std::vector<Polyline> lines;
    std::vector<Rect> frames;
    for (const auto& shape : figure.shapes) {
        const auto* fill = std::get_if<Fill>(&shape);
        if (fill != nullptr && fill->polygon.size() == 5 &&
            fill->polygon[2].x > fill->polygon[0].x + 50) {
            frames.push_back({fill->polygon[0], fill->polygon[2]});
        }
        if (const auto* stroke = std::get_if<Stroke>(&shape);
            stroke != nullptr && stroke->width == 1.7) {
            const Rect frame = frames.at(lines.size());
            lines.emplace_back();
            for (const Point point : stroke->lines.at(0)) {
                const Point share = (point - frame.min) / frame.size();
                lines.back().emplace_back(share.x, 1 - share.y);
            }
        }
    }
    return lines;
}

TEST(Plot, LinesFollowTheModelOverDistanceAndTime) {
    scene::Player player(walk());
    PlotOptions options;
    options.sources = {0};
    options.distance = 20;
    const std::vector<Polyline> lines = linesOf(drawPlot(player, options));
    ASSERT_EQ(lines.size(), 5U);
    const auto gain = [](double metres) { return std::clamp(1 - (metres - 2) / 14, 0.0, 1.0); };
    for (const Point point : lines[0]) {
        EXPECT_NEAR(point.y, gain(20 * point.x), 1e-4);
    }
    for (const Point point : lines[2]) {
        EXPECT_NEAR(70 * point.y - 70, 20 * std::log10(gain(1 + 10 * point.x)), 1e-2);
    }
    EXPECT_GT(lines[0].back().x, 0.99);
    EXPECT_GT(lines[2].back().x, 0.99);
}

TEST(Echogram, ItsWindowsHoldTheReverbsEnergyAndFallByItsDecayTime) {
    Result result;
    result.units_per_metre = 100;
    result.echo_count = 1;
    result.echoes[0].distance = 3430;
    std::ranges::fill(result.echoes[0].gains, 0.1F);
    result.reverb.delay = 0.05F;
    std::ranges::fill(result.reverb.gains, 0.5F);
    std::ranges::fill(result.reverb.decay_times, 2.F);
    const Echogram echogram(result);
    EXPECT_NEAR(echogram.echoes.at(0).x, 100, 1e-3);
    EXPECT_NEAR(echogram.echoes.at(0).y, -20, 1e-3);
    EXPECT_NEAR(echogram.reverb.front().x, 50, 1e-3);
    EXPECT_NEAR(echogram.reverb.back().x, 2050, 1e-3);
    EXPECT_NEAR(echogram.reverb.front().y - echogram.reverb.back().y, 60, 1e-3);
    double energy = 0; // its points are 10 ms apart
    for (const Point point : echogram.reverb) {
        energy += std::pow(10, point.y / 10);
    }
    EXPECT_NEAR(energy, 0.25, 1e-4);
}

TEST(Plot, ASourceWithReflectionsHasItsReverbPlotted) {
    scene::Scene level = walk();
    level.sources[0].reflections = true;
    scene::Player player(level);
    PlotOptions options;
    options.sources = {0};
    options.echogramAt = 0.5;
    const std::string words = wordsOf(drawPlot(player, options));
    for (const char* title : {"Reverb level in dB", "Decay time in s", "Echogram in dB at 0.5 s"}) {
        EXPECT_NE(words.find(title), std::string::npos) << title;
    }
}

TEST(Png, EdgesAreSmoothAndLettersHaveInk) {
    Figure figure{60, 40, {}};
    figure.add(Fill{Rect{{2, 2}, {5.5, 6}}.outline(), {218, 20, 27, 255}});
    figure.add(Text{{30, 25}, "Earshot", ink, 12, Align::Centre});
    figure.add(Text{{50, 5}, "\x01\xff\uFFFF", paper}); // no characters, and no failure
    const std::string file = encodePng(figure);
    Bitmap bitmap;
    stbi_uc* bytes = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                           static_cast<int>(file.size()), &bitmap.width,
                                           &bitmap.height, nullptr, 4);
    ASSERT_EQ(bitmap.width * bitmap.height, 60 * 40);
    std::copy_n(reinterpret_cast<const Color*>(bytes), 60 * 40, std::back_inserter(bitmap.pixels));
    stbi_image_free(bytes);
    EXPECT_EQ(bitmap.pixels[3 * 60 + 3].r, 218);
    EXPECT_NEAR(bitmap.pixels[3 * 60 + 5].r, (218 + paper.r) / 2.0, 2);
    EXPECT_EQ(bitmap.pixels[3 * 60 + 6].r, paper.r);
    const auto inked =
        std::ranges::count_if(bitmap.pixels, [](Color pixel) { return pixel.g > 128; });
    EXPECT_GT(inked, 50);
    EXPECT_LT(inked, 300);
}

TEST(DrawFlags, GoByNameAndByCryEnginesLetters) {
    EXPECT_EQ(parseDrawFlags({"b"}), EARSHOT_DRAW_SOURCES);
    EXPECT_EQ(parseDrawFlags({"hg"}), EARSHOT_DRAW_RAYS | EARSHOT_DRAW_RAY_LABELS);
    EXPECT_EQ(parseDrawFlags({"air", "g"}), EARSHOT_DRAW_AIR | EARSHOT_DRAW_RAYS);
    EXPECT_EQ(parseDrawFlags({"all"}), 1023U);
    EXPECT_EQ(parseDrawFlags({"none"}), 0U);
    EXPECT_THROW(parseDrawFlags({"route"}), scene::Error);
    EXPECT_THROW(parseDrawFlags({"bx"}), scene::Error);
    EXPECT_THROW(parseDrawFlags({""}), scene::Error);
}

} // namespace
