#include "scene/error.h"
#include "scene/input_limits.h"
#include "scene/json.h"
#include "scene/text.h"

#include <algorithm>
#include <cstdio>
#include <json/reader.h>

namespace earshot::scene {
namespace {

// From the first of JsonCpp's "* Line 3, Column 7\n  cause\n" to ":3:7: cause".
std::string syntaxMessage(const std::string& errors) {
    const auto numberAfter = [&](std::string_view word) {
        const size_t start = std::min(errors.find(word) + word.size(), errors.size());
        return errors.substr(start, errors.find_first_not_of("0123456789", start) - start);
    };
    const std::string_view rest = std::string_view(errors).substr(errors.find('\n') + 1);
    std::string cause(trimmed(rest.substr(0, std::min<size_t>(rest.find('\n'), 200))));
    if (cause.starts_with("Bad escape") || cause.starts_with("Bad unicode")) {
        cause += R"( (in a path, write / or \\ for each backslash))";
    }
    return ":" + numberAfter("Line ") + ":" + numberAfter("Column ") + ": not valid JSON: " + cause;
}

// Where the string that opens at `start` closes, or the text's size.
size_t closingQuote(std::string_view text, size_t start) {
    size_t at = start + 1;
    while (at < text.size() && text[at] != '"') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at, text.size());
}

} // namespace

JsonDocument::JsonDocument(std::string bytes, std::string path)
    : path_(std::move(path)), text_(decodeText(std::move(bytes), path_)),
      root_(std::make_unique<Json::Value>()) {
    const std::string plain = plainJson();
    if (trimmed(plain).empty()) {
        throw Error(path_ + ": the file is empty");
    }
    Json::CharReaderBuilder builder;
    Json::CharReaderBuilder::strictMode(&builder.settings_);
    builder["strictRoot"] = false;
    builder["allowTrailingCommas"] = true;
    const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
    std::string errors;
    if (!reader->parse(plain.data(), plain.data() + plain.size(), root_.get(), &errors)) {
        throw Error(path_ + syntaxMessage(errors));
    }
}

JsonDocument::~JsonDocument() = default;

void JsonDocument::failAt(size_t offset, const std::string& cause) const {
    throw Error(placeIn(path_, text_, offset) + ": " + cause);
}

size_t JsonDocument::commentEnd(size_t start) const {
    if (text_[start + 1] == '/') {
        return std::min(text_.find_first_of("\r\n", start), text_.size());
    }
    const size_t close = text_.find("*/", start + 2);
    if (close == std::string::npos) {
        failAt(start, "this comment is never closed");
    }
    return close + 2;
}

// The text with its comments blanked, as JsonCpp takes them only in some places. The same pass
// holds it to the limits before any memory is spent on it.
std::string JsonDocument::plainJson() {
    std::string plain = text_;
    size_t depth = 0, values = 0;
    for (size_t at = 0; at < plain.size(); ++at) {
        const char c = plain[at];
        if (c == '"') {
            at = closingQuote(plain, at);
        } else if (c == '/' && (plain[at + 1] == '/' || plain[at + 1] == '*')) {
            const size_t end = commentEnd(at);
            comments_.push_back({at, end});
            const auto onLine = [](char byte) { return byte != '\n' && byte != '\r'; };
            std::replace_if(&plain[at], &plain[end], onLine, ' ');
            at = end - 1;
        } else if (c == '[' || c == '{') {
            ++values;
            if (++depth > limits::jsonNesting) {
                failAt(at, "nesting is over the limit of " + std::to_string(limits::jsonNesting));
            }
        } else if ((c == ']' || c == '}') && depth > 0) {
            --depth;
        } else if (c == ',') {
            ++values;
        } else if (c == 0) {
            failAt(at, "not valid JSON: a zero byte");
        }
        if (values + comments_.size() > limits::jsonValues) {
            failAt(at, "the file is over the limit of " + std::to_string(limits::jsonValues) +
                           " values");
        }
    }
    return plain;
}

} // namespace earshot::scene
