#include "scene/error.h"
#include "scene/json.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>
#include <json/value.h>

namespace earshot::scene {
namespace {

// The keys from `value` down to the byte at `offset`, as in "sources[2].gain".
std::string keysDownTo(const Json::Value* value, ptrdiff_t offset) {
    std::string keys;
    for (auto child = value->begin(); child != value->end();) {
        if (offset < child->getOffsetStart() || offset >= child->getOffsetLimit()) {
            ++child;
            continue;
        }
        if (value->isArray()) {
            keys.append("[").append(std::to_string(child.index())).append("]");
        } else {
            const std::string escaped = inQuotes(child.name());
            const bool plain = escaped.size() == child.name().size() + 2;
            keys.append(keys.empty() ? "" : ".").append(plain ? child.name() : escaped);
        }
        value = &*child;
        child = value->begin();
    }
    return keys;
}

std::string rangeText(Range range) {
    const std::string least = numberText(range.least), most = numberText(range.most);
    return range.aboveLeast ? "above " + least + " and at most " + most
                            : "from " + least + " to " + most;
}

} // namespace

bool JsonNode::isObject() const { return value_ != nullptr && value_->isObject(); }
bool JsonNode::isList() const { return value_ != nullptr && value_->isArray(); }
bool JsonNode::isText() const { return value_ != nullptr && value_->isString(); }

Extent JsonNode::extent() const {
    return {static_cast<size_t>(value_->getOffsetStart()),
            static_cast<size_t>(value_->getOffsetLimit())};
}

void JsonNode::fail(const std::string& cause) const {
    const std::string keys = keysDownTo(document_->root().value_, value_->getOffsetStart());
    throw Error(placeIn(document_->path(), document_->text(), extent().start) + ": " + keys +
                (keys.empty() ? "" : ": ") + cause);
}

void JsonNode::failFor(const std::string& wanted) const {
    std::string found(document_->text(extent()).substr(0, 40));
    if (isObject()) {
        found = "an object";
    } else if (isList()) {
        found = "a list of " + std::to_string(value_->size());
    } else if (isText()) {
        found = inQuotes(value_->asString());
    }
    fail("must be " + wanted + ", not " + found);
}

JsonNode JsonNode::operator[](std::string_view key) const {
    if (value_ == nullptr) {
        return {};
    }
    if (!isObject()) {
        failFor("an object");
    }
    return {document_, value_->find(key.data(), key.data() + key.size())};
}

JsonNode JsonNode::required(std::string_view key) const {
    const JsonNode child = (*this)[key];
    if (!child) {
        fail("the key " + inQuotes(key) + " is missing");
    }
    return child;
}

void JsonNode::allow(Words keys) const {
    for (const auto& [key, child] : members()) {
        if (key != "extras" && std::find(keys.begin(), keys.end(), key) == keys.end()) {
            child.fail("unknown key" + suggestion(key, {keys.begin(), keys.end()}));
        }
    }
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
    std::vector<std::pair<std::string, JsonNode>> members;
    if (value_ == nullptr) {
        return members;
    }
    if (!isObject()) {
        failFor("an object");
    }
    for (auto child = value_->begin(); child != value_->end(); ++child) {
        members.emplace_back(child.name(), JsonNode(document_, &*child));
    }
    std::sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
        return a.second.extent().start < b.second.extent().start;
    });
    return members;
}

std::vector<JsonNode> JsonNode::items() const {
    std::vector<JsonNode> items;
    if (value_ == nullptr) {
        return items;
    }
    if (!isList()) {
        failFor("a list");
    }
    items.reserve(value_->size());
    for (const Json::Value& child : *value_) {
        items.emplace_back(document_, &child);
    }
    return items;
}

std::vector<double> JsonNode::numbers(size_t count, Range range) const {
    if (!isList() || value_->size() != count) {
        failFor("a list of " + std::to_string(count) + " numbers");
    }
    std::vector<double> numbers;
    for (const JsonNode& item : items()) {
        numbers.push_back(item.number(range));
    }
    return numbers;
}

double JsonNode::number(Range range) const {
    // From the text, since JsonCpp is given every number as 0.
    const auto value = parseNumber(document_->text(extent()));
    if (!value) {
        failFor("a number");
    }
    // A value that must be above its minimum must still be so after rounding to a float.
    if (*value < range.least || *value > range.most ||
        (range.aboveLeast && *value - range.least < 1e-30)) {
        failFor(rangeText(range));
    }
    return *value;
}

size_t JsonNode::integer(size_t least, size_t most) const {
    const double value = number({static_cast<double>(least), static_cast<double>(most)});
    if (value != std::floor(value)) {
        failFor("a whole number");
    }
    return static_cast<size_t>(value);
}

bool JsonNode::boolean() const {
    if (!value_->isBool()) {
        failFor("true or false");
    }
    return value_->asBool();
}

std::string JsonNode::text() const {
    if (!isText()) {
        failFor("text in quotes");
    }
    return value_->asString();
}

int32_t JsonNode::choice(Words words) const {
    const std::string word = folded(text());
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
        fail("unknown value " + inQuotes(text()) + suggestion(word, {words.begin(), words.end()}));
    }
    return static_cast<int32_t>(found - words.begin());
}

} // namespace earshot::scene
