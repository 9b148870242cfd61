#pragma once

#include "viewer/camera.h"
#include "viewer/document.h"
#include "viewer/speaker.h"

namespace earshot::viewer {

// Something in the scene that can be picked up.
struct Handle {
    enum class Kind { None, Source, Probe, Listener };
    Kind kind = Kind::None;
    size_t index = 0; // of the source or listener
    size_t probe = 0;

    bool operator==(const Handle&) const = default;
};

enum class Tool { Select, PlaceSource, PlaceProbe };
enum class Question { None, SaveAs, Quit };

// All that the panels, the controls and the drawing share.
class Workbench {
public:
    Workbench(const std::string& path, bool deterministic);

    // Takes in edits, moves the scene on, and plays the results.
    void update(double seconds, bool editsFinished);
    void seek(double to);
    void setFlying(bool fly);
    void frameAll();
    // Asks first if there is no file yet, or another's changes would be lost.
    void save();
    void quit();
    // In the status line, and on standard error.
    void say(const std::string& text);

    scene::Scene& scene() { return document.scene; }
    const scene::Scene& scene() const { return document.scene; }
    EarshotWorld* world() const { return document.player().world(); }
    Camera& camera() { return flying ? flyer : watcher; }
    const Camera& camera() const { return flying ? flyer : watcher; }
    EarshotPose earPose() const;
    // Above it the level is not drawn.
    std::optional<double> cut() const;

    std::string message;
    double messageAge = 0;
    Document document;
    Speaker speaker;
    Mix mix;

    double time = 0;
    bool playing = false;
    bool flying = false;
    Camera watcher, flyer;
    double speed = 4; // of flight, in metres a second

    bool cutting = true;
    bool cutFollows = true; // it stays just over the listener
    double cutHeight = 0;
    uint32_t drawFlags = DebugDef().flags;
    bool drawAll = true; // the other sources' lines too, faintly

    size_t listener = 0;
    size_t source = 0; // the one in the panels and the meters; past the end if there are none
    size_t object = 0;
    Handle selected;
    Tool tool = Tool::Select;
    Question question = Question::None;
    bool done = false;

    // As of the last update.
    std::vector<EarshotResult> results;
    Surroundings surroundings;
    Stats stats; // with the times averaged

private:
    void advance(double seconds);
    void measure(double seconds);

    bool jumped_ = true;
    double sinceReload_ = 0, sinceSurroundings_ = 1;
};

} // namespace earshot::viewer
