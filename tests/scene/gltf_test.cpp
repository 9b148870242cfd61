#include "scene/mesh_file.h"
#include "scene/support.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

namespace earshot::test {
namespace {

using namespace scene;

template <typename Number> std::string bytesOf(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

// A file whose accessor 0 is a 2 x 3 rectangle in strip order, and whose mesh 0 draws it.
class Gltf : public testing::Test {
protected:
    Gltf() { add<float>({0, 0, 0, 2, 0, 0, 0, 3, 0, 2, 3, 0}, "VEC3", 4); }

    // Appends to the buffer, and returns the keys of its range.
    std::string store(const std::string& bytes) {
        buffer_ += bytes;
        return R"("buffer": 0, "byteOffset": )" + std::to_string(buffer_.size() - bytes.size()) +
               R"(, "byteLength": )" + std::to_string(bytes.size());
    }

    // A view, and an accessor with the same index.
    void add(const std::string& view, int component, const std::string& type, size_t count,
             const std::string& keys = "") {
        views_ += "{" + view + "},";
        accessors_ += R"({"bufferView": )" + std::to_string(added_++) + R"(, "componentType": )" +
                      std::to_string(component) + R"(, "type": ")" + type + R"(", "count": )" +
                      std::to_string(count) + "," + keys + "},";
    }

    template <typename Number>
    void add(const std::vector<Number>& numbers, const std::string& type, size_t count,
             const std::string& keys = "") {
        add(store(bytesOf(numbers)),
            sizeof(Number) == 4   ? 5126
            : sizeof(Number) == 2 ? 5122
                                  : 5121,
            type, count, keys);
    }

    std::string json(const std::string& uri) const {
        return R"({"asset": {"version": "2.0"}, "buffers": [{)" + uri + R"(}], "bufferViews": [)" +
               views_ + R"(], "accessors": [)" + accessors_ + R"(], "meshes": [{"primitives": [{)" +
               primitive + R"(}]}], "nodes": [)" + nodes + "], " + extra + "}";
    }

    std::string glb() const {
        const auto chunk = [](const std::string& type, const std::string& bytes) {
            return bytesOf<uint32_t>({static_cast<uint32_t>(bytes.size())}) + type + bytes;
        };
        const std::string chunks = chunk("JSON", json("")) + chunk({'B', 'I', 'N', '\0'}, buffer_);
        return "glTF" + bytesOf<uint32_t>({2, static_cast<uint32_t>(12 + chunks.size())}) + chunks;
    }

    Mesh load() const { return loadMesh(folder.write("m.glb", glb())); }
    std::string refusal() const {
        return errorOf([&] { load(); });
    }
    const std::string& buffer() const { return buffer_; }

    Folder folder;
    std::string primitive = R"("attributes": {"POSITION": 0}, "mode": 5)";
    std::string nodes = R"({"mesh": 0})";
    std::string extra;

private:
    std::string buffer_, views_, accessors_;
    size_t added_ = 0;
};

// The sum of the triangles' areas as seen from +Z, where a back counts as negative.
double frontArea(const Mesh& mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](size_t k) { return &mesh.vertices[3 * mesh.indices[i + k]]; };
        const float *a = corner(0), *b = corner(1), *c = corner(2);
        area += ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

TEST_F(Gltf, StripsFansAndMirrorsKeepTheirFronts) {
    EXPECT_EQ(frontArea(load()), 6);
    nodes = R"({"mesh": 0, "scale": [-1, 1, 1]})";
    EXPECT_EQ(frontArea(load()), 6);
    add<uint8_t>({0, 1, 3, 2}, "SCALAR", 4);
    primitive = R"("attributes": {"POSITION": 0}, "indices": 1, "mode": 6)";
    EXPECT_EQ(frontArea(load()), 6);
}

TEST_F(Gltf, PlacesOnlyTheDefaultScenesNodes) {
    nodes = R"({"mesh": 0}, {"children": [2], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,0,5,1]},
               {"mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0, 1, 0]})";
    extra = R"("scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [1]}])";
    EXPECT_TRUE(isNear(boundsOf(load()).min, {-2, -6, 5}));
    EXPECT_TRUE(isNear(boundsOf(load()).max, {2, 0, 5}));
}

TEST_F(Gltf, KeepsItsShapeAtASurveyCoordinate) {
    nodes = R"({"mesh": 0, "translation": [5400000.1, 0, 0], "scale": [0.1, 1, 1]})";
    EXPECT_TRUE(isNear(boundsOf(load()).max, {5400000.3, 3, 0}));
    EXPECT_NEAR(areaOf(load()), 0.6, 1e-6);
}

TEST_F(Gltf, TakesOnlyTheFinestLevelOfDetail) {
    nodes = R"({"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}},
               {"mesh": 0, "name": "Far", "scale": [2, 2, 2]})";
    for (const char* scenes : {"", R"("scenes": [{"nodes": [0]}])"}) {
        extra = scenes;
        std::string warning;
        const Mesh mesh = loadMesh(folder.write("m.glb", glb()), {},
                                   [&](const std::string& message) { warning = message; });
        EXPECT_EQ(areaOf(mesh), 6);
        EXPECT_TRUE(contains(warning, R"(skipped coarser levels of detail: "Far")"));
    }
}

