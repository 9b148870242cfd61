#include "scene/mesh_nodes.h"

#include "scene/pattern.h"
#include "scene/text.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace earshot::scene {

const char* roleName(MeshNode::Role role) {
    constexpr std::array names{"surface", "level of detail", "collision hull", "helper"};
    return names.at(static_cast<size_t>(role));
}

NodeChooser::NodeChooser(const MeshNodes& nodes, std::string path)
    : nodes_(nodes), path_(std::move(path)), foldedNames_(nodes.size()), children_(nodes.size()) {
    for (uint32_t node = 0; node < nodes.size(); ++node) {
        foldedNames_[node] = folded(nodes[node].name);
        byFoldedName_[foldedNames_[node]].push_back(node);
        if (nodes[node].parent != MeshNode::none) {
            children_[nodes[node].parent].push_back(node);
        }
    }
}

std::vector<uint32_t> NodeChooser::allNodes() const {
    std::vector<uint32_t> all(nodes_.size());
    std::iota(all.begin(), all.end(), 0U);
    return all;
}

std::vector<uint32_t> NodeChooser::find(const std::string& pattern) const {
    const std::string lower = folded(pattern);
    // "Kitchen/Door" is a Door whose parent is Kitchen.
    const auto fitsAsPath = [&](uint32_t node) {
        for (std::string_view rest = lower; node != MeshNode::none; node = nodes_[node].parent) {
            const size_t slash = rest.rfind('/');
            if (!fitsPattern(foldedNames_[node], rest.substr(slash + 1))) {
                return false;
            }
            if (slash == rest.npos) {
                return true;
            }
            rest = rest.substr(0, slash);
        }
        return false;
    };
    const bool isPath = lower.find('/') != lower.npos;
    std::vector<uint32_t> candidates;
    if (isPath || lower.find('*') != lower.npos) {
        candidates = allNodes();
    } else if (const auto named = byFoldedName_.find(lower); named != byFoldedName_.end()) {
        candidates = named->second;
    }
    std::vector<uint32_t> exact, fitting;
    for (const uint32_t node : candidates) {
        if (nodes_[node].name == pattern) {
            exact.push_back(node);
        } else if (fitsPattern(foldedNames_[node], lower) || (isPath && fitsAsPath(node))) {
            fitting.push_back(node);
        }
    }
    return exact.empty() ? fitting : exact;
}

std::vector<uint32_t> NodeChooser::familyOf(std::vector<uint32_t> nodes) const {
    std::set<uint32_t> family, above;
    for (const uint32_t node : nodes) {
        uint32_t next = nodes_[node].parent;
        while (next != MeshNode::none && above.insert(next).second) {
            next = nodes_[next].parent;
        }
    }
    while (!nodes.empty()) {
        const uint32_t node = nodes.back();
        nodes.pop_back();
        if (family.insert(node).second) {
            nodes.insert(nodes.end(), children_[node].begin(), children_[node].end());
        }
    }
    family.merge(above);
    return {family.begin(), family.end()};
}

std::string NodeChooser::noNodeFits(const char* key, const std::string& pattern) const {
    std::vector<std::string_view> names;
    for (const MeshNode& node : nodes_) {
        if (!node.name.empty()) {
            names.push_back(node.name);
        }
    }
    return path_ + ": no node matches " + inQuotes(pattern) + " in " + inQuotes(key) +
           (names.empty() ? "; the file names none" : suggestion(pattern, names));
}

void NodeChooser::warnOfSkipped(const std::vector<uint32_t>& skipped, const Warn& warn) const {
    using enum MeshNode::Role;
    for (const auto& [role, what] : {std::pair{CoarserLevel, "coarser levels of detail"},
                                     {Collision, "collision hulls"},
                                     {Helper, "an engine's helper meshes"}}) {
        std::vector<std::string_view> names;
        for (const uint32_t node : skipped) {
            if (nodes_[node].role == role) {
                names.push_back(nodes_[node].name);
            }
        }
        if (warn && !names.empty()) {
            warn(path_ + ": skipped " + what + ": " + listOf(names));
        }
    }
}

NodeChooser::Choice NodeChooser::choose(const MeshPart& part, const Warn& warn) const {
    enum class Mark : uint8_t { None, Taken, Skipped, Excluded };
    const auto isSurface = [&](uint32_t node) {
        return nodes_[node].role == MeshNode::Role::Surface;
    };
    std::vector<Mark> marks(nodes_.size());
    std::vector<uint32_t> named;
    for (const std::string& pattern : part.nodes) {
        const std::vector<uint32_t> found = find(pattern);
        if (found.empty()) {
            throw Error(noNodeFits("nodes", pattern));
        }
        named.insert(named.end(), found.begin(), found.end());
        // Hulls and coarser levels are taken only if the pattern matches no surface. So "Wall*"
        // skips a wall's coarser levels, but "UCX_*" takes hulls.
        const bool fitsSurface = std::any_of(found.begin(), found.end(), isSurface);
        for (const uint32_t node : found) {
            if (marks[node] != Mark::Taken) {
                marks[node] = isSurface(node) || !fitsSurface ? Mark::Taken : Mark::Skipped;
            }
        }
    }
    for (const std::string& pattern : part.excludeNodes) {
        const std::vector<uint32_t> found = find(pattern);
        if (found.empty() && warn) {
            warn(noNodeFits("exclude_nodes", pattern));
        }
        for (const uint32_t node : found) {
            marks[node] = Mark::Excluded;
        }
    }

    Choice choice;
    std::vector<uint32_t> skipped;
    for (const uint32_t node : part.nodes.empty() ? allNodes() : familyOf(std::move(named))) {
        const uint32_t parent = nodes_[node].parent;
        const bool isRoot = parent == MeshNode::none;
        const Mark above = !isRoot ? marks[parent] : part.nodes.empty() ? Mark::Taken : Mark::None;
        Mark& mark = marks[node];
        if (above == Mark::Excluded || mark == Mark::None) {
            mark = above;
            const auto roleAbove = isRoot ? MeshNode::Role::Surface : nodes_[parent].role;
            if (nodes_[node].role != roleAbove && above == Mark::Taken) {
                mark = Mark::Skipped;
            } else if (nodes_[node].role != roleAbove && above == Mark::Skipped &&
                       isSurface(node)) {
                mark = Mark::Taken;
            }
        }
        if (mark == Mark::Skipped && above != Mark::Skipped) {
            skipped.push_back(node);
        }
        if (mark == Mark::Taken) {
            choice.nodes.push_back(node);
            if (isRoot || above != Mark::Taken) {
                choice.tops.push_back(node);
            }
        }
    }
    warnOfSkipped(skipped, warn);
    return choice;
}

} // namespace earshot::scene
