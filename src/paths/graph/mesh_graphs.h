// The edge graphs of doors and moving bodies, each in its mesh's own frame. A body may move as it
// likes, and any number may share a mesh, with no graph built again. Any thread may use this.
#pragma once

#include <atomic>
#include <mutex>

#include "paths/graph/graph_builder.h"

namespace earshot::detail {

class MeshGraphs {
public:
    explicit MeshGraphs(const GraphSettings& settings) : settings_(settings) {}

    // The moving solids of a level share the settings' memory by the area of their meshes. This is
    // the sum of those areas, which the next two take as `totalArea`.
    static double totalAreaOf(const Level& level, std::uint32_t layers);
    // The graph of a body's faces of one role, at its scale. Passable faces get nodes but no arcs.
    // Null if it has not been built.
    std::shared_ptr<const EdgeGraph> find(const Body& body, Role role, double totalArea);
    Steps build(const Body& body, Role role, double totalArea,
                std::shared_ptr<const EdgeGraph>& graph);
    // Call once for each search. It drops the graphs that none has used for a while.
    void age();
    // How many stop short of their mesh's far ends, for want of memory.
    std::uint32_t cutCount() const { return cutCount_; }

    // From the frame of a body's graph to the world, less the body's position.
    static Mat3 rotationOf(const Body& body);

private:
    struct Entry {
        std::weak_ptr<const Mesh> mesh;
        std::shared_ptr<const EdgeGraph> graph;
        std::uint64_t usedAt = 0;
        std::size_t mostNodes = 0; // that it was built with
    };

    std::size_t mostNodesFor(const Body& body, Role role, double totalArea) const;
    void dropUnused(); // needs the lock

    GraphSettings settings_;
    std::mutex mutex_;
    HashMap<std::uint64_t, Entry> entries_; // by a hash of the mesh, its scale and its faces
    std::uint64_t searches_ = 0;
    std::atomic<std::uint32_t> cutCount_{0};
};

} // namespace earshot::detail
