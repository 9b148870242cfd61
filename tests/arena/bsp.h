// A Quake 3 map (IBSP version 46). Its tree, brushes and visibility sets say what is solid, what
// is air and what is sealed off, with no help from the library. Lengths are in the map's units, and
// Z is up.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <glm/glm.hpp>

using Point = glm::dvec3;

inline constexpr double unitsPerMetre = 32;

struct Bsp {
    // The file's records, in its own layout.
    using Index = std::int32_t;
    struct Span {
        Index first, count;
    };
    struct Shader {
        std::array<char, 64> name;
        std::uint32_t flags, contents;
    };
    struct Plane {
        glm::vec3 normal;
        float distance;
        double height(const Point& point) const { return dot(point, Point(normal)) - distance; }
    };
    struct Node {
        Index plane;
        Index front, back; // a leaf if negative
        std::array<Index, 6> bounds;
    };
    struct Leaf {
        Index cluster, area;
        std::array<Index, 6> bounds;
        Span faces, brushes;
    };
    struct Model {
        glm::vec3 min, max;
        Span faces, brushes;
    };
    struct Brush {
        Span sides;
        Index shader;
    };
    struct Side {
        Index plane, shader;
    };
    struct Vertex {
        glm::vec3 position;
        std::array<float, 4> textureCoordinates;
        glm::vec3 normal;
        std::uint32_t colour;
    };
    struct Face {
        Index shader, fog, type;
        Span vertices, indices;
        std::array<Index, 17> lighting;
        Index patchWidth, patchHeight;
    };

    static constexpr std::uint32_t solidContents = 0x1, playerClipContents = 0x10000;
    static constexpr std::uint32_t skyFlag = 0x4, noDrawFlag = 0x80;
    static constexpr Index patchFace = 2;

    // Throws std::exception if the file is not such a map.
    explicit Bsp(const std::string& path);

    // The same number for all air that is joined. It is -1 in a wall of the hull, and outside it.
    int spaceAt(const Point& point) const;
    bool inBrush(const Point& point, std::uint32_t contents) const;
    bool inAir(const Point& point) const {
        return spaceAt(point) >= 0 && !inBrush(point, solidContents);
    }

    std::vector<Shader> shaders;
    std::vector<Plane> planes;
    std::vector<Brush> brushes;
    std::vector<Side> sides;
    std::vector<Vertex> vertices;
    std::vector<Index> indices;
    std::vector<Face> faces;
    Model world{}; // all but the doors, lifts and triggers
    std::vector<Point> spawns, items;

private:
    const Leaf& leafAt(const Point& point) const;
    void readEntities(const std::string& text);
    void joinClusters(const std::vector<std::uint8_t>& visibility);

    std::vector<Node> nodes_;
    std::vector<Leaf> leaves_;
    std::vector<Index> leafBrushes_;
    std::vector<int> spaceOfCluster_; // empty if the map has no visibility sets
};
