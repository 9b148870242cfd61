#include "scene/mesh_file.h"
#include "scene/support.h"

namespace earshot::test {
namespace {

using namespace scene;

Mesh meshFrom(const std::string& name, const std::string& bytes, const MeshFrame& frame = {},
              const Warn& warn = {}) {
    return loadMesh(Folder().write(name, bytes), frame, warn);
}

std::string objRefusal(const std::string& text) {
    return errorOf([&] { meshFrom("m.obj", text); });
}

TEST(Obj, KeepsExactCoordinatesAndFaceOrder) {
    const Mesh mesh = meshFrom(
        "M.OBJ",
        "\xEF\xBB\xBFv 0.1 1234.567891 -7e-3\r\nv +1 0 0 1 0.5 0.5\rv\t0 1 \\\r\n 0 # top\n"
        "mtllib gone.mtl\nvt 0 0\nf 1 2 3\nusemtl Material #25\nf 3/1 2/1/1 1//1\nusemtl "
        "B\xE9ton\nf -1 -3 -2\nusemtl unused\nusemtl Material #25 # again\nl 1 2\nf 2 3 1");
    EXPECT_EQ(mesh.vertices,
              (std::vector{0.1F, 1234.567891F, -7e-3F, 1.F, 0.F, 0.F, 0.F, 1.F, 0.F}));
    EXPECT_EQ(mesh.indices, (std::vector<uint32_t>{0, 1, 2, 2, 1, 0, 2, 0, 1, 1, 2, 0}));
    EXPECT_EQ(mesh.materials, (std::vector<std::string>{"", "Material #25", "Béton"}));
    EXPECT_EQ(mesh.faceMaterials, (std::vector<uint16_t>{0, 1, 2, 1}));
}

TEST(Obj, AConcaveWallKeepsItsDoorwayOpen) {
    const std::string corners =
        "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nf";
    for (int start = 0; start < 16; ++start) {
        std::string text = corners;
        for (int i = 0; i < 8; ++i) {
            text.append(" ").append(std::to_string(1 + (start + (start < 8 ? i : -i)) % 8));
        }
        EXPECT_DOUBLE_EQ(areaOf(meshFrom("m.obj", text)), 4 * 3 - 1 * 2) << start;
    }
}

TEST(Obj, AWallKeepsAWindowThatABridgeLeadsTo) {
    const Mesh mesh = meshFrom("m.obj", "v 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nv 1 1 0\nv 1 2 0\nv 3 "
                                        "2 0\nv 3 1 0\nf 1 2 3 4 1 5 6 7 8 5");
    EXPECT_DOUBLE_EQ(areaOf(mesh), 4 * 3 - 2 * 1);
}

TEST(Obj, NamesMistakes) {
    const std::string three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2 4"), "m.obj:4:7: the face uses vertex 4"));
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2"), "at least 3 vertices"));
    EXPECT_TRUE(contains(objRefusal(three + "surf 0 1 0 1 1 2 3"), "free-form surfaces"));
    EXPECT_TRUE(contains(objRefusal(three), "holds no triangles"));
    EXPECT_TRUE(contains(objRefusal("v 0,5 1 2"), "decimal points, not commas"));
    EXPECT_TRUE(contains(objRefusal("v 0 nan 2"), R"("nan" is not a number)"));
    EXPECT_TRUE(contains(objRefusal("v 0 1"), "needs 3 numbers"));
    EXPECT_TRUE(contains(objRefusal("version https://git-lfs.github.com/spec/v1"), "Git LFS"));
    EXPECT_TRUE(contains(errorOf([] { loadMesh("level.blend"); }), R"(".blend" cannot be read)"));
}

TEST(MeshFile, TakesUnitsAndAnUpAxis) {
    const Mesh mesh =
        meshFrom("m.obj", "v 0 0 0\nv 100 0 0\nv 0 200 300\nf 1 2 3", {0.01, EARSHOT_UP_Z});
    EXPECT_TRUE(isNear(boundsOf(mesh).min, {0, 0, -2}));
    EXPECT_TRUE(isNear(boundsOf(mesh).max, {1, 3, 0}));
}

TEST(MeshFile, WarnsOfUndeclaredCentimetres) {
    std::string warning;
    const Warn warn = [&](const std::string& message) { warning = message; };
    const std::string room = "v 0 0 0\nv 500 0 0\nv 0 250 400\nf 1 2 3";
    meshFrom("town.obj", "v 0 0 0\nv 4000 0 0\nv 0 30 4000\nf 1 2 3", {}, warn);
    meshFrom("hill.obj", room, {1, {}}, warn);
    EXPECT_EQ(warning, "");
    meshFrom("room.obj", room, {}, warn);
    EXPECT_TRUE(contains(warning, "room.obj measures 500 x 250 x 400 m. If it is in centimetres"));
}

// In inches with Z up, as 3ds Max exports.
constexpr const char* fbxSheet = R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "", 2
  P: "FrontAxis", "int", "Integer", "", 1
  P: "FrontAxisSign", "int", "Integer", "", -1
  P: "UnitScaleFactor", "double", "Number", "", 2.54
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0, 100,0,0, 100,0,200, 0,0,200 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 { LayerElement: {
      Type: "LayerElementMaterial"
      TypedIndex: 0
    } }
  }
  Model: 2, "Model::Wall", "Mesh" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A", 0, 50, 0
  } }
  Material: 3, "Material::Plaster", "" { ShadingModel: "phong"
  }
}
Connections: {
  C: "OO", 2, 0
  C: "OO", 1, 2
  C: "OO", 3, 2
}
)";

TEST(Fbx, FollowsItsOwnUnitsAndAxesUnlessTheSceneOverridesThem) {
    const Mesh mesh = meshFrom("m.FBX", fbxSheet);
    EXPECT_TRUE(isNear(boundsOf(mesh).min, {0, 0, -1.27}));
    EXPECT_TRUE(isNear(boundsOf(mesh).max, {2.54, 5.08, -1.27}));
    EXPECT_EQ(mesh.materials, std::vector<std::string>{"Plaster"});
    EXPECT_TRUE(
        isNear(boundsOf(meshFrom("m.fbx", fbxSheet, {1, EARSHOT_UP_Y})).max, {100, 50, 200}));
    EXPECT_TRUE(contains(errorOf([] { meshFrom("m.fbx", "Kaydara FBX Binary"); }),
                         "m.fbx: cannot be read"));
}

TEST(Stl, IsReadOnlyWhenWhole) {
    const std::string facet = "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 "
                              "0\nvertex 0 3 0\nendloop\nendfacet\n";
    const Mesh mesh = meshFrom("m.stl", facet + "endsolid s\n");
    EXPECT_DOUBLE_EQ(areaOf(mesh), 3);
    EXPECT_EQ(mesh.materials, std::vector<std::string>{""});
    EXPECT_TRUE(contains(errorOf([&] { meshFrom("m.stl", facet); }), "cut short"));
}

} // namespace
} // namespace earshot::test
