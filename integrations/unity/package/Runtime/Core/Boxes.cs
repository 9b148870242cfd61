using System;
using System.Collections.Generic;
using System.Numerics;

namespace Earshot.Unity {
    /// <summary>Boxes, each given as the matrix that places the cube from -0.5 to 0.5. A matrix's
    /// rows are its axes, and then its position.</summary>
    internal static class Boxes {
        // The library counts a point that is no deeper in a solid as on its surface. In metres.
        private const float SurfaceDepth = 0.05f;

        public static (Vector3 x, Vector3 y, Vector3 z) Axes(in Matrix4x4 m) =>
            (new Vector3(m.M11, m.M12, m.M13), new Vector3(m.M21, m.M22, m.M23),
             new Vector3(m.M31, m.M32, m.M33));

        public static Vector3 Size(in Matrix4x4 box) {
            var (x, y, z) = Axes(box);
            return new Vector3(x.Length(), y.Length(), z.Length());
        }

        public static Matrix4x4 Place(Vector3 center, Vector3 size, in Matrix4x4 parent) =>
            Matrix4x4.CreateScale(size) * Matrix4x4.CreateTranslation(center) * parent;

        /// <summary>Whether the box has the point well inside it, and no side over
        /// `longest`.</summary>
        public static bool Encloses(in Matrix4x4 box, Vector3 point, float longest) {
            Vector3 size = Size(box);
            if (Math.Max(size.X, Math.Max(size.Y, size.Z)) > longest ||
                !Matrix4x4.Invert(box, out Matrix4x4 inverse)) {
                return false;
            }
            Vector3 depth =
                (new Vector3(0.5f) - Vector3.Abs(Vector3.Transform(point, inverse))) * size;
            return Math.Min(depth.X, Math.Min(depth.Y, depth.Z)) > SurfaceDepth;
        }

        /// <summary>The box as an ambience's area. Areas stand upright, so one that is tilted
        /// becomes its shadow on the ground, from its lowest corner to its highest.</summary>
        public static EarshotShape Area(in Matrix4x4 box, float fadeDistance,
                                        out double[] polygon) {
            var shadow = new List<Vector2>();
            Vector3 min = box.Translation, max = min;
            for (int i = 0; i < 8; ++i) {
                Vector3 corner = Vector3.Transform(Corner(i), box);
                shadow.Add(new Vector2(corner.X, corner.Z));
                min = Vector3.Min(min, corner);
                max = Vector3.Max(max, corner);
            }
            var shape = EarshotShape.Default();
            shape.FadeDistance = fadeDistance;
            List<Vector2> hull = ConvexHull(shadow);
            if (hull.Count < 3) {
                shape.Min = new EarshotVec3(min.X, min.Y, min.Z);
                shape.Max = new EarshotVec3(max.X, max.Y, max.Z);
                polygon = null;
                return shape;
            }
            shape.Kind = Constants.ShapePolygon;
            shape.Bottom = min.Y;
            shape.Top = max.Y;
            polygon = new double[2 * hull.Count];
            for (int i = 0; i < hull.Count; ++i) {
                polygon[2 * i] = hull[i].X;
                polygon[2 * i + 1] = hull[i].Y;
            }
            return shape;
        }

        /// <summary>Bits 0, 1 and 2 of the index say which end of x, y and z.</summary>
        public static Vector3 Corner(int index) =>
            new Vector3(index & 1, index >> 1 & 1, index >> 2 & 1) - new Vector3(0.5f);

        // Andrew's monotone chain.
        private static List<Vector2> ConvexHull(List<Vector2> points) {
            points.Sort((a, b) => (a.X, a.Y).CompareTo((b.X, b.Y)));
            var hull = new List<Vector2>();
            for (int half = 0; half < 2; ++half) {
                int start = hull.Count;
                foreach (Vector2 point in points) {
                    while (hull.Count >= start + 2 && !TurnsLeft(hull[^2], hull[^1], point)) {
                        hull.RemoveAt(hull.Count - 1);
                    }
                    hull.Add(point);
                }
                hull.RemoveAt(hull.Count - 1);
                points.Reverse();
            }
            return hull;
        }

        private static bool TurnsLeft(Vector2 a, Vector2 b, Vector2 c) =>
            (b.X - a.X) * (c.Y - a.Y) > (b.Y - a.Y) * (c.X - a.X);
    }
}
