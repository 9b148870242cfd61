// The level's faces: which is under the pointer, what it is made of, and its colour.
#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

struct Hit {
    Place place, normal; // the normal faces the ray
    size_t object = 0;
    uint32_t face = 0;
};

// The first face along `way`, a unit vector, that is no higher than `ceiling`.
std::optional<Hit> castRay(const Workbench& bench, Place from, Place way,
                           double ceiling = INFINITY);
// What is drawn under that pixel.
std::optional<Hit> hitAt(const Workbench& bench, Point pixel);
// Of the objects that are switched on; nothing if there are none.
std::optional<scene::Box> boundsOfLevel(const Workbench& bench);

// What the faces of one material slot are made of.
struct Finish {
    std::string material;   // empty for none: opaque
    std::string name;       // the same, or the preset's name if it only names a preset
    bool own = false;       // it is the faces' own, and not their object's
    double loss = INFINITY; // dB, the mean of the octaves
};

Finish finishOf(const Workbench& bench, const picture::Solid& solid, uint32_t slot);
// The mean loss in dB of one of the scene's materials, or of a built-in one.
double lossOfChoice(const scene::Scene& edited, const std::string& name);
std::string lossText(double loss);

inline constexpr double mostColoredLoss = 70; // dB
picture::Color lossColor(double loss);

// Gives each material a colour, which it keeps while the viewer runs.
picture::Color materialColor(const std::string& name);

} // namespace earshot::viewer
