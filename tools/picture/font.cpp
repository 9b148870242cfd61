#include "picture/font.h"

#include "picture/canvas.h"
#include "scene/error.h"
#include "scene/files.h"
#include "scene/text.h"

#include <cairo-ft.h>
#include <stb_truetype.h>

#include <cstdlib>

namespace earshot::picture {
namespace {

using FontPattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;

FontPattern findFont() {
    if (const char* named = std::getenv("EARSHOT_FONT")) {
        int count = 0;
        FontPattern font(
            FcFreeTypeQuery(reinterpret_cast<const FcChar8*>(named), 0, nullptr, &count),
            FcPatternDestroy);
        if (font == nullptr && *named != '\0') {
            throw scene::Error("EARSHOT_FONT must name a TrueType font, not " +
                               scene::inQuotes(named));
        }
        return font;
    }
    const FontPattern wanted(
        FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans,sans-serif:fontformat=TrueType")),
        FcPatternDestroy);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result{};
    return {FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy};
}

const std::string& fontPath() {
    static const std::string path = [] {
        const FontPattern font = findFont();
        FcChar8* file = nullptr;
        return font != nullptr && FcPatternGetString(font.get(), FC_FILE, 0, &file) == FcResultMatch
                   ? std::string(reinterpret_cast<const char*>(file))
                   : std::string();
    }();
    return path;
}

// From the file alone, so that the desktop's settings for smoothing do not change a picture.
cairo_font_face_t* openFace() {
    if (fontPath().empty()) {
        return cairo_toy_font_face_create("@cairo:", CAIRO_FONT_SLANT_NORMAL,
                                          CAIRO_FONT_WEIGHT_NORMAL);
    }
    const FontPattern font(FcPatternBuild(nullptr, FC_FILE, FcTypeString, fontPath().c_str(),
                                          FC_INDEX, FcTypeInteger, 0, nullptr),
                           FcPatternDestroy);
    return cairo_ft_font_face_create_for_pattern(font.get());
}

} // namespace

const std::string& fontFile() {
    static const std::string file = [] {
        constexpr size_t mostBytes = size_t{64} << 20U;
        const std::string bytes = fontPath().empty() ? "" : scene::readFile(fontPath(), mostBytes);
        // Dear ImGui reads fonts with stb_truetype, which knows fewer formats than Cairo.
        const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
        return !bytes.empty() && stbtt_GetFontOffsetForIndex(start, 0) >= 0 ? bytes : "";
    }();
    return file;
}

void selectFont(cairo_t* context, double size) {
    static cairo_font_face_t* const face = openFace();
    cairo_set_font_face(context, face);
    cairo_set_font_size(context, size);
    // Unhinted text is as wide in a PNG as a browser draws it from an SVG.
    cairo_font_options_t* options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(context, options);
    cairo_font_options_destroy(options);
}

double textWidth(std::string_view text, double size) {
    const Canvas canvas(cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0));
    selectFont(canvas.context(), size);
    cairo_text_extents_t extents{};
    cairo_text_extents(canvas.context(), scene::printable(text).c_str(), &extents);
    canvas.check();
    return extents.x_advance;
}

} // namespace earshot::picture
