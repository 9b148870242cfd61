#include "picture/draw_flags.h"

#include "scene/error.h"
#include "scene/text.h"

namespace earshot::picture {

uint32_t parseDrawFlags(const std::vector<std::string>& words) {
    uint32_t flags = 0;
    for (std::string word : words) {
        word = word == "ray_labels" ? "ray-labels" : word;
        const bool letters = word.find_first_not_of("bgh") == std::string::npos;
        std::vector<std::string_view> known{"all", "none"};
        uint32_t named = 0;
        for (const DrawFlag& flag : drawFlags) {
            known.emplace_back(flag.name);
            if (word == flag.name || word == "all" ||
                (letters && word.find(flag.letter) != std::string::npos)) {
                named |= flag.bit;
            }
        }
        if (named == 0 && word != "none") {
            throw scene::Error("--draw: " + scene::inQuotes(word) +
                               " is not a flag, or the letters b, g and h" +
                               scene::suggestion(word, known));
        }
        flags |= named;
    }
    return flags;
}

} // namespace earshot::picture
