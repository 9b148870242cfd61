// The glTF reader, for what starts as JSON or GLB does, and the OBJ reader for the rest.
#include "scene/mesh_builder.h"

#include <cmath>
#include <cstdlib>

using namespace earshot::scene;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    const auto parse = bytes.starts_with('{') || bytes.starts_with("glTF") ? parseGltf : parseObj;
    try {
        // In a folder that does not exist, a buffer's URI opens nothing.
        const Mesh mesh = parse(bytes, "no such folder/mesh").mesh;
        if (!std::isfinite(areaOf(mesh)) || mesh.indices.size() != 3 * mesh.faceMaterials.size()) {
            std::abort();
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
