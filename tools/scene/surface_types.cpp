#include "scene/surface_types.h"

#include "scene/error.h"
#include "scene/input_limits.h"
#include "scene/text.h"

#include <pugixml.hpp>
#include <unordered_map>

namespace earshot::scene {
namespace {

// CryEngine reads tags and attributes in any case.
bool isNamed(const char* name, std::string_view wanted) { return folded(name) == wanted; }

pugi::xml_attribute attributeOf(pugi::xml_node node, std::string_view name) {
    return node.find_attribute(
        [&](pugi::xml_attribute each) { return isNamed(each.name(), name); });
}

// Hand-edited tables hold C++ literals, such as "0.5f".
std::optional<double> parseLiteral(std::string_view text) {
    text = trimmed(text);
    return parseNumber(text.ends_with('f') || text.ends_with('F') ? text.substr(0, text.size() - 1)
                                                                  : text);
}

} // namespace

std::vector<Material> parseSurfaceTypes(std::string bytes, const std::string& path,
                                        const Warn& warn) {
    // pugixml's own decoding lacks Windows-1252, and leaves no text to find an error's line in.
    const std::string text = decodeText(std::move(bytes), path);
    if (text.starts_with("CryXmlB")) {
        throw Error(
            path +
            ": CryEngine's binary XML cannot be read; use the text file that it was made from");
    }
    const auto errorAt = [&](ptrdiff_t offset, const std::string& cause) {
        return Error(placeIn(path, text, static_cast<size_t>(offset)) + ": " + cause);
    };
    pugi::xml_document document;
    const auto result =
        document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) {
        throw errorAt(result.offset, std::string("not valid XML: ") + result.description());
    }
    std::vector<Material> materials;
    std::unordered_map<std::string, size_t> indexByName;
    bool anyGiven = false;
    // A search that finds nothing visits every node, at any depth, with no recursion.
    document.find_node([&](pugi::xml_node node) {
        if (!isNamed(node.name(), "surfacetype")) {
            return false;
        }
        Material material;
        material.name = trimmed(attributeOf(node, "name").value());
        if (material.name.empty()) {
            throw errorAt(node.offset_debug(), "this SurfaceType has no name");
        }
        const size_t index = indexByName.try_emplace(material.name, materials.size()).first->second;
        if (index == limits::listEntries) {
            throw errorAt(node.offset_debug(), "over the limit of " +
                                                   std::to_string(limits::listEntries) +
                                                   " materials");
        }
        const auto physics =
            node.find_child([](pugi::xml_node child) { return isNamed(child.name(), "physics"); });
        const auto given = attributeOf(physics, "sound_obstruction");
        const auto value = given.empty() ? 0.0 : parseLiteral(given.value());
        if (!value || *value < 0 || *value > 1) {
            throw errorAt(physics.offset_debug(),
                          "sound_obstruction of " + inQuotes(material.name) +
                              " must be a number from 0 to 1, not " + inQuotes(given.value()));
        }
        material.obstruction = static_cast<float>(*value);
        anyGiven = anyGiven || !given.empty();
        materials.resize(indexByName.size());
        materials[index] = std::move(material);
        return false;
    });
    if (materials.empty()) {
        throw Error(path + ": the file holds no SurfaceType");
    }
    if (!anyGiven && warn) {
        warn(path + ": no SurfaceType has a Physics element with a sound_obstruction, so sound "
                    "passes freely through all of them");
    }
    return materials;
}

} // namespace earshot::scene
