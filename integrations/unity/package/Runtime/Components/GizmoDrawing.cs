using UnityEngine;
using Plain = System.Numerics;

namespace Earshot.Unity {
    /// <summary>What the components draw in the Scene view while they are selected.</summary>
    internal static class GizmoDrawing {
        public static readonly Color Sound = new(1, 0.8f, 0.2f, 1);
        public static readonly Color Solid = new(0.3f, 0.7f, 1, 1);
        public static readonly Color Fault = new(1, 0.2f, 0.2f, 1);

        /// <summary>Those of one source, or of all if its id is 0.</summary>
        public static void Routes(EarshotSource source) {
            Engine engine = EarshotRunner.Current;
            if (engine == null) {
                return;
            }
            foreach (EarshotDebugLine line in DebugLines.Of(engine, source)) {
                Gizmos.color = new Color32(line.Color.R, line.Color.G, line.Color.B, line.Color.A);
                Gizmos.DrawLine(line.From.ToUnity(), line.To.ToUnity());
            }
        }

        public static void Ball(Vector3 center, float radius) {
            Gizmos.color = Sound;
            Gizmos.DrawWireSphere(center, radius);
        }

        public static void Box(Plain.Matrix4x4 box, Color color) {
            Gizmos.color = color;
            for (int corner = 0; corner < 8; ++corner) {
                for (int axis = 1; axis < 8; axis <<= 1) {
                    if ((corner & axis) == 0) {
                        Gizmos.DrawLine(Corner(box, corner), Corner(box, corner | axis));
                    }
                }
            }
        }

        private static Vector3 Corner(Plain.Matrix4x4 box, int index) =>
            Plain.Vector3.Transform(Boxes.Corner(index), box).ToUnity();
    }
}
