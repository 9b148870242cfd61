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
      player_(playable(scene), std::move(options)), playing_(scene), settled_(scene),
      savedText_(scene::formatScene(scene)), savedStamp_(scene::fileStamp(scene.path)),
      hasFile_(!scene::isMeshPath(path)) {
    watch(scene);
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
            undo_.push_back(settled_);
            undo_.erase(undo_.begin(), undo_.begin() + (undo_.size() > undoSteps ? 1 : 0));
            redo_.clear();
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
        scene::saveScene(scene, path);
        if (path != scene.path) {
            // The steps before hold paths that are relative to the old place.
            play(scene::loadScene(path));
            undo_.clear();
            redo_.clear();
        }
    } catch (const scene::Error& error) {
        say_(std::string("Not saved: ") + error.what());
        return false;
    }
    hasFile_ = true;
    savedText_ = scene::formatScene(scene);
    savedStamp_ = scene::fileStamp(path);
    fileProblem_.clear();
    stamps_.clear();
    watch(scene);
    settle();
    say_("Saved " + path);
    return true;
}

void Document::watch(const scene::Scene& named) {
    const auto add = [&](const std::string& path) {
        if (!stamps_.contains(path)) {
            stamps_[path] = scene::fileStamp(path);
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

void Document::reloadIfChanged() {
    bool changed = false;
    for (auto& [path, stamp] : stamps_) {
        const std::string now = scene::fileStamp(path);
        changed = std::exchange(stamp, now) != now || changed;
    }
    if (!changed) {
        return;
    }
    try {
        const std::string stamp = stamps_[scene.path];
        if (!hasFile_ || stamp == savedStamp_) {
            play(scene); // only a file that it names has changed
            say_("Reloaded the level");
        } else {
            const scene::Scene fresh = scene::loadScene(scene.path);
            watch(fresh);
            play(fresh);
            undo_.push_back(settled_);
            savedText_ = scene::formatScene(scene);
            savedStamp_ = stamp;
            say_("Reloaded " + scene.path +
                 (unsaved_ ? "; Undo brings back your unsaved edits" : ""));
            settle();
        }
        fileProblem_.clear();
    } catch (const scene::Error& error) {
        fileProblem_ = error.what();
        say_("Keeping the last good scene: " + fileProblem_);
    }
}

} // namespace earshot::viewer
