using UnityEngine;

namespace Earshot.Unity {
    /// <summary>Geometry that routes pass through, at its material's loss. Swing or slide it as
    /// usual, or leave it in place and set its openness.</summary>
    [AddComponentMenu("Earshot/Earshot Door")]
    public sealed class EarshotDoor : EarshotGeometry {
        [Tooltip("The share of sound that passes freely, for a door whose collider does not " +
                 "move. Leave it at 0 for one that swings or slides.")]
        [Range(0, 1)]
        public float openness;

        private protected override EarshotMaterialDef DefaultMaterial =>
            EarshotAcousticMaterial.Furnished(EarshotMaterialPreset.WoodDoor);

        private protected override void Describe(ref BodySettings settings) {
            settings.Door = true;
            // An animation curve may overshoot.
            settings.Openness = System.Math.Clamp(openness, 0, 1);
        }
    }
}
