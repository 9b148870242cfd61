#include "fuzz/checks.h"

#include "scene/recording.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

namespace earshot::fuzz {
namespace {

void checkMesh(const scene::Mesh& mesh) {
    const size_t triangles = mesh.indices.size() / 3;
    const auto allBelow = [](const auto& indices, size_t count) {
        return std::ranges::all_of(indices, [&](size_t index) { return index < count; });
    };
    require(triangles > 0 && mesh.indices.size() == 3 * triangles, "a mesh has whole triangles");
    require(allBelow(mesh.indices, mesh.vertices.size() / 3), "every corner is a vertex");
    require(std::ranges::all_of(mesh.vertices, [](float value) { return std::isfinite(value); }),
            "every vertex is finite");
    require(mesh.faceMaterials.size() == triangles &&
                allBelow(mesh.faceMaterials, mesh.materials.size()),
            "every triangle has a material");
    require(mesh.faceNodes.size() == triangles && allBelow(mesh.faceNodes, mesh.nodes->size()),
            "every triangle has a node");
    for (const scene::Vec3 point : {mesh.origin, mesh.pivot}) {
        require(std::isfinite(point.x + point.y + point.z), "the origin and the pivot are finite");
    }
}

} // namespace

void require(bool holds, const char* promise) {
    if (!holds) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::abort();
    }
}

bool accepts(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const scene::Error& error) {
        require(*error.what() != '\0', "a refusal gives its cause");
        return false;
    }
}

std::string scratchPath(const std::string& name) {
    // libFuzzer exits without running destructors, so scripts/fuzz removes the folder.
    static const std::filesystem::path folder = [] {
        auto path = std::filesystem::temp_directory_path() /
                    ("fuzz-" + std::to_string(std::random_device()()));
        std::filesystem::create_directory(path);
        return path;
    }();
    return (folder / name).string();
}

std::string writeScratch(const std::string& name, std::string_view bytes) {
    std::string path = scratchPath(name);
    std::filesystem::remove(path); // some file systems flush a file that is overwritten
    require((std::ofstream(path, std::ios::binary) << bytes).good(), "the input can be written");
    return path;
}

const std::string& levelMesh() {
    static const std::string name = [] {
        writeScratch("level.obj", "v 1 0 -1\nv 1 2 -1\nv 1 2 1\nv 1 0 1\nv 3 0 1\n"
                                  "o Tent\nusemtl canvas\nf 1 2 3 4\n"
                                  "g Flap\nusemtl cloth\nf 3 4 5\n");
        return "level.obj";
    }();
    return name;
}

void checkMeshFile(const std::string& path) {
    const scene::Warn warn = [](const std::string&) {};
    accepts([&] {
        const scene::MeshFile file(path, {});
        file.warnOfSize(warn);
        scene::MeshPart part;
        accepts([&] {
            const scene::Mesh whole = file.take({}, warn);
            checkMesh(whole);
            part.nodes = {whole.nodes->back().name};
            part.excludeNodes = {whole.nodes->front().name + "/*"};
        });
        // The file's own names serve as patterns, so the fuzzer varies both.
        accepts([&] { checkMesh(file.take(part, warn)); });
        part.pivotAtNode = true;
        checkMesh(file.take(part, warn));
    });
}

bool mapsMuchAir(const scene::Scene& scene) {
    if (scene.recording) {
        // The recording's fuzzer gives its scenes a small volume.
        return !scene.recordedVolume.life->revisions.empty();
    }
    return scene.volume.voxelSize || std::ranges::any_of(scene.sources, &scene::Source::isRouted);
}

void checkResults(const scene::Player& player) {
    std::vector<EarshotResult> results;
    for (size_t listener = 0; listener < player.listeners().size(); ++listener) {
        player.getResults(listener, results);
        for (const EarshotResult& result : results) {
            for (size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
                require(std::isfinite(result.dry[band]) && std::isfinite(result.wet[band]),
                        "every gain is finite");
            }
        }
    }
}

} // namespace earshot::fuzz
