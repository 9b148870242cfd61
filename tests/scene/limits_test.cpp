// The limits on files and options that docs/limits.md lists. Each is passed by one, mostly by a
// small file that claims or expands to much more, while the tool has little memory and CPU time.
#ifndef _WIN32
#include "sanitized.h"
#include "scene/shell.h"

#include <filesystem>

namespace earshot::test {
namespace {

class FileLimits : public testing::Test, protected Shell {
protected:
    void expectRefused(const std::string& arguments, const std::string& cause) {
        // A sanitizer reserves terabytes of addresses. The cap on CPU time only stops a hang.
#ifdef EARSHOT_SANITIZED
        const std::string caps = "ulimit -t 60";
#else
        const std::string caps = "ulimit -t 10 && ulimit -v 500000";
#endif
        const std::vector<std::string> before = folder.names();
        const int code = run(caps + " && $earshot " + arguments);
        EXPECT_TRUE(code == 1 || code == 2) << arguments << " gave " << code;
        EXPECT_TRUE(contains(err, cause)) << arguments;
        EXPECT_EQ(folder.names(), before);
    }
    void expectSceneRefused(const std::string& text, const std::string& cause) {
        folder.write("s.json", text);
        expectRefused("simulate s.json -o out.csv", cause);
    }
    void expectMeshRefused(const std::string& name, const std::string& bytes,
                           const std::string& cause) {
        folder.write(name, bytes);
        expectRefused("info " + name, cause);
    }

    // The zeros that follow `start` take no space on the disk.
    void writeSparse(const std::string& name, uintmax_t size, const std::string& start = "") const {
        std::filesystem::resize_file(folder.write(name, start), size);
    }

    // `count` copies of `pattern`, each with its number in place of a #.
    static std::string repeated(const std::string& pattern, int count) {
        const size_t mark = std::min(pattern.find('#'), pattern.size());
        std::string all;
        for (int number = 1; number <= count; ++number) {
            all.append(pattern, 0, mark);
            if (mark < pattern.size()) {
                all.append(std::to_string(number)).append(pattern, mark + 1);
            }
        }
        return all;
    }

    static std::string littleEndian(uint32_t number, size_t bytes = 4) {
        return {reinterpret_cast<const char*>(&number), bytes};
    }

    // A glTF file whose buffer is the file b.bin, which holds `buffer`.
    std::string gltfOf(const std::string& buffer, const std::string& primitiveKeys,
                       const std::string& accessorKeys) const {
        folder.write("b.bin", buffer);
        return R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "b.bin"}],
            "bufferViews": [{"buffer": 0, "byteLength": )" +
               std::to_string(buffer.size()) + R"(}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, )" +
               primitiveKeys + R"(}]}], "accessors": [{"componentType": 5126, "type": "VEC3", )" +
               accessorKeys + R"(}, {"componentType": 5121, "type": "SCALAR", "count": 3}]})";
    }

