#pragma once

#include "viewer/camera.h"
#include "viewer/document.h"
#include "viewer/speaker.h"

namespace earshot::viewer {

// Something in the scene that can be picked up.
struct Handle {
    enum class Kind { None, Source, Probe, Listener, Object };
    Kind kind = Kind::None;
    size_t index = 0; // of the source, listener or object
    size_t probe = 0;

    bool operator==(const Handle&) const = default;
};

// Where a face of the current object was clicked. It holds names, which outlast a reload.
struct Pick {
    struct Node {
        std::string name;
        std::optional<Place> origin; // in the world; none if its name is not unique
        Place low{INFINITY}, high{-INFINITY};
        size_t triangles = 0;
    };

    Place place{0};
    std::string material;    // as the mesh file names it
    std::string shown;       // the scene material that the panel last selected for it
    std::vector<Node> nodes; // the face's node and its ancestors, short of the whole object
    std::string pattern;     // the nodes to act on
};

enum class Tool { Select, PlaceSource, PlaceProbe, PlaceDoor, PlaceBox, PlaceAmbience };
enum class Question { None, SaveAs, Quit, Material, Sound };
enum class Tab { Sources, Objects, Materials, Settings, View };
// In the order of their words in the panels.
enum Coloring : int32_t { plainColors, colorByMaterial, colorByLoss, coloringCount };
enum Labelling : int32_t { labelLoudest, labelCurrent, labelAll };

// All that the panels, the controls and the drawing share.
class Workbench {
public:
    Workbench(const std::string& path, bool deterministic);

    // Takes in edits, moves the scene on, and plays the results.
    void update(double seconds, bool editsFinished);
    void seek(double to);
    void setFlying(bool fly);
    void frameAll();
    // Asks where if there is no file yet, if another's changes would be lost, or if it fails.
    void save();
    void quit();
    void ask(Question next);
    // In the status line, and on standard error.
    void say(const std::string& text);
    // Like `say`, but a message that repeats every frame is printed only once.
    void sayOnce(const std::string& text);

    scene::Scene& scene() { return document.scene; }
    const scene::Scene& scene() const { return document.scene; }
    EarshotWorld* world() const { return document.player().world(); }
    Camera& camera() { return flying ? flyer : watcher; }
    const Camera& camera() const { return flying ? flyer : watcher; }
    EarshotPose earPose() const;
    // The height above which the level is not drawn, if it is cut.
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
    int32_t coloring = plainColors;
    int32_t labelling = labelLoudest;

    size_t listener = 0;
    size_t source = 0; // the one in the panels and the meters; past the end if there are none
    size_t object = 0;
    size_t material = 0;
    Handle selected;
    Handle hovered;
    std::optional<Pick> picked;
    std::optional<Tab> tabToShow;
    Tool tool = Tool::Select;
    Question question = Question::None;
    // A dialog takes some frames to get the keyboard, or give it back. Keys wait for that.
    int focusingFrames = 0;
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
