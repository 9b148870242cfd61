#include "scene/error.h"
#include "scene/input_limits.h"
#include "scene/json.h"
#include "scene/text.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <json/reader.h>

namespace earshot::scene {
namespace {

struct SyntaxError {
    size_t offset;
    std::string cause;
};

// JsonCpp gives its errors only as text: "* Line 3, Column 7\n  cause\n".
SyntaxError firstSyntaxError(const std::string& errors, std::string_view text) {
    const auto numberAfter = [&](std::string_view word) {
        return std::strtoull(
            errors.c_str() + std::min(errors.find(word) + word.size(), errors.size()), nullptr, 10);
    };
    size_t offset = 0;
    for (size_t line = numberAfter("Line "); line > 1 && offset < text.size(); --line) {
        offset = std::min(text.find_first_of("\r\n", offset), text.size());
        offset += text.substr(offset, 2) == "\r\n" ? 2 : 1;
    }
    offset = std::min<size_t>(offset + numberAfter("Column ") - 1, text.size());
    const std::string_view rest = std::string_view(errors).substr(errors.find('\n') + 1);
    std::string cause(trimmed(rest.substr(0, std::min<size_t>(rest.find('\n'), 200))));
    if (cause.starts_with("Bad escape") || cause.starts_with("Bad unicode")) {
        cause += R"( (in a path, write / or \\ for each backslash))";
    } else if (cause.ends_with("is not a number.")) {
        cause = "this is not a number"; // JsonCpp would quote it with its digits blanked
    }
    const std::string_view found =
        text.substr(offset, text.substr(offset).find_first_of(" \t\r\n,:", 1));
    return {offset, "not valid JSON at " +
                        (found.empty() ? "the end of the file" : inQuotes(found)) + ": " + cause};
}

// Where the string that opens at `start` closes, or the text's size.
size_t closingQuote(std::string_view text, size_t start) {
    size_t at = start + 1;
    while (at < text.size() && text[at] != '"') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at, text.size());
}

// Overwrites the number at `start` with zeros, and returns its end.
size_t blankNumber(std::string& text, size_t start) {
    double ignored = 0;
    const char* end = std::from_chars(&text[start], &text[text.size()], ignored).ptr;
    const size_t size = end - &text[start];
    if (*end != '.') { // as in 1.2.3, which is left for JsonCpp to refuse
        text.replace(start, size, size, '0');
    }
    return start + std::max<size_t>(size, 1);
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
        const SyntaxError error = firstSyntaxError(errors, text_);
        failAt(error.offset, error.cause);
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

// The text with what JsonCpp gets wrong blanked out: it takes comments only in some places, and
// reads fractions by the host program's locale. JsonNode reads numbers from the text itself. The
// same pass holds the file to the limits before any memory is spent on it.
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
        } else if ((c >= '0' && c <= '9') ||
                   (c == '.' && at > 0 && (plain[at - 1] == '-' || plain[at - 1] == '+'))) {
            at = blankNumber(plain, at) - 1;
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
