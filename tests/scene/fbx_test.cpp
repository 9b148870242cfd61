// FBX files, written as text and in both binary layouts.
#include "scene/mesh_file.h"
#include "scene/support.h"
#include "scene/text.h"

#include <variant>

namespace earshot::test {
namespace {

using namespace scene;

enum class FbxForm { Text, Binary, WideBinary };

// Writes records one after another. `open` starts one that holds others, and `close` ends it.
class FbxWriter {
public:
    using Value = std::variant<int64_t, double, std::string>;

    explicit FbxWriter(FbxForm form)
        : isText_(form == FbxForm::Text), width_(form == FbxForm::WideBinary ? 8 : 4) {
        using namespace std::literals;
        out_ = isText_ ? "; FBX 7.4.0 project file {\n"s
                       : "Kaydara FBX Binary  \0\x1A\0"s + raw(width_ == 8 ? 7500 : 7400);
        open("FBXHeaderExtension");
        begin("FBXVersion", 1, isText_ ? "7400\n" : "I" + raw(7400));
        end();
        close();
    }

    void open(const std::string& key, const std::vector<Value>& values = {}) {
        begin(key, values.size(), spell(values) + (isText_ ? " {\n" : ""));
    }
    void close() {
        out_ += isText_ ? "}\n" : std::string(3 * width_ + 1, '\0');
        end();
    }
    void put(const std::string& key, const std::vector<Value>& values) {
        begin(key, values.size(), spell(values) + (isText_ ? "\n" : ""));
        end();
    }
    template <typename Number> void putArray(const std::string& key, std::vector<Number> numbers) {
        const auto count = static_cast<uint32_t>(numbers.size());
        std::string text, bytes;
        for (const Number number : numbers) {
            text.append(text.empty() ? "" : ",").append(numberText(static_cast<double>(number)));
            bytes += raw(number);
        }
        begin(key, 1,
              isText_ ? std::string("*").append(std::to_string(count)) + " { a: " + text + " }\n"
                      : (sizeof(Number) == 8 ? 'd' : 'i') + raw(count) + raw(0) +
                            raw(static_cast<uint32_t>(bytes.size())) + bytes);
        end();
    }
    std::string name(const std::string& kind, const std::string& own) const {
        return isText_ ? kind + "::" + own : own + '\0' + '\1' + kind;
    }
    std::string bytes() const { return out_ + std::string(isText_ ? 0 : 200, '\0'); }

private:
    template <typename Number> static std::string raw(Number number) {
        return {reinterpret_cast<const char*>(&number), sizeof number};
    }
    std::string wide(uint64_t number) const { return raw(number).substr(0, width_); }

    std::string spell(const std::vector<Value>& values) const {
        std::string all;
        for (const Value& value : values) {
            all += isText_ && !all.empty() ? ", " : "";
            if (const auto* id = std::get_if<int64_t>(&value)) {
                all += isText_ ? std::to_string(*id) : 'L' + raw(*id);
            } else if (const auto* number = std::get_if<double>(&value)) {
                all += isText_ ? numberText(*number) : 'D' + raw(*number);
            } else {
                const auto& text = std::get<std::string>(value);
                all += isText_ ? '"' + text + '"'
                               : 'S' + raw(static_cast<uint32_t>(text.size())) + text;
            }
        }
        return all;
    }
    void begin(const std::string& key, size_t count, const std::string& values) {
        starts_.push_back(out_.size());
        out_ += isText_ ? key + ": "
                        : wide(0) + wide(count) + wide(values.size()) +
                              static_cast<char>(key.size()) + key;
        out_ += values;
    }
    void end() {
        if (!isText_) {
            out_.replace(starts_.back(), width_, wide(out_.size()));
        }
        starts_.pop_back();
    }

    bool isText_;
    size_t width_;
    std::string out_;
    std::vector<size_t> starts_;
};

struct FbxNode {
    std::string name;
    int64_t parent = 0; // the first node is 1, and 0 is the root
    double width = 0;   // of its triangle, which is 2 high; 0 for none
    std::string kind = "Mesh";
    std::vector<std::pair<std::string, Vec3>> properties = {};
};

class FbxFile : public testing::TestWithParam<FbxForm> {
protected:
    std::string write(const std::vector<FbxNode>& nodes) const {
        constexpr int64_t geometryIds = 1'000'000;
        FbxWriter out(GetParam());
        out.open("Objects");
        int64_t id = 0;
        for (const FbxNode& node : nodes) {
            out.open("Model", {++id, out.name("Model", node.name), node.kind});
            out.open("Properties70");
            for (const auto& [key, value] : node.properties) {
                out.put("P", {key, "Vector3D", "", "A", value.x, value.y, value.z});
            }
            out.close();
            out.close();
            if (node.width > 0) {
                out.open("Geometry", {geometryIds + id, out.name("Geometry", ""), "Mesh"});
                out.putArray<double>("Vertices", {0, 0, 0, node.width, 0, 0, 0, 2, 0});
                out.putArray<int32_t>("PolygonVertexIndex", {0, 1, -3});
                out.close();
            }
        }
        out.close();
        out.open("Connections");
        id = 0;
        for (const FbxNode& node : nodes) {
            out.put("C", {"OO", ++id, node.parent});
            if (node.width > 0) {
                out.put("C", {"OO", geometryIds + id, id});
            }
        }
        out.close();
        return folder.write("m.fbx", out.bytes());
    }