TEST_F(Gltf, SkipsAHullButNotWhatHangsFromIt) {
    nodes = R"({"mesh": 0, "name": "Floor"}, {"mesh": 0, "name": "Fence-colonly", "children": [2]},
               {"mesh": 0, "name": "Sign"})";
    EXPECT_EQ(load().faceNodes, (std::vector<uint32_t>{0, 0, 2, 2}));
    nodes = R"({"mesh": 0}, {"name": "Yard_NavMesh", "children": [2]}, {"mesh": 0})";
    EXPECT_EQ(areaOf(load()), 2 * 6);
}

TEST_F(Gltf, FindsItsBufferAndNeedsNoTexture) {
    primitive += R"(, "material": 0)";
    extra =
        R"("materials": [{"name": "Tür"}], "images": [{"uri": "gone.png"}], "extensionsRequired": ["KHR_texture_basisu"])";
    folder.write("a b+100%.bin", buffer());
    const Mesh mesh = loadMesh(folder.write("m.gltf", json(R"("uri": "A%20b+100%.bin")")));
    EXPECT_EQ(mesh.materials, std::vector<std::string>{"Tür"});
    const std::string embedded =
        R"("uri": "data:application/octet-stream;base64,)"
        "AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAQEAAAAAAAAAAQAAAQEAAAAAA\"";
    EXPECT_EQ(loadMesh(folder.write("e.gltf", json(embedded))).vertices, mesh.vertices);
}

TEST_F(Gltf, ReadsQuantisedAndSparsePositions) {
    add(store(bytesOf<int16_t>({0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9})) +
            R"(, "byteStride": 8)",
        5122, "VEC3", 3, R"("normalized": true)");
    primitive = R"("attributes": {"POSITION": 1})";
    EXPECT_EQ(load().vertices, (std::vector<float>{0, 0, 0, 1, 0, 0, 0, -1, 0}));
    add<uint8_t>({2}, "SCALAR", 1);
    add<float>(
        {0, 0, 0, 1, 0, 0, 9, 9, 9}, "VEC3", 3,
        R"("sparse": {"count": 1, "indices": {"bufferView": 2, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 24}})");
    primitive = R"("attributes": {"POSITION": 3})";
    EXPECT_EQ(load().vertices, (std::vector<float>{0, 0, 0, 1, 0, 0, 0, 3, 0}));
}

TEST_F(Gltf, PlacesInstancesWithinTheirNode) {
    add<float>({0, 0, 0, 10, 0, 1}, "VEC3", 2);
    nodes =
        R"({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}})";
    EXPECT_EQ(areaOf(load()), 2 * 4 * 6);
    EXPECT_TRUE(isNear(boundsOf(load()).max, {24, 6, 2}));
}

TEST_F(Gltf, AppliesMorphWeightsAndSkins) {
    add<uint8_t>(std::vector<uint8_t>(16, 0), "VEC4", 4);
    add<float>(std::vector<float>(16, 0.25F), "VEC4", 4);
    primitive =
        R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "mode": 5, "targets": [{"POSITION": 0}])";
    nodes =
        R"({"mesh": 0, "weights": [0.5], "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 0, 7]})";
    extra = R"("skins": [{"joints": [1]}])";
    EXPECT_TRUE(isNear(boundsOf(load()).max, {3, 4.5, 7}));
}

