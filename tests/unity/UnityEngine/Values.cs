using System;
using System.Collections.Generic;
using Plain = System.Numerics;

namespace UnityEngine {
    public struct Vector3 {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        internal Vector3(Plain.Vector3 v) : this(v.X, v.Y, v.Z) { }

        internal readonly Plain.Vector3 Value => new(x, y, z);
    }

    public struct Quaternion {
        public float x, y, z, w;

        internal Quaternion(Plain.Quaternion q) => (x, y, z, w) = (q.X, q.Y, q.Z, q.W);

        internal readonly Plain.Quaternion Value => new(x, y, z, w);

        // About z, then x, then y, in degrees.
        public static Quaternion Euler(float x, float y, float z) => new(
            Plain.Quaternion.CreateFromYawPitchRoll(y * MathF.PI / 180, x * MathF.PI / 180,
                                                    z * MathF.PI / 180));
    }

    // The row comes first in each name, and the position is column 3.
    public struct Matrix4x4 {
        public float m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23;
    }

    public struct Bounds {
        public Vector3 center { get; set; }
        public Vector3 size { get; set; }
    }

    public struct LayerMask {
        public int value { get; set; }

        public static implicit operator LayerMask(int intVal) => new() { value = intVal };
    }

    public struct Color {
        public Color(float r, float g, float b, float a) { }
    }

    public struct Color32 {
        public Color32(byte r, byte g, byte b, byte a) { }

        public static implicit operator Color(Color32 c) => default;
    }

    public class AnimationCurve {
        internal Func<float, float> Function;

        public float Evaluate(float time) => Function(time);
    }

    public class Application {
        public static event Action quitting;

        internal static void Quit() => quitting?.Invoke();
    }

    public class Time {
        public static float unscaledDeltaTime { get; internal set; }
    }

    public class Debug {
        internal static readonly List<string> Warnings = new();

        public static void LogWarning(object message) => LogWarning(message, null);

        public static void LogWarning(object message, Object context) {
            lock (Warnings) {
                Warnings.Add(message.ToString());
            }
        }
    }

    public sealed class Gizmos {
        internal static readonly List<(Vector3 from, Vector3 to)> Lines = new();

        public static Color color { get; set; }

        public static void DrawLine(Vector3 from, Vector3 to) => Lines.Add((from, to));

        public static void DrawWireSphere(Vector3 center, float radius) { }
    }
}
