#include "viewer/workbench.h"

#include "scene/timeline.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cstdio>

namespace earshot::viewer {

Workbench::Workbench(const std::string& path, bool deterministic)
    : document(path, {1, deterministic, [this](const std::string& text) { say(text); }}),
      speaker([this](const std::string& text) { say(text); }) {
    flyer.reach = 1;
    drawAll = scene().sources.size() <= 8;
}

void Workbench::say(const std::string& text) {
    std::fprintf(stderr, "earshot: %s\n", text.c_str());
    message = text;
    messageAge = 0;
}

void Workbench::sayOnce(const std::string& text) {
    if (message != text) {
        say(text);
    }
    messageAge = 0;
}

void Workbench::seek(double to) {
    time = to;
    jumped_ = true;
}

EarshotPose Workbench::earPose() const {
    return flying || listener >= scene().listeners.size()
               ? flyer.pose()
               : scene::poseAt(scene().listeners[listener], time);
}

std::optional<double> Workbench::cut() const {
    return cutting ? std::optional(cutHeight) : std::nullopt;
}

void Workbench::setFlying(bool fly) {
    if (fly == flying) {
        return;
    }
    if (fly) {
        const glm::dmat4 ear = picture::matrixOf(earPose());
        flyer.eye = ear[3];
        flyer.yaw = std::atan2(ear[2].x, ear[2].z);
        flyer.pitch = 0;
    }
    flying = fly;
    cutting = !fly;
    jumped_ = true;
}

void Workbench::frameAll() {
    constexpr double reach = 60;
    const Place ear = picture::placeOf(earPose().position);
    std::vector<picture::Wall> walls;
    for (const EarshotObject id : document.player().objects()) {
        picture::addSection(picture::Solid(world(), id), ear.y, walls);
    }
    std::vector<Place> places{ear};
    for (const picture::Wall& wall : walls) {
        if (glm::distance(wall.from, ear) < reach) {
            places.push_back(wall.from);
            places.push_back(wall.from - Place(0, 1.7, 0));
        }
    }
    for (const scene::Source& each : scene().sources) {
        const Place place = picture::placeOf(scene::positionAt(each, time));
        if (!each.area && (walls.empty() || glm::distance(place, ear) < reach)) {
            places.push_back(place);
        }
    }
    watcher.frame(places);
}

void Workbench::ask(Question next) {
    question = next;
    focusingFrames = 4;
}

void Workbench::save() {
    if (!document.hasFile() || document.wouldReplace(scene().path) ||
        !document.save(std::string(scene().path))) {
        ask(Question::SaveAs);
    }
}

void Workbench::quit() {
    document.takeEdits(true);
    done = !document.unsaved();
    question = done ? Question::None : Question::Quit;
}

void Workbench::advance(double seconds) {
    const double duration = scene::durationOf(scene());
    playing = playing && duration > 0;
    if (playing && (time += seconds) > duration) {
        seek(0);
    }
    scene::Player& player = document.player();
    player.applyKeyframes(time, std::exchange(jumped_, false));
    const EarshotPose ear = earPose();
    scene::check(earshot_listener_set_pose(world(), player.listeners()[0], &ear, 0));
    cutHeight = cutFollows ? ear.position.y + 0.3 : cutHeight;
    player.update(seconds);
}

void Workbench::measure(double seconds) {
    Stats now;
    scene::check(earshot_world_get_stats(world(), &now));
    const double share = std::min(1.0, 3 * seconds);
    for (const auto stage : {&Stats::geometry_seconds, &Stats::rays_seconds, &Stats::routes_seconds,
                             &Stats::results_seconds, &Stats::update_seconds}) {
        now.*stage = stats.*stage + (now.*stage - stats.*stage) * share;
    }
    // These two jobs do not run in every update, so keep showing their last times.
    for (const auto work : {&Stats::air_seconds, &Stats::search_seconds}) {
        now.*work = now.*work > 0 ? now.*work : stats.*work;
    }
    stats = now;
    if ((sinceSurroundings_ += seconds) > 0.25) {
        sinceSurroundings_ = 0;
        scene::check(earshot_listener_get_surroundings(world(), document.player().listeners()[0],
                                                       &surroundings));
        speaker.setSurroundings(surroundings);
    }
}

void Workbench::update(double seconds, bool editsFinished) {
    messageAge += seconds;
    focusingFrames = std::max(focusingFrames - 1, 0);
    document.hearAs(flying ? std::nullopt : std::optional(listener));
    document.takeEdits(editsFinished);
    if ((sinceReload_ += seconds) > 0.3 && editsFinished) {
        sinceReload_ = 0;
        document.reloadIfChanged();
        speaker.forgetChangedSounds();
    }
    // A reload or an undo may have taken away what was chosen.
    const auto keepWithin = [](size_t& index, size_t count) {
        index = std::min(index, std::max<size_t>(count, 1) - 1);
    };
    keepWithin(source, scene().sources.size());
    keepWithin(listener, scene().listeners.size());
    if (object >= scene().objects.size()) {
        picked.reset();
    }
    keepWithin(object, scene().objects.size());
    keepWithin(material, scene().materials.size());
    // A failure here repeats in every frame until it is fixed, so it is printed only once.
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const scene::Error& error) {
            sayOnce(error.what());
        }
    };
    attempt([&] { advance(seconds); });
    document.player().getResults(0, results);
    attempt([&] {
        speaker.play(document.player(), results, source, mix);
        measure(seconds);
    });
}

} // namespace earshot::viewer
