// A world, what a load has put in it, and what the load does in each frame.
#pragma once

#include "shapes.h"

#include <earshot/earshot.hpp>

namespace bench {

inline constexpr int framesPerSecond = 60;
inline constexpr double frameSeconds = 1.0 / framesPerSecond;
inline constexpr double earHeight = 1.7, soundHeight = 1.5; // metres above the floor

inline double secondsAt(int frame) { return frame * frameSeconds; }
// True for the first frame of each second. Frames count from 1.
inline bool startsSecond(int frame) { return frame % framesPerSecond == 1; }

// `yaw` is in radians.
EarshotPose poseOf(Point place, double yaw = 0);

struct Stage {
    earshot::World world;
    Dice dice;
    bool reflections = false;   // for every sound
    EarshotMaterial material{}; // of every object; none is opaque
    std::vector<EarshotListener> listeners;
    std::vector<EarshotSource> sources;
    std::vector<Point> homes; // where each source began

    std::function<Point()> randomPlace;        // for a sound
    std::function<Point(double seconds)> walk; // of the first listener; may be empty
    std::function<void(int frame)> script;     // whatever else happens; may be empty

    explicit Stage(bool deterministic = false);
    // The functions above refer to the stage, so it stays where it is.
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    // With multi_ray occlusion and a route.
    earshot::SourceDef routedSound(Point place) const;
    EarshotMesh addMesh(const Triangles& triangles);
    EarshotObject addObject(EarshotMesh mesh, Point place = Point(0), double yaw = 0);
    EarshotObject addDoor(EarshotMesh mesh, Point hinge);
    void addListener(Point place);
    void addSources(int count); // at random places
    void removeNewestSources(int count);
    double randomYaw();

    // Makes the game's calls for a frame, but not the update.
    void act(int frame);
    // Of every source, for one listener after another.
    std::vector<EarshotResult> results();
    bool isRefined() { return world.progress().refinement >= 1; }
    // Throws if any call so far has failed.
    void check() const;
};

} // namespace bench
