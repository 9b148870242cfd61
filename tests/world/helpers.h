#pragma once

#include <array>
#include <cmath>
#include <vector>

#include <earshot/earshot.hpp>
#include <gtest/gtest.h>

constexpr double frame = 1.0 / 60;

inline EarshotPose at(double x, double y, double z) { return {{x, y, z}, {0, 0, 0, 1}}; }

inline earshot::WorldDef deterministic(std::uint32_t threads = 1) {
    earshot::WorldDef def;
    def.deterministic = 1;
    def.threads = threads;
    return def;
}

inline earshot::SourceDef sourceAt(EarshotVec3 position,
                                   std::int32_t mode = EARSHOT_OCCLUSION_SINGLE_RAY) {
    earshot::SourceDef def;
    def.pose.position = position;
    def.occlusion_mode = mode;
    return def;
}

inline earshot::SourceDef routedAt(EarshotVec3 position) {
    earshot::SourceDef def = sourceAt(position, EARSHOT_OCCLUSION_MULTI_RAY);
    def.pathing = 1;
    return def;
}

template <class A, class B> double apart(const A& a, const B& b) {
    return std::hypot(double{a.x} - b.x, double{a.y} - b.y, double{a.z} - b.z);
}

#define EXPECT_AT(point, ...) EXPECT_LT(apart(point, EarshotVec3{__VA_ARGS__}), 1e-4)

// A deterministic world with no smoothing and no air absorption, and a listener at the origin.
struct Stage : earshot::World {
    explicit Stage(const EarshotWorldDef& from = deterministic()) : World(from) {
        change([](EarshotSettings& now) {
            now.smoothing_time = 0;
            now.air_absorption = 0;
        });
    }
    ~Stage() { EXPECT_EQ(status(), EARSHOT_OK) << earshot_last_error(); }

    template <class Edit> void change(const Edit& edit) {
        earshot::Settings now = settings();
        edit(now);
        set(now);
    }
    template <class Id, class Edit> void change(Id id, const Edit& edit) {
        auto now = def(id);
        edit(now);
        set(id, now);
    }
    void run(int frames) {
        for (int count = 0; count < frames; ++count) {
            update(frame);
        }
    }
    // Across the X axis.
    EarshotObject addWall(double x, float obstruction = 1) {
        earshot::MaterialDef material;
        material.obstruction = obstruction;
        return addBox({x, -20, -20}, {x + 0.2, 20, 20}, add(material));
    }
    // A sheet across the X axis at x = 2, whose near edge runs up at z = 1. The others are too far
    // to be heard round.
    EarshotObject addScreen() { return addBox({2, -12, -12}, {2, 12, 1}); }
    earshot::Result heard(EarshotSource source) { return result(ear, source); }

    EarshotListener ear = addListener({0, 0, 0});
};
