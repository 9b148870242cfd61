using System;
using System.Collections.Generic;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>A mesh, wound as Unity's are. It also makes those of the colliders that have
    /// none.</summary>
    internal sealed class Triangles {
        /// <summary>Along a side. That is two million triangles.</summary>
        public const int MostTerrainCells = 1024;
        private const int CapsuleSides = 12, CapRings = 3;

        public Triangles(Vector3[] vertices, int[] indices) {
            Vertices = vertices;
            Indices = indices;
        }

        public Vector3[] Vertices { get; }
        public int[] Indices { get; }

        /// <summary>From -0.5 to 0.5.</summary>
        public static Triangles Cube() {
            var corners = new Vector3[8];
            for (int i = 0; i < corners.Length; ++i) {
                corners[i] = Boxes.Corner(i);
            }
            var indices = new List<int>();
            AddQuad(indices, 0, 4, 6, 2);
            AddQuad(indices, 1, 3, 7, 5);
            AddQuad(indices, 0, 1, 5, 4);
            AddQuad(indices, 2, 6, 7, 3);
            AddQuad(indices, 0, 2, 3, 1);
            AddQuad(indices, 4, 5, 7, 6);
            return new Triangles(corners, indices.ToArray());
        }

        /// <summary>1 wide and `height` along y, about the origin. A height of 1 is a
        /// sphere.</summary>
        public static Triangles Capsule(float height) {
            float shaft = (height - 1) / 2;
            var vertices = new List<Vector3> { new(0, -height / 2, 0), new(0, height / 2, 0) };
            for (int ring = 1 - CapRings; ring <= 0; ++ring) {
                AddRing(vertices, ring, -shaft);
            }
            for (int ring = shaft > 0 ? 0 : 1; ring < CapRings; ++ring) {
                AddRing(vertices, ring, shaft);
            }
            var indices = new List<int>();
            int top = vertices.Count - CapsuleSides;
            for (int side = 0; side < CapsuleSides; ++side) {
                int next = (side + 1) % CapsuleSides;
                indices.AddRange(new[] { 0, 2 + side, 2 + next, 1, top + next, top + side });
                for (int low = 2; low < top; low += CapsuleSides) {
                    int high = low + CapsuleSides;
                    AddQuad(indices, low + side, high + side, high + next, low + next);
                }
            }
            return new Triangles(vertices.ToArray(), indices.ToArray());
        }

        /// <summary>A height map from 0 to 1 along each axis. Both arrays are indexed [z, x], and
        /// `solid` is false at a hole. A large map is thinned, and keeps its holes open.</summary>
        public static Triangles Terrain(float[,] heights, bool[,] solid) {
            int fine = heights.GetLength(0) - 1;
            int cells = Math.Min(fine, MostTerrainCells), step = fine / cells, row = cells + 1;
            var vertices = new Vector3[row * row];
            var indices = new List<int>();
            for (int z = 0; z <= cells; ++z) {
                for (int x = 0; x <= cells; ++x) {
                    int at = z * row + x;
                    vertices[at] = new Vector3((float)x / cells, heights[z * step, x * step],
                                               (float)z / cells);
                    if (x < cells && z < cells && IsSolid(solid, x * step, z * step, step)) {
                        AddQuad(indices, at, at + row, at + row + 1, at + 1);
                    }
                }
            }
            return new Triangles(vertices, indices.ToArray());
        }

        private static bool IsSolid(bool[,] solid, int x, int z, int cells) {
            for (int i = 0; i < cells * cells; ++i) {
                if (!solid[z + i / cells, x + i % cells]) {
                    return false;
                }
            }
            return true;
        }

        private static void AddRing(List<Vector3> vertices, int ring, float y) {
            float latitude = MathF.PI / 2 * ring / CapRings, radius = MathF.Cos(latitude) / 2;
            for (int side = 0; side < CapsuleSides; ++side) {
                float angle = 2 * MathF.PI * side / CapsuleSides;
                vertices.Add(new Vector3(radius * MathF.Cos(angle), y + MathF.Sin(latitude) / 2,
                                         radius * MathF.Sin(angle)));
            }
        }

        private static void AddQuad(List<int> indices, int a, int b, int c, int d) {
            indices.Add(a);
            indices.Add(b);
            indices.Add(c);
            indices.Add(a);
            indices.Add(c);
            indices.Add(d);
        }
    }
}
