using System;
using System.Collections.Generic;
using System.Text;
using System.Text.RegularExpressions;

namespace Earshot.Unity {
    /// <summary>A material in the world, which follows its definition as that is edited.</summary>
    internal sealed unsafe class Surface : IDisposable {
        private readonly World world;
        private EarshotMaterialDef current;

        public Surface(World world) {
            this.world = world;
            current = EarshotMaterialDef.Default();
            Id = world.CreateMaterial(current);
        }

        public EarshotMaterial Id { get; }

        /// <param name="name">As C# spells it: WoodDoor for the library's wood_door.</param>
        public static EarshotMaterialDef Preset(string name) {
            var def = EarshotMaterialDef.Default();
            string spelled = Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
            fixed (byte* text = Encoding.UTF8.GetBytes(spelled + "\0")) {
                Native.Check(Native.earshot_material_preset(text, 1, &def));
            }
            return def;
        }

        /// <summary>A list that is too short repeats its last octave.</summary>
        public static EarshotMaterialDef Custom(IReadOnlyList<float> loss,
                                                IReadOnlyList<float> absorption,
                                                float scattering, bool passable) {
            var def = EarshotMaterialDef.Default();
            Fill(ref def.TransmissionLoss, loss);
            Fill(ref def.Absorption, absorption);
            def.Scattering = scattering;
            def.Passable = passable ? 1 : 0;
            return def;
        }

        /// <summary>Absorbs that share of what the bare surface would reflect.</summary>
        public static EarshotMaterialDef Furnish(EarshotMaterialDef def, float share) {
            for (int band = 0; band < Constants.BandCount; ++band) {
                def.Absorption[band] += (1 - def.Absorption[band]) * share;
            }
            return def;
        }

        /// <summary>If it throws, the last good definition holds.</summary>
        public void Set(EarshotMaterialDef def) {
            EarshotMaterialDef before = current;
            if (!Bytes(&def).SequenceEqual(Bytes(&before))) {
                current = def;
                world.Set(Id, def);
            }
        }

        public void Dispose() => world.Destroy(Id);

        private static Span<byte> Bytes(EarshotMaterialDef* def) =>
            new(def, sizeof(EarshotMaterialDef));

        private static void Fill(ref FloatArray8 bands, IReadOnlyList<float> values) {
            for (int band = 0; values?.Count > 0 && band < Constants.BandCount; ++band) {
                bands[band] = values[Math.Min(band, values.Count - 1)];
            }
        }
    }
}
