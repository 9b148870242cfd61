#include "scene/mesh_file.h"
#include "scene/support.h"

#include <algorithm>
#include <cmath>
#include <random>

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

// A wall 12 m by 4 m as one face, with doorways along its foot and a window that a bridge leads
// to. Its corners are repeated at random, it starts anywhere, and it may lean.
struct RandomWall {
    explicit RandomWall(unsigned seed) {
        std::mt19937 random(seed);
        std::vector<std::array<double, 2>> ring;
        for (int x = 0; x < 12; ++x) {
            const auto height = static_cast<double>(random() % 3);
            ring.insert(ring.end(), {{x + 0.0, height}, {x + 1.0, height}});
            area -= height;
        }
        ring.insert(ring.end(), {{12, 4}, {0, 4}});
        if (random() % 2 == 0) {
            ring.insert(ring.end(), {{2, 3.5}, {4, 3.5}, {4, 3}, {2, 3}, {2, 3.5}, {0, 4}});
            area -= 1;
        }
        std::rotate(ring.begin(), ring.begin() + random() % ring.size(), ring.end());
        if (random() % 2 == 0) {
            std::reverse(ring.begin(), ring.end());
        }
        const double angle = random() % 2 == 0 ? 0 : static_cast<double>(random() % 628) / 100;
        const double c = std::cos(angle), s = std::sin(angle);
        std::string face = "f";
        int count = 0;
        for (const auto [x, y] : ring) {
            for (auto copies = 1 + random() % 5 / 3 * (1 + random() % 2); copies > 0; --copies) {
                obj += "v";
                for (const double value :
                     {c * x - s * y, (s * x + c * y) * c, (s * x + c * y) * s}) {
                    obj.append(" ").append(std::to_string(value));
                }
                obj += "\n";
                face.append(" ").append(std::to_string(++count));
            }
        }
        obj += face;
    }

    std::string obj;
    double area = 12 * 4;
};

TEST(Obj, AConcaveWallKeepsItsOpeningsWhateverCornersRepeat) {
    const Folder folder;
    for (unsigned seed = 0; seed < 300; ++seed) {
        const RandomWall wall(seed);
        EXPECT_NEAR(areaOf(loadMesh(folder.write("m.obj", wall.obj))), wall.area, 1e-3) << seed;
    }
}

TEST(Obj, TakesPaddingAndAnyWrappedStatement) {
    using namespace std::literals;
    const std::string three = "v 0 0 0\nv 2 0 0\nv 0 3 0\n";
    for (const std::string& rest :
         {"f 1 2 3\0"s, "f 1 2 3\n\0\0\0\0"s, "f 1 2 3\r\n\x1A"s, "f \\ \r\n1 2\\\n3"s,
          "l 1 \\\n2 \\\n3\nvt 0 \\\n1\nvn 0 0\\\r1\nf 1 2 3"s, "# a \\\n1 b\nf 1 2 3 # c"s,
          "# C:\\maps\\\nf 1 2 3"s, "mtllib maps\\\nf 1 2 3"s, "f 1 2 3 \\\n# end"s}) {
        EXPECT_EQ(areaOf(meshFrom("m.obj", three + rest)), 3) << rest;
    }
    const Mesh mesh = meshFrom("m.obj", three + "g \\\nFront door\nusemtl \\\nOak\nf 1 2 3");
    EXPECT_EQ(mesh.materials, std::vector<std::string>{"Oak"});
    EXPECT_EQ(mesh.nodes->at(0).name, "Front door");
}

TEST(Obj, KeepsItsShapeAtASurveyCoordinate) {
    const Mesh mesh =
        meshFrom("m.obj", "v 5400000.1 0 0\nv 5400000.3 0 0\nv 5400000.1 3 0\nf 1 2 3");
    EXPECT_TRUE(isNear(boundsOf(mesh).min, {5400000.1, 0, 0}));
    EXPECT_NEAR(areaOf(mesh), 0.3, 1e-6);
    std::string warning;
    meshFrom("m.obj", "v 0 0 0\nv 5400000.3 0 0\nv 0 3 0\nf 1 2 3", {},
             [&](const std::string& message) { warning = message; });
    EXPECT_TRUE(contains(warning, "5400 km from the rest, and are rounded by up to 2"));
}

// The names that are left of a file with an object of each name.
std::string surfacesAmong(const std::vector<std::string>& names) {
    std::string text = "v 0 0 0\nv 1 0 0\nv 0 1 0\n", left;
    for (const std::string& name : names) {
        text.append("o ").append(name).append("\nf 1 2 3\n");
    }
    const Mesh mesh = meshFrom("m.obj", text);
    for (const uint32_t node : mesh.faceNodes) {
        left += mesh.nodes->at(node).name + " ";
    }
    return left;
}

TEST(MeshFile, SkipsCoarserLevelsAndHullsByName) {
    EXPECT_EQ(surfacesAmong({"A_LOD2", "A_LOD1", "B", "b_lod1.001", "C_LOD3"}), "A_LOD1 B C_LOD3 ");
    EXPECT_EQ(surfacesAmong({"Explod1", "Explod2", "A_Lod1ge", "A"}),
              "Explod1 Explod2 A_Lod1ge A ");
    EXPECT_EQ(surfacesAmong({"UCX_A", "UBX_A_01", "A", "usp_a", "ns:UCP_A", "MCDCX_A"}), "A ");
    EXPECT_EQ(surfacesAmong({"A-col", "A-colonly", "B_convcolonly.001", "C-navmesh"}), "A-col ");
    EXPECT_EQ(surfacesAmong({"UCX_A", "UCX_B"}), "UCX_A UCX_B ");
    EXPECT_EQ(surfacesAmong({"town:house:A", "town:house:UCX_A"}), "town:house:A ");
}

TEST(Obj, NamesMistakes) {
    const std::string three = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2 4"), "m.obj:4:1: the face uses vertex 4"));
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2"), "at least 3 vertices"));
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2 3\nf"), "at least 3 vertices"));
    EXPECT_TRUE(contains(objRefusal(three + "f 1 2 3.5"), R"("3.5" is not the number)"));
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

TEST(Fbx, RefusesAUnitThatIsNotALength) {
    for (const char* unit : {"-1", "1e39", "inf", "nan"}) {
        std::string text = fbxSheet;
        text.replace(text.find("2.54"), 4, unit);
        EXPECT_TRUE(contains(errorOf([&] { meshFrom("m.fbx", text); }), "no usable axes or units"))
            << unit;
    }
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
