#include "scene/pattern.h"

namespace earshot::scene {

bool fitsPattern(std::string_view name, std::string_view pattern) {
    size_t star = pattern.find('*');
    if (star == pattern.npos) {
        return name == pattern;
    }
    if (!name.starts_with(pattern.substr(0, star))) {
        return false;
    }
    // Matching each piece as early as it can leaves the most text, so there is no backtracking.
    for (size_t used = star;;) {
        name.remove_prefix(used);
        pattern.remove_prefix(star + 1);
        star = pattern.find('*');
        if (star == pattern.npos) {
            return name.ends_with(pattern);
        }
        const size_t found = name.find(pattern.substr(0, star));
        if (found == name.npos) {
            return false;
        }
        used = found + star;
    }
}

} // namespace earshot::scene
