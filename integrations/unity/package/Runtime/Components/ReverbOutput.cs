using UnityEngine;
using UnityEngine.Audio;

namespace Earshot.Unity {
    /// <summary>The AudioSource whose filter makes the reverb. A filter on the listener would do,
    /// but could not be sent to a mixer group, so a game's volume sliders would miss it.</summary>
    internal sealed class ReverbOutput {
        private readonly AudioSource source;
        // Unity runs a source's filters for certain only while it plays.
        private AudioClip silence;

        public ReverbOutput(AudioSource source) {
            this.source = source;
            source.loop = true;
            source.priority = 0; // the last to be culled
            source.spatialBlend = 0;
            source.bypassReverbZones = true;
            // Tails then die away in a pause, and sounds that ignore it have their reverb.
            source.ignoreListenerPause = true;
        }

        public static MixFormat ReadFormat() {
            AudioConfiguration audio = AudioSettings.GetConfiguration();
            return new MixFormat {
                SampleRate = AudioSettings.outputSampleRate,
                BlockFrames = audio.dspBufferSize,
                RealVoices = audio.numRealVoices,
                Channels = audio.speakerMode switch {
                    AudioSpeakerMode.Mono => 1,
                    AudioSpeakerMode.Quad => 4,
                    AudioSpeakerMode.Surround => 5,
                    AudioSpeakerMode.Mode5point1 => 6,
                    AudioSpeakerMode.Mode7point1 => 8,
                    _ => 2,
                },
            };
        }

        public void SendTo(AudioMixerGroup group) {
            if (source.outputAudioMixerGroup != group) {
                source.outputAudioMixerGroup = group;
            }
        }

        /// <summary>A game may stop every AudioSource that it finds, this one included.</summary>
        public void KeepPlaying() {
            if (silence == null) {
                int rate = AudioSettings.outputSampleRate;
                silence = AudioClip.Create("Earshot", rate, 1, rate, false);
                silence.SetData(new float[rate], 0);
                source.clip = silence;
            }
            if (!source.isPlaying && source.isActiveAndEnabled) {
                source.Play();
            }
        }

        /// <summary>Also drops the clip, which does not survive a reset of Unity's audio.</summary>
        public void Stop() {
            if (source != null) {
                source.Stop();
            }
            if (silence != null) {
                Object.Destroy(silence);
            }
            silence = null;
        }
    }
}
