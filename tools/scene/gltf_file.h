// A glTF 2 file's JSON and the numbers in its buffers, each checked against its bounds.
// tinygltf refuses a meshopt GLB until its JSON is rewritten, so the chunks are found here.
#pragma once

#include "scene/json.h"

#include <map>
#include <optional>

namespace earshot::scene {

class GltfFile {
public:
    GltfFile(std::string bytes, const std::string& path);

    JsonNode root() const { return document_.root(); }
    // One of the top-level lists, and the entry of it that `index` names.
    const std::vector<JsonNode>& list(const std::string& name);
    size_t indexIn(const std::string& name, JsonNode index);
    JsonNode entry(const std::string& name, JsonNode index) {
        return list(name)[indexIn(name, index)];
    }

    // Of the accessor that `index` names, whose elements must have `width` numbers.
    size_t count(JsonNode index);
    std::vector<float> floats(JsonNode index, size_t width);
    std::vector<uint32_t> indices(JsonNode index);
    // The bytes of the buffer view that `index` names, decompressed if they are meshopt's.
    std::string_view view(JsonNode index);

private:
    std::string takeJson(std::string bytes, const std::string& path);
    std::string_view bytesIn(JsonNode range);
    template <typename Number> std::vector<Number> numbers(JsonNode accessor, size_t width);

    std::optional<std::string> binaryChunk_;
    JsonDocument document_;
    std::map<std::string, std::vector<JsonNode>> lists_;
    std::map<size_t, std::string> buffers_, decodedViews_;
};

// A primitive of KHR_draco_mesh_compression.
struct DracoPrimitive {
    std::vector<uint32_t> indices;
    std::map<std::string, std::vector<float>> attributes; // those that place a vertex
};
DracoPrimitive decodeDraco(GltfFile& file, JsonNode extension);

// What the Draco data says that it holds, read without decoding it. Both are 0 if it is damaged, or
// is not of the version that glTF prescribes.
struct DracoCounts {
    uint32_t triangles = 0, vertices = 0;
};
DracoCounts countDraco(GltfFile& file, JsonNode extension);

// The view that an EXT_meshopt_compression object stands for.
std::string decodeMeshopt(std::string_view bytes, JsonNode extension);

} // namespace earshot::scene
