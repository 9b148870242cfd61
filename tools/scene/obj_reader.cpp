// Wavefront OBJ, through tinyobjloader.
#include "scene/format.h"
#include "scene/mesh_builder.h"
#include "scene/text.h"

#include <algorithm>
#include <charconv>
#include <istream>
#include <locale>
#include <map>
#include <tiny_obj_loader.h>

namespace earshot::scene {
namespace {

// Files are padded with NULs, and DOS ended them with a Ctrl-Z.
constexpr auto isObjBlank = [](char c) {
    return c == ' ' || c == '\t' || c == '\0' || c == '\x1A';
};

// Takes the next word off the front of `text`.
std::string_view takeWord(std::string_view& text) {
    const auto start = std::find_if_not(text.begin(), text.end(), isObjBlank);
    const auto end = std::find_if(start, text.end(), isObjBlank);
    text = {end, text.end()};
    return {start, end};
}

// Feeds tinyobjloader one statement at a time. By itself it joins no wrapped lines, reads whatever
// is not a number as 0, and cannot say where a mistake is.
class ObjStatements : public std::streambuf {
public:
    ObjStatements(std::string_view text, const std::string& path)
        : text_(text), rest_(text), path_(path) {}

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(placeIn(path_, text_, start_) + ": " + cause);
    }

private:
    static std::string_view takeLine(std::string_view& text) {
        const auto end =
            std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
        const std::string_view line(text.begin(), end);
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
        return line;
    }

    // A backslash before a new statement ends a Windows path, and wraps nothing.
    static bool startsStatement(std::string_view text) {
        constexpr auto keywords = format::words("v", "vt", "vn", "vp", "f", "l", "p", "s", "g", "o",
                                                "usemtl", "mtllib", "surf", "#");
        std::string_view line = takeLine(text);
        return std::ranges::count(keywords, takeWord(line)) != 0;
    }

    void joinLines() {
        statement_.clear();
        for (bool wraps = true; wraps;) {
            std::string_view line = takeLine(rest_);
            while (!line.empty() && isObjBlank(line.back())) {
                line.remove_suffix(1);
            }
            wraps = line.ends_with('\\') && !startsStatement(rest_);
            statement_.append(line.substr(0, line.size() - (wraps ? 1 : 0))) += ' ';
        }
        std::ranges::replace_if(statement_, isObjBlank, ' ');
    }

    void checkVertex(std::string_view numbers) const {
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = takeWord(numbers);
            if (word.empty()) {
                fail("a vertex needs 3 numbers");
            }
            if (!parseNumber(word)) {
                fail(inQuotes(word) + " is not a number" +
                     (word.find(',') != word.npos ? "; OBJ has decimal points, not commas" : ""));
            }
        }
    }

    void checkFace(std::string_view corners) const {
        size_t count = 0;
        for (auto word = takeWord(corners); !word.empty(); word = takeWord(corners), ++count) {
            const std::string_view index = word.substr(0, word.find('/'));
            int ignored = 0;
            const auto [end, error] =
                std::from_chars(index.data(), index.data() + index.size(), ignored);
            if (error != std::errc() || end != index.data() + index.size()) {
                fail(inQuotes(word) + " is not the number of a vertex");
            }
        }
        if (count < 3) {
            fail("a face needs at least 3 vertices");
        }
    }

    // Returns whether the statement is one that Earshot reads.
    bool prepare() {
        std::string_view rest = std::string_view(statement_).substr(0, statement_.find('#'));
        const std::string_view keyword = takeWord(rest);
        if (keyword == "v" || keyword == "f") {
            // A backslash that is left wrapped nothing.
            rest = rest.substr(0, rest.find('\\'));
            if (keyword == "v") {
                checkVertex(rest);
            } else {
                checkFace(rest);
            }
            statement_.resize(rest.data() + rest.size() - statement_.data());
            return true;
        }
        if (keyword == "usemtl" || keyword == "o" || keyword == "g") {
            // A name may hold spaces, and start with #, as 3ds Max's do: "Material #25".
            statement_.resize(std::min(statement_.find(" # "), statement_.size()));
            return true;
        }
        if (keyword == "surf") {
            fail("free-form surfaces (NURBS) cannot be read; export the mesh as polygons");
        }
        if (!keyword.empty() && !std::isalpha(keyword[0], std::locale::classic())) {
            fail(inQuotes(keyword) + " is not an OBJ statement");
        }
        return false;
    }

