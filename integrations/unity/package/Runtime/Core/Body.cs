using System;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>What all the bodies of one Earshot Geometry or Earshot Door share.</summary>
    internal struct BodySettings {
        public EarshotMaterial Material;
        public bool InsideOut;
        public bool Door;
        public float Openness;

        public readonly bool SameAs(in BodySettings other) =>
            (Material.Id, InsideOut, Door) == (other.Material.Id, other.InsideOut, other.Door) &&
            Openness.Equals(other.Openness);
    }

    /// <summary>One collider in the world.</summary>
    internal sealed class Body {
        private const float SmallestScale = 1e-5f;
        // The cosine between two axes beyond which they are not at right angles: 1 mm in a metre.
        private const float ShearCosine = 1e-3f;

        private readonly Engine engine;
        private EarshotObject id;
        private MeshCache.Entry mesh;
        // What Place was last given. The key is null while the body is removed.
        private object key;
        private Matrix4x4 matrix;
        private BodySettings settings;
        private Matrix4x4? baked;
        // The mesh itself was refused, so moving it is no reason to try again.
        private bool isUnusable;

        public Body(Engine engine) => this.engine = engine;

        /// <summary>Costs little if nothing has changed. If it throws, the body is left out until
        /// something does.</summary>
        public void Place(IShape shape, in Matrix4x4 wantedMatrix, in BodySettings wanted) {
            bool sameMesh = Equals(shape.Key, key) && wanted.InsideOut == settings.InsideOut;
            if (sameMesh && (isUnusable || (wantedMatrix == matrix && wanted.SameAs(settings)))) {
                return;
            }
            key = shape.Key;
            matrix = wantedMatrix;
            settings = wanted;
            isUnusable = false;
            try {
                Apply(shape, sameMesh);
            } catch (EarshotException) {
                isUnusable = mesh == null && !baked.HasValue;
                Destroy();
                throw;
            }
        }

        public void Remove() {
            Destroy();
            key = null;
        }

        private void Apply(IShape shape, bool sameMesh) {
            var def = EarshotObjectDef.Default();
            def.Material = settings.Material;
            def.Door = settings.Door ? 1 : 0;
            def.Openness = settings.Openness;
            def.Pose = new EarshotPose(matrix.M41, matrix.M42, matrix.M43);

            // What a rotation and a scale cannot say goes into the vertices.
            Matrix4x4 linear = matrix;
            linear.Translation = Vector3.Zero;
            Matrix4x4? bake = TryDecompose(linear, ref def) ? null : linear;
            if (!sameMesh || bake != baked) {
                Destroy();
            }
            baked = bake;
            if (bake.HasValue && HasNoArea(linear)) {
                return;
            }
            mesh ??= engine.Meshes.Acquire(shape, settings.InsideOut, bake);
            def.Mesh = mesh.Mesh;
            if (id.Id == 0) {
                id = engine.World.CreateObject(def);
            } else {
                engine.World.Set(id, def);
            }
        }

        // False for a flattened matrix, or a sheared one, as under a stretched parent.
        private static bool TryDecompose(in Matrix4x4 linear, ref EarshotObjectDef def) {
            Vector3 scale = Boxes.Size(linear);
            if (!(Math.Min(scale.X, Math.Min(scale.Y, scale.Z)) >= SmallestScale)) {
                return false;
            }
            scale.X *= linear.GetDeterminant() < 0 ? -1 : 1;
            Matrix4x4 turn = Matrix4x4.CreateScale(Vector3.One / scale) * linear;
            var (x, y, z) = Boxes.Axes(turn);
            var cosines = new Vector3(Vector3.Dot(x, y), Vector3.Dot(y, z), Vector3.Dot(z, x));
            if (cosines.Length() > ShearCosine) {
                return false;
            }
            var rotation = Quaternion.CreateFromRotationMatrix(turn);
            def.Pose.Rotation = new EarshotQuat(rotation.X, rotation.Y, rotation.Z, rotation.W);
            def.Scale = new EarshotVec3(scale.X, scale.Y, scale.Z);
            return true;
        }

        // A scale of 0 is a usual way to hide something, but along one axis it leaves a sheet.
        private static bool HasNoArea(in Matrix4x4 linear) {
            var (x, y, z) = Boxes.Axes(linear);
            return Vector3.Cross(x, y).Length() + Vector3.Cross(y, z).Length() +
                   Vector3.Cross(z, x).Length() < SmallestScale * SmallestScale;
        }

        private void Destroy() {
            if (id.Id != 0) {
                engine.World.Destroy(id);
                id = default;
            }
            if (mesh != null) {
                engine.Meshes.Release(mesh);
                mesh = null;
            }
        }
    }
}
