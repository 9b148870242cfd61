using System;
using UnityEngine;
using UnityEngine.Audio;

namespace Earshot.Unity {
    /// <summary>Where Earshot's sounds are heard from. Of several, the last one enabled whose
    /// AudioListener is on counts.</summary>
    [AddComponentMenu("Earshot/Earshot Audio Listener")]
    [RequireComponent(typeof(AudioListener))]
    [DisallowMultipleComponent]
    public sealed class EarshotAudioListener : MonoBehaviour {
        [Tooltip("Binaural sound, in place of panning for loudspeakers. It needs stereo output.")]
        public bool headphones;

        [Tooltip("Scales all echoes and reverb. At 1 they are as loud as the level makes them.")]
        [Range(0, 2)]
        public float reverbGain = 1;

        [Tooltip("The mixer group for the reverb that all sources share. Choose that of your " +
                 "sound effects, so that its volume applies.")]
        public AudioMixerGroup reverbOutput;

        [Tooltip("How finely the air is mapped, in metres. Smaller finds narrower gaps, and " +
                 "takes more time and memory.")]
        [Range(0.05f, 2)]
        public float voxelSize = 0.2f;

        [Tooltip("Megabytes for the maps of the level. What does not fit is mapped more " +
                 "coarsely, with a warning.")]
        [Min(1)]
        public int memoryBudget = 256;

        private readonly Carrier carrier = new();
        [NonSerialized] private AudioListener ears;

        internal bool IsHeard => ears != null && ears.enabled;

        internal void Follow(Engine engine, bool isAnother, float seconds) {
            carrier.Find(transform);
            try {
                engine.PlaceListener(transform.ToPose(), isAnother, seconds);
                engine.SetHeadphones(headphones);
                engine.SetReverbGain(reverbGain);
                engine.SetMapping(voxelSize, memoryBudget);
            } catch (EarshotException error) {
                this.Warn($"has a value that cannot be used: {error.Message}");
            }
        }

        private void OnEnable() {
            ears = GetComponent<AudioListener>();
            EarshotRunner.Listeners.Add(this);
            Engine engine = EarshotRunner.Need();
            // At once, since a change of output would cut short the sounds that start with the
            // scene.
            if (IsHeard) {
                engine?.SetHeadphones(headphones);
            }
        }

        private void OnDisable() {
            EarshotRunner.Listeners.Remove(this);
            carrier.Forget();
        }

        private void OnTransformParentChanged() => carrier.Forget();

        private void OnDrawGizmosSelected() => GizmoDrawing.Routes(default);
    }
}
