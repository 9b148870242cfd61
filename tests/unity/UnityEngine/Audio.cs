using System;

namespace UnityEngine.Audio {
    public class AudioMixerGroup : Object { }
}

namespace UnityEngine {
    public enum AudioSpeakerMode {
        Mono = 1, Stereo = 2, Quad = 3, Surround = 4, Mode5point1 = 5,
        Mode7point1 = 6
    }

    public enum AudioRolloffMode { Logarithmic = 0, Linear = 1, Custom = 2 }

    public enum AudioSourceCurveType { CustomRolloff = 0 }

    public struct AudioConfiguration {
        public AudioSpeakerMode speakerMode;
        public int dspBufferSize;
        public int sampleRate;
        public int numRealVoices;
    }

    public sealed class AudioSettings {
        private static AudioConfiguration current;

        public delegate void AudioConfigurationChangeHandler(bool deviceWasChanged);

        public static event AudioConfigurationChangeHandler OnAudioConfigurationChanged;

        public static int outputSampleRate => current.sampleRate;

        public static AudioConfiguration GetConfiguration() => current;

        public static bool Reset(AudioConfiguration config) {
            current = config;
            GameObject.All.ForEach(each => each.transform.GetComponent<AudioSource>()?.Stop());
            OnAudioConfigurationChanged?.Invoke(false);
            return true;
        }
    }

    public sealed class AudioClip : Object {
        internal float[] Samples;

        public static AudioClip Create(string name, int lengthSamples, int channels, int frequency,
                                       bool stream) =>
            new() { Samples = new float[lengthSamples] };

        public bool SetData(float[] data, int offsetSamples) {
            data.CopyTo(Samples, offsetSamples);
            return true;
        }
    }

    public sealed class AudioListener : Behaviour {
        public static bool pause { get; set; }
    }

    public sealed class AudioSource : Behaviour {
        internal AnimationCurve Rolloff;
        private float[] playing;
        private int cursor;

        public AudioClip clip { get; set; }
        public Audio.AudioMixerGroup outputAudioMixerGroup { get; set; }
        public float volume { get; set; } = 1;
        public bool mute { get; set; }
        public bool loop { get; set; }
        public bool playOnAwake { get; set; } = true;
        public int priority { get; set; } = 128;
        public float spatialBlend { get; set; }
        public bool spatialize { get; set; }
        public bool bypassEffects { get; set; }
        public bool bypassReverbZones { get; set; }
        public bool ignoreListenerPause { get; set; }
        public float minDistance { get; set; } = 1;
        public float maxDistance { get; set; } = 500;
        public AudioRolloffMode rolloffMode { get; set; }
        public bool isVirtual { get; internal set; }
        public bool isPlaying => Alive(playing != null);

        internal bool IsMixed =>
            isPlaying && !isVirtual && (ignoreListenerPause || !AudioListener.pause);

        public void Play() => PlayOneShot(clip);

        // Unlike Unity's, it cuts off what was playing.
        public void PlayOneShot(AudioClip clip) => (playing, cursor) = (clip.Samples, 0);

        public void Stop() => playing = null;

        public AnimationCurve GetCustomCurve(AudioSourceCurveType type) => Rolloff;

        // A mono clip in 2D: at constant power, between the first two channels.
        internal void Read(float[] data, int channels) {
            for (int at = 0; at < data.Length && IsMixed; at += channels) {
                float sample = playing[cursor++] * volume * (channels == 1 ? 1 : MathF.Sqrt(0.5f));
                data[at] = data[at + Math.Min(1, channels - 1)] = sample;
                if (cursor == playing.Length) {
                    (playing, cursor) = (loop ? playing : null, 0);
                }
            }
        }
    }
}
