// `earshot view` checks the command line, and passes it on as SCENE and then NAME VALUE pairs.
#include "scene/output_file.h"
#include "scene/text.h"
#include "viewer/controls.h"
#include "viewer/edits.h"
#include "viewer/level_view.h"
#include "viewer/overlay.h"
#include "viewer/panels.h"
#include "viewer/surfaces.h"
#include "viewer/window.h"

#include <imgui.h>

#include <chrono>
#include <cstdio>
#include <numbers>
#include <thread>

namespace earshot::viewer {
namespace {

using Clock = std::chrono::steady_clock;

struct Launch {
    std::string path;
    std::map<std::string, std::string> values;

    bool has(const char* name) const { return values.contains(name); }
    double number(const char* name, double otherwise) const {
        return has(name) ? scene::parseNumber(values.at(name)).value_or(otherwise) : otherwise;
    }
};

template <typename Entry>
size_t chosenByName(const Launch& launch, const char* noun, const std::vector<Entry>& entries) {
    std::vector<std::string_view> known;
    for (const Entry& entry : entries) {
        if (!launch.has(noun) || entry.name == launch.values.at(noun)) {
            return known.size();
        }
        known.push_back(entry.name);
    }
    if (!launch.has(noun)) {
        return 0;
    }
    const std::string& name = launch.values.at(noun);
    throw scene::Error(launch.path + ": no " + noun + " is named " + scene::inQuotes(name) +
                       scene::suggestion(name, known));
}

// Whether the level hides a source or a listener from straight above.
bool anyUnderARoof(Workbench& bench) {
    constexpr size_t mostTried = 8;
    const Camera kept = bench.watcher;
    const Point middle = (kept.viewport.min + kept.viewport.max) / 2.0;
    std::vector<Handle> handles = handlesOf(bench);
    std::erase_if(handles, [](Handle each) { return each.kind == Handle::Kind::Object; });
    bool roofed = false;
    bench.cutting = false;
    bench.watcher.pitch = std::numbers::pi / 2;
    for (size_t index = 0; !roofed && index < std::min(handles.size(), mostTried); ++index) {
        bench.watcher.eye = placeOf(bench, handles[index]).value_or(kept.eye);
        roofed = hitAt(bench, middle).has_value();
    }
    bench.watcher = kept;
    return roofed;
}

void applyLaunch(const Launch& launch, Workbench& bench) {
    bench.listener = chosenByName(launch, "listener", bench.scene().listeners);
    select(bench, {Handle::Kind::Source, chosenByName(launch, "source", bench.scene().sources)});
    bench.drawFlags = static_cast<uint32_t>(launch.number("draw", bench.drawFlags));
    bench.mix.muted = launch.has("mute");
    bench.mix.binaural = launch.has("binaural");
    bench.seek(launch.number("time", 0));
    bench.frameAll();
    bench.cutting = anyUnderARoof(bench); // outdoors, a cut would only take the hills away
    bench.setFlying(launch.has("fly"));
    if (launch.has("cut")) {
        bench.cutting = true;
        bench.cutFollows = false;
        bench.cutHeight = launch.number("cut", 0);
    }
    bench.update(0, true);
    bench.playing = launch.has("play");
}

void drawFrame(Workbench& bench, LevelView& level, double seconds, bool dragging) {
    Window::beginFrame();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    bench.watcher.viewport = bench.flyer.viewport = viewportIn({size.x, size.y});
    showPanels(bench);
    bench.update(seconds, !dragging && !ImGui::IsAnyItemActive());
    level.draw(bench);
    drawOverlay(bench);
    Window::drawPanels();
}

// Plays up to the moment, so that the meters show a scene in motion.
void takeScreenshot(const std::string& path, const Window& window, Workbench& bench,
                    LevelView& level) {
    constexpr double frame = 1.0 / 60;
    constexpr int drawnFrames = 3; // panels take a frame or two to find their sizes
    scene::OutputFile output(path);
    const double moment = bench.time;
    for (int left = 60; left >= 0; --left) {
        bench.time = std::max(0.0, moment - left * frame);
        bench.message.clear();
        left < drawnFrames ? drawFrame(bench, level, frame, false) : bench.update(frame, true);
    }
    output.write(picture::encodePng(window.capture()));
    output.commit();
}

// Dear ImGui 1.86 sees only each frame's last state, so it would miss a quick tap of Enter, or the
// second of two clicks, when frames are slow. Typed letters are queued, and need no frame.
bool needsOwnFrame(const SDL_Event& event) {
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        const SDL_Keysym& key = event.key.keysym;
        const bool letter = key.sym >= SDLK_SPACE && key.sym < SDLK_DELETE;
        return !letter || (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0;
    }
    return event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
}

void run(const Launch& launch) {
    const Point size(launch.number("width", 1280), launch.number("height", 760));
    Window window(static_cast<int>(size.x), static_cast<int>(size.y));
    Workbench bench(launch.path, launch.has("screenshot"));
    LevelView level;
    bench.watcher.viewport = bench.flyer.viewport = viewportIn(size);
    applyLaunch(launch, bench);
    if (launch.has("screenshot")) {
        takeScreenshot(launch.values.at("screenshot"), window, bench, level);
        return;
    }
    Controls controls(bench);
    for (Clock::time_point last = Clock::now(); !bench.done;) {
        // Where the driver does not wait for the screen, this keeps a core free.
        std::this_thread::sleep_until(last + std::chrono::milliseconds(8));
        const Clock::time_point now = Clock::now();
        const double seconds = std::min(std::chrono::duration<double>(now - last).count(), 0.25);
        last = now;
        for (SDL_Event event; Window::poll(event, bench.focusingFrames > 0);) {
            controls.take(event);
            if (needsOwnFrame(event)) {
                break;
            }
        }
        controls.steer(seconds);
        drawFrame(bench, level, seconds, controls.dragging());
        controls.finishFrame();
        window.show();
        const std::string& file = bench.document.hasFile() ? bench.scene().path : launch.path;
        window.setTitle(file.substr(file.rfind('/') + 1) + (bench.document.unsaved() ? "*" : "") +
                        " - Earshot");
    }
}

} // namespace
} // namespace earshot::viewer

int main(int argc, char** argv) {
    if (argc % 2 != 0 || argv[1][0] == '-') {
        std::fputs("earshot: run this as `earshot view SCENE`\n", stderr);
        return 2;
    }
    try {
        earshot::viewer::Launch launch{argv[1], {}};
        for (int name = 2; name < argc; name += 2) {
            launch.values[argv[name]] = argv[name + 1];
        }
        earshot::viewer::run(launch);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "earshot: %s\n", error.what());
        return 1;
    }
}
