#include "scene/text.h"

#include "scene/error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <json/writer.h>
#include <memory>
#include <sstream>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

namespace earshot::scene {
namespace {

// ICU counts in 32 bits. Every file's limit is below that.
icu::StringPiece pieceOf(std::string_view text) {
    return {text.data(), static_cast<int32_t>(text.size())};
}

// Looser than ICU's check, which refuses the surrogates in the UTF-8 of Java and Android. Release
// 1.0 read and wrote those, and the rest of such a file must not be taken for Windows-1252.
bool isUtf8(std::string_view text) {
    int owed = 0; // bytes of the current character
    for (const char byte : text) {
        if (owed > 0 ? !U8_IS_TRAIL(byte) : !U8_IS_SINGLE(byte) && !U8_IS_LEAD(byte)) {
            return false;
        }
        owed = owed > 0 ? owed - 1 : U8_COUNT_TRAIL_BYTES(byte);
    }
    return owed == 0;
}

// Release 1.0 read UTF-16 with no byte order mark, and Windows-1252, so both must still open.
const char* encodingOf(std::string_view bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const char* marked =
        ucnv_detectUnicodeSignature(bytes.data(), pieceOf(bytes).size(), nullptr, &status);
    if (marked != nullptr && std::string_view(marked).ends_with('E')) {
        return marked; // UTF-16 or UTF-32, LE or BE
    }
    if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
        (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0)) {
        return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    return isUtf8(bytes) ? nullptr : "windows-1252";
}

// In pieces, since a mesh file can be longer than ICU's strings.
std::string toUtf8(std::string_view bytes, const char* encoding, const std::string& path) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUConverterPointer from(ucnv_open(encoding, &status));
    const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    std::string text;
    std::array<char, 4096> piece{};
    std::array<UChar, 1024> wide{};
    UChar *wideRead = wide.data(), *wideWritten = wide.data();
    const char* read = bytes.data();
    do {
        status = U_ZERO_ERROR;
        char* written = piece.data();
        ucnv_convertEx(to.getAlias(), from.getAlias(), &written, piece.data() + piece.size(), &read,
                       bytes.data() + bytes.size(), wide.data(), &wideRead, &wideWritten,
                       wide.data() + wide.size(), /*reset=*/0, /*flush=*/1, &status);
        text.append(piece.data(), written);
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    if (U_FAILURE(status) != 0) {
        throw Error(path + ": the " + encoding + " text is " +
                    (status == U_TRUNCATED_CHAR_FOUND ? "cut short" : "damaged") + " near byte " +
                    std::to_string(read - bytes.data()));
    }
    return text;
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
    const auto dropMarks = [&] {
        while (bytes.starts_with("\xEF\xBB\xBF")) {
            bytes.erase(0, 3);
        }
    };
    dropMarks();
    if (const char* encoding = encodingOf(bytes)) {
        bytes = toUtf8(bytes, encoding, path);
        dropMarks();
    }
    return bytes;
}

std::string folded(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::string lower, composed;
    icu::StringByteSink toLower(&lower), toComposed(&composed);
    icu::CaseMap::utf8Fold(0, pieceOf(text), toLower, nullptr, status);
    if (const icu::Normalizer2* composer = icu::Normalizer2::getNFCInstance(status)) {
        composer->normalizeUTF8(0, pieceOf(lower), toComposed, nullptr, status);
    }
    return U_FAILURE(status) != 0 ? std::string(text) : composed;
}

std::string printable(std::string_view text) {
    const auto given = icu::UnicodeString::fromUTF8(pieceOf(text));
    icu::UnicodeString shown;
    for (int32_t at = 0; at < given.length(); at = given.moveIndex32(at, 1)) {
        const UChar32 letter = given.char32At(at);
        const bool control = u_isISOControl(letter) != 0;
        shown.append(control ? ' ' : U_IS_UNICODE_NONCHAR(letter) ? 0xFFFD : letter);
    }
    std::string out;
    return shown.toUTF8String(out);
}

size_t characterCount(std::string_view text) {
    return icu::UnicodeString::fromUTF8(pieceOf(text)).countChar32();
}

std::string_view shortened(std::string_view text, size_t mostBytes) {
    if (text.size() <= mostBytes) {
        return text;
    }
    auto end = static_cast<int32_t>(mostBytes);
    U8_SET_CP_START(reinterpret_cast<const uint8_t*>(text.data()), 0, end);
    return text.substr(0, end);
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
    thread_local const std::unique_ptr<Json::StreamWriter> writer([] {
        Json::StreamWriterBuilder builder;
        builder["emitUTF8"] = true;
        return builder.newStreamWriter();
    }());
    std::ostringstream out;
    writer->write(isUtf8(text) ? std::string(text) : toUtf8(text, "windows-1252", ""), &out);
    return std::move(out).str();
}

std::string inQuotes(std::string_view text) {
    const std::string_view kept = shortened(text, 100);
    return jsonString(kept) + (kept.size() < text.size() ? "..." : "");
}

std::string placeIn(const std::string& path, std::string_view text, size_t offset) {
    const std::string_view before = text.substr(0, offset);
    size_t line = 1, lineStart = 0;
    for (size_t i = 0; i < before.size(); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
            ++line;
            lineStart = i + 1;
        }
    }
    const size_t column = 1 + characterCount(before.substr(lineStart));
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
