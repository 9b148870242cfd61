// What is measured: a level, its sources, and how they and the listener move.
#pragma once

#include "scene/model.h"

#include <glm/vec3.hpp>

#include <random>

namespace bench {

using Point = glm::dvec3;
// Three corners a triangle, none shared, as in many exported levels.
using Soup = std::vector<glm::vec3>;

struct Workload {
    earshot::scene::Scene scene;
    Soup walls; // handed over beside the scene's objects, with no file to read
};

inline constexpr double walkSeconds = 6;
inline constexpr earshot::scene::Bands wallLoss{18, 16, 33, 47, 55, 43, 47, 50};

// The same numbers with every standard library, which its distributions do not promise.
class Dice {
public:
    Dice() = default;
    explicit Dice(unsigned seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(engine_()), -32);
    }
    size_t below(size_t count) { return engine_() % count; }

private:
    std::mt19937 engine_{1};
};

inline EarshotVec3 toVec3(Point p) { return {p.x, p.y, p.z}; }
inline Point toPoint(EarshotVec3 p) { return {p.x, p.y, p.z}; }

struct Stroll {
    Point from, to;
};

// A listener and routed multi_ray sources. A stroll that ends where it starts stands still.
earshot::scene::Scene routedScene(const Stroll& listener, const std::vector<Stroll>& sources);

// A scene file as it is, or a mesh file with sources a metre above its floors.
Workload loadWorkload(const std::string& path);

// Takes the routes away, and casts every ray in every update.
Workload withRaysOnly(Workload workload);
Workload withNothingMoving(Workload workload);
Workload withReflections(Workload workload);

} // namespace bench
