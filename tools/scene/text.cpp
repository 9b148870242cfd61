#include "scene/text.h"

#include "scene/error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <utf8proc.h>

namespace earshot::scene {
namespace {

void appendUtf8(std::string& out, char32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
    for (int i = tail - 1; i >= 0; --i) {
        out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
    }
}

bool isContinuation(char byte) { return (byte & 0xC0) == 0x80; }

bool isUtf8(std::string_view text) {
    for (size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        if (lead < 0x80) {
            continue;
        }
        if (lead < 0xC2 || lead > 0xF4) {
            return false;
        }
        for (int tail = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3; tail > 0; --tail) {
            if (i == text.size() || !isContinuation(text[i++])) {
                return false;
            }
        }
    }
    return true;
}

std::string fromUtf16(std::string_view bytes, bool bigEndian, const std::string& path) {
    const auto unit = [&](size_t at) {
        if (at + 1 >= bytes.size()) {
            throw Error(path + ": the UTF-16 text is cut short");
        }
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return static_cast<char32_t>(bigEndian ? first << 8 | second : second << 8 | first);
    };
    std::string out;
    for (size_t at = 0; at < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
        } else if ((code & 0xF800) == 0xD800) {
            throw Error(path + ": the UTF-16 text is damaged at byte " + std::to_string(at));
        }
        appendUtf8(out, code);
    }
    return out;
}

std::string fromWindows1252(std::string_view bytes) {
    constexpr std::u16string_view from0x80 =
        u"\u20AC\uFFFD\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\uFFFD"
        u"\u017D\uFFFD\uFFFD\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A"
        u"\u0153\uFFFD\u017E\u0178";
    std::string out;
    for (const char byte : bytes) {
        const char32_t code = static_cast<unsigned char>(byte);
        appendUtf8(out, code >= 0x80 && code < 0xA0 ? char32_t{from0x80[code - 0x80]} : code);
    }
    return out;
}

template <typename Number> std::string shortestText(Number value) {
    std::array<char, 32> text{};
    const Number size = std::abs(value);
    const bool plain = size == 0 || (size >= Number(1e-4) && size < Number(1e15));
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    return {text.data(),
            std::to_chars(text.data(), text.data() + text.size(), value + 0, format).ptr};
}

// Edits from one word to the other, where swapping two neighbours is one.
size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            const size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
        older.swap(old);
        old.swap(row);
    }
    return old.back();
}

} // namespace

std::string decodeText(std::string bytes, const std::string& path) {
    using namespace std::string_view_literals;
    const std::string_view view = bytes;
    if (view.starts_with("\xFF\xFE\0\0"sv) || view.starts_with("\0\0\xFE\xFF"sv)) {
        throw Error(path + ": UTF-32 text cannot be read; save it as UTF-8");
    }
    if (view.starts_with("\xFF\xFE") || view.starts_with("\xFE\xFF")) {
        return fromUtf16(view.substr(2), view[0] == '\xFE', path);
    }
    // With no mark, UTF-16 shows by the zero halves of its first ASCII characters.
    if (view.size() >= 4 && (view[0] == 0) != (view[1] == 0) && (view[0] == 0) == (view[2] == 0) &&
        (view[1] == 0) == (view[3] == 0)) {
        return fromUtf16(view, view[0] == 0, path);
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.erase(0, 3);
    }
    return isUtf8(bytes) ? std::move(bytes) : fromWindows1252(bytes);
}

std::string folded(std::string_view text) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                     static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                     static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::string numberText(double value) { return shortestText(value); }
std::string numberText(float value) { return shortestText(value); }

std::string jsonString(std::string_view text) {
    std::string out = "\"";
    for (const char c : isUtf8(text) ? std::string(text) : fromWindows1252(text)) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7F) {
            constexpr std::string_view hex = "0123456789abcdef";
            out += {'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]};
        } else if (c == '"' || c == '\\') {
            out += {'\\', c};
        } else {
            out += c;
        }
    }
    return out + '"';
}

std::string inQuotes(std::string_view text) {
    size_t kept = 100;
    if (text.size() <= kept) {
        return jsonString(text);
    }
    while (kept > 0 && isContinuation(text[kept])) {
        --kept;
    }
    return jsonString(text.substr(0, kept)) + "...";
}

std::string placeIn(const std::string& path, std::string_view text, size_t offset) {
    size_t line = 1, column = 1;
    for (size_t i = 0; i < std::min(offset, text.size()); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
            ++line;
            column = 1;
        } else if (!isContinuation(text[i])) {
            ++column;
        }
    }
    return path + ":" + std::to_string(line) + ":" + std::to_string(column);
}

std::string listOf(const std::vector<std::string_view>& names) {
    const size_t shown = std::min<size_t>(names.size(), 30);
    std::string out;
    for (size_t i = 0; i < shown; ++i) {
        out.append(i == 0 ? "" : ", ").append(inQuotes(names[i]));
    }
    return shown == names.size() ? out
                                 : out + " and " + std::to_string(names.size() - shown) + " more";
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
    constexpr size_t compared = 64;
    const std::string typed = folded(word.substr(0, compared));
    std::string_view nearest;
    size_t least = std::max<size_t>(2, typed.size() / 3 + 1) + 1;
    for (const std::string_view candidate : known) {
        const size_t distance = editDistance(typed, folded(candidate.substr(0, compared)));
        if (distance < least && distance < typed.size()) {
            least = distance;
            nearest = candidate;
        }
    }
    if (!nearest.empty()) {
        return "; did you mean " + inQuotes(nearest) + "?";
    }
    return known.empty() ? "; there are none" : "; the choices are " + listOf(known);
}

} // namespace earshot::scene
