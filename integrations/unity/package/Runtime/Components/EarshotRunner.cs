using System;
using System.Collections.Generic;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>Owns the engine, updates it once a frame, and plays the reverb. The first component
    /// that is enabled makes it, and it lasts through changes of scene.</summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(AfterOtherScripts)]
    internal sealed class EarshotRunner : MonoBehaviour {
        private const int AfterOtherScripts = 30000;

        // The components that are enabled.
        internal static readonly List<EarshotAudioListener> Listeners = new();
        internal static readonly HashSet<EarshotEmitter> Emitters = new();
        internal static readonly HashSet<EarshotGeometry> Geometries = new();

        private static EarshotRunner instance;
        private static bool quitting;

        private volatile Engine engine;
        [NonSerialized] private ReverbOutput output;
        [NonSerialized] private EarshotAudioListener listener;

        /// <summary>For tests: every update waits for the background work that is due.</summary>
        internal static bool Deterministic { get; set; }

        /// <summary>Null outside Play mode, or if Earshot cannot run here.</summary>
        internal static Engine Current => instance != null ? instance.engine : null;

        /// <summary>The one that hears, or null.</summary>
        internal static EarshotAudioListener Listener =>
            Listeners.FindLast(each => each.IsHeard);

        internal static Engine Need() {
            if (instance == null && !quitting) {
                // The AudioSource comes first, so that the filter has one to attach to.
                var host = new GameObject("Earshot");
                DontDestroyOnLoad(host);
                host.AddComponent<AudioSource>().playOnAwake = false;
                host.AddComponent<EarshotRunner>();
            }
            return Current;
        }

        // Statics last from one run to the next if the editor does not reload the domain.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void BeginRun() {
            quitting = false;
            Warnings.Forget();
        }

        private void OnEnable() {
            // After scripts are reloaded, a component may make a new one before the old one wakes.
            if (instance != null) {
                Destroy(gameObject);
                return;
            }
            instance = this;
            output = new ReverbOutput(GetComponent<AudioSource>());
            AudioSettings.OnAudioConfigurationChanged += OnAudioChanged;
            Application.quitting += OnQuitting;
            OnAudioChanged(false);
        }

        // Unity calls this before it reloads scripts too, so no native thread outlives the domain.
        private void OnDisable() {
            if (ReferenceEquals(instance, this)) {
                AudioSettings.OnAudioConfigurationChanged -= OnAudioChanged;
                Application.quitting -= OnQuitting;
                StopEngine();
                output.Stop();
                instance = null;
            }
        }

        // Unlike OnApplicationQuit, this comes only once the game can no longer refuse.
        private void OnQuitting() {
            quitting = true;
            engine?.Mixer.FadeOut();
        }

        private void LateUpdate() {
            Engine now = engine;
            if (now == null) {
                return;
            }
            // Audio keeps real time, whatever the time scale.
            float seconds = Time.unscaledDeltaTime;
            EarshotAudioListener before = listener;
            listener = Listener;
            if (listener != null) {
                listener.Follow(now, listener != before, seconds);
                output.SendTo(listener.reverbOutput);
            }
            output.KeepPlaying();
            foreach (EarshotEmitter emitter in Emitters) {
                emitter.Follow(seconds);
            }
            // Last, since those above say which colliders carry them.
            foreach (EarshotGeometry geometry in Geometries) {
                geometry.Follow(now);
            }
            now.Update(seconds);
            if (now.Mixer.SkippedBlocks > 0) {
                this.Warn("dropped some audio, since Unity ran two of its filters at once.");
            }
        }

        private void OnAudioFilterRead(float[] data, int channels) =>
            engine?.Mixer.RenderReverb(data, channels);

        private void OnAudioChanged(bool deviceWasChanged) {
            MixFormat format = ReverbOutput.ReadFormat();
            format.Headphones = Listener != null && Listener.headphones;
            output.Stop();
            try {
                if (engine != null) {
                    engine.SetFormat(format);
                    return;
                }
                engine = new Engine(format, Warnings.LogHook, Deterministic);
                foreach (EarshotEmitter emitter in Emitters) {
                    emitter.Attach(engine);
                }
            } catch (Exception error) when (error is EarshotException or DllNotFoundException or
                                            EntryPointNotFoundException) {
                StopEngine();
                this.Warn("cannot run here, so Unity plays its sources as usual. It needs 64-bit " +
                          $"Windows or Linux, and audio at 22,050 Hz or more. ({error.Message})");
            }
        }

        private void StopEngine() {
            foreach (EarshotEmitter emitter in Emitters) {
                emitter.Detach();
            }
            foreach (EarshotGeometry geometry in Geometries) {
                geometry.Detach();
            }
            engine?.Dispose();
            engine = null;
        }
    }
}
