// JSON read through checked accessors, whose errors give the file, the line and the key.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace Json {
class Value;
}

namespace earshot::scene {

class JsonDocument;
using Words = std::span<const std::string_view>;

struct Range {
    double least, most;
    bool aboveLeast = false; // `least` itself is out
};

// Bytes of the document's text.
struct Extent {
    size_t start, end;
};

// A value in a document, or an absent one, in which every key is absent and which has no items.
// An accessor throws Error for a value of another type.
class JsonNode {
public:
    JsonNode() = default;
    JsonNode(const JsonDocument* document, const Json::Value* value)
        : document_(document), value_(value) {}

    explicit operator bool() const { return value_ != nullptr; }
    bool isObject() const;
    bool isList() const;
    bool isText() const;
    Extent extent() const;

    JsonNode operator[](std::string_view key) const;
    JsonNode required(std::string_view key) const;
    // Refuses any other key but `extras`.
    void allow(Words keys) const;
    // In the file's order.
    std::vector<std::pair<std::string, JsonNode>> members() const;
    std::vector<JsonNode> items() const;
    // Exactly that many numbers.
    std::vector<double> numbers(size_t count, Range range) const;

    double number(Range range) const;
    size_t integer(size_t least, size_t most) const;
    bool boolean() const;
    std::string text() const;
    // The index of the word, which may be in any case.
    int32_t choice(Words words) const;

    [[noreturn]] void fail(const std::string& cause) const;

private:
    [[noreturn]] void failFor(const std::string& wanted) const;

    const JsonDocument* document_ = nullptr;
    const Json::Value* value_ = nullptr;
};

// Takes comments and trailing commas, and refuses a repeated key.
class JsonDocument {
public:
    JsonDocument(std::string bytes, std::string path);
    ~JsonDocument();
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    JsonNode root() const { return {this, root_.get()}; }
    const std::string& path() const { return path_; }
    std::string_view text() const { return text_; }
    std::string_view text(Extent extent) const {
        return text().substr(extent.start, extent.end - extent.start);
    }
    const std::vector<Extent>& comments() const { return comments_; }

private:
    std::string plainJson();
    size_t commentEnd(size_t start) const;
    [[noreturn]] void failAt(size_t offset, const std::string& cause) const;

    std::string path_;
    std::string text_;
    std::vector<Extent> comments_;
    std::unique_ptr<Json::Value> root_;
};

} // namespace earshot::scene
