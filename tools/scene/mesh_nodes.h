// Which of a mesh file's nodes are taken.
#pragma once

#include "scene/mesh_file.h"

#include <unordered_map>

namespace earshot::scene {

// Gives their roles to the nodes that exporters name as levels of detail, collision hulls or
// helpers, and to the nodes under those.
void assignRoles(MeshNodes& nodes);

// Finds nodes by a scene's names and patterns.
class NodeChooser {
public:
    // `nodes` must outlive it.
    NodeChooser(const MeshNodes& nodes, std::string path);
    NodeChooser(const NodeChooser&) = delete;
    NodeChooser& operator=(const NodeChooser&) = delete;

    struct Choice {
        std::vector<uint32_t> nodes; // those whose own triangles are taken, in order
        std::vector<uint32_t> tops;  // those that were named, and are not under another that was
    };
    // Throws Error if a pattern of `part.nodes` fits nothing. Warns of what it skips.
    Choice choose(const MeshPart& part, const Warn& warn) const;

private:
    std::vector<uint32_t> allNodes() const;
    std::vector<uint32_t> find(const std::string& pattern) const;
    // These nodes, and all above and under them, in order.
    std::vector<uint32_t> familyOf(std::vector<uint32_t> nodes) const;
    std::string noNodeFits(const char* key, const std::string& pattern) const;
    void warnOfSkipped(const std::vector<uint32_t>& skipped, const Warn& warn) const;

    const MeshNodes& nodes_;
    std::string path_;
    std::vector<std::string> foldedNames_;
    // So that each of a file's many parts costs only its own size.
    std::unordered_map<std::string_view, std::vector<uint32_t>> byFoldedName_;
    std::vector<std::vector<uint32_t>> children_;
};

} // namespace earshot::scene
