using System.IO;
using System.Linq;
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

        // Scenes store these names and numbers, and scripts use them.
        public static void PublicNamesStay(object game) {
            string[] today = Surface.Of(typeof(EarshotDoor).Assembly).ToArray();
            string[] promised = Directory
                .GetFiles("tests/compat", "unity.txt", SearchOption.AllDirectories)
                .SelectMany(File.ReadLines).ToArray();
            string[] lost = promised.Except(today).ToArray();
            Expect(promised.Length > 0 && lost.Length == 0,
                   $"the components keep what each release promised {string.Join("; ", lost)}");
            // So that no member becomes public by accident.
            string added = string.Concat(today.Except(promised).Select(line => $"\n{line}"));
            Expect(added.Length == 0, $"all that is public is in a release's unity.txt{added}");
        }
    }
}
