// Plays a scene in a world of its own, through the public API alone.
#pragma once

#include "scene/mesh_file.h"

#include <memory>
#include <set>

namespace earshot::scene {

struct PlayerOptions {
    uint32_t threads = 1;
    bool deterministic = true; // false: a game's mode, in which an update never waits
    Warn warn;                 // called only from within the player's own calls
    // What a recording has not yet made, or has destroyed, has the id 0, as the game's own results
    // need. Otherwise an object stands disabled, a source stopped, and a listener in its place.
    bool onlyPresent = false;
    // In place of fileStamp, for an editor that chooses when a changed mesh file is read again.
    std::function<std::string(const std::string& path)> stampOf = nullptr;
};

// Every failure throws Error. Ids are in the order of the scene's lists, and an object's triangles
// come from earshot_object_get_mesh.
class Player {
public:
    // Opens the scene's files and fills the world as of time 0. It makes no update.
    explicit Player(Scene scene, PlayerOptions options = {});
    ~Player();
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    // Applies the keyframes for `time`, and updates the world by the time since the last call.
    // The first call settles everything, and going back is a seek.
    void advanceTo(double time);
    // Jumps to `time` as a teleport does, and updates the world.
    void seek(double time);

    // Plays the scene's next frame, counted from 0: for a recording, the game's next update.
    void playFrame(int64_t frame);

    // The two halves of advanceTo and seek, for a caller that pauses the timeline or moves things
    // itself in between. Only what has keyframes or a track is touched.
    void applyKeyframes(double time, bool jump = false);
    void update(double seconds);

    // Takes an edited scene, at the current time. The world, the ids (by place in their list) and
    // the meshes of unchanged files are kept, so it is cheap enough for every frame of a drag. On
    // failure the old scene stands.
    void setScene(Scene scene);

    const Scene& scene() const;
    EarshotWorld* world() const;
    double time() const;

    const std::vector<EarshotObject>& objects() const;
    const std::vector<EarshotEnvironment>& environments() const;
    const std::vector<EarshotListener>& listeners() const;
    const std::vector<EarshotSource>& sources() const;

    // What an object took from its file, or null for a box: each triangle's material name and node,
    // in the order of earshot_object_get_mesh. It lasts until the next setScene.
    const Mesh* meshOf(size_t object) const;

    // A place in the scene's list, and so in the ids. An unknown name's error suggests the nearest.
    size_t sourceIndex(const std::string& name) const;
    size_t listenerIndex(const std::string& name) const;
    size_t objectIndex(const std::string& name) const;

    // `last` while it is there, or else the first listener that is, or else `last`. A recorded game
    // may make its listener anew, as when the player respawns.
    size_t presentListener(size_t last) const;

    // What a listener hears of every source, as of the last update.
    void getResults(size_t listener, std::vector<EarshotResult>& results) const;
    // The same for one source. It is all zeros if either has no id.
    EarshotResult resultOf(size_t listener, size_t source) const;
    // The places of the sources that are there now. A recording may list thousands that are not.
    const std::set<size_t>& presentSources() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace earshot::scene
