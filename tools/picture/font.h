// Letters from a font of the system's, or from stb's small built-in one if there is none.
#pragma once

#include "picture/figure.h"

#include <string_view>

namespace earshot::picture {

// The TrueType file that EARSHOT_FONT names, or else the first of a few usual ones; or empty.
const std::string& fontFile();

// Steps `at` over one UTF-8 character. What is malformed or not printable becomes U+FFFD or a
// space.
char32_t nextCharacter(std::string_view text, size_t& at);

double textWidth(std::string_view text, double size);
// Closed contours, to be filled by their winding.
std::vector<Polyline> outlinesOf(const Text& text);

} // namespace earshot::picture
