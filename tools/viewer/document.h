#pragma once

#include "scene/player.h"
#include "viewer/stamper.h"

#include <deque>
#include <map>

namespace earshot::viewer {

// The scene being edited, its file, and the world that plays it. A scene that turns out wrong,
// from an edit or from the file, is reported, and the last good one stands.
class Document {
public:
    // Throws scene::Error.
    Document(const std::string& path, scene::PlayerOptions options);

    // Change it at will, then call touch().
    scene::Scene scene;
    void touch() { touched_ = true; }
    // Applies the edits to the world. Until `finished`, they are gathered into one undo step.
    void takeEdits(bool finished);
    // Rises whenever the world has been given another scene.
    uint64_t revision() const { return revision_; }

    // The viewer's world has one listener. This chooses which of the scene's it is, or a free one.
    void hearAs(std::optional<size_t> listener);
    scene::Player& player() { return player_; }
    const scene::Player& player() const { return player_; }

    bool canUndo() const { return !undo_.empty(); }
    bool canRedo() const { return !redo_.empty(); }
    void undo() { step(undo_, redo_); }
    void redo() { step(redo_, undo_); }

    bool hasFile() const { return hasFile_; }
    bool unsaved() const { return unsaved_; }
    // Whether saving there would replace something that this document did not read.
    bool wouldReplace(const std::string& path) const;
    bool save(const std::string& path);
    // Call it every so often. A file is read once it has stayed the same from one call to the next,
    // and the scene's own file never replaces unsaved edits.
    void reloadIfChanged();
    // Reads everything again, as a step that can be undone.
    void reload();
    // The scene's file has changed, and unsaved edits keep it from being read.
    bool isOutdated() const { return outdated_; }
    // Why a file could not be reloaded; empty once it has been.
    const std::string& fileProblem() const {
        return sceneProblem_.empty() ? levelProblem_ : sceneProblem_;
    }

private:
    using Stamps = std::map<std::string, std::string>;

    scene::Scene playable(const scene::Scene& from) const;
    void play(const scene::Scene& next);
    void settle();
    void step(std::deque<scene::Scene>& from, std::deque<scene::Scene>& to);
    void remember();
    void watch(const scene::Scene& named);
    scene::PlayerOptions holdingMeshes(scene::PlayerOptions options);
    void playAfresh(const scene::Scene& next);
    void reloadLevel();
    void reloadScene(bool overEdits);

    scene::Warn say_;
    std::optional<size_t> listener_ = 0;
    Stamper stampOf_;
    Stamps stamps_, polled_; // of the watched files: as last acted on, and as last seen
    Stamps meshStamps_;      // of the versions that the world has
    scene::Player player_;
    scene::Scene playing_; // as the world has it
    scene::Scene settled_; // as of the last finished edit, for undo
    std::deque<scene::Scene> undo_, redo_;
    std::string savedText_, savedStamp_, sceneProblem_, levelProblem_;
    uint64_t revision_ = 1;
    bool hasFile_;
    bool touched_ = false, editing_ = false, unsaved_ = false, outdated_ = false;
};

} // namespace earshot::viewer
