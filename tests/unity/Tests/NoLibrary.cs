using UnityEngine;

namespace Earshot.Unity.Tests {
    /// <summary>As on a platform that the package has no library for. It needs a process of its
    /// own.</summary>
    internal static class NoLibrary {
        public static void UnityPlaysItsSourcesAsUsual(Game game) {
            HearingTests.Room(3, 3, 3);
            AudioSource radio = Game.Hum(0, 0, 4);
            radio.spatialBlend = 1;
            Program.Near(game.Run(0.2).Decibels, 0, 0.3, "dB of the untouched clip");
            Program.Expect(radio.spatialBlend == 1, "in Unity's own 3D");
            game.Listener.Send("OnDrawGizmosSelected");
            Game.ExpectWarning("cannot run here", "Windows or Linux");
        }
    }
}