TEST_F(Gltf, DeformingOneNodeLeavesTheNextThatSharesItsPositions) {
    add<uint8_t>(std::vector<uint8_t>(16, 0), "VEC4", 4);
    add<float>(std::vector<float>(16, 0.25F), "VEC4", 4);
    primitive = R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "mode": 5,
                   "targets": [{"POSITION": 0}])";
    nodes = R"({"mesh": 0}, {"mesh": 0, "weights": [1]}, {"mesh": 0},
               {"mesh": 0, "skin": 0}, {"mesh": 0}, {"scale": [3, 1, 1]})";
    extra = R"("skins": [{"joints": [5]}])";
    EXPECT_EQ(frontArea(load()), 6 + 24 + 6 + 18 + 6);
}

TEST_F(Gltf, DecodesMeshopt) {
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 12));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), buffer().data(), 4, 12));
    const auto view = [&](const std::string& bytes) {
        return R"("buffer": 1, "extensions": {"EXT_meshopt_compression": {"mode": "ATTRIBUTES", "count": 4, "byteStride": 12, )" +
               store(bytes) + "}}";
    };
    add(view(bytesOf(packed)), 5126, "VEC3", 4);
    add(view(bytesOf(packed).substr(0, 20)), 5126, "VEC3", 4);
    primitive = R"("attributes": {"POSITION": 1}, "mode": 5)";
    EXPECT_EQ(frontArea(load()), 6);
    primitive = R"("attributes": {"POSITION": 2})";
    EXPECT_TRUE(contains(refusal(), "the meshopt data is damaged"));
    packed[0] = 0xAD;
    add(view(bytesOf(packed)), 5126, "VEC3", 4);
    primitive = R"("attributes": {"POSITION": 3})";
    EXPECT_TRUE(contains(refusal(), "version 13 of meshopt's vertex codec"));
    EXPECT_TRUE(contains(refusal(), "Export it with `gltfpack -cc`"));
}

TEST_F(Gltf, DecodesDraco) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    const int position =
        builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const float corners[] = {0, 0, 0, 5, 0, 0, 0, 4, 0};
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), corners, corners + 3,
                                      corners + 6);
    draco::EncoderBuffer packed;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
    add(store({packed.data(), packed.size()}), 5126, "VEC3", 3);
    const std::string start =
        R"("attributes": {"POSITION": 1}, "extensions": {"KHR_draco_mesh_compression": {"attributes": {"POSITION": 0}, "bufferView": )";
    primitive = start + "1}}";
    EXPECT_EQ(frontArea(load()), 10);
    primitive = start + "0}}";
    EXPECT_TRUE(contains(refusal(), "the Draco data cannot be read"));
}

TEST_F(Gltf, RefusesDamageByName) {
    EXPECT_TRUE(contains(errorOf([&] { loadMesh(folder.write("cut.glb", glb().substr(0, 99))); }),
                         "cut.glb: the file is cut short"));
    EXPECT_TRUE(
        contains(errorOf([&] { loadMesh(folder.write("m.gltf", json(R"("uri": "gone.bin")"))); }),
                 "gone.bin: cannot be read"));
    add<float>({0, 0, 0}, "VEC3", 3);
    add<uint8_t>({0, 1, 4}, "SCALAR", 3);
    primitive = R"("attributes": {"POSITION": 1})";
    EXPECT_TRUE(contains(refusal(), "accessors[1]: runs past the end"));
    primitive = R"("attributes": {"POSITION": 0}, "indices": 2)";
    EXPECT_TRUE(contains(refusal(), "uses vertex 4 of only 4"));
    primitive = R"("attributes": {"POSITION": 3})";
    EXPECT_TRUE(contains(refusal(), "there is no accessors[3]"));
    nodes = R"({"children": [0]})";
    extra = R"("scenes": [{"nodes": [0]}])";
    EXPECT_TRUE(contains(refusal(), "its own ancestor"));
    extra = R"("extensionsRequired": ["EXT_mesh_nurbs"])";
    EXPECT_TRUE(contains(refusal(), R"(needs the extension "EXT_mesh_nurbs")"));
}

TEST_F(Gltf, RefusesTooManyInstancesBeforeBuildingAny) {
    add(store(""), 5126, "VEC3", 10'000'001);
    nodes =
        R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})";
    EXPECT_TRUE(contains(refusal(), "over the limit of 20000000 triangles"));
}

} // namespace
} // namespace earshot::test
