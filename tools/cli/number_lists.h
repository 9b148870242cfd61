// Options that hold several numbers. A mistake throws scene::Error, naming the option.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace earshot::cli {

// `form` shows what is wanted, such as "X,Y,Z". Empty text gives no numbers.
std::vector<double> numberList(const char* option, const std::string& text, std::string_view form);
// "WIDTHxHEIGHT", or one number, for which the height is 0.
std::array<int, 2> pixelSize(const std::string& text, int least, int most);

} // namespace earshot::cli
