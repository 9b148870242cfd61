// The names by which exporters and engines mark meshes that are not the level's own surfaces.
#include "scene/format.h"
#include "scene/mesh_nodes.h"
#include "scene/text.h"

#include <algorithm>
#include <cassert>
#include <charconv>
#include <map>
#include <set>

namespace earshot::scene {
namespace {

using Role = MeshNode::Role;

// Without the number that tells copies apart, as in "wall.001" or "wall_02".
std::string_view unnumbered(std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789._ ") + 1);
}

// Without Maya's namespaces, as in "town:house:wall".
std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

struct Marked {
    Role role;
    std::string_view owner; // the name of the mesh that it stands in for
};

// Unreal's prefixes and Godot's suffixes, in a folded name. Godot's -col, -convcol and -occ are
// drawn as well, so they are surfaces.
std::optional<Marked> markOf(const MeshNode& node, std::string_view name) {
    name = unqualified(name);
    for (const std::string_view prefix : format::words("ucx_", "ubx_", "usp_", "ucp_", "mcdcx_")) {
        if (name.starts_with(prefix)) {
            return Marked{Role::Collision, unnumbered(name.substr(prefix.size()))};
        }
    }
    name = unnumbered(name);
    const size_t start = name.find_last_of("-_$");
    const std::string_view suffix = start == name.npos ? "" : name.substr(start + 1);
    const bool collides = suffix == "colonly" || suffix == "convcolonly";
    // Godot draws what is under an empty node with one of these. An OBJ object, which has no
    // origin, is one mesh with its groups.
    const bool isMesh = node.triangles > 0 || !node.origin;
    if (suffix == "noimp" || (isMesh && (collides || suffix == "navmesh" || suffix == "occonly"))) {
        return Marked{collides ? Role::Collision : Role::Helper, unnumbered(name.substr(0, start))};
    }
    return {};
}

struct DetailLevel {
    std::string_view stem;
    unsigned number;
};

// From a folded name such as "wall_lod1", "wall.lod1.002" or "lod1".
std::optional<DetailLevel> detailLevelOf(std::string_view name) {
    constexpr std::string_view separators = "_-. $";
    const auto separates = [&](char c) { return separators.find(c) != separators.npos; };
    for (size_t at = name.find("lod"); at != name.npos; at = name.find("lod", at + 1)) {
        const size_t digits = at + (name.substr(at + 3).starts_with('_') ? 4 : 3);
        const char* last = name.data() + name.size();
        unsigned number = 0;
        const auto [end, error] = std::from_chars(name.data() + digits, last, number);
        if (error == std::errc() && (at == 0 || separates(name[at - 1])) &&
            (end == last || separates(*end))) {
            return DetailLevel{name.substr(0, at == 0 ? 0 : at - 1), number};
        }
    }
    return {};
}

class RoleFinder {
public:
    explicit RoleFinder(MeshNodes& nodes) : nodes_(nodes) {
        names_.reserve(nodes.size());
        for (const MeshNode& node : nodes) {
            assert(node.parent == MeshNode::none || node.parent < names_.size());
            names_.push_back(folded(node.name));
        }
    }

    // A collision hull is skipped only if a visible mesh is beside it or has its name. Otherwise
    // the hull is the thing's only geometry, and counts as a surface.
    void findHulls() {
        std::vector<bool> marked(nodes_.size());
        for (size_t i = 0; i < nodes_.size(); ++i) {
            marked[i] = markOf(nodes_[i], names_[i]).has_value();
        }
        const std::vector<bool> holdsSurface = holders(marked);
        std::set<std::string_view> owners;
        for (size_t i = 0; i < nodes_.size(); ++i) {
            if (holdsSurface[i]) {
                owners.insert(unnumbered(unqualified(names_[i])));
            }
        }
        const std::vector<bool> holdsAny = holders(std::vector<bool>(nodes_.size()));
        for (size_t i = 0; i < nodes_.size(); ++i) {
            const auto mark = markOf(nodes_[i], names_[i]);
            if (mark && holdsAny[i] &&
                (holdsSurface[parentOf(i)] || owners.contains(mark->owner))) {
                nodes_[i].role = mark->role;
            }
        }
    }

    // A group's first child is its finest level, whatever the names say.
    void findGroupedLevels() {
        const std::vector<bool> holdsSurface = surfaceHolders();
        std::vector<bool> hasFinest(nodes_.size());
        for (size_t i = 0; i < nodes_.size(); ++i) {
            const uint32_t group = nodes_[i].parent;
            if (holdsSurface[i] && group != MeshNode::none && nodes_[group].isLodGroup) {
                nodes_[i].role = hasFinest[group] ? Role::CoarserLevel : Role::Surface;
                hasFinest[group] = true;
            }
        }
    }

    // Of the levels of one name under one parent, the lowest number is the finest. A mesh with the
    // bare name, beside them or as their parent, is level 0.
    void findNamedLevels() {
        const std::vector<bool> holdsSurface = surfaceHolders();
        std::map<std::pair<size_t, std::string_view>, unsigned> finest;
        for (size_t i = 0; i < nodes_.size(); ++i) {
            if (!holdsSurface[i]) {
                continue;
            }
            const DetailLevel level = detailLevelOf(names_[i]).value_or(DetailLevel{names_[i], 0});
            const auto entry = finest.try_emplace({parentOf(i), level.stem}, level.number).first;
            entry->second = std::min(entry->second, level.number);
            if (nodes_[i].triangles > 0) {
                finest[{i, level.stem}] = finest[{i, ""}] = level.number;
            }
        }
        for (size_t i = 0; i < nodes_.size(); ++i) {
            const auto level = detailLevelOf(names_[i]);
            if (level && holdsSurface[i] && level->number > finest.at({parentOf(i), level->stem})) {
                nodes_[i].role = Role::CoarserLevel;
            }
        }
    }

    // Passes roles down to children. A mesh under a hull or a helper is still drawn, so it keeps
    // its own.
    void handDown() {
        for (MeshNode& node : nodes_) {
            if (node.parent == MeshNode::none || node.role != Role::Surface) {
                continue;
            }
            const MeshNode& parent = nodes_[node.parent];
            if (parent.role == Role::CoarserLevel || parent.triangles == 0) {
                node.role = parent.role;
            }
        }
    }

private:
    // The file itself, which is the roots' parent, comes after its nodes.
    size_t parentOf(size_t node) const {
        return std::min<size_t>(nodes_[node].parent, nodes_.size());
    }

    // For each node, and then the file: whether it or a node under it has triangles that count.
    std::vector<bool> holders(const std::vector<bool>& ignored) const {
        std::vector<bool> holds(nodes_.size() + 1);
        for (size_t i = nodes_.size(); i-- > 0;) {
            holds[i] = !ignored[i] && (holds[i] || nodes_[i].triangles > 0);
            holds[parentOf(i)] = holds[parentOf(i)] || holds[i];
        }
        return holds;
    }

    std::vector<bool> surfaceHolders() const {
        std::vector<bool> skipped(nodes_.size());
        for (size_t i = 0; i < nodes_.size(); ++i) {
            skipped[i] = nodes_[i].role != Role::Surface;
        }
        return holders(skipped);
    }

    MeshNodes& nodes_;
    std::vector<std::string> names_; // folded
};

} // namespace

void assignRoles(MeshNodes& nodes) {
    RoleFinder finder(nodes);
    finder.findHulls();
    finder.findGroupedLevels();
    finder.findNamedLevels();
    finder.handDown();
}

} // namespace earshot::scene