    int_type underflow() override {
        do {
            if (rest_.empty()) {
                return traits_type::eof();
            }
            start_ = text_.size() - rest_.size();
            joinLines();
        } while (!prepare());
        statement_ += " \n";
        setg(statement_.data(), statement_.data(), statement_.data() + statement_.size());
        return traits_type::to_int_type(statement_[0]);
    }

    std::string_view text_, rest_;
    const std::string& path_;
    std::string statement_;
    size_t start_ = 0; // of the statement, in the text
};

class ObjReader {
public:
    ObjReader(std::string_view text, const std::string& path)
        : statements_(text, path), builder_(path) {}

    FileMesh read() {
        tinyobj::callback_t calls;
        calls.vertex_cb = [](void* self, double x, double y, double z, double) {
            of(self).builder_.addVertex({x, y, z});
        };
        calls.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            of(self).addFace({corners, static_cast<size_t>(count)});
        };
        calls.usemtl_cb = [](void* self, const char* name, int) {
            of(self).builder_.useMaterial(trimmed(name));
        };
        calls.object_cb = [](void* self, const char* name) {
            of(self).node_ = of(self).object_ = of(self).nodeNamed(trimmed(name), MeshNode::none);
        };
        calls.group_cb = [](void* self, const char** words, int count) {
            of(self).startGroup({words, static_cast<size_t>(count)});
        };
        std::istream stream(&statements_);
        stream.exceptions(std::ios::badbit); // or it swallows the statements' errors
        tinyobj::LoadObjWithCallback(stream, calls, this);
        return builder_.finish();
    }

private:
    static ObjReader& of(void* self) { return *static_cast<ObjReader*>(self); }

    uint32_t nodeNamed(std::string_view name, uint32_t parent) {
        const auto [entry, added] = nodes_.try_emplace({parent, std::string(name)});
        if (added) {
            entry->second = builder_.addNode(std::string(name), parent);
        }
        return entry->second;
    }

    void startGroup(std::span<const char*> words) {
        std::string name;
        for (const char* word : words) {
            name.append(word) += ' ';
        }
        node_ = words.empty() ? object_ : nodeNamed(trimmed(name), object_);
    }

    void addFace(std::span<const tinyobj::index_t> corners) {
        const auto count = static_cast<int>(builder_.vertexCount());
        corners_.clear();
        for (const tinyobj::index_t& corner : corners) {
            const int index = corner.vertex_index;
            if (index == 0 || index > count || index < -count) {
                statements_.fail("the face uses vertex " + std::to_string(index) +
                                 ", but those so far are 1 to " + std::to_string(count));
            }
            corners_.push_back(static_cast<uint32_t>(index > 0 ? index - 1 : count + index));
        }
        if (node_ == MeshNode::none) {
            node_ = nodeNamed("", MeshNode::none);
        }
        builder_.useNode(node_);
        builder_.addPolygon(corners_);
    }

    ObjStatements statements_;
    MeshBuilder builder_;
    std::map<std::pair<uint32_t, std::string>, uint32_t> nodes_; // by parent and name
    uint32_t object_ = MeshNode::none, node_ = MeshNode::none;
    std::vector<uint32_t> corners_;
};

} // namespace

FileMesh parseObj(std::string bytes, const std::string& path) {
    return ObjReader(decodeText(std::move(bytes), path), path).read();
}

} // namespace earshot::scene
