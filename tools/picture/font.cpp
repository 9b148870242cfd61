#include "picture/font.h"

#include "scene/error.h"
#include "scene/files.h"

#include <stb_easy_font.h>
#include <stb_truetype.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <span>

namespace earshot::picture {
namespace {

constexpr double capitalHeight = 0.72; // of the size
constexpr double builtInSize = 10;

std::string readFont() {
    constexpr size_t mostBytes = size_t{64} << 20U;
    if (const char* named = std::getenv("EARSHOT_FONT")) {
        return *named == '\0' ? "" : scene::readFile(named, mostBytes);
    }
    for (const char* path :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
          "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
          "/System/Library/Fonts/Supplemental/Arial.ttf", "C:/Windows/Fonts/segoeui.ttf"}) {
        if (scene::fileExists(path)) {
            return scene::readFile(path, mostBytes);
        }
    }
    return {};
}

std::optional<stbtt_fontinfo> openFont(const std::string& file) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
    stbtt_fontinfo font{};
    if (file.size() < 1024 || stbtt_GetFontOffsetForIndex(bytes, 0) != 0 ||
        stbtt_InitFont(&font, bytes, 0) == 0) {
        return {};
    }
    return font;
}

void addGlyph(const stbtt_fontinfo& font, int letter, Point pen, double scale,
              std::vector<Polyline>& contours) {
    stbtt_vertex* first = nullptr;
    const int count = stbtt_GetCodepointShape(&font, letter, &first);
    const auto placed = [&](double x, double y) { return pen + Point(x, -y) * scale; };
    for (const stbtt_vertex& vertex : std::span(first, count)) {
        const Point end = placed(vertex.x, vertex.y);
        if (vertex.type == STBTT_vmove) {
            contours.emplace_back();
        } else if (vertex.type != STBTT_vline) {
            const Point start = contours.back().back(), pull = placed(vertex.cx, vertex.cy);
            for (const double t : {0.25, 0.5, 0.75}) {
                contours.back().push_back(start * (1 - t) * (1 - t) + pull * (2 * t * (1 - t)) +
                                          end * t * t);
            }
        }
        contours.back().push_back(end);
    }
    stbtt_FreeShape(&font, first);
}

double addBuiltInGlyph(char32_t letter, Point pen, double scale, std::vector<Polyline>* contours) {
    struct Corner {
        float x, y, z, color;
    };
    std::array<char, 2> text{letter < 127 ? static_cast<char>(letter) : '?', 0};
    std::array<Corner, 256> corners{};
    const int quads =
        stb_easy_font_print(0, -7, text.data(), nullptr, corners.data(), sizeof corners);
    for (int corner = 0; contours != nullptr && corner < 4 * quads; ++corner) {
        if (corner % 4 == 0) {
            contours->emplace_back();
        }
        contours->back().push_back(pen + Point(corners[corner].x, corners[corner].y) * scale);
    }
    return stb_easy_font_width(text.data()) * scale;
}

// Returns the width. `pen` is the left end of the baseline.
double layOut(std::string_view text, double size, Point pen, std::vector<Polyline>* contours) {
    static const std::optional<stbtt_fontinfo> font = openFont(fontFile());
    double width = 0;
    for (size_t at = 0; at < text.size();) {
        const char32_t letter = nextCharacter(text, at);
        if (!font) {
            width += addBuiltInGlyph(letter, pen + Point(width, 0), size / builtInSize, contours);
            continue;
        }
        const double scale = stbtt_ScaleForMappingEmToPixels(&*font, static_cast<float>(size));
        if (contours != nullptr) {
            addGlyph(*font, static_cast<int>(letter), pen + Point(width, 0), scale, *contours);
        }
        int advance = 0;
        stbtt_GetCodepointHMetrics(&*font, static_cast<int>(letter), &advance, nullptr);
        width += advance * scale;
    }
    return width;
}

} // namespace

const std::string& fontFile() {
    static const std::string file = scene::within("EARSHOT_FONT", [] {
        std::string bytes = readFont();
        if (!bytes.empty() && !openFont(bytes)) {
            throw scene::Error("it must name a TrueType font");
        }
        return bytes;
    });
    return file;
}

char32_t nextCharacter(std::string_view text, size_t& at) {
    constexpr char32_t unknown = 0xFFFD;
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    if (length == 0) {
        return lead < ' ' || lead == 127 ? ' ' : lead;
    }
    if (length == 1 || length > 4) {
        return unknown;
    }
    char32_t letter = lead & (0x7FU >> length);
    for (int byte = 1; byte < length; ++byte) {
        if (at == text.size() || (text[at] & 0xC0) != 0x80) {
            return unknown;
        }
        letter = letter << 6U | (text[at++] & 0x3FU);
    }
    const bool allowed = (letter >= 0xA0 && letter < 0xD800) ||
                         (letter >= 0xE000 && letter < 0xFFFE) ||
                         (letter >= 0x10000 && letter <= 0x10FFFF);
    return allowed ? letter : unknown;
}

double textWidth(std::string_view text, double size) { return layOut(text, size, {}, nullptr); }

std::vector<Polyline> outlinesOf(const Text& text) {
    const double shift = textWidth(text.text, text.size) * static_cast<int>(text.align) / 2;
    const Point pen(std::round(text.at.x - shift),
                    std::round(text.at.y + text.size * capitalHeight / 2));
    std::vector<Polyline> contours;
    layOut(text.text, text.size, pen, &contours);
    return contours;
}

} // namespace earshot::picture
