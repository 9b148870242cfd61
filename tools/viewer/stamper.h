#pragma once

#include <map>
#include <string>
#include <vector>

namespace earshot::viewer {

// Like scene::fileStamp, but a .gltf file's stamp also changes with its separate buffers.
class Stamper {
public:
    std::string operator()(const std::string& path);

private:
    struct Gltf {
        std::string stamp; // the file's stamp when its list of buffers was read
        std::vector<std::string> buffers;
    };
    std::map<std::string, Gltf> files_;
};

} // namespace earshot::viewer
