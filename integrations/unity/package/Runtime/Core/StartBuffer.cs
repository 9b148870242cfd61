using System;

namespace Earshot.Unity {
    /// <summary>Keeps a sound's attack. Unity may mix a sound as soon as a script plays it, but its
    /// voice is silent until the end of that frame. So its samples wait here, and it plays that
    /// much late until its next silence. Only the audio thread uses this.</summary>
    internal sealed class StartBuffer {
        // Longer than a slow frame. Any later, a sound is better cut short than out of step.
        private const double LongestWaitSeconds = 0.25;

        private readonly SampleQueue[] queues;
        private readonly int longestWaitFrames;

        public StartBuffer(MixFormat format, int chunkFrames) {
            longestWaitFrames = Math.Max((int)(LongestWaitSeconds * format.SampleRate),
                                         2 * format.BlockFrames);
            // Twice Unity's voices, since a short sound can end while it waits.
            queues = new SampleQueue[2 * format.RealVoices];
            for (int i = 0; i < queues.Length; ++i) {
                queues[i] = new SampleQueue(longestWaitFrames + chunkFrames);
            }
        }

        /// <summary>Replaces the samples that came in with those that are due.</summary>
        public void Pass(AudioInput input, bool hasVoice, Span<float> samples) {
            bool sounds = SampleQueue.SilentAtEnd(samples) < samples.Length;
            if (sounds) {
                ++input.SoundingChunks;
            }
            if (hasVoice) {
                Play(input, samples);
            } else if (input.Held == null && !sounds) {
                input.JoinsLate = false;
            } else if (input.Closed) {
                input.JoinsLate = true;
            } else if (!input.JoinsLate) {
                Hold(input, samples);
            }
        }

        public void FreeAbandoned() {
            foreach (SampleQueue queue in queues) {
                if (queue.Owner != null && queue.Owner.Closed) {
                    queue.Free();
                }
            }
        }

        private static void Play(AudioInput input, Span<float> samples) {
            if (input.JoinsLate) {
                input.JoinsLate = false;
                input.Gain = 0;
            }
            SampleQueue queue = input.Held;
            if (queue != null) {
                queue.Write(samples);
                queue.Read(samples);
                if (queue.IsSilent) {
                    queue.Free();
                }
            }
        }

        private void Hold(AudioInput input, Span<float> samples) {
            for (int i = 0; input.Held == null && i < queues.Length; ++i) {
                if (queues[i].Owner == null) {
                    queues[i].GiveTo(input);
                }
            }
            SampleQueue queue = input.Held;
            if (queue != null && queue.Count + samples.Length <= longestWaitFrames) {
                queue.Write(samples);
                return;
            }
            queue?.Free();
            input.JoinsLate = true;
            ++input.LostStarts;
        }
    }
}
