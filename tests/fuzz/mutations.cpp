#include "fuzz/mutations.h"

#include <algorithm>
#include <array>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t mostBytes);

namespace earshot::fuzz {
namespace {

constexpr size_t nowhere = std::string::npos;

// The first of `marks` after a random place.
size_t findAny(const std::string& text, const char* marks, Random& random) {
    const size_t found = text.find_first_of(marks, random() % (text.size() + 1));
    return found != nowhere ? found : text.find_first_of(marks);
}

void replaceNumber(std::string& text, Random& random) {
    // The limits of the number types, of the readers, and glTF's component types.
    constexpr std::array extremes{
        "-1",    "-0",    "0.5",     "0.001", "1e-7",       "1e-30",      "1e-45",      "1e-320",
        "31",    "32",    "90",      "180",   "255",        "256",        "360",        "65535",
        "65536", "86400", "9999999", "-1e7",  "1e6",        "1e15",       "1e30",       "3.4e38",
        "1e39",  "1e308", "5120",    "5121",  "5122",       "5123",       "5125",       "5126",
        "4096",  "10000", "1e4",     "1e-6",  "2147483647", "2147483648", "4294967295", "1e19"};
    const size_t digit = findAny(text, "0123456789", random);
    if (digit == nowhere) {
        return;
    }
    const size_t start = text.find_last_not_of("0123456789.-", digit) + 1;
    const size_t end = text.find_first_not_of("0123456789.-e", digit);
    text.replace(start, end - start,
                 random() % 2 == 0 ? extremes[random() % extremes.size()]
                                   : std::to_string(random() % 13));
}

void copyOrDeleteLine(std::string& text, Random& random) {
    const size_t start = findAny(text, "\n", random);
    if (start == nowhere) {
        return;
    }
    const std::string line = text.substr(start, text.find('\n', start + 1) - start);
    if (random() % 3 == 0) {
        text.erase(start, line.size());
    } else {
        text.insert(findAny(text, "\n", random), line);
    }
}

// Where the JSON value or member that starts at `at` ends. Brackets in strings mislead it, which
// only makes another kind of mutation.
size_t endOfItem(const std::string& text, size_t at) {
    for (int depth = 0; at < text.size(); ++at) {
        const bool closes = text[at] == '}' || text[at] == ']';
        if (depth == 0 && (closes || text[at] == ',')) {
            break;
        }
        depth += closes ? -1 : text[at] == '{' || text[at] == '[' ? 1 : 0;
    }
    return at;
}

// An item is a member of an object, or a value in a list.
void moveItems(std::string& text, Random& random) {
    const size_t mark = findAny(text, "{[,", random);
    if (mark == nowhere) {
        return;
    }
    const size_t start = mark + 1, end = endOfItem(text, start);
    const std::string item = text.substr(start, end - start);
    switch (random() % 4) {
    case 0:
        text.erase(text[mark] == ',' ? mark : start, item.size() + 1);
        break;
    case 1:
        text.insert(start, item + ",");
        break;
    case 2:
        text.insert(findAny(text, "{", random) + 1, item + ",");
        break;
    default:
        // Its value replaces that of another member.
        const size_t value = findAny(text, ":", random) + 1;
        text.replace(value, endOfItem(text, value) - value, item.substr(item.find(':') + 1));
    }
}

} // namespace

void mutateBytes(std::string& bytes, size_t mostBytes) {
    // A little room to grow keeps inputs short, and so quick.
    constexpr size_t growth = 64;
    const size_t size = std::min(bytes.size(), mostBytes);
    bytes.resize(std::min(size + growth, mostBytes));
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
}

void mutateText(std::string& text, size_t mostBytes, Random& random) {
    const auto choice = random() % 8;
    if (choice < 3) {
        replaceNumber(text, random);
    } else if (choice < 5) {
        const bool isJson = text.find("\":") != nowhere;
        (isJson && (text.starts_with('{') || random() % 2 == 0) ? moveItems
                                                                : copyOrDeleteLine)(text, random);
    } else {
        mutateBytes(text, mostBytes);
    }
}

size_t giveBack(const std::string& bytes, uint8_t* data, size_t mostBytes) {
    return bytes.copy(reinterpret_cast<char*>(data), mostBytes);
}

size_t mutateAsText(uint8_t* data, size_t size, size_t mostBytes, unsigned seed) {
    Random random(seed);
    std::string text(data, data + size);
    mutateText(text, mostBytes, random);
    return giveBack(text, data, mostBytes);
}

} // namespace earshot::fuzz
