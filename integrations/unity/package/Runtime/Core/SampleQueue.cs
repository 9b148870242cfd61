using System;

namespace Earshot.Unity {
    /// <summary>Mono samples that wait for their voice. Only the audio thread uses one.</summary>
    internal sealed class SampleQueue {
        // -100 dB. A filter before Earshot's may ring below this for ever.
        private const float Silence = 1e-5f;

        private readonly float[] ring;
        private int first;
        private int silentAtEnd;

        public SampleQueue(int capacity) => ring = new float[capacity];

        /// <summary>Null while the queue is free.</summary>
        public AudioInput Owner { get; private set; }
        public int Count { get; private set; }
        public bool IsSilent => silentAtEnd >= Count;

        public static int SilentAtEnd(Span<float> samples) {
            int end = samples.Length;
            while (end > 0 && Math.Abs(samples[end - 1]) < Silence) {
                --end;
            }
            return samples.Length - end;
        }

        public void GiveTo(AudioInput owner) {
            Owner = owner;
            first = Count = silentAtEnd = 0;
            owner.Held = this;
        }

        public void Free() {
            Owner.Held = null;
            Owner = null;
        }

        public void Write(Span<float> samples) {
            for (int i = 0; i < samples.Length; ++i) {
                ring[(first + Count + i) % ring.Length] = samples[i];
            }
            Count += samples.Length;
            int silent = SilentAtEnd(samples);
            silentAtEnd = silent < samples.Length ? silent : silentAtEnd + silent;
        }

        public void Read(Span<float> samples) {
            for (int i = 0; i < samples.Length; ++i) {
                samples[i] = ring[(first + i) % ring.Length];
            }
            first = (first + samples.Length) % ring.Length;
            Count -= samples.Length;
        }
    }
}
