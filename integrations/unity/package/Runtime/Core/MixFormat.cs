using System;

namespace Earshot.Unity {
    /// <summary>How Unity mixes, and how its channels map to a renderer's.</summary>
    internal struct MixFormat {
        // Unity's "Surround" is 5.1 without the LFE, which is channel 3 from 5.1 up.
        private const int SurroundChannels = 5, Lfe = 3;
        private const float HalfPower = 0.70710678f;

        public int SampleRate;
        public int Channels;
        public int BlockFrames;
        /// <summary>How many sounds Unity plays at once.</summary>
        public int RealVoices;
        public bool Headphones;

        public readonly int Output => Channels switch {
            1 => Constants.OutputMono,
            2 when Headphones => Constants.OutputBinaural,
            4 => Constants.OutputQuad,
            SurroundChannels or 6 => Constants.Output51,
            8 => Constants.Output71,
            12 => Constants.Output714,
            _ => Constants.OutputStereo,
        };

        /// <summary>Undoes constant-power panning, so that a sound straight ahead comes out of the
        /// renderer as loud as it went in.</summary>
        public static void Downmix(Span<float> data, int channels, Span<float> mono) {
            float gain = channels == 1 ? 1 : HalfPower;
            for (int frame = 0; frame < mono.Length; ++frame) {
                float sum = 0;
                for (int channel = 0; channel < channels; ++channel) {
                    sum += data[frame * channels + channel];
                }
                mono[frame] = sum * gain;
            }
        }

        /// <summary>Copies one rendered frame into one of Unity's.</summary>
        public static void CopyFrame(Span<float> from, Span<float> to, float gain) {
            if (to.Length == 1 && from.Length > 1) {
                Downmix(from, from.Length, to);
                to[0] *= gain;
                return;
            }
            for (int channel = 0; channel < to.Length; ++channel) {
                bool skipsLfe = to.Length == SurroundChannels && channel >= Lfe;
                int source = skipsLfe ? channel + 1 : channel;
                to[channel] = source < from.Length ? from[source] * gain : 0;
            }
        }
    }
}
