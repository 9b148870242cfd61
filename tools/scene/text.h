// Text as editors save it, and the pieces of messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earshot::scene {

// UTF-8 with no byte order mark, from UTF-8, -16 or -32, or else Windows-1252. Throws Error.
std::string decodeText(std::string bytes, const std::string& path);

// In lower case, with each accent in one form: Windows composes them, and macOS does not.
std::string folded(std::string_view text);
std::string_view trimmed(std::string_view text);
// For drawing: a control character becomes a space, and what is no character becomes U+FFFD.
std::string printable(std::string_view text);
size_t characterCount(std::string_view text);
// The start of the text, cut between characters.
std::string_view shortened(std::string_view text, size_t mostBytes);

// The whole text as a finite number, whatever the locale.
std::optional<double> parseNumber(std::string_view text);
// The shortest text that reads back as the same value.
std::string numberText(double value);
std::string numberText(float value);

std::string jsonString(std::string_view text);
// For a message: in quotes, with control characters escaped, and cut short if it is long.
std::string inQuotes(std::string_view text);
// "path:line:column" of a byte in the text.
std::string placeIn(const std::string& path, std::string_view text, size_t offset);
// The first few names in quotes, and how many more there are.
std::string listOf(const std::vector<std::string_view>& names);
// Ends a message about an unknown word: the nearest known one, or else a list of them.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

} // namespace earshot::scene
