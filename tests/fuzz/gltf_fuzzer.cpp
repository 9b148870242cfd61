// glTF and GLB files, with their meshopt and Draco data.
#include "fuzz/checks.h"
#include "fuzz/mutations.h"
#include "scene/input_limits.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace earshot::fuzz {
namespace {

// A GLB file starts with a header and the first chunk's length and type. Its JSON follows.
constexpr size_t fileLengthAt = 8, jsonLengthAt = 12, jsonAt = 20;

void putLength(std::string& bytes, size_t at, size_t length) {
    const auto word = static_cast<uint32_t>(length);
    std::memcpy(&bytes[at], &word, sizeof word);
}

// Changes the JSON chunk, and mends the two lengths that depend on it.
void mutateJsonChunk(std::string& glb, size_t mostBytes, Random& random) {
    uint32_t length = 0;
    std::memcpy(&length, &glb[jsonLengthAt], sizeof length);
    std::string json = glb.substr(jsonAt, length);
    mutateText(json, mostBytes, random);
    glb.replace(jsonAt, length, json);
    putLength(glb, jsonLengthAt, json.size());
    putLength(glb, fileLengthAt, glb.size());
}

// A few bytes can rightly ask for millions of triangles, by instances or by an accessor of zeros.
// That takes minutes under the sanitizers. Counts over the reader's limit are still tried.
bool hasLargeCount(const std::string& bytes) {
    constexpr std::string_view key = "\"count\"";
    constexpr double mostQuickCount = 5000;
    for (size_t at = bytes.find(key); at != bytes.npos; at = bytes.find(key, at + 1)) {
        const size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
        const double count = std::strtod(&bytes[digit], nullptr);
        if (count > mostQuickCount && count <= scene::limits::meshVertices) {
            return true;
        }
    }
    return false;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    // An input must not open a buffer outside its folder.
    if (bytes.find("..") == bytes.npos && !hasLargeCount(bytes)) {
        checkMeshFile(writeScratch("mesh.glb", bytes));
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    Random random(seed);
    std::string bytes(data, data + size);
    if (!bytes.starts_with("glTF") || size <= jsonAt) {
        mutateText(bytes, most, random);
    } else if (random() % 4 != 0) {
        mutateJsonChunk(bytes, most, random);
    } else if (random() % 2 == 0) {
        mutateBytes(bytes, most);
    } else {
        bytes[size - 1 - random() % (size / 4)] = static_cast<char>(random()); // in the last chunk
    }
    return giveBack(bytes, data, most);
}

} // namespace earshot::fuzz
