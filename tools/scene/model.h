// Everything that a scene file holds, as plain data: metres, seconds and degrees, with Y up.
#pragma once

#include <earshot/earshot.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace earshot::scene {

using Vec3 = EarshotVec3;
using Bands = std::array<float, EARSHOT_BAND_COUNT>;

// What a file holds beside its values, kept so that saving loses nothing: an `extras` value, a
// comment, or a key that was given (which is saved in its old place, even at its default).
struct Note {
    enum class Kind { Extras, CommentBefore, CommentAfter, Given };
    Kind kind = Kind::Extras;
    std::string place; // keys from the note's owner, each after a slash; empty for the owner
    std::string text;  // as it was written
};
using Notes = std::vector<Note>;

struct Recording;
struct Track;
using KeyMask = uint32_t;

// Ties a thing to its life in the scene's recording, if it has one there. See recording.h.
struct Recorded {
    std::optional<uint32_t> track;
    std::shared_ptr<const Track> life; // set by loadScene
    KeyMask heldKeys = 0;              // stay as the entry has them, whatever the game did
};

struct Material {
    std::string name;
    std::string preset;             // a built-in material that gives whatever is not given here
    std::vector<std::string> match; // names and patterns of mesh files' materials that it is for
    std::optional<float> obstruction;
    std::optional<Bands> transmissionLoss;
    std::optional<Bands> absorption;
    std::optional<float> scattering;
    std::optional<float> thickness;
    std::optional<bool> passable;
    Notes notes;
    Recorded recorded{};
};

// Each property has its own track, over the keyframes that name it.
struct Keyframe {
    double time = 0;
    std::optional<Vec3> position;
    std::optional<Vec3> rotation;
    std::optional<float> openness; // objects
    std::optional<bool> enabled;   // objects
    std::optional<bool> playing;   // sources
    bool teleport = false;
    Notes notes;
};

// Where something is. A track in `keyframes` wins over the value beside it.
struct Motion {
    Vec3 position{};
    Vec3 rotation{}; // about the world's X, then Y, then Z
    std::vector<Keyframe> keyframes;
    Recorded recorded{}; // in place of keyframes
};

struct Box {
    Vec3 min{}, max{};
};

// How to read a mesh file's numbers. What is not given is the file's own, or metres with Y up.
struct MeshFrame {
    std::optional<double> metresPerUnit;
    std::optional<int32_t> upAxis; // EARSHOT_UP_*
};

// Which of a mesh file's nodes an object takes, by name or pattern, and what it turns about.
struct MeshPart {
    std::vector<std::string> nodes; // empty: all
    std::vector<std::string> excludeNodes;
    std::optional<Vec3> pivot; // in the file's world space, in metres with Y up
    bool pivotAtNode = false;  // the chosen node's origin, in place of `pivot`
};

struct Object : Motion {
    std::string name;
    std::string mesh; // a path as written; empty for a box
    MeshFrame frame;
    MeshPart part;
    Box box;
    std::string material; // empty: opaque
    std::optional<float> obstruction;
    Vec3 scale{1, 1, 1};
    uint32_t layer = 0;
    bool door = false;
    float openness = 0;
    bool raysOnly = false;
    bool enabled = true;
    Notes notes;
};

struct Shape {
    int32_t kind = EARSHOT_SHAPE_BOX;
    Box box;
    Vec3 center{};
    double radius = 0;
    std::vector<std::array<double, 2>> points; // x, z
    double bottom = 0, top = 0;
    float fadeDistance = 5;
};

struct Environment {
    std::string name;
    Shape shape;
    float decayTime = 1;
    float priority = 0;
    Notes notes;
    Recorded recorded{};
};

struct Listener : Motion {
    std::string name;
    std::optional<Motion> camera; // third person: left and right are as seen from here
    Notes notes;
};

struct Attenuation {
    int32_t model = EARSHOT_MODEL_INVERSE;
    int32_t beyondMax = EARSHOT_BEYOND_MAX_HOLD;
    float minDistance = 1;
    float maxDistance = 1000;
    float rolloff = 1;
    std::vector<EarshotCurvePoint> points;
};

struct Cone {
    float inner = 360, outer = 360;
    float outerGain = 0;
};

struct Occlusion {
    int32_t mode = EARSHOT_OCCLUSION_IGNORE;
    uint32_t layers = EARSHOT_ALL_LAYERS; // a bit for each
    std::vector<std::string> ignore;      // objects' names
    uint32_t maxHits = 0;                 // 0: all
    std::vector<Vec3> probes;
    float sensitivity = 0;
    std::string anchor; // an object's name
};

struct Source : Motion {
    std::string name;
    bool playing = true;
    float gain = 1;
    float wetGain = 1;
    float priority = 1;
    float radius = 0;
    float diffractionScale = 1;
    Attenuation attenuation;
    Cone cone;
    Occlusion occlusion;
    bool pathing = false;
    bool reflections = false;
    std::optional<Shape> area;
    bool outdoors = false; // only with an area
    std::string sound;     // a path as written, a built-in sound's name, or empty
    bool loop = true;
    bool propagationDelay = false;
    Notes notes;

    bool isRouted() const { return pathing || reflections; }
};

struct Volume {
    std::optional<Box> bounds;
    std::optional<float> voxelSize;
    uint32_t memoryBudget = 256; // megabytes
};

// The library's defaults, with every length in metres in place of EARSHOT_DEFAULT.
EarshotSettings defaultSettings();

struct Scene {
    std::string path; // the file that it came from, which its own paths are relative to
    std::string schema;
    std::optional<double> duration; // see durationOf
    double rate = 60;
    EarshotSettings settings = defaultSettings();
    std::string surfaceTypes; // a path as written
    std::vector<Material> materials;
    std::vector<Object> objects;
    Volume volume;
    std::vector<Environment> environments;
    std::vector<Listener> listeners;
    std::vector<Source> sources;
    Notes notes;
    std::string recordingPath;                  // as written
    std::shared_ptr<const Recording> recording; // set by loadScene
    Recorded recordedSettings, recordedVolume;
};

// The library's form of a source's attenuation and cone. It points into `source`.
EarshotAttenuation attenuationOf(const Source& source);

} // namespace earshot::scene
