#pragma once

#include "scene/model.h"

namespace earshot::scene {

// JSON on its way to a file that people read and edit.
class JsonTree {
public:
    static JsonTree scalar(std::string json);
    static JsonTree object() { return JsonTree(Kind::Object); }
    static JsonTree list() { return JsonTree(Kind::List); }

    void append(JsonTree item);
    void add(std::string key, JsonTree value);
    // A member that is left out unless it differs from `usual`, or a note keeps it.
    void add(std::string key, JsonTree value, const JsonTree& usual);
    // An object or a list that is left out if it ends up empty, unless a note keeps it.
    void addSection(std::string key, JsonTree value);

    // Puts back the comments, extras and key order of the file that was read. A note whose key no
    // longer exists moves to the nearest parent.
    void restore(const Notes& notes);

    std::string text() const;

private:
    enum class Kind { Scalar, List, Object };
    explicit JsonTree(Kind kind) : kind_(kind) {}

    bool isShown() const;
    bool hasComments() const { return !before_.empty() || !after_.empty(); }
    JsonTree& nearest(std::string_view& place);
    void sortAsGiven();
    // False if it has comments inside, or would pass `room` characters.
    bool writeOnOneLine(std::string& out, size_t room) const;
    void write(std::string& out, size_t depth) const;

    Kind kind_;
    std::string key_, json_;
    std::vector<JsonTree> children_;
    std::vector<std::string> before_, after_;
    bool optional_ = false;
    bool section_ = false;
    size_t givenAt_ = SIZE_MAX; // its order in the file that was read
};

} // namespace earshot::scene
