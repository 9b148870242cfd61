using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>How much sound a surface stops, and how it reflects. Changes are heard at
    /// once.</summary>
    [CreateAssetMenu(menuName = "Earshot/Acoustic Material", fileName = "Acoustic Material")]
    public sealed class EarshotAcousticMaterial : ScriptableObject {
        // Bare brick rings for many seconds. With this, a living room rings for about half of one.
        private const float DefaultFurnishing = 0.15f;

        private static readonly Dictionary<EarshotMaterialPreset, EarshotMaterialDef> Presets =
            new();

        [Tooltip("A measured material, or Custom for the figures below.")]
        public EarshotMaterialPreset preset = EarshotMaterialPreset.Brick;

        [Tooltip("Absorbs this share of what the bare surface would reflect, to stand for " +
                 "carpets and furniture. More gives a shorter, quieter reverb.")]
        [Range(0, 1)]
        public float furnishing = DefaultFurnishing;

        [Header("With the preset Custom")]
        [Tooltip("Decibels lost in passing through, for the eight octaves from 63 Hz to 8 kHz.")]
        [Min(0)]
        public float[] transmissionLoss = { 20, 23, 26, 29, 32, 35, 38, 41 };

        [Tooltip("The share of energy that is not reflected, for the same octaves.")]
        [Range(0, 1)]
        public float[] absorption = { 0.1f, 0.1f, 0.1f, 0.1f, 0.1f, 0.1f, 0.1f, 0.1f };

        [Tooltip("The share of reflected sound that leaves in all directions. The rest makes " +
                 "echoes.")]
        [Range(0, 1)]
        public float scattering = 0.3f;

        [Tooltip("Routes pass through it at its loss, as through a curtain or a window.")]
        public bool passable;

        internal EarshotMaterialDef Definition => Surface.Furnish(
            preset == EarshotMaterialPreset.Custom
                ? Surface.Custom(transmissionLoss, absorption, scattering, passable)
                : Bare(preset),
            furnishing);

        internal static EarshotMaterialDef Furnished(EarshotMaterialPreset preset) =>
            Surface.Furnish(Bare(preset), DefaultFurnishing);

        private static EarshotMaterialDef Bare(EarshotMaterialPreset preset) {
            if (!Presets.TryGetValue(preset, out EarshotMaterialDef def)) {
                Presets[preset] = def = Surface.Preset(preset.ToString());
            }
            return def;
        }
    }
}
