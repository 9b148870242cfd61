#include "picture/font.h"

#include <fmt/format.h>

#include <array>

namespace earshot::picture {
namespace {

// Only plain ASCII is written as it is, so no name can be markup or break the file.
std::string xmlText(std::string_view text) {
    std::string safe;
    for (size_t at = 0; at < text.size();) {
        const char32_t letter = nextCharacter(text, at);
        if (letter < 127 && std::u32string_view(U"<>&\"'").find(letter) == std::string::npos) {
            safe += static_cast<char>(letter);
        } else {
            safe += fmt::format("&#{};", static_cast<uint32_t>(letter));
        }
    }
    return safe;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t first = 0; first < bytes.size(); first += 3) {
        const std::string_view group = bytes.substr(first, 3);
        uint32_t bits = 0;
        for (size_t byte = 0; byte < 3; ++byte) {
            bits = bits << 8U | (byte < group.size() ? static_cast<uint8_t>(group[byte]) : 0U);
        }
        for (size_t digit = 0; digit < 4; ++digit) {
            text += digit <= group.size() ? digits[bits >> (18 - 6 * digit) & 63U] : '=';
        }
    }
    return text;
}

std::string paint(const char* role, Color color) {
    const std::string opacity =
        color.a == 255 ? "" : fmt::format(R"( {}-opacity="{:.2f}")", role, color.a / 255.0);
    return fmt::format(R"({}="#{:02x}{:02x}{:02x}"{})", role, color.r, color.g, color.b, opacity);
}

std::string pathOf(const Polyline& line) {
    std::string path;
    for (const Point point : line) {
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', point.x, point.y);
    }
    return path;
}

std::string element(const Fill& fill) {
    return fmt::format(R"(<path {} d="{}Z"/>)", paint("fill", fill.color), pathOf(fill.polygon));
}

std::string element(const Stroke& stroke) {
    std::string path;
    for (const Polyline& line : stroke.lines) {
        path += pathOf(line);
    }
    return fmt::format(R"(<path fill="none" {} stroke-width="{}" d="{}"/>)",
                       paint("stroke", stroke.color), stroke.width, path);
}

std::string element(const Text& text) {
    constexpr std::array anchors{"start", "middle", "end"};
    return fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}" {}>{}</text>)", text.at.x,
        text.at.y + text.size * 0.36, text.size, anchors.at(static_cast<size_t>(text.align)),
        paint("fill", text.color), xmlText(text.text));
}

std::string element(const Image& image) {
    return fmt::format(
        R"(<image x="{}" y="{}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>)",
        image.corner.x, image.corner.y, image.bitmap.width, image.bitmap.height,
        base64(encodePng(image.bitmap)));
}

} // namespace

std::string encodeSvg(const Figure& figure) {
    std::string file = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
        R"(width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="DejaVu Sans, sans-serif" )"
        R"(stroke-linecap="round" stroke-linejoin="round">)"
        "\n<rect width=\"{0}\" height=\"{1}\" {2}/>\n",
        figure.width, figure.height, paint("fill", paper));
    for (const auto& shape : figure.shapes) {
        file += std::visit([](const auto& each) { return element(each); }, shape) + '\n';
    }
    return file + "</svg>\n";
}

} // namespace earshot::picture
