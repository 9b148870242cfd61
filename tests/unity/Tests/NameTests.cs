using System.Linq;
using System.Reflection;
using Earshot;
using Earshot.Unity;
using UnityEngine;
using static Earshot.Unity.Tests.Program;
using Renderer = UnityEngine.Renderer;

// Outside Earshot's namespaces, as a game's script is.
namespace AGame {
    internal static class NameTests {
        public static void BothRenderersCanBeNamed(object game) {
            Renderer seen = new GameObject("thing").AddComponent<Renderer>();
            using Earshot.Renderer heard = new(EarshotRendererDef.Default());
            Expect(seen.name == "thing" && heard.Channels == 2, "Unity's and Earshot's");
        }

        // Scenes store these names, and scripts use them. Add to the list, but never change it.
        public static void PublicNamesStay(object game) {
            string[] promised = {
                "EarshotAcousticMaterial: absorption furnishing passable preset scattering " +
                    "transmissionLoss",
                "EarshotAmbience: fadeDistance outdoors size",
                "EarshotAudioListener: headphones memoryBudget reverbGain reverbOutput voxelSize",
                "EarshotAudioSource: radius travelTime",
                "EarshotDoor: openness",
                "EarshotEmitter: reflections reverbGain",
                "EarshotGeometry: Refresh insideOut layers material moves",
            };
            var found = typeof(EarshotDoor).Assembly.GetExportedTypes()
                .Where(type => !type.IsEnum).Select(type => $"{type.Name}: {Members(type)}");
            var differing = found.Except(promised).Concat(promised.Except(found)).ToList();
            Expect(differing.Count == 0,
                   $"the components have the promised members {string.Join("; ", differing)}");
        }

        private static string Members(System.Type type) => string.Join(" ", type.GetMembers()
            .Where(member => member.DeclaringType == type && member is not ConstructorInfo)
            .Select(member => member.Name).OrderBy(name => name, System.StringComparer.Ordinal));
    }
}
