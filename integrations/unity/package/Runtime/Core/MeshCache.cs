using System.Collections.Generic;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>Where a body's triangles come from.</summary>
    internal interface IShape {
        /// <summary>Shapes with equal keys have the same triangles.</summary>
        object Key { get; }

        Triangles Read();
    }

    /// <summary>Makes the world's meshes, and shares each among the bodies that use it.</summary>
    internal sealed class MeshCache {
        internal sealed class Entry {
            public (object shape, bool flipped) Key;
            public EarshotMesh Mesh;
            public int Users;
        }

        private readonly World world;
        private readonly Dictionary<(object, bool), Entry> entries = new();

        public MeshCache(World world) => this.world = world;

        /// <param name="baked">Moves the vertices, which makes a mesh that is not shared.</param>
        public Entry Acquire(IShape shape, bool flipped, Matrix4x4? baked) {
            var key = (baked.HasValue ? new object() : shape.Key, flipped);
            if (!entries.TryGetValue(key, out Entry entry)) {
                EarshotMesh mesh = Create(shape.Read(), flipped, baked ?? Matrix4x4.Identity);
                entries[key] = entry = new Entry { Key = key, Mesh = mesh };
            }
            ++entry.Users;
            return entry;
        }

        public void Release(Entry entry) {
            if (--entry.Users > 0) {
                return;
            }
            world.Destroy(entry.Mesh);
            if (entries.TryGetValue(entry.Key, out Entry newest) && newest == entry) {
                entries.Remove(entry.Key);
            }
        }

        /// <summary>The shape has been edited, so its next user reads it again.</summary>
        public void Forget(object shapeKey) {
            entries.Remove((shapeKey, false));
            entries.Remove((shapeKey, true));
        }

        private EarshotMesh Create(Triangles triangles, bool flipped, Matrix4x4 matrix) {
            var coordinates = new float[3 * triangles.Vertices.Length];
            for (int i = 0; i < triangles.Vertices.Length; ++i) {
                Vector3.TransformNormal(triangles.Vertices[i], matrix).CopyTo(coordinates, 3 * i);
            }
            // A mirror turns faces inside out.
            return world.CreateMesh(coordinates, triangles.Indices,
                                    flipFaces: flipped != matrix.GetDeterminant() < 0);
        }
    }
}
