using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>Warns of what would make a sound that starts go wrong, and says how to mend
    /// it.</summary>
    internal static class SetupChecks {
        private static readonly List<AudioSource> Sources = new();

        public static void Run(AudioSource source) {
            EarshotAudioListener listener = EarshotRunner.Listener;
            if (listener == null) {
                source.Warn("plays, but there is no Earshot Audio Listener. Add one beside the " +
                            "Audio Listener.");
            } else if (source.outputAudioMixerGroup != null && listener.reverbOutput == null) {
                listener.Warn("has no Reverb Output, so the volumes of mixer groups miss the " +
                              "reverb.");
            }
            source.GetComponents(Sources);
            if (Sources.Count > 1 || source.TryGetComponent(out AudioListener _)) {
                source.Warn("also has an Audio Listener or a second Audio Source, but Unity " +
                            "gives a filter to only one. Move each sound to a child of its own.");
            }
            Sources.Clear();
            if (source.bypassEffects) {
                source.Warn("has Bypass Effects ticked, which bypasses Earshot too.");
            }
            if (source.playOnAwake && source.clip == null) {
                source.Warn("has Play On Awake ticked and no clip. Untick it if you use " +
                            "PlayOneShot, or Unity may play those sounds past Earshot.");
            }
        }
    }
}
