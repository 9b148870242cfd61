#pragma once

#include "viewer/workbench.h"

#include <set>

namespace earshot::viewer {

// A tool that adds something where the level is next clicked.
struct Placer {
    Tool tool;
    SDL_Keycode key;
    const char *name, *advice;
};

inline constexpr std::array<Placer, 5> placers{{
    {Tool::PlaceSource, SDLK_n, "Source", "Click where the source should be"},
    {Tool::PlaceAmbience, SDLK_i, "Ambience", "Click the floor in the middle of the ambience"},
    {Tool::PlaceDoor, SDLK_o, "Door", "Click the floor in a doorway, and the door will fill it"},
    {Tool::PlaceBox, SDLK_b, "Box", "Click where the box should stand"},
    {Tool::PlaceProbe, SDLK_p, "Probe", "Click where the current source's probe should be"},
}};

// The pointer in the level's view, and the keys. It works from events, not from each frame's state,
// so nothing is missed when frames are slow.
class Controls {
public:
    explicit Controls(Workbench& bench) : bench_(bench) {}

    void take(const SDL_Event& event);
    // Call it each frame, after the panels have been drawn.
    void finishFrame();
    // Moves the camera by the keys that are held.
    void steer(double seconds);
    bool dragging() const { return gesture_ == Gesture::Drag; }

private:
    enum class Gesture { None, Drag, Turn, Slide };

    void press(Uint8 button);
    void move(Point by);
    void drag(Point by);
    void release(bool twice);
    void scroll(int notches);
    void key(SDL_Keycode code, bool control, bool shift);
    void place();
    void editKey(SDL_Keycode code, bool shift);
    Handle handleUnderPointer() const;

    Workbench& bench_;
    Point pointer_{0};
    Gesture gesture_ = Gesture::None;
    bool clicking_ = false; // the left button is down, and has hardly moved
    bool placed_ = false;   // that click added something to the scene
    std::optional<Uint8> waitingButton_;
    Handle lastClicked_;
    bool shift_ = false;
    // The movement keys that are held. Keys pressed in a shortcut are left out, since the S of
    // Ctrl+S may stay down after Ctrl is released.
    std::set<SDL_Scancode> steering_;
    Point pressedAt_{0};
    Place dragged_{0}; // where the pointer has taken it, before rounding
};

} // namespace earshot::viewer
