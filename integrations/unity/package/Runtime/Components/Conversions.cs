using UnityEngine;
using Plain = System.Numerics;

namespace Earshot.Unity {
    /// <summary>Between Unity's types and those of the classes that do not know Unity.</summary>
    internal static class Conversions {
        public static Plain.Vector3 ToPlain(this Vector3 v) => new(v.x, v.y, v.z);

        public static Plain.Quaternion ToPlain(this Quaternion q) => new(q.x, q.y, q.z, q.w);

        // Unity's matrices have their axes in columns, and .NET's in rows.
        public static Plain.Matrix4x4 ToPlain(this Matrix4x4 m) =>
            new(m.m00, m.m10, m.m20, 0, m.m01, m.m11, m.m21, 0,
                m.m02, m.m12, m.m22, 0, m.m03, m.m13, m.m23, 1);

        public static Vector3 ToUnity(this Plain.Vector3 v) => new(v.X, v.Y, v.Z);

        public static Vector3 ToUnity(this EarshotVec3 v) =>
            new((float)v.X, (float)v.Y, (float)v.Z);

        public static EarshotPose ToPose(this Transform transform) {
            Vector3 p = transform.position;
            Quaternion q = transform.rotation;
            return new EarshotPose(new EarshotVec3(p.x, p.y, p.z),
                                   new EarshotQuat(q.x, q.y, q.z, q.w));
        }
    }
}
