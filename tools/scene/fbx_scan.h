// A scan of an FBX file before Assimp reads it. It keeps the details that Assimp drops, and refuses
// nesting that would overflow Assimp's stack.
#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace earshot::scene {

struct FbxModel {
    bool isLodGroup = false;
    glm::dvec3 translation{0}; // which Assimp rounds to floats
};

// Lists the file's models, and writes each one's index over the "Model" before its name, where
// Assimp leaves it. Throws Error for nesting past the limit or an array that states an impossible
// length, and leaves other damage to Assimp.
std::vector<FbxModel> tagFbxModels(std::string& bytes, const std::string& path);

// Takes the tag off the front of a node's name, and returns its model, if it has one.
const FbxModel* takeFbxTag(std::string_view& name, const std::vector<FbxModel>& models);

} // namespace earshot::scene
