using System;
using System.Collections.Generic;
using System.Linq;
using Plain = System.Numerics;

namespace UnityEngine {
    public class Transform : Component {
        internal readonly List<Transform> Children = new();
        private Transform above;

        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = new(Plain.Quaternion.Identity);
        public Vector3 localScale { get; set; } = new(1, 1, 1);
        public int childCount => Children.Count;
        public Vector3 position => new(ToWorld(Plain.Vector3.Zero));
        public Quaternion rotation =>
            above is null ? localRotation : new(above.rotation.Value * localRotation.Value);
        public Vector3 lossyScale =>
            above is null ? localScale : new(above.lossyScale.Value * localScale.Value);

        // Unlike Unity's, it keeps the local values.
        public Transform parent {
            get => above;
            set {
                Transform before = above;
                before?.Children.Remove(this);
                above = value;
                value?.Children.Add(this);
                Tell(new[] { before?.Owner, value?.Owner }, "OnTransformChildrenChanged");
                Tell(gameObject.Family, "OnTransformParentChanged");
            }
        }

        public Matrix4x4 localToWorldMatrix {
            get {
                Plain.Vector3 at = ToWorld(Plain.Vector3.Zero),
                    x = ToWorld(Plain.Vector3.UnitX) - at,
                    y = ToWorld(Plain.Vector3.UnitY) - at, z = ToWorld(Plain.Vector3.UnitZ) - at;
                var m = new Matrix4x4();
                (m.m00, m.m10, m.m20) = (x.X, x.Y, x.Z);
                (m.m01, m.m11, m.m21) = (y.X, y.Y, y.Z);
                (m.m02, m.m12, m.m22) = (z.X, z.Y, z.Z);
                (m.m03, m.m13, m.m23) = (at.X, at.Y, at.Z);
                return m;
            }
        }

        public Transform GetChild(int index) => Children[index];

        private static void Tell(IEnumerable<GameObject> objects, string message) {
            foreach (GameObject each in objects.Where(each => each is not null)) {
                each.Components.OfType<MonoBehaviour>().ToList()
                    .ForEach(script => script.Send(message));
            }
        }

        private Plain.Vector3 ToWorld(Plain.Vector3 point) {
            point = Plain.Vector3.Transform(point * localScale.Value, localRotation.Value) +
                localPosition.Value;
            return above?.ToWorld(point) ?? point;
        }
    }

    // Only so that the tests have its name beside Earshot's.
    public class Renderer : Component { }

    public sealed class Mesh : Object {
        private Vector3[] corners;

        public bool isReadable { get; internal set; } = true;
        public int[] triangles { get; set; }
        public Bounds bounds { get; set; }

        public Vector3[] vertices {
            get => isReadable ? corners : throw new InvalidOperationException(
                "The mesh is not readable.");
            set {
                corners = value;
                Plain.Vector3 min = value.Select(v => v.Value).Aggregate(Plain.Vector3.Min);
                Plain.Vector3 max = value.Select(v => v.Value).Aggregate(Plain.Vector3.Max);
                bounds = new Bounds { center = new((min + max) / 2), size = new(max - min) };
            }
        }
    }

    public sealed class TerrainData : Object {
        internal float[,] Heights;
        internal bool[,] Solid;

        public Vector3 size { get; set; }
        public int heightmapResolution => Heights.GetLength(0);
        public int holesResolution => heightmapResolution - 1;

        public float[,] GetHeights(int xBase, int yBase, int width, int height) =>
            Whole(Heights, width, height);

        public bool[,] GetHoles(int xBase, int yBase, int width, int height) =>
            Whole(Solid, width, height);

        private static T[,] Whole<T>(T[,] map, int width, int height) =>
            map.Length == width * height ? map : throw new ArgumentException(
                "That is not the whole map.");
    }

    public class Collider : Component {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
    }

    public class BoxCollider : Collider {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; } = new(1, 1, 1);
    }

    public class SphereCollider : Collider {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
    }

    public class CapsuleCollider : Collider {
        public Vector3 center { get; set; }
        public float radius { get; set; } = 0.5f;
        public float height { get; set; } = 2;
        public int direction { get; set; } = 1;
    }

    public class MeshCollider : Collider {
        public Mesh sharedMesh { get; set; }
        public bool convex { get; set; }
    }

    public class TerrainCollider : Collider {
        public TerrainData terrainData { get; set; }
    }
}
