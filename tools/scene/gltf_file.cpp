#include "scene/gltf_file.h"

#include "scene/error.h"
#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/text.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <tiny_gltf.h>
#include <uriparser/Uri.h>

namespace earshot::scene {
namespace {

// glTF is little-endian, as is every platform that the tools run on.
template <typename Number> Number numberAt(const char* bytes) {
    Number value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

struct Component {
    size_t size;
    double (*read)(const char*);
    double full; // what a normalised value is a share of; 0 for floats
};

template <typename Number> constexpr Component componentFor() {
    return {sizeof(Number),
            [](const char* bytes) { return static_cast<double>(numberAt<Number>(bytes)); },
            std::numeric_limits<Number>::is_integer
                ? static_cast<double>(std::numeric_limits<Number>::max())
                : 0};
}

Component componentOf(JsonNode owner, bool isIndex) {
    const JsonNode type = owner.required("componentType");
    const size_t code = type.integer(0, UINT32_MAX);
    const std::pair<size_t, Component> components[] = {
        {5121, componentFor<uint8_t>()},  {5123, componentFor<uint16_t>()},
        {5125, componentFor<uint32_t>()}, {5120, componentFor<int8_t>()},
        {5122, componentFor<int16_t>()},  {5126, componentFor<float>()}};
    for (const auto& [known, component] : std::span(components).first(isIndex ? 3 : 6)) {
        if (known == code) {
            return component;
        }
    }
    type.fail(std::to_string(code) + " is not a component type for " +
              (isIndex ? "indices" : "vertices"));
}

size_t bytesOrZero(JsonNode node) { return node ? node.integer(0, UINT32_MAX) : 0; }

// Where `count` elements start in a view, at `owner`'s offset.
const char* elementsIn(std::string_view view, JsonNode owner, size_t count, size_t size,
                       size_t stride) {
    const size_t offset = bytesOrZero(owner["byteOffset"]);
    if (offset + (count == 0 ? 0 : (count - 1) * stride + size) > view.size()) {
        owner.fail("runs past the end of its buffer view");
    }
    return view.data() + offset;
}

std::string bytesAtUri(JsonNode node, const std::string& gltfPath) {
    const std::string uri = node.text();
    if (uri.starts_with("data:")) {
        const size_t start = uri.find(";base64,");
        // tinygltf knows only a few media types, and the type says nothing of a buffer.
        std::vector<unsigned char> bytes;
        std::string type;
        if (start == std::string::npos ||
            !tinygltf::DecodeDataURI(
                &bytes, type, "data:application/octet-stream" + uri.substr(start), 0, false)) {
            node.fail("a data URI must hold base64");
        }
        return {bytes.begin(), bytes.end()};
    }
    // tinygltf would take a + in a file's name for a space.
    std::string path = uri;
    path.resize(uriUnescapeInPlaceA(path.data()) - path.data());
    if (path.find("://") != std::string::npos || path.find_first_of("/\\") == 0) {
        node.fail(inQuotes(uri) + " must be a path relative to the glTF file");
    }
    try {
        return readFile(pathBeside(gltfPath, path), limits::meshBytes);
    } catch (const Error& error) {
        node.fail(error.what());
    }
}

} // namespace

GltfFile::GltfFile(std::string bytes, const std::string& path)
    : document_(takeJson(std::move(bytes), path), path) {}

std::string GltfFile::takeJson(std::string bytes, const std::string& path) {
    if (!bytes.starts_with("glTF")) {
        return bytes;
    }
    const auto word = [&](size_t at) -> size_t {
        if (at + 4 > bytes.size()) {
            throw Error(path + ": the file is cut short");
        }
        return numberAt<uint32_t>(&bytes[at]);
    };
    if (word(4) != 2) {
        throw Error(path + ": GLB version " + std::to_string(word(4)) +
                    " cannot be read; export it as glTF 2.0");
    }
    if (word(8) > bytes.size()) {
        throw Error(path + ": the file is cut short, at " + std::to_string(bytes.size()) + " of " +
                    std::to_string(word(8)) + " bytes");
    }
    std::optional<std::string> json;
    for (size_t at = 12; at + 8 <= word(8); at += 8 + word(at)) {
        if (at + 8 + word(at) > bytes.size()) {
            throw Error(path + ": the chunk at byte " + std::to_string(at) +
                        " runs past the end of the file");
        }
        if (bytes.compare(at + 4, 4, "JSON") == 0 && !json) {
            json = bytes.substr(at + 8, word(at));
        } else if (bytes.compare(at + 4, 3, "BIN") == 0 && !binaryChunk_) {
            binaryChunk_ = bytes.substr(at + 8, word(at));
        }
    }
    if (!json) {
        throw Error(path + ": the file has no JSON chunk");
    }
    // Some exporters pad it with zeros, not spaces.
    return json->substr(0, json->find_last_not_of('\0') + 1);
}

const std::vector<JsonNode>& GltfFile::list(const std::string& name) {
    const auto [found, added] = lists_.try_emplace(name);
    if (added) {
        found->second = root()[name].items();
    }
    return found->second;
}

size_t GltfFile::indexIn(const std::string& name, JsonNode index) {
    const size_t value = index.integer(0, UINT32_MAX);
    if (value >= list(name).size()) {
        index.fail("there is no " + name + "[" + std::to_string(value) + "]");
    }
    return value;
}

std::string_view GltfFile::bytesIn(JsonNode range) {
    const size_t index = indexIn("buffers", range.required("buffer"));
    if (!buffers_.contains(index)) {
        const JsonNode buffer = list("buffers")[index];
        if (index == 0 && binaryChunk_ && !buffer["uri"]) {
            buffers_[index] = std::move(*binaryChunk_);
        } else {
            buffers_[index] = bytesAtUri(buffer.required("uri"), document_.path());
        }
    }
    const std::string_view bytes = buffers_[index];
    const size_t offset = bytesOrZero(range["byteOffset"]),
                 size = bytesOrZero(range.required("byteLength"));
    if (offset + size > bytes.size()) {
        range.fail("runs past the end of its buffer, which has only " +
                   std::to_string(bytes.size()) + " bytes");
    }
    return bytes.substr(offset, size);
}

std::string_view GltfFile::view(JsonNode index) {
    const size_t at = indexIn("bufferViews", index);
    const JsonNode node = list("bufferViews")[at];
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        if (const JsonNode packed = node["extensions"][name]) {
            if (!decodedViews_.contains(at)) {
                decodedViews_[at] = decodeMeshopt(bytesIn(packed), packed);
            }
            return decodedViews_[at];
        }
    }
    return bytesIn(node);
}

size_t GltfFile::count(JsonNode index) {
    return entry("accessors", index).required("count").integer(0, UINT32_MAX);
}

template <typename Number> std::vector<Number> GltfFile::numbers(JsonNode accessor, size_t width) {
    const std::string wanted = width == 1    ? "SCALAR"
                               : width == 16 ? "MAT4"
                                             : "VEC" + std::to_string(width);
    if (const JsonNode type = accessor.required("type"); type.text() != wanted) {
        type.fail("must be " + wanted + " for its use");
    }
    constexpr bool isIndex = std::numeric_limits<Number>::is_integer;
    const Component component = componentOf(accessor, isIndex);
    const bool normalised = !isIndex && component.full > 0 && accessor["normalized"] &&
                            accessor["normalized"].boolean();
    const size_t size = width * component.size;
    std::vector<Number> values;
    const auto readElement = [&](const char* bytes, size_t element) {
        for (size_t i = 0; i < width; ++i) {
            const double value = component.read(bytes + i * component.size);
            values[element * width + i] =
                static_cast<Number>(normalised ? std::max(value / component.full, -1.0) : value);
        }
    };

    // An accessor with no view is all zeros, so the file's size does not limit its count.
    const JsonNode viewIndex = accessor["bufferView"];
    const size_t total = accessor.required("count").integer(
        0, viewIndex ? limits::meshVertices : limits::jsonValues / width);
    if (viewIndex) {
        const size_t stride =
            std::max(size, bytesOrZero(entry("bufferViews", viewIndex)["byteStride"]));
        const char* bytes = elementsIn(view(viewIndex), accessor, total, size, stride);
        values.resize(total * width);
        for (size_t i = 0; i < total; ++i) {
            readElement(bytes + i * stride, i);
        }
    }
    values.resize(total * width);

    if (const JsonNode sparse = accessor["sparse"]) {
        const size_t changes = sparse.required("count").integer(0, total);
        const JsonNode where = sparse.required("indices"), what = sparse.required("values");
        const Component index = componentOf(where, true);
        const char* places =
            elementsIn(view(where.required("bufferView")), where, changes, index.size, index.size);
        const char* bytes =
            elementsIn(view(what.required("bufferView")), what, changes, size, size);
        for (size_t i = 0; i < changes; ++i) {
            const auto element = static_cast<size_t>(index.read(places + i * index.size));
            if (element >= total) {
                where.fail("names element " + std::to_string(element) + " of only " +
                           std::to_string(total));
            }
            readElement(bytes + i * size, element);
        }
    }
    return values;
}

std::vector<float> GltfFile::floats(JsonNode index, size_t width) {
    return numbers<float>(entry("accessors", index), width);
}

std::vector<uint32_t> GltfFile::indices(JsonNode index) {
    return numbers<uint32_t>(entry("accessors", index), 1);
}

} // namespace earshot::scene
