using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Earshot.Unity.Tests {
    /// <summary>Plays Unity's part: the frames, the mix, and a listener at the origin who faces +z.
    /// A frame lasts one block of audio.</summary>
    internal sealed class Game : IDisposable {
        public const int Block = 512;

        public Game() {
            EarshotRunner.Deterministic = true;
            AudioListener.pause = false;
            Reset(48000, AudioSpeakerMode.Stereo, 2);
            typeof(EarshotRunner).GetMethod("BeginRun", System.Reflection.BindingFlags.NonPublic |
                                                        System.Reflection.BindingFlags.Static)
                                                            .Invoke(null, null);
            Listener = At("camera", 0, 0, 0).AddComponent<EarshotAudioListener>();
        }

        public static Engine Engine => EarshotRunner.Current;
        public static int Rate => AudioSettings.outputSampleRate;

        public EarshotAudioListener Listener { get; }
        public int Channels { get; set; }

        // Two things that Unity does not document.
        public bool ReverbRunsFirst { get; set; }
        public bool IdleFiltersRun { get; set; }

        public static GameObject At(string name, float x, float y, float z,
                                    Component parent = null) {
            var made = new GameObject(name);
            made.transform.localPosition = new Vector3(x, y, z);
            made.transform.parent = parent?.transform;
            return made;
        }

        /// <summary>As Unity's own cube.</summary>
        public static BoxCollider Cube(Vector3 center, Vector3 size, Component parent = null) {
            GameObject cube = At("cube", center.x, center.y, center.z, parent);
            cube.transform.localScale = size;
            return cube.AddComponent<BoxCollider>();
        }

        public static T Solid<T>(Vector3 center, Vector3 size) where T : EarshotGeometry =>
            Cube(center, size).gameObject.AddComponent<T>();

        /// <summary>It plays a tone of 1 kHz, whose RMS is 1, for ever.</summary>
        public static AudioSource Hum<T>(GameObject on,
                                         bool reflections = false) where T : EarshotEmitter {
            AudioSource source = Quiet<T>(on, reflections);
            source.clip = Signals.Tone(1000, 1);
            source.loop = true;
            source.Play();
            return source;
        }

        public static AudioSource Hum(float x, float y, float z) =>
            Hum<EarshotAudioSource>(At("radio", x, y, z));

        /// <summary>With no reflections it has no reverb at all, so that its dry sound can be
        /// measured.</summary>
        public static AudioSource Quiet<T>(GameObject on,
                                           bool reflections = false) where T : EarshotEmitter {
            T emitter = on.AddComponent<T>();
            if (!reflections) {
                (emitter.reflections, emitter.reverbGain) = (false, 0);
            }
            AudioSource source = emitter.GetComponent<AudioSource>();
            source.playOnAwake = false;
            return source;
        }

        public static List<string> TakeWarnings() {
            lock (Debug.Warnings) {
                var taken = Debug.Warnings.ToList();
                Debug.Warnings.Clear();
                return taken;
            }
        }

        /// <summary>Exactly one warning has come, and it has all these words.</summary>
        public static void ExpectWarning(params string[] words) {
            List<string> warnings = TakeWarnings();
            Program.Expect(warnings.Count == 1 && words.All(warnings[0].Contains),
                           $"one warning of {string.Join(", ", words)}: " +
                               $"{string.Join(" | ", warnings)}");
        }

        public static IEnumerable<MonoBehaviour> Scripts() =>
            GameObject.All.SelectMany(each => each.Components).OfType<MonoBehaviour>()
                .Where(script => script.IsAwake).ToList();

        public static void Frame(double seconds = 0) {
            Time.unscaledDeltaTime = (float)(seconds > 0 ? seconds : (double)Block / Rate);
            while (Object.Doomed.TryDequeue(out Object doomed)) {
                if (doomed != null) {
                    doomed.DestroyNow();
                }
            }
            foreach (MonoBehaviour script in Scripts().OfType<EarshotRunner>()) {
                script.Send("LateUpdate");
            }
        }

        public static void UnloadScene() {
            foreach (GameObject each in GameObject.All.Where(each => !each.OutlivesScene)) {
                Object.Destroy(each);
            }
        }

        public void Reset(int rate, AudioSpeakerMode mode, int channels) {
            Channels = channels;
            AudioSettings.Reset(new AudioConfiguration {
                sampleRate = rate,
                speakerMode = mode,
                dspBufferSize = Block,
                numRealVoices = 32,
            });
        }

        /// <summary>Audio with no frames, as during a long one.</summary>
        public Recording Mix(int blocks, Recording onto = null) {
            onto ??= new Recording(Channels);
            var sources = GameObject.All.SelectMany(each => each.Components).OfType<AudioSource>()
                .OrderBy(source => source.gameObject.OutlivesScene != ReverbRunsFirst).ToList();
            for (int block = 0; block < blocks; ++block) {
                var mix = new float[Block * Channels];
                foreach (
                    AudioSource source in sources.Where(each => each.IsMixed || IdleFiltersRun)) {
                    var data = new float[mix.Length];
                    source.Read(data, Channels);
                    foreach (var script in source.gameObject.Components.OfType<MonoBehaviour>()
                        .Where(s => s.IsAwake)) {
                        script.Message<Action<float[],
                            int>>("OnAudioFilterRead")?.Invoke(data, Channels);
                    }
                    for (int i = 0; i < mix.Length; ++i) {
                        mix[i] += data[i];
                    }
                }
                onto.Samples.AddRange(mix);
            }
            return onto;
        }

        public Recording Run(double seconds, Recording onto = null) {
            for (int block = 0; block < seconds * Rate / Block; ++block) {
                Frame();
                onto = Mix(1, onto);
            }
            return onto;
        }

        /// <summary>What is heard once a change has taken effect.</summary>
        public Recording Settled() {
            for (int frame = 0; frame < 20; ++frame) {
                Frame(0.09);
                Mix(1);
            }
            Run(0.1);
            return Run(0.1);
        }

        public void Dispose() {
            GameObject.All.ForEach(Object.Destroy);
            Frame();
        }
    }
}
