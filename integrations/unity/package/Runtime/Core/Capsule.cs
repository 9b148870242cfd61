using System;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>A round collider. Unity keeps it round under any scale, by taking the
    /// largest.</summary>
    internal readonly struct Capsule {
        // Heights are rounded, so that the jitter of a turning object's scale makes no new mesh.
        private const float StepsPerWidth = 32;

        private readonly float width;
        private readonly int axis;

        private Capsule(float width, float length, int axis) {
            this.width = width;
            this.axis = axis;
            float steps = width > 0 ? MathF.Round(length / width * StepsPerWidth) : 0;
            Height = Math.Max(1, steps / StepsPerWidth);
        }

        /// <summary>In widths, for Triangles.Capsule.</summary>
        public float Height { get; }

        public static Capsule Sphere(float radius, Vector3 scale) {
            scale = Vector3.Abs(scale);
            float largest = Math.Max(scale.X, Math.Max(scale.Y, scale.Z));
            return new Capsule(2 * Math.Abs(radius) * largest, length: 0, axis: 1);
        }

        /// <param name="axis">0, 1 or 2 for x, y or z.</param>
        public static Capsule Along(int axis, float radius, float length, Vector3 scale) {
            scale = Vector3.Abs(scale);
            var (along, across) = axis switch {
                0 => (scale.X, Math.Max(scale.Y, scale.Z)),
                1 => (scale.Y, Math.Max(scale.X, scale.Z)),
                _ => (scale.Z, Math.Max(scale.X, scale.Y)),
            };
            return new Capsule(2 * Math.Abs(radius) * across, length * along, axis);
        }

        public Matrix4x4 Place(Vector3 center, Quaternion rotation) {
            Matrix4x4 upright = axis switch {
                0 => Matrix4x4.CreateRotationZ(MathF.PI / 2),
                1 => Matrix4x4.Identity,
                _ => Matrix4x4.CreateRotationX(MathF.PI / 2),
            };
            return Matrix4x4.CreateScale(width) * upright *
                   Matrix4x4.CreateFromQuaternion(rotation) * Matrix4x4.CreateTranslation(center);
        }
    }
}
