// A thread-safe cache of the edge graphs of doors and moving bodies. Each graph is in its mesh's
// local frame, so bodies can move and share a mesh without any rebuild.
#pragma once

#include <atomic>
#include <mutex>

#include "paths/graph/graph_builder.h"

namespace earshot::detail {

class MeshGraphs {
public:
    explicit MeshGraphs(const GraphSettings& settings) : settings_(settings) {}

    // Moving solids share the memory budget in proportion to the areas of their meshes. This
    // returns the sum of those areas, which find() and build() take as `totalArea`.
    static double totalAreaOf(const Level& level, std::uint32_t layers);
    // Returns the graph of a body's faces of one role, at the body's scale, or null if it has not
    // been built. Passable faces get nodes but no arcs.
    std::shared_ptr<const EdgeGraph> find(const Body& body, Role role, double totalArea);
    Steps build(const Body& body, Role role, double totalArea,
                std::shared_ptr<const EdgeGraph>& graph);
    // Drops the graphs that no recent search has used. Call this once per search.
    void age();
    // The number of graphs that cover only part of their mesh because memory ran out.
    std::uint32_t cutCount() const { return cutCount_; }

    // Returns the rotation from the frame of a body's graph to the world.
    static Mat3 rotationOf(const Body& body);

private:
    struct Entry {
        std::weak_ptr<const Mesh> mesh;
        std::shared_ptr<const EdgeGraph> graph;
        std::uint64_t usedAt = 0;
        std::size_t mostNodes = 0; // the node limit that the graph was built with
    };

    std::size_t mostNodesFor(const Body& body, Role role, double totalArea) const;
    void dropUnused(); // the caller must hold mutex_

    GraphSettings settings_;
    std::mutex mutex_;
    HashMap<std::uint64_t, Entry> entries_; // by a hash of the mesh, its scale and its faces
    std::uint64_t searches_ = 0;
    std::atomic<std::uint32_t> cutCount_{0};
};

} // namespace earshot::detail