    const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
};

TEST_F(FileLimits, ALargeFileIsRefusedUnread) {
    for (const char* name : {"big.json", "big.xml"}) {
        writeSparse(name, (64 << 20) + 1);
    }
    for (const char* name : {"big.glb", "big.recording", "big.sofa"}) {
        writeSparse(name, (1 << 30) + 1);
    }
    const std::string over = ": the file is over the limit of ";
    expectRefused("simulate big.json", "big.json" + over + "64 MB");
    expectSceneRefused(sceneWith("", R"("surface_types": "big.xml")"), "big.xml" + over + "64 MB");
    expectRefused("info big.glb", "big.glb" + over + "1024 MB");
    expectSceneRefused(sceneWith("", R"("recording": "big.recording")"),
                       "big.recording" + over + "1024 MB");
    const std::string gltf = gltfOf("", "", R"("bufferView": 0, "count": 3)");
    writeSparse("b.bin", (1 << 30) + 1);
    expectMeshRefused("m.gltf", gltf, "b.bin" + over + "1024 MB");
    folder.write("s.json", sceneWith("", R"("duration": 1)"));
    expectRefused("render s.json -o out.wav --channels binaural --sofa big.sofa",
                  "big.sofa" + over + "1024 MB");
}

TEST_F(FileLimits, AScene) {
    const std::pair<std::string, const char*> scenes[] = {
        {sceneWith("", R"("duration": 86401)"), "duration: must be from 0 to 86400"},
        {sceneWith("", R"("rate": 10001)"), "rate: must be above 0 and at most 10000"},
        {sceneWith(R"("position": [10000001, 0, 0])"), "position[0]: must be from -10000000 to"},
        {sceneWith(R"("name": ")" + std::string(4097, 'n') + '"'), "the limit is 4096"},
        {sceneWith(R"("occlusion": {"probes": [)" + repeated("[0, 0, 0],", 65) + "]}"),
         "over the limit of 64 probes"},
        {sceneWith("", R"("objects": [)" + repeated("0,", 100'001) + "]"),
         "objects: 100001 entries are over the limit of 100000"},
        {sceneWith("", R"("surface_types": "s.xml")"), "over the limit of 100000 materials"},
        {sceneWith("", R"("objects": [)" + repeated(R"({"mesh": "m.obj"},)", 5001) + "]"),
         "the scene is over the limit of 100000000 triangles"}};
    folder.write("s.xml", "<a>" + repeated(R"(<SurfaceType name="#"/>)", 100'001) + "</a>");
    folder.write("m.obj", corners + repeated("f 1 2 3\n", 20'000));
    for (const auto& [text, cause] : scenes) {
        expectSceneRefused(text, cause);
    }
}

TEST_F(FileLimits, ARecording) {
    const std::string start = "earshot recording 1\nadd 0 settings\n";
    folder.write("r", start + "update 0\nupdate 86400\nupdate 1\nend");
    expectSceneRefused(sceneWith("", R"("recording": "r")"), "over the limit of 86400 seconds");

    folder.write("r", start + "add 1 volume\n" + repeated("add # listener\n", 10).substr(15) +
                          "update 0\nend");
    expectSceneRefused(R"({"recording": "r", "sources": [], "listeners": [)" +
                           repeated(R"({"track": #},)", 10).substr(13) + "]}",
                       "listener limit of 8");
}

TEST_F(FileLimits, AnObjFile) {
    expectMeshRefused("m.obj", corners + repeated("usemtl m#\nf 1 2 3\n", 65'536),
                      "over the limit of 65535 materials");
    expectMeshRefused("m.obj", "v 10000001 0 0\n" + corners + "f 1 2 3\n",
                      "a vertex is over the limit of 10000000 m");
    // The corners go along a line, but for one that cuts into the face and one that is its tip.
    expectMeshRefused("m.obj",
                      repeated("v # 0 0\n", 4095) + "v 2000 2000 0\nv 1 9000 0\nf" +
                          repeated(" #", 4097),
                      "over the limit of 4096 corners in a concave face");
}

TEST_F(FileLimits, AGltfFile) {
    expectMeshRefused("m.gltf", gltfOf("", "", R"("bufferView": 0, "count": 60000001)"),
                      "count: must be from 0 to 60000000");
    expectMeshRefused("m.gltf", gltfOf("", "", R"("count": 1333334)"),
                      "count: must be from 0 to 1333333");
}

// Draco keeps counts of its own, which need not agree with the accessors' count of 3.
TEST_F(FileLimits, DracoData) {
    using namespace std::literals;
    const auto varint = [](uint32_t number) {
        std::string bytes;
        for (; number > 127; number /= 128) {
            bytes += static_cast<char>(128 + number % 128);
        }
        return bytes + static_cast<char>(number);
    };
    const auto refused = [&](const std::string& stream, const char* cause) {
        const char* keys = R"("extensions": {"KHR_draco_mesh_compression":
                               {"bufferView": 0, "attributes": {"POSITION": 0}}})";
        expectMeshRefused("m.gltf", gltfOf("DRACO\2\2\1" + stream, keys, R"("count": 3)"), cause);
    };
    // The Edgebreaker method, with no metadata and with some that is empty.
    const std::string counts =
        varint(10'000'000) + varint(20'000'001) + '\0' + varint(20'000'001) + '\0';
    refused("\1\0\0\0"s + counts, "over the limit of 20000000 triangles");
    refused("\1\0\x80\0\0\0\0"s + counts, "over the limit of 20000000 triangles");
    // The sequential method.
    refused("\0\0\0"s + varint(20'000'001) + varint(3), "over the limit of 20000000 triangles");
    refused("\0\0\0"s + varint(1) + varint(60'000'001), "over the limit of 60000000 vertices");
}

TEST_F(FileLimits, AnFbxFileThatPlacesOneMeshManyTimes) {
    const std::string text =
        "; FBX\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
        "Geometry: 9999, \"Geometry::\", \"Mesh\" {\nVertices: *9 { a: 0,0,0,1,0,0,0,1,0 }\n"
        "PolygonVertexIndex: *60000 { a: " +
        repeated("0,1,-3,", 19'999) + "0,1,-3 }\n}\n" +
        repeated("Model: #, \"Model::Tree\", \"Mesh\" {\n}\n", 1001) + "}\nConnections: {\n" +
        repeated("C: \"OO\", #, 0\n", 1001) + repeated("C: \"OO\", 9999, #\n", 1001) + "}\n";
    expectMeshRefused("m.fbx", text, "over the limit of 20000000 triangles");
}

TEST_F(FileLimits, ASoundFile) {
    // A mono WAV file with one byte for each frame.
    const auto writeWav = [&](uint32_t rate, uint32_t frames) {
        const std::string header = "RIFF" + littleEndian(36 + frames) + "WAVEfmt " +
                                   littleEndian(16) + littleEndian(1, 2) + littleEndian(1, 2) +
                                   littleEndian(rate) + littleEndian(rate) + littleEndian(1, 2) +
                                   littleEndian(8, 2) + "data" + littleEndian(frames);
        writeSparse("a.wav", header.size() + frames, header);
    };
    folder.write("s.json", sceneWith(R"("sound": "a.wav")", R"("duration": 86400)"));
    for (const uint32_t rate : {999, 768'001}) {
        writeWav(rate, 2);
        expectRefused("render s.json -o out.wav", "must be from 1,000 to 768,000");
    }
    // At 24 kHz each frame becomes two.
    for (const auto& [rate, frames] : {std::pair(24'000, 1 << 27), {48'000, 1 << 28}}) {
        writeWav(rate, frames + 1);
        expectRefused("render s.json -o out.wav", "the limit is 268 million frames");
    }
    // Only the part that is played counts.
    EXPECT_EQ(run("$earshot render s.json -o out.wav --stem dry --duration 0.01"), 0) << err;
}

TEST_F(FileLimits, TheToolsOptions) {
    folder.write("s.json", sceneWith("", R"("duration": 1)"));
    const std::pair<const char*, const char*> commands[] = {
        {"simulate s.json --threads 65", "from 1 to 64"},
        {"render s.json -o out.wav --duration 86401", "from 0 to 86400"},
        {"render s.json -o out.wav --block 1048577", "from 1 to 1048576"},
        {"map s.json -o out.png --size 64x4097", "from 64 to 4096"},
        {"plot s.json -o out.png --width 4097", "from 640 to 4096"}};
    for (const auto& [command, cause] : commands) {
        expectRefused(command, cause);
    }
}

} // namespace
} // namespace earshot::test
#endif
