#include "cli/number_lists.h"

#include "scene/error.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>

namespace earshot::cli {
namespace {

// Empty if any is not a number.
std::vector<double> splitNumbers(std::string_view text, char separator) {
    std::vector<double> numbers;
    for (size_t start = 0; start <= text.size();) {
        const size_t end = std::min(text.find(separator, start), text.size());
        const auto number = scene::parseNumber(scene::trimmed(text.substr(start, end - start)));
        if (!number || std::abs(*number) > 1e9) {
            return {};
        }
        numbers.push_back(*number);
        start = end + 1;
    }
    return numbers;
}

} // namespace

std::vector<double> numberList(const char* option, const std::string& text, std::string_view form) {
    std::vector<double> numbers = splitNumbers(text, ',');
    if (!text.empty() && std::ssize(numbers) != 1 + std::ranges::count(form, ',')) {
        throw scene::Error(std::string(option) + ": must be the numbers " + std::string(form) +
                           ", not " + scene::inQuotes(text));
    }
    return numbers;
}

std::array<int, 2> pixelSize(const std::string& text, int least, int most) {
    const std::vector<double> sides = splitNumbers(text, 'x');
    const auto fits = [&](double side) {
        return side >= least && side <= most && side == std::floor(side);
    };
    if (sides.empty() || sides.size() > 2 || !std::ranges::all_of(sides, fits)) {
        throw scene::Error("--size: must be N or WIDTHxHEIGHT, from " + std::to_string(least) +
                           " to " + std::to_string(most) + " pixels, not " + scene::inQuotes(text));
    }
    return {static_cast<int>(sides[0]), sides.size() == 2 ? static_cast<int>(sides[1]) : 0};
}

} // namespace earshot::cli
