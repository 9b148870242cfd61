#include "scene/json_tree.h"

#include "scene/text.h"

#include <algorithm>

namespace earshot::scene {

JsonTree JsonTree::scalar(std::string json) {
    JsonTree tree(Kind::Scalar);
    tree.json_ = std::move(json);
    return tree;
}

void JsonTree::append(JsonTree item) { add(std::to_string(children_.size()), std::move(item)); }

void JsonTree::add(std::string key, JsonTree value) {
    value.key_ = std::move(key);
    children_.push_back(std::move(value));
}

void JsonTree::add(std::string key, JsonTree value, const JsonTree& usual) {
    value.optional_ = value.text() == usual.text();
    add(std::move(key), std::move(value));
}

void JsonTree::addSection(std::string key, JsonTree value) {
    value.section_ = true;
    add(std::move(key), std::move(value));
}

bool JsonTree::isShown() const {
    if (givenAt_ != SIZE_MAX || hasComments()) {
        return true;
    }
    return section_ ? std::any_of(children_.begin(), children_.end(),
                                  [](const JsonTree& child) { return child.isShown(); })
                    : !optional_;
}

// Follows `place` as far as it leads, and leaves in it what was not found.
JsonTree& JsonTree::nearest(std::string_view& place) {
    if (place.empty()) {
        return *this;
    }
    const std::string_view key = place.substr(1, place.find('/', 1) - 1);
    for (JsonTree& child : children_) {
        if (child.key_ == key) {
            place.remove_prefix(key.size() + 1);
            return child.nearest(place);
        }
    }
    return *this;
}

void JsonTree::restore(const Notes& notes) {
    for (const Note& note : notes) {
        std::string_view rest = note.place;
        if (JsonTree& tree = nearest(rest);
            note.kind == Note::Kind::Extras && rest == "/extras" && tree.kind_ == Kind::Object) {
            tree.add("extras", scalar(note.text));
        }
    }
    for (size_t i = 0; i < notes.size(); ++i) {
        const Note& note = notes[i];
        std::string_view rest = note.place;
        JsonTree& tree = nearest(rest);
        if (note.kind == Note::Kind::Given && rest.empty()) {
            tree.givenAt_ = i;
        } else if (note.kind == Note::Kind::CommentBefore) {
            tree.before_.push_back(note.text);
        } else if (note.kind == Note::Kind::CommentAfter) {
            tree.after_.push_back(note.text);
        }
    }
    sortAsGiven();
}

void JsonTree::sortAsGiven() {
    if (kind_ != Kind::Object) {
        return;
    }
    // Only the members that were given change places, so a new one stays where it was put.
    std::vector<size_t> slots;
    std::vector<JsonTree> given;
    for (size_t i = 0; i < children_.size(); ++i) {
        children_[i].sortAsGiven();
        if (children_[i].givenAt_ != SIZE_MAX) {
            slots.push_back(i);
            given.push_back(std::move(children_[i]));
        }
    }
    std::sort(given.begin(), given.end(),
              [](const JsonTree& a, const JsonTree& b) { return a.givenAt_ < b.givenAt_; });
    for (size_t i = 0; i < slots.size(); ++i) {
        children_[slots[i]] = std::move(given[i]);
    }
}

bool JsonTree::writeOnOneLine(std::string& out, size_t room) const {
    if (kind_ == Kind::Scalar) {
        out += json_;
        return out.size() <= room && json_.find('\n') == std::string::npos;
    }
    out += kind_ == Kind::List ? '[' : '{';
    const char* separator = "";
    for (const JsonTree& child : children_) {
        if (child.isShown()) {
            out.append(separator).append(kind_ == Kind::Object ? jsonString(child.key_) + ": "
                                                               : "");
            separator = ", ";
            if (child.hasComments() || !child.writeOnOneLine(out, room)) {
                return false;
            }
        }
    }
    out += kind_ == Kind::List ? ']' : '}';
    return true;
}

void JsonTree::write(std::string& out, size_t depth) const {
    constexpr size_t width = 98;
    const size_t column = out.size() - (out.rfind('\n') + 1);
    if (std::string line;
        writeOnOneLine(line, width - std::min(column, width)) || kind_ == Kind::Scalar) {
        out += line;
        return;
    }
    const std::string newLine = '\n' + std::string(2 * depth + 2, ' ');
    const auto last = std::find_if(children_.rbegin(), children_.rend(),
                                   [](const JsonTree& child) { return child.isShown(); });
    out += kind_ == Kind::List ? '[' : '{';
    for (const JsonTree& child : children_) {
        if (!child.isShown()) {
            continue;
        }
        for (const std::string& comment : child.before_) {
            out.append(newLine).append(comment);
        }
        out.append(newLine).append(kind_ == Kind::Object ? jsonString(child.key_) + ": " : "");
        child.write(out, depth + 1);
        out += &child == &*last ? "" : ",";
        for (size_t i = 0; i < child.after_.size(); ++i) {
            out.append(i == 0 ? " " : newLine).append(child.after_[i]);
        }
    }
    out.append(newLine, 0, newLine.size() - 2) += kind_ == Kind::List ? ']' : '}';
}

std::string JsonTree::text() const {
    std::string out;
    for (const std::string& comment : before_) {
        out.append(comment) += '\n';
    }
    write(out, 0);
    out += '\n';
    for (const std::string& comment : after_) {
        out.append(comment) += '\n';
    }
    return out;
}

} // namespace earshot::scene
