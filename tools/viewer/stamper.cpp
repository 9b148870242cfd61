#include "viewer/stamper.h"

#include "scene/error.h"
#include "scene/files.h"
#include "scene/gltf_file.h"
#include "scene/input_limits.h"

#include <uriparser/Uri.h>

#include <utility>

namespace earshot::viewer {
namespace {

std::vector<std::string> buffersOf(const std::string& path) {
    try {
        scene::GltfFile file(scene::readFile(path, scene::limits::meshBytes), path);
        std::vector<std::string> paths;
        for (const scene::JsonNode buffer : file.list("buffers")) {
            if (std::string uri = buffer["uri"] ? buffer["uri"].text() : "";
                !uri.empty() && !uri.starts_with("data:")) {
                uri.resize(uriUnescapeInPlaceA(uri.data()) - uri.data());
                paths.push_back(scene::pathBeside(path, uri));
            }
        }
        return paths;
    } catch (const scene::Error&) {
        return {}; // the error is reported when the mesh is loaded
    }
}

} // namespace

std::string Stamper::operator()(const std::string& path) {
    std::string stamp = scene::fileStamp(path);
    if (scene::extensionOf(path) == ".gltf") {
        Gltf& file = files_[path];
        if (std::exchange(file.stamp, stamp) != stamp) {
            file.buffers = buffersOf(path);
        }
        for (const std::string& buffer : file.buffers) {
            stamp += " " + scene::fileStamp(buffer);
        }
    }
    return stamp;
}

} // namespace earshot::viewer
