using System;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>What a source and an ambience share: Earshot takes over the AudioSource beside it,
    /// which is played as usual.</summary>
    [RequireComponent(typeof(AudioSource))]
    [DisallowMultipleComponent]
    public abstract class EarshotEmitter : MonoBehaviour {
        [Tooltip("Echoes and reverb from the level's surfaces. Off is cheaper, and gives a plain " +
                 "reverb of the space round the listener.")]
        public bool reflections = true;

        [Tooltip("Scales this sound's echoes and reverb.")]
        [Range(0, 2)]
        public float reverbGain = 1;

        private volatile Emitter emitter;
        [NonSerialized] private AudioSource source;
        [NonSerialized] private SourceControl control;
        [NonSerialized] private bool isSounding;

        private protected EarshotEmitter() { }

        internal void Attach(Engine engine) {
            if (engine != null && emitter == null) {
                control = new SourceControl(source);
                isSounding = false;
                emitter = new Emitter(engine, this.Warn);
            }
        }

        internal void Detach() {
            emitter?.Dispose();
            emitter = null;
            control?.GiveBack();
            control = null;
        }

        internal void Follow(float seconds) {
            FindCarrier();
            bool wasSounding = isSounding;
            isSounding = emitter.Sounds(source.isPlaying, seconds);
            if (!isSounding) {
                if (wasSounding) {
                    control.Unrank();
                }
                return;
            }
            control.KeepFlat();
            if (wasSounding) {
                control.Rank(emitter.Gain, seconds);
            } else {
                SetupChecks.Run(source);
            }
            if (emitter.TakeLostStart() && !source.loop) {
                this.Warn("lost the start of a sound, which began in a very long frame or with " +
                          "very many others. Play it a frame later, or with PlayDelayed.");
            }
            var settings =
                new EmitterSettings { Reflections = reflections, ReverbGain = reverbGain };
            Describe(source, ref settings);
            emitter.Place(transform.ToPose(), settings, seconds);
        }

        private protected abstract void Describe(AudioSource from, ref EmitterSettings settings);

        private protected virtual void FindCarrier() { }

        private protected virtual void ForgetCarrier() { }

        private protected virtual void DrawExtent() { }

        private void OnEnable() {
            source = GetComponent<AudioSource>();
            EarshotRunner.Emitters.Add(this);
            Attach(EarshotRunner.Need());
        }

        private void OnDisable() {
            EarshotRunner.Emitters.Remove(this);
            Detach();
            ForgetCarrier();
        }

        private void OnTransformParentChanged() => ForgetCarrier();

        private void OnAudioFilterRead(float[] data, int channels) =>
            emitter?.Filter(data, channels);

        private void OnDrawGizmosSelected() {
            DrawExtent();
            if (emitter != null && emitter.Source.Id != 0) {
                GizmoDrawing.Routes(emitter.Source);
            }
        }
    }
}
