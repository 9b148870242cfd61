// OBJ, FBX and STL files, told apart by how they start.
#include "fuzz/checks.h"
#include "fuzz/mutations.h"

namespace earshot::fuzz {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string bytes(data, data + size);
    constexpr size_t stlHeader = 84, stlTriangle = 50;
    const bool isFbx = bytes.starts_with("Kaydara") || bytes.starts_with(';');
    const bool isStl = bytes.starts_with("solid") ||
                       (size > stlHeader && size == stlHeader + stlTriangle * data[stlHeader - 4]);
    checkMeshFile(writeScratch(isFbx ? "mesh.fbx" : isStl ? "mesh.stl" : "mesh.obj", bytes));
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    return mutateAsText(data, size, most, seed);
}

} // namespace earshot::fuzz
