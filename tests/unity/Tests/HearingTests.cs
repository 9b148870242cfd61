using System;
using System.Linq;
using UnityEngine;
using static Earshot.Unity.Tests.Program;
using static Earshot.Unity.Tests.Signals;

namespace Earshot.Unity.Tests {
    /// <summary>What a level sounds like, against figures that are worked out here.</summary>
    internal static class HearingTests {
        // At 1 kHz, from docs/level.md.
        private const double WoodDoorLoss = 29, GlassLoss = 34, BrickAbsorption = 0.03;

        public static void InTheOpenItFallsAsTheAudioSourceSays(Game game) {
            AudioSource radio = Game.Hum(4, 0, 0);
            radio.spatialBlend = 1;
            Recording heard = game.Settled();
            Near(heard.Decibels, Decibels(1 / 4.0), 0.3, "dB at 4 m");
            Expect(heard.Share(1) > 0.95 && radio.spatialBlend == 0,
                   "on the right, panned by Earshot alone");
            game.Listener.transform.localRotation = Quaternion.Euler(0, 180, 0);
            Expect(game.Settled().Share(0) > 0.95, "on the left once the listener has turned");

            radio.minDistance = 2;
            Near(game.Settled().Decibels, Decibels(2 / 4.0), 0.3, "with a minimum distance of 2 m");
            (radio.rolloffMode, radio.maxDistance) = (AudioRolloffMode.Linear, 10);
            Near(game.Settled().Decibels, Decibels(1 - 2 / 8.0), 0.3, "with linear rolloff");
            radio.Rolloff = new AnimationCurve { Function = share => (1 - share) * (1 - share) };
            radio.rolloffMode = AudioRolloffMode.Custom;
            Near(game.Settled().Decibels, Decibels(0.6 * 0.6), 0.3, "with a custom curve");

            radio.GetComponent<EarshotAudioSource>().enabled = false;
            Expect(radio.spatialBlend == 1, "Unity gets its spatial blend back");
        }

        // The steps at the top of docs/unity.md, in Unity's default scene.
        public static void TheManualsFirstSoundIsRoutedAndRings(Game game) {
            game.Listener.transform.localPosition = new Vector3(0, 1, -10);
            Game.Solid<EarshotGeometry>(new(0, 2, -5), new(10, 4, 16)).insideOut = true;
            Game.Solid<EarshotGeometry>(new(-2, 2, -5), new(6, 4, 0.2f));
            AudioSource radio = Game.Hum<EarshotAudioSource>(Game.At("radio", -3, 1, 0), true);
            radio.clip = Noise(1);
            game.Settled();
            EarshotSource source = Game.Engine.Emitters.Single().Source;
            Near(Game.Engine.World.GetPath(Game.Engine.Listener, source).Length,
                 Math.Sqrt(4 * 4 + 4.9 * 4.9) + 0.2 + Math.Sqrt(1 + 4.9 * 4.9), 0.1,
                 "metres round the wall's end");
            double level = game.Run(0.5).Decibels;
            radio.Stop();
            double tail = game.Run(0.8).DecayTime(0.2);
            Expect(level > -20 && level < 0 && tail > 0.7 && tail < 1.4,
                   $"it is heard at {level:F1} dB, and rings for {tail:F2} s");
        }

        public static void AWallTakesItsMaterialsLoss(Game game) {
            EarshotGeometry booth = Room(3, 3, 3);
            booth.material = Material(EarshotMaterialPreset.Glass);
            Game.Hum(0, 0, 4);
            Near(game.Settled().Decibels, Decibels(1 / 4.0) - GlassLoss, 1.5, "dB through glass");
            booth.material.preset = EarshotMaterialPreset.Custom;
            booth.material.transmissionLoss = new[] { 12f };
            Near(game.Settled().Decibels, Decibels(1 / 4.0) - 12, 0.5, "once the asset is edited");
            booth.enabled = false;
            Near(game.Settled().Decibels, Decibels(1 / 4.0), 0.3, "with the geometry disabled");
        }

        public static void SoundComesRoundACorner(Game game) {
            Game.Solid<EarshotGeometry>(new Vector3(-4.5f, 0, 3), new Vector3(11, 20, 0.2f));
            AudioSource radio = Game.Hum(0, 0, 6);
            Recording heard = game.Settled();
            // Maekawa's screen, for the way round the end at x = 1.
            double length = 2 * Math.Sqrt(1 + 2.9 * 2.9) + 0.2, fresnel = 2 * (length - 6) / 0.343;
            Near(heard.Decibels, Decibels(1 / length) - 10 * Math.Log10(3 + 20 * fresnel), 3, "dB");
            Expect(heard.Share(1) > 0.6,
                   $"from the right, where the corner is: {heard.Share(1):F2}");

            Gizmos.Lines.Clear();
            radio.GetComponent<EarshotAudioSource>().Send("OnDrawGizmosSelected");
            Expect(Gizmos.Lines.Any(line => Math.Abs(line.to.x - 1) < 0.1 &&
                                    Math.Abs(line.to.z - 3) < 0.2),
                   "the gizmo's route bends there");
        }