    Mesh load(const std::vector<FbxNode>& nodes, const MeshPart& part = {}) {
        const MeshFile file(write(nodes), {1, EARSHOT_UP_Y});
        const Warn warn = [&](const std::string& message) { warnings += message; };
        file.warnOfSize(warn);
        return file.take(part, warn);
    }

    Folder folder;
    std::string warnings;
};

TEST_P(FbxFile, TakesALodGroupsFirstChildWhateverItIsCalled) {
    const Mesh mesh = load({{"Wall", 0, 0, "LodGroup"},
                            {"UCX_Wall", 1, 64},
                            {"High", 1, 1, "Mesh", {{"RotationPivot", {1, 0, 0}}}},
                            {"Low", 1, 0, "Null"},
                            {"Brick", 4, 2},
                            {"Wall", 0, 0, "Null"},
                            {"High", 6, 4},
                            {"Low", 6, 8}});
    EXPECT_EQ(areaOf(mesh), 1 + 4 + 8);
    EXPECT_TRUE(contains(warnings, R"(skipped coarser levels of detail: "Low")"));
    EXPECT_TRUE(contains(warnings, R"(skipped collision hulls: "UCX_Wall")"));
}

TEST_P(FbxFile, ChoosesNodesThatShareAName) {
    const std::vector<FbxNode> nodes{{"Door", 0, 1}, {"Hall", 0, 2}, {"Door", 2, 4}};
    EXPECT_EQ(areaOf(load(nodes, {{"Door"}, {}, {}})), 1 + 4);
    EXPECT_EQ(areaOf(load(nodes, {{}, {"Hall/Door"}, {}})), 1 + 2);
}

TEST_P(FbxFile, FindsAHingeAsMayaAndMaxWriteIt) {
    const std::pair<std::string, Vec3> moved{"Lcl Translation", {5, 0, 0}};
    const std::vector<FbxNode> nodes{
        {"Maya", 0, 1, "Mesh", {moved, {"RotationPivot", {1, 0, 2}}}},
        {"Max", 0, 1, "Mesh", {moved, {"GeometricTranslation", {0, 0, 7}}}}};
    EXPECT_TRUE(isNear(load(nodes, {{"Maya"}, {}, {}, true}).pivot, {6, 0, 2}));
    const Mesh max = load(nodes, {{"Max"}, {}, {}, true});
    EXPECT_TRUE(isNear(max.pivot, {5, 0, 0}));
    EXPECT_TRUE(isNear(boundsOf(max).max, {6, 2, 7}));
}

TEST_P(FbxFile, RefusesAHingeBeyondTheLimitOfCoordinates) {
    // The pivot and its inverse cancel, so the vertices stay in range.
    const std::vector<FbxNode> nodes{{"Door", 0, 1, "Mesh", {{"RotationPivot", {0x1p30, 0, 0}}}}};
    EXPECT_EQ(areaOf(load(nodes)), 1);
    EXPECT_TRUE(contains(errorOf([&] {
                             load(nodes, {{"Door"}, {}, {}, true});
                         }),
                         "the node that is the pivot is over the limit"));
}

TEST_P(FbxFile, KeepsANodesSurveyCoordinate) {
    const Mesh mesh = load({{"Wall", 0, 0.25, "Mesh", {{"Lcl Translation", {5400000.2, 0, 0}}}}});
    EXPECT_TRUE(isNear(boundsOf(mesh).max, {5400000.45, 2, 0}));
    EXPECT_EQ(warnings, "");
    load({{"Wall", 0, 5400000.2}});
    EXPECT_TRUE(contains(warnings, "far from their node's origin"));
}

TEST_P(FbxFile, RefusesDeepNestingByName) {
    FbxWriter out(GetParam());
    for (int depth = 0; depth < 2000; ++depth) {
        out.open("A");
    }
    for (int depth = 0; depth < 2000; ++depth) {
        out.close();
    }
    EXPECT_TRUE(contains(errorOf([&] { loadMesh(folder.write("deep.fbx", out.bytes())); }),
                         "deep.fbx: its records are nested over the limit of 1000 deep"));
    std::vector<FbxNode> chain;
    chain.reserve(1001);
    for (int64_t parent = 0; parent < 1000; ++parent) {
        chain.push_back({"Link", parent, parent == 999 ? 1.0 : 0.0});
    }
    EXPECT_EQ(areaOf(load(chain)), 1);
    chain.push_back({"Link", 1000});
    EXPECT_TRUE(contains(errorOf([&] { load(chain); }), "its nodes are nested over the limit"));
}

TEST_P(FbxFile, RefusesAnArrayThatStatesMoreThanItHolds) {
    write({{"Wall", 0, 1}});
    std::string bytes = folder.read("m.fbx");
    if (GetParam() == FbxForm::Text) {
        bytes.replace(bytes.find("*9"), 2, "*268435465");
    } else {
        bytes[bytes.find("Verticesd") + 12] = 0x10; // the top byte of its count of 9
    }
    EXPECT_TRUE(contains(errorOf([&] { loadMesh(folder.write("m.fbx", bytes)); }),
                         "m.fbx: the file is damaged: an array states 268435465 values"));
}

TEST(BinaryFbx, RefusesARecordOfTheWrongSize) {
    const Folder folder;
    const std::string whole = FbxWriter(FbxForm::WideBinary).bytes();
    // A record starts with three numbers of 8 bytes: its end, its count of values and their size.
    const size_t start = whole.find("FBXVersion") - 25;
    for (const auto& [at, byte] : {std::pair(start + 16, '\xFF'), {start, '\0'}}) {
        const std::string bytes = std::string(whole).replace(at, 8, 8, byte);
        EXPECT_TRUE(contains(errorOf([&] { loadMesh(folder.write("m.fbx", bytes)); }),
                             "a record has the wrong size"));
    }
}

TEST_P(FbxFile, RefusesLoopsAndDoublingChainsHoweverTheyAreLinked) {
    const auto refusal = [&](const std::string& key, const std::string& kind, int64_t count,
                             const std::vector<std::pair<int64_t, int64_t>>& links) {
        FbxWriter out(GetParam());
        out.open("Objects");
        for (int64_t id = 1; id <= count; ++id) {
            out.open(key, {id, out.name("Model", "Link"), "Null"});
            out.close();
        }
        out.close();
        out.open("Connections");
        for (const auto& [child, parent] : links) {
            out.put("C", {kind, child, parent, ""});
        }
        out.close();
        return errorOf([&] { loadMesh(folder.write("m.fbx", out.bytes())); });
    };
    for (const auto& [key, kind] :
         {std::pair("Model", "OO"), {"Model", "OP"}, {"Model", "XY"}, {"Mod", "OO"}}) {
        EXPECT_TRUE(contains(refusal(key, kind, 2, {{1, 0}, {2, 1}, {1, 2}}), "nested over"));
    }
    std::vector<std::pair<int64_t, int64_t>> doubled;
    for (int64_t id = 1; id <= 40; ++id) {
        doubled.insert(doubled.end(), 2, {id, id - 1});
    }
    EXPECT_TRUE(contains(refusal("Model", "OO", 40, doubled), "the limit of 100000 copies"));
}

TEST(Fbx, ALoopIsFoundHoweverItsTextIsSpelt) {
    const Folder folder;
    const auto refusal = [&](const std::string& link) {
        const std::string text = "; FBX\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
                                 "Model: 1, \"Model::A\", \"Null\" {\n}\n}\nConnections: {\n"
                                 "C: \"OO\", 1, 0\n" +
                                 link + "\n}\n";
        return errorOf([&] { loadMesh(folder.write("m.fbx", text)); });
    };
    EXPECT_TRUE(contains(refusal("C: \"OO\", 01, 001"), "nested over"));
    EXPECT_TRUE(contains(refusal("; a comment\fC: \"OO\", 1, 1"), "nested over"));
    EXPECT_TRUE(contains(refusal("C: \"OO\", 1e15, 1"), "\"1e15\" is not an id"));
    EXPECT_TRUE(contains(refusal("C: \"OO\", 1\x01"
                                 "7, 1"),
                         "is not an id"));
}

INSTANTIATE_TEST_SUITE_P(Forms, FbxFile,
                         testing::Values(FbxForm::Text, FbxForm::Binary, FbxForm::WideBinary));

} // namespace
} // namespace earshot::test
