#include "viewer/document.h"

#include "picture/starter_scene.h"
#include "scene/files.h"
#include "scene/mesh_file.h"
#include "scene/scene_file.h"

#include <algorithm>
#include <utility>

namespace earshot::viewer {
namespace {

constexpr size_t undoSteps = 100;

} // namespace

Document::Document(const std::string& path, scene::PlayerOptions options)
    : scene(picture::openSceneOrMesh(path)), say_(options.warn),
      player_(playable(scene), holdingMeshes(std::move(options))), playing_(scene), settled_(scene),
      savedText_(scene::formatScene(scene)), savedStamp_(scene::fileStamp(scene.path)),
      hasFile_(!scene::isMeshPath(path)) {
    watch(scene);
}

// An edit must not read a mesh that is being written, nor fail because one is broken.
scene::PlayerOptions Document::holdingMeshes(scene::PlayerOptions options) {
    options.stampOf = [this](const std::string& path) {
        const auto [held, fresh] = meshStamps_.try_emplace(path);
        return fresh ? held->second = stampOf_(path) : held->second;
    };
    return options;
}

scene::Scene Document::playable(const scene::Scene& from) const {
    scene::Scene played = from;
    const bool own = listener_ && *listener_ < from.listeners.size();
    played.listeners = {own ? from.listeners[*listener_] : scene::Listener{}};
    return played;
}

void Document::play(const scene::Scene& next) {
    player_.setScene(playable(next));
    scene = playing_ = next;
    ++revision_;
}

void Document::hearAs(std::optional<size_t> listener) {
    if (listener != listener_) {
        listener_ = listener;
        touch();
    }
}

void Document::settle() {
    settled_ = scene;
    unsaved_ = scene::formatScene(scene) != savedText_;
    editing_ = false;
}

void Document::remember() {
    undo_.push_back(settled_);
    undo_.erase(undo_.begin(), undo_.begin() + (undo_.size() > undoSteps ? 1 : 0));
    redo_.clear();
}

void Document::takeEdits(bool finished) {
    try {
        if (std::exchange(touched_, false)) {
            play(scene);
            editing_ = true;
        }
    } catch (const scene::Error& error) {
        say_(error.what());
        scene = playing_;
    }
    if (!editing_ || !finished) {
        return;
    }
    try {
        const std::string text = scene::formatScene(scene);
        scene::parseScene(text, "That change would leave the scene unreadable");
        if (text != scene::formatScene(settled_)) {
            remember();
            watch(scene);
        }
        settle();
    } catch (const scene::Error& error) {
        say_(error.what());
        scene = settled_;
        editing_ = false;
        touch();
    }
}

void Document::step(std::deque<scene::Scene>& from, std::deque<scene::Scene>& to) {
    takeEdits(true);
    if (from.empty()) {
        return;
    }
    try {
        play(from.back());
        from.pop_back();
        to.push_back(settled_);
        settle();
    } catch (const scene::Error& error) {
        say_(error.what());
    }
}

bool Document::wouldReplace(const std::string& path) const {
    return scene::fileExists(path) &&
           !(scene::isSameFile(path, scene.path) && scene::fileStamp(path) == savedStamp_);
}

bool Document::save(const std::string& path) {
    takeEdits(true);
    try {
        if (!scene::isSameFile(path, scene.path)) {
            scene::refuseToOverwrite(scene, path);
        }
        scene::requireSceneName(path);
        scene::saveScene(scene, path);
    } catch (const scene::Error& error) {
        say_(std::string("Not saved: ") + error.what());
        return false;
    }
    if (path != scene.path) {
        stamps_.erase(scene.path);
        const auto move = [&](scene::Scene& each) {
            each = scene::withPathsFor(std::move(each), path);
            each.path = path;
        };
        move(scene);
        move(playing_);
        std::ranges::for_each(undo_, move);
        std::ranges::for_each(redo_, move);
        touch();
    }
    hasFile_ = true;
    savedText_ = scene::formatScene(scene);
    savedStamp_ = scene::fileStamp(path);
    sceneProblem_.clear();
    outdated_ = false;
    stamps_[path] = savedStamp_;
    watch(scene);
    settle();
    say_("Saved " + path);
    return true;
}

void Document::watch(const scene::Scene& named) {
    const auto add = [&](const std::string& path) {
        if (!stamps_.contains(path)) {
            stamps_[path] = meshStamps_.contains(path) ? meshStamps_[path] : stampOf_(path);
        }
    };
    add(named.path);
    for (const scene::Object& object : named.objects) {
        if (!object.mesh.empty()) {
            add(scene::resolvePath(named, object.mesh));
        }
    }
    if (!named.surfaceTypes.empty()) {
        add(scene::resolvePath(named, named.surfaceTypes));
    }
}

void Document::playAfresh(const scene::Scene& next) {
    Stamps held = std::exchange(meshStamps_, {});
    try {
        play(next);
    } catch (const scene::Error&) {
        meshStamps_ = std::move(held);
        touch(); // so that the old meshes are applied again
        throw;
    }
    levelProblem_.clear();
}

void Document::reloadLevel() {
    try {
        playAfresh(scene);
        say_("Reloaded the level");
    } catch (const scene::Error& error) {
        levelProblem_ = error.what();
        say_("Keeping the last good scene: " + levelProblem_);
    }
}

void Document::reloadScene(bool overEdits) {
    try {
        const std::string stamp = scene::fileStamp(scene.path);
        const scene::Scene fresh = scene::loadScene(scene.path);
        const std::string text = scene::formatScene(fresh);
        sceneProblem_.clear();
        outdated_ = unsaved_ && !overEdits && text != savedText_;
        if (outdated_) {
            say_(scene.path + " has changed on disk; your unsaved edits are kept");
            return;
        }
        if (overEdits || text != savedText_) {
            watch(fresh);
            playAfresh(fresh);
            if (text != scene::formatScene(settled_)) {
                remember();
            }
            say_("Reloaded " + scene.path +
                 (unsaved_ ? "; Undo brings back your unsaved edits" : ""));
        }
        savedText_ = text;
        savedStamp_ = stamp;
        settle();
    } catch (const scene::Error& error) {
        sceneProblem_ = error.what();
        say_("Keeping the last good scene: " + sceneProblem_);
    }
}

void Document::reload() {
    takeEdits(true);
    hasFile_ ? reloadScene(true) : reloadLevel();
}

void Document::reloadIfChanged() {
    Stamps now;
    for (const auto& [path, stamp] : stamps_) {
        now[path] = stampOf_(path);
    }
    if (std::exchange(polled_, now) != now || now == stamps_) {
        return;
    }
    Stamps before = std::exchange(stamps_, now);
    before[scene.path] = now[scene.path];
    const uint64_t played = revision_;
    if (hasFile_ && now[scene.path] != savedStamp_) {
        reloadScene(false);
    }
    if (revision_ == played && before != now) {
        reloadLevel();
    }
}

} // namespace earshot::viewer
