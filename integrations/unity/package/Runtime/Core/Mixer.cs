using System;
using System.Diagnostics;
using System.Threading;

namespace Earshot.Unity {
    /// <summary>A renderer inside Unity's mix. Each AudioSource's filter renders its own voices,
    /// and one more filter renders the reverb that they share. This file is the main thread's
    /// part.</summary>
    internal sealed partial class Mixer : IDisposable {
        /// <summary>Twice Unity's default for virtual voices, to leave room for those that
        /// drain.</summary>
        public const int MaxVoices = 1024;
        // For the renderer's filters to ring out after its longest delay.
        private const float RingSeconds = 0.1f;

        private readonly Voice[] voices = new Voice[MaxVoices];
        private volatile int voicesEnd;
        private volatile bool fadingOut;
        private bool hasSounded;

        public Mixer(MixFormat format) {
            Format = format;
            var def = EarshotRendererDef.Default();
            def.SampleRate = (uint)format.SampleRate;
            def.Output = format.Output;
            def.MaxVoices = MaxVoices;
            // Unity may run a source before or after the reverb, so a voice can be two blocks
            // ahead.
            def.MaxVoiceLead = Math.Max(def.MaxVoiceLead, 4 * (uint)format.BlockFrames);
            Renderer = new Renderer(def);
            starts = new StartBuffer(format, ChunkFrames);
            rendered = new float[ChunkFrames * Renderer.Channels];
            sum = new float[rendered.Length];
            fadeStep = 1 / (FadeSeconds * format.SampleRate);
            WarmUp();
        }

        public MixFormat Format { get; }
        public Renderer Renderer { get; }

        /// <summary>Null if all voices are taken.</summary>
        public Voice CreateVoice(AudioInput input, EarshotVoiceDef def) {
            int slot = 0;
            while (slot < MaxVoices && voices[slot] != null) {
                ++slot;
            }
            if (slot == MaxVoices) {
                return null;
            }
            def.Separate = 1;
            var voice = new Voice(input, Renderer.CreateVoice(def),
                                  (int)((def.MaxDelay + RingSeconds) * Format.SampleRate));
            Volatile.Write(ref voices[slot], voice);
            voicesEnd = Math.Max(voicesEnd, slot + 1);
            hasSounded = true;
            return voice;
        }

        public void Finish(Voice voice) {
            voice.Input.Voice = null;
            voice.Finished = true;
            Renderer.Finish(voice.Id);
        }

        public void ForgetDrainedVoices() {
            int end = 0;
            for (int slot = 0; slot < voicesEnd; ++slot) {
                Voice voice = voices[slot];
                if (voice != null && voice.Finished && Renderer.IsDone(voice.Id)) {
                    Volatile.Write(ref voices[slot], null);
                } else if (voice != null) {
                    end = slot + 1;
                }
            }
            voicesEnd = end;
        }

        /// <summary>Waits for all sound to fade, but only for as long as that should take, since
        /// Unity may have stopped mixing.</summary>
        public void FadeOut() {
            fadingOut = true;
            double seconds = FadeSeconds + 4.0 * Format.BlockFrames / Format.SampleRate;
            var clock = Stopwatch.StartNew();
            while (hasSounded && !faded && clock.Elapsed.TotalSeconds < seconds) {
                Thread.Sleep(1);
            }
        }

        /// <summary>Waits for a filter that is running. Later ones give silence.</summary>
        public void Dispose() {
            while (Interlocked.CompareExchange(ref state, Disposed, Idle) == Rendering) {
                Thread.Yield();
            }
            Renderer.Dispose();
        }

        // Mono compiles a method at its first call, which is too slow for the audio thread.
        private void WarmUp() {
            var input = new AudioInput(this, joinsLate: false);
            var frame = new float[Format.Channels];
            frame[0] = 1;
            Filter(input, frame, frame.Length);
            starts.Pass(input, hasVoice: true, frame.AsSpan(0, 1));
            input.Closed = true;
            AddVoice(default, default, 0);
            WriteSum(frame.AsSpan(0, 1), 1, ref input.Gain);
            RenderReverb(frame, frame.Length);
        }
    }
}
