#pragma once

#include "scene/error.h"

#include <earshot/world.h>
#include <functional>
#include <gtest/gtest.h>
#include <memory>
#include <string>
#include <vector>

namespace earshot::test {

inline const std::string everyKeyScene = EARSHOT_SOURCE_DIR "/tests/compat/scene_v1.json";
// The keys that came after it.
inline const std::string reflectionsScene =
    EARSHOT_SOURCE_DIR "/tests/compat/scene_v1_reflections.json";
inline const std::string laterKeysScene =
    EARSHOT_SOURCE_DIR "/tests/compat/scene_v1_additions.json";
inline const std::string partsScene = EARSHOT_SOURCE_DIR "/tests/compat/scene_v1_parts.json";
inline const std::string recordedScene = EARSHOT_SOURCE_DIR "/tests/compat/scene_v1_recorded.json";
inline const std::string revisedScene = EARSHOT_SOURCE_DIR "/tests/compat/scene_v1_revised.json";

// A temporary folder.
class Folder {
public:
    Folder();
    ~Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    std::string path(const std::string& name) const { return root_ + "/" + name; }
    // Returns its path.
    std::string write(const std::string& name, const std::string& bytes) const;
    std::string read(const std::string& name) const;
    // Of everything in it, at any depth, in order.
    std::vector<std::string> names() const;

private:
    std::string root_;
};

using OwnedWorld = std::unique_ptr<EarshotWorld, void (*)(EarshotWorld*)>;
OwnedWorld deterministicWorld(float unitsPerMetre, int32_t up, int32_t handedness);

// The message of the scene::Error that `work` throws.
std::string errorOf(const std::function<void()>& work);
testing::AssertionResult contains(const std::string& text, const std::string& part);
testing::AssertionResult isNear(EarshotVec3 got, EarshotVec3 wanted, double tolerance = 1e-6);

// A scene with a listener at the origin, one source with these keys, and these further keys.
std::string sceneWith(const std::string& sourceKeys, const std::string& sceneKeys = "");
// A recording of 1 s, in which a tone is heard from 2 m by "first", and from 0.5 s on from 4 m by
// "second". The source "late" is made at 1 s. Returns the scene's path.
std::string writeRespawn(const Folder& folder);

} // namespace earshot::test
