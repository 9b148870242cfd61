// Wavefront OBJ. Assimp regroups faces and rounds coordinates its own way; this keeps both.
#include "scene/mesh_builder.h"
#include "scene/text.h"

#include <charconv>
#include <map>

namespace earshot::scene {
namespace {

class ObjReader {
public:
    ObjReader(std::string_view text, const std::string& path)
        : text_(text), path_(path), builder_(path) {}

    FileMesh read() {
        while (at_ < text_.size()) {
            const std::string_view keyword = nextWord();
            if (keyword == "v") {
                readVertex();
            } else if (keyword == "f") {
                readFace();
            } else if (keyword == "usemtl") {
                builder_.useMaterial(readName());
            } else if (keyword == "o") {
                node_ = object_ = nodeNamed(readName(), MeshNode::none);
            } else if (keyword == "g") {
                const std::string_view name = readName();
                node_ = name.empty() ? object_ : nodeNamed(name, object_);
            } else if (keyword == "surf") {
                fail("free-form surfaces (NURBS) cannot be read; export the mesh as polygons");
            } else if (!keyword.empty() && !isLetter(keyword[0])) {
                fail(inQuotes(keyword) + " is not an OBJ statement");
            }
            skipLine();
            ++at_;
        }
        return builder_.finish();
    }

private:
    static bool endsLine(char c) { return c == '\n' || c == '\r'; }
    static bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\x1A'; }
    static bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

    // A backslash at the end of a line joins it to the next.
    bool atContinuation() const {
        return text_[at_] == '\\' && at_ + 1 < text_.size() && endsLine(text_[at_ + 1]);
    }

    void skipLine() {
        while (at_ < text_.size() && !endsLine(text_[at_])) {
            ++at_;
        }
    }

    // Empty at the end of the statement.
    std::string_view nextWord() {
        while (at_ < text_.size() && (isBlank(text_[at_]) || atContinuation())) {
            at_ += isBlank(text_[at_]) ? 1 : text_.substr(at_ + 1, 2) == "\r\n" ? 3 : 2;
        }
        wordStart_ = at_;
        while (at_ < text_.size() && !isBlank(text_[at_]) && !endsLine(text_[at_]) &&
               text_[at_] != '#' && !atContinuation()) {
            ++at_;
        }
        return text_.substr(wordStart_, at_ - wordStart_);
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(placeIn(path_, text_, wordStart_) + ": " + cause);
    }

    // A name may hold spaces, and start with #, as 3ds Max's do: "Material #25".
    std::string_view readName() {
        const size_t start = at_;
        skipLine();
        const std::string_view rest = text_.substr(start, at_ - start);
        return trimmed(rest.substr(0, rest.find(" # ")));
    }

    uint32_t nodeNamed(std::string_view name, uint32_t parent) {
        const auto [entry, added] = nodes_.try_emplace({parent, std::string(name)});
        if (added) {
            entry->second = builder_.addNode(std::string(name), parent);
        }
        return entry->second;
    }

    void readVertex() {
        glm::dvec3 position;
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = nextWord();
            const auto value = parseNumber(word);
            if (!value) {
                fail(word.empty()
                         ? "a vertex needs 3 numbers"
                         : inQuotes(word) + " is not a number" +
                               (word.find(',') != word.npos ? "; OBJ has decimal points, not commas"
                                                            : ""));
            }
            position[axis] = *value;
        }
        builder_.addVertex(position);
    }

    void readFace() {
        corners_.clear();
        const auto count = static_cast<int64_t>(builder_.vertexCount());
        for (std::string_view word = nextWord(); !word.empty(); word = nextWord()) {
            int64_t index = 0;
            const char* last = word.data() + word.size();
            const auto [end, error] = std::from_chars(word.data(), last, index);
            if (error != std::errc() || (end != last && *end != '/')) {
                fail(inQuotes(word) + " is not the number of a vertex");
            }
            if (index == 0 || index > count || index < -count) {
                fail("the face uses vertex " + std::to_string(index) +
                     ", but those so far are 1 to " + std::to_string(count));
            }
            corners_.push_back(static_cast<uint32_t>(index > 0 ? index - 1 : count + index));
        }
        if (corners_.size() < 3) {
            fail("a face needs at least 3 vertices");
        }
        builder_.useNode(node_ == MeshNode::none ? nodeNamed("", node_) : node_);
        builder_.addPolygon(corners_);
    }

    std::string_view text_;
    const std::string& path_;
    MeshBuilder builder_;
    std::map<std::pair<uint32_t, std::string>, uint32_t> nodes_;
    uint32_t object_ = MeshNode::none, node_ = MeshNode::none;
    size_t at_ = 0;
    size_t wordStart_ = 0;
    std::vector<uint32_t> corners_;
};

} // namespace

FileMesh parseObj(std::string bytes, const std::string& path) {
    return ObjReader(decodeText(std::move(bytes), path), path).read();
}

} // namespace earshot::scene
