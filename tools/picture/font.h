// The font of pictures and of the viewer: the file that EARSHOT_FONT names, or else the system's
// nearest to DejaVu Sans. With neither, or an empty EARSHOT_FONT, Cairo has a plain one built in.
#pragma once

#include "picture/figure.h"

#include <cairo.h>

#include <string_view>

namespace earshot::picture {

// The height of a capital letter, as a share of the font's size.
inline constexpr double capitalHeight = 0.72;

// The font's TrueType file, or nothing for the built-in one.
const std::string& fontFile();

void selectFont(cairo_t* context, double size);
double textWidth(std::string_view text, double size);

} // namespace earshot::picture
