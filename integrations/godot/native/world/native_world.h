// The native half of EarshotWorld: one world of the library, with all that a frame does to it.
#pragma once

#include "world/assets.h"
#include "world/bodies.h"
#include "world/players.h"
#include "world/queries.h"

namespace earshot::godot {

class NativeWorld {
    // These come first, since the parts below are made from them and destroyed before them.
    World world_;
    EarshotListener listener_;

public:
    static constexpr const char* name = "EarshotNativeWorld";
    static constexpr const char* parent = "RefCounted";

    NativeWorld();

    void configure(const Variant& options);
    // Distance and routes are from `ears`, and left and right are as seen from `view`.
    void setListener(const Transform3D& ears, const Transform3D& view);
    void clearListener() { hasListener_ = false; }
    void update(double seconds);
    float airProgress() { return world_.progress().air; }
    Variant stats();

    Buses buses;
    Assets assets{world_.get()};
    Bodies bodies{world_.get()};
    Players players{world_.get(), buses};
    Queries queries{world_.get(), listener_, players};

private:
    void moveListener(double seconds);
    void updateReverb(double seconds);

    // It never plays. It has the reverb mapped before the first sound, and its result turns
    // ringing tails with the listener while nothing plays.
    EarshotSource idleSource_{};
    bool hasListener_ = false;
    bool warnedOfListener_ = false;
    Transform3D ears_, view_;
    JumpDetector jumps_;
    double secondsToSurroundings_ = 0;
    double librarySeconds_ = 0; // since the world was made
};

} // namespace earshot::godot
