using System;
using UnityEngine;
using Plain = System.Numerics;

namespace Earshot.Unity {
    /// <summary>A collider as triangles and the matrix that places them.</summary>
    internal sealed class ColliderShape : IShape {
        // In metres. A solid as long as a van may carry a sound. A larger mesh may well be a room.
        private const float LongestSolidCarrier = 6, LongestHollowCarrier = 2;

        private static readonly object CubeKey = new();

        private readonly Collider collider;
        private Plain.Matrix4x4 matrix;
        // The box round the triangles, before the matrix.
        private Plain.Vector3 center, size = Plain.Vector3.One;

        public ColliderShape(Collider collider) => this.collider = collider;

        /// <summary>A Mesh, a TerrainData, a capsule's height, or the cube's key.</summary>
        public object Key { get; private set; }
        public Plain.Matrix4x4 Matrix => matrix;
        public Plain.Matrix4x4 Bounds => Boxes.Place(center, size, matrix);
        public bool IsReadable => Key is not Mesh mesh || mesh.isReadable;

        /// <summary>Reads the collider again. False if it has no shape that sound should meet, as
        /// for a character controller or a wheel.</summary>
        public bool Update() {
            Transform transform = collider.transform;
            matrix = transform.localToWorldMatrix.ToPlain();
            switch (collider) {
                case BoxCollider box:
                    Key = CubeKey;
                    matrix = Boxes.Place(box.center.ToPlain(), box.size.ToPlain(), matrix);
                    return true;
                case SphereCollider ball:
                    SetCapsule(ball.center,
                               Capsule.Sphere(ball.radius, transform.lossyScale.ToPlain()));
                    return true;
                case CapsuleCollider pill:
                    SetCapsule(pill.center, Capsule.Along(pill.direction, pill.radius, pill.height,
                                                          transform.lossyScale.ToPlain()));
                    return true;
                case MeshCollider meshed when meshed.sharedMesh != null:
                    Key = meshed.sharedMesh;
                    Bounds bounds = meshed.sharedMesh.bounds;
                    (center, size) = (bounds.center.ToPlain(), bounds.size.ToPlain());
                    return true;
                case TerrainCollider ground when ground.terrainData != null:
                    // A terrain takes no rotation or scale from its transform.
                    Key = ground.terrainData;
                    center = new Plain.Vector3(0.5f);
                    matrix = Boxes.Place(matrix.Translation, ground.terrainData.size.ToPlain(),
                                         Plain.Matrix4x4.Identity);
                    return true;
                default:
                    return false;
            }
        }

        public Triangles Read() => Key switch {
            Mesh { isReadable: false } mesh => throw new EarshotException(
                Constants.InvalidArgument,
                $"its mesh \"{mesh.name}\" cannot be read. Tick Read/Write in the model's import " +
                "settings."),
            Mesh mesh =>
                new Triangles(Array.ConvertAll(mesh.vertices, Conversions.ToPlain), mesh.triangles),
            TerrainData map => ReadTerrain(map),
            float height => Triangles.Capsule(height),
            _ => Triangles.Cube(),
        };

        public bool CouldCarry(Vector3 point) {
            bool isSolid = collider is not MeshCollider { convex: false };
            return Boxes.Encloses(Bounds, point.ToPlain(),
                                  isSolid ? LongestSolidCarrier : LongestHollowCarrier);
        }

        private Triangles ReadTerrain(TerrainData map) {
            int points = map.heightmapResolution, cells = map.holesResolution;
            if (cells > Triangles.MostTerrainCells) {
                collider.Warn($"is thinned to {Triangles.MostTerrainCells} cells a side, so a " +
                              "sound on a sharp dip may be heard as if under the ground.");
            }
            return Triangles.Terrain(map.GetHeights(0, 0, points, points),
                                     map.GetHoles(0, 0, cells, cells));
        }

        private void SetCapsule(Vector3 offset, Capsule capsule) {
            if (Key is not float height || height != capsule.Height) {
                Key = capsule.Height;
            }
            size.Y = capsule.Height;
            matrix = capsule.Place(Plain.Vector3.Transform(offset.ToPlain(), matrix),
                                   collider.transform.rotation.ToPlain());
        }
    }
}
