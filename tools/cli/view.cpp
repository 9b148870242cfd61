// The viewer is a program of its own, so that the other commands need none of its libraries.
#include "cli/commands.h"
#include "cli/number_lists.h"
#include "picture/draw_flags.h"
#include "scene/error.h"
#include "scene/files.h"
#include "scene/system.h"
#include "scene/text.h"

#include <cerrno>
#include <cstring>
#include <memory>

namespace earshot::cli {
namespace {

struct ViewArguments {
    std::string scene, source, listener, screenshot;
    std::string size = "1280x760";
    std::vector<std::string> draw;
    std::optional<double> time, cut;
    bool fly = false, play = false, mute = false, binaural = false;
};

// Beside this program, or else a bare name to look for on the PATH.
std::string viewerProgram() {
    const std::string own = scene::ownProgramPath();
    return own.empty() ? "earshot-view" : scene::pathBeside(own, "earshot-view");
}

void runView(const ViewArguments& given) {
    const std::array<int, 2> size = pixelSize(given.size, 480, 8192);
    if (!given.screenshot.empty() && scene::extensionOf(given.screenshot) != ".png") {
        throw scene::Error("--screenshot: the name must end in .png");
    }
    std::vector<std::string> words{viewerProgram(), given.scene};
    const auto pass = [&](const char* name, bool wanted, const std::string& value = "") {
        if (wanted) {
            words.insert(words.end(), {name, value});
        }
    };
    pass("width", true, std::to_string(size[0]));
    pass("height", true, std::to_string(size[1] > 0 ? size[1] : size[0] * 3 / 5));
    pass("source", !given.source.empty(), given.source);
    pass("listener", !given.listener.empty(), given.listener);
    pass("screenshot", !given.screenshot.empty(), given.screenshot);
    pass("draw", !given.draw.empty(), std::to_string(picture::parseDrawFlags(given.draw)));
    pass("time", given.time.has_value(), scene::numberText(given.time.value_or(0)));
    pass("cut", given.cut.has_value(), scene::numberText(given.cut.value_or(0)));
    pass("fly", given.fly);
    pass("play", given.play && given.screenshot.empty());
    pass("mute", given.mute || !given.screenshot.empty());
    pass("binaural", given.binaural);

    scene::handOverTo(words);
    throw scene::Error(errno == ENOENT
                           ? "this build has no viewer: install SDL2, OpenGL and Dear ImGui "
                             "(libsdl2-dev, libgl-dev and libimgui-dev), and build again"
                           : words[0] + ": " + std::strerror(errno));
}

std::function<void()> bindView(Arguments& arguments) {
    const auto given = std::make_shared<ViewArguments>();
    arguments.required("SCENE_OR_MESH", given->scene,
                       "A scene file, or a mesh file to start one from");
    arguments.text("--source", given->source, "The source to select; by default the first");
    arguments.text("--listener", given->listener, "Who hears; by default the first listener");
    arguments.list("--draw", given->draw, picture::drawFlagsHelp);
    arguments.number("--time", given->time, 0, 1e9, "The moment to start at, in seconds");
    arguments.number("--cut", given->cut, -1e9, 1e9, "Cut the level away above this height");
    arguments.flag("--fly", given->fly, "Start with the camera as the listener");
    arguments.flag("--play", given->play, "Start the timeline");
    arguments.flag("--mute", given->mute, "Start muted");
    arguments.flag("--binaural", given->binaural, "Start with sound for headphones");
    arguments.text("--size", given->size, "The window's pixels: WIDTHxHEIGHT");
    arguments.text("--screenshot", given->screenshot,
                   "Write the window to this .png file, and exit");
    return [given] { runView(*given); };
}

} // namespace

Command viewCommand() {
    return {"view", "Open a scene or a level in the viewer, to see, hear and edit it",
            "  earshot view house.json\n"
            "  earshot view level.glb --fly --binaural\n"
            "  earshot view house.json --time 9 --draw bgh --screenshot door.png",
            bindView};
}

} // namespace earshot::cli
