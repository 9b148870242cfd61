using UnityEngine;

namespace Earshot.Unity {
    /// <summary>A sound that fills a box, such as rain or a river. From outside it is heard by
    /// whichever way is loudest, such as a door.</summary>
    [AddComponentMenu("Earshot/Earshot Ambience")]
    public sealed class EarshotAmbience : EarshotEmitter {
        [Tooltip("The box that sounds, about this object. It moves, turns and scales with it, " +
                 "but costs several times more while it does.")]
        public Vector3 size = new(20, 10, 20);

        [Tooltip("Metres from the box at which the sound has faded out, measured along its route.")]
        [Min(0)]
        public float fadeDistance = 20;

        [Tooltip("Only the parts under open sky sound, as for rain. Make the box reach over the " +
                 "roofs.")]
        public bool outdoors;

        private System.Numerics.Matrix4x4 Box =>
            Boxes.Place(default, size.ToPlain(), transform.localToWorldMatrix.ToPlain());

        private protected override void Describe(AudioSource from, ref EmitterSettings settings) {
            settings.Area = Box;
            settings.FadeDistance = fadeDistance;
            settings.Outdoors = outdoors;
        }

        private protected override void DrawExtent() => GizmoDrawing.Box(Box, GizmoDrawing.Sound);
    }
}
