// The glTF reader, for what starts as JSON or GLB does, and the OBJ reader for the rest.
#include "scene/mesh_builder.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

using namespace earshot::scene;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    const auto parse = bytes.starts_with('{') || bytes.starts_with("glTF") ? parseGltf : parseObj;
    try {
        // In a folder that does not exist, a buffer's URI opens nothing.
        const FileMesh mesh = parse(bytes, "no such folder/mesh");
        size_t triangles = 0;
        for (const FileMesh::Run& run : mesh.runs) {
            triangles += run.count;
        }
        const auto isBad = [&](uint32_t index) {
            return index >= mesh.vertices.size() || !std::isfinite(mesh.vertices[index].x) ||
                   !std::isfinite(mesh.vertices[index].y) || !std::isfinite(mesh.vertices[index].z);
        };
        if (mesh.indices.size() != 3 * triangles || std::ranges::any_of(mesh.indices, isBad)) {
            std::abort();
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
