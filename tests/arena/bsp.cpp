#include "arena/bsp.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <map>
#include <sstream>
#include <stdexcept>

namespace {

static_assert(sizeof(Bsp::Leaf) == 48 && sizeof(Bsp::Vertex) == 44 && sizeof(Bsp::Face) == 104);

template <class Record, class Bytes>
std::vector<Record> recordsAt(const Bytes& bytes, std::size_t offset, std::size_t length) {
    if (offset > bytes.size() || length > bytes.size() - offset) {
        throw std::runtime_error("the file is missing or cut short");
    }
    std::vector<Record> records(length / sizeof(Record));
    std::copy_n(bytes.begin() + static_cast<std::ptrdiff_t>(offset),
                records.size() * sizeof(Record), reinterpret_cast<char*>(records.data()));
    return records;
}

// After the magic number and the version, the header has each lump's offset and length in bytes.
template <class Record> std::vector<Record> lump(const std::string& file, std::size_t number) {
    const auto place = recordsAt<std::uint32_t>(file, 8 + 8 * number, 8);
    return recordsAt<Record>(file, place[0], place[1]);
}

} // namespace

Bsp::Bsp(const std::string& path) {
    std::ifstream stream(path, std::ios::binary);
    const std::string file(std::istreambuf_iterator<char>(stream), {});
    if (recordsAt<Index>(file, 4, 4)[0] != 46 || !file.starts_with("IBSP")) {
        throw std::runtime_error("the file is not a Quake 3 map");
    }
    const auto entities = lump<char>(file, 0);
    shaders = lump<Shader>(file, 1);
    planes = lump<Plane>(file, 2);
    nodes_ = lump<Node>(file, 3);
    leaves_ = lump<Leaf>(file, 4);
    leafBrushes_ = lump<Index>(file, 6);
    world = lump<Model>(file, 7).at(0);
    brushes = lump<Brush>(file, 8);
    sides = lump<Side>(file, 9);
    vertices = lump<Vertex>(file, 10);
    indices = lump<Index>(file, 11);
    faces = lump<Face>(file, 13);
    joinClusters(lump<std::uint8_t>(file, 16));
    readEntities({entities.begin(), entities.end()});
}

// Each entity is a list of quoted keys and values, in braces.
void Bsp::readEntities(const std::string& text) {
    std::istringstream stream(text);
    std::map<std::string, std::string> entity;
    for (std::string key; stream >> std::quoted(key, '"', '\0');) {
        if (key == "{") {
            entity.clear();
        } else if (key != "}") {
            stream >> std::quoted(entity[key], '"', '\0');
        } else if (Point at; std::istringstream(entity["origin"]) >> at.x >> at.y >> at.z) {
            const std::string& kind = entity["classname"];
            if (kind == "info_player_deathmatch" || kind.ends_with("spawn")) {
                spawns.push_back(at);
            } else if (kind.starts_with("item_") || kind.starts_with("weapon_") ||
                       kind.starts_with("ammo_")) {
                items.push_back(at);
            }
        }
    }
}

// Air is joined where a chain of clusters leads, each of which can see the next.
void Bsp::joinClusters(const std::vector<std::uint8_t>& visibility) {
    if (visibility.empty()) {
        return;
    }
    const auto header = recordsAt<Index>(visibility, 0, 8);
    const int count = header[0];
    const auto sees = [&](int from, int to) {
        return (visibility.at(8 + from * header[1] + to / 8) >> (to % 8) & 1) != 0;
    };
    spaceOfCluster_.assign(count, -1);
    for (int first = 0; first < count; ++first) {
        std::vector<int> open;
        if (spaceOfCluster_[first] < 0) {
            spaceOfCluster_[first] = first;
            open.push_back(first);
        }
        while (!open.empty()) {
            const int cluster = open.back();
            open.pop_back();
            for (int other = 0; other < count; ++other) {
                if (spaceOfCluster_[other] < 0 && (sees(cluster, other) || sees(other, cluster))) {
                    spaceOfCluster_[other] = first;
                    open.push_back(other);
                }
            }
        }
    }
}

const Bsp::Leaf& Bsp::leafAt(const Point& point) const {
    Index index = 0;
    while (index >= 0) {
        const Node& node = nodes_.at(index);
        index = planes.at(node.plane).height(point) >= 0 ? node.front : node.back;
    }
    return leaves_.at(-index - 1);
}

int Bsp::spaceAt(const Point& point) const {
    const Index cluster = leafAt(point).cluster;
    if (cluster < 0) {
        return -1;
    }
    return spaceOfCluster_.empty() ? 0 : spaceOfCluster_.at(cluster);
}

bool Bsp::inBrush(const Point& point, std::uint32_t contents) const {
    const Span listed = leafAt(point).brushes;
    for (Index entry = listed.first; entry < listed.first + listed.count; ++entry) {
        const Brush& brush = brushes.at(leafBrushes_.at(entry));
        bool inside = (shaders.at(brush.shader).contents & contents) != 0;
        for (Index side = 0; inside && side < brush.sides.count; ++side) {
            inside = planes.at(sides.at(brush.sides.first + side).plane).height(point) <= 0;
        }
        if (inside) {
            return true;
        }
    }
    return false;
}