        public static void ADoorOpens(Game game) {
            // A sealed room, cut in two by a wall at z = 2 with a doorway of 1 x 2 m.
            Room(6, 2, 10);
            var wall = new GameObject("wall").AddComponent<EarshotGeometry>();
            Game.Cube(new Vector3(-2, 0, 2), new Vector3(3, 3, 0.2f), wall);
            Game.Cube(new Vector3(2, 0, 2), new Vector3(3, 3, 0.2f), wall);
            var door = Game.At("hinge", -0.5f, 0, 2, wall).AddComponent<EarshotDoor>();
            Game.Cube(new Vector3(0.5f, 0, 0), new Vector3(1.02f, 2.1f, 0.043f), door);
            Game.Hum(0, 0, 4);
            Near(game.Settled().Decibels, Decibels(1 / 4.0) - WoodDoorLoss, 1.5,
                 "dB while it is shut");
            door.openness = 0.25f;
            Near(game.Settled().Decibels, Decibels(1 / 4.0) - 6, 1,
                 "with a quarter of the energy passing");
            door.openness = 0;
            door.transform.localRotation = Quaternion.Euler(0, 100, 0);
            Near(game.Settled().Decibels, Decibels(1 / 4.0), 1, "once it has swung open");
        }

        public static void ARoomRingsWithNothingSet(Game game) {
            Room(8, 4, 10);
            AudioSource shot =
                Game.Quiet<EarshotAudioSource>(Game.At("shot", 1, 0, 3), reflections: true);
            game.Settled();
            shot.PlayOneShot(Noise(0.1));
            Recording heard = game.Run(0.8);
            double absorption = BrickAbsorption + (1 - BrickAbsorption) * 0.15,
                area = 2 * (32 + 80 + 40);
            double eyring = 0.161 * 320 / (-area * Math.Log(1 - absorption));
            Near(heard.DecayTime(0.25), eyring, 0.2 * eyring, "seconds of reverb, by Eyring");
            // The direct sound, and the diffuse field of a room with that constant.
            double energy =
                0.1 * (1 / 10.0 + 16 * Math.PI * (1 - absorption) / (area * absorption));
            Near(10 * Math.Log10(heard.Energy() / energy), 0, 2.5, "dB over the room equation");

            game.Listener.reverbGain = 0;
            game.Settled();
            shot.PlayOneShot(Tone(1000, 0.1));
            Near(game.Run(0.3).Energy() / 0.1, 1 / 10.0, 0.01, "with no reverb, the direct energy");
        }

        public static void ASourceWithNoReflectionsHasTheSurroundingsReverb(Game game) {
            Room(8, 4, 10);
            AudioSource shot = Game.Quiet<EarshotAudioSource>(Game.At("shot", 1, 0, 3));
            shot.GetComponent<EarshotAudioSource>().reverbGain = 1;
            game.Settled();
            shot.PlayOneShot(Noise(0.1));
            Near(game.Run(0.8).DecayTime(0.25), 0.88, 0.25, "seconds of reverb, by Eyring");
        }

        public static void AnAmbienceFadesFromItsBox(Game game) {
            GameObject river = Game.At("river", 15, 0, 0);
            Game.Hum<EarshotAmbience>(river);
            var ambience = river.transform.GetComponent<EarshotAmbience>();
            ambience.size = new Vector3(10, 4, 40);
            Near(game.Settled().Decibels, Decibels(1 - 10 / 20.0), 1, "dB at 10 m from its side");
            river.transform.localRotation = Quaternion.Euler(0, 30, 0);
            double metres = 15 * Math.Cos(Math.PI / 6) - 5;
            Near(game.Settled().Decibels, Decibels(1 - metres / 20), 1,
                 "once it has turned by 30 degrees");
            river.transform.localRotation = Quaternion.Euler(0, 0, 45);
            metres = 15 - (5 + 2) * Math.Sqrt(0.5);
            Near(game.Settled().Decibels, Decibels(1 - metres / 20), 1,
                 "tilted, from the edge of its shadow");
            river.transform.localRotation = Quaternion.Euler(0, 90, 0);
            Near(game.Settled().Decibels, 0, 1.5, "inside it");

            Game.Solid<EarshotGeometry>(new Vector3(0, 3, 0), new Vector3(100, 0.2f, 8));
            ambience.size = new Vector3(40, 10, 60);
            Near(game.Settled().Decibels, 0, 1.5, "under a roof");
            (ambience.outdoors, ambience.fadeDistance) = (true, 8);
            Near(game.Settled().Decibels, Decibels(1 - 4 / 8.0), 1.5,
                 "as rain, 4 m from the roof's edge");
        }

        public static void EveryPresetOfTheLibraryCanBeChosen(Game game) {
            var presets = Enum.GetValues(typeof(EarshotMaterialPreset))
                .Cast<EarshotMaterialPreset>()
                .Where(preset => preset != EarshotMaterialPreset.Custom).ToList();
            Expect(presets.All(preset => Material(preset).Definition.TransmissionLoss[7] > 20),
                   "each has a loss");
            unsafe {
                Expect(Native.earshot_material_preset_name((uint)presets.Count) == null,
                       "the library has no more");
            }
        }

        /// <summary>Round the listener.</summary>
        internal static EarshotGeometry Room(float x, float y, float z) {
            var room = Game.Solid<EarshotGeometry>(default, new Vector3(x, y, z));
            room.insideOut = true;
            return room;
        }

        private static EarshotAcousticMaterial Material(EarshotMaterialPreset preset) {
            var material = ScriptableObject.CreateInstance<EarshotAcousticMaterial>();
            material.preset = preset;
            return material;
        }
    }
}
