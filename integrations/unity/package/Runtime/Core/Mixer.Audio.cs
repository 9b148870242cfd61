using System;
using System.Threading;

namespace Earshot.Unity {
    // The audio thread's part, which never locks, waits, allocates or throws.
    //
    // Unity does not say in which order it runs the filters of different sources, nor whether it
    // runs that of a source which has stopped. This works either way.
    internal sealed unsafe partial class Mixer {
        private const int ChunkFrames = 1024;
        private const float FadeSeconds = 0.02f;
        private const int Idle = 0, Rendering = 1, Disposed = 2;

        private readonly StartBuffer starts;
        private readonly float[] mono = new float[ChunkFrames];
        private readonly float[] rendered;
        private readonly float[] sum;
        private readonly float fadeStep;
        private int state;
        private int skippedBlocks;
        private long blocks;
        private float reverbGain = 1;
        private volatile int channelsSeen;
        private volatile bool faded;

        /// <summary>Blocks that were silenced because two filters ran at once.</summary>
        public int SkippedBlocks => Volatile.Read(ref skippedBlocks);

        /// <summary>What Unity really mixes. A device may have fewer than the speaker
        /// mode.</summary>
        public int ChannelsSeen => channelsSeen;

        /// <summary>Replaces a source's samples with its direct sound and its echoes.</summary>
        public void Filter(AudioInput input, float[] data, int channels) {
            if (!TryEnter(data, channels)) {
                return;
            }
            input.FilteredAt = blocks;
            for (int at = 0; data.Length - at >= channels; at += ChunkFrames * channels) {
                int frames = Math.Min(ChunkFrames, (data.Length - at) / channels);
                Span<float> chunk = data.AsSpan(at, frames * channels);
                Span<float> samples = mono.AsSpan(0, frames);
                MixFormat.Downmix(chunk, channels, samples);
                Voice current = input.Voice;
                starts.Pass(input, current != null, samples);
                if (RenderVoicesOf(input, current, samples)) {
                    WriteSum(chunk, channels, ref input.Gain);
                } else {
                    chunk.Clear();
                }
            }
            Volatile.Write(ref state, Idle);
        }

        /// <summary>Overwrites `data` with the reverb, and with the last echoes of sources whose
        /// own filters no longer run.</summary>
        public void RenderReverb(float[] data, int channels) {
            if (!TryEnter(data, channels)) {
                return;
            }
            channelsSeen = channels;
            // A block after the reverb's fade, the sources have had theirs too.
            faded = reverbGain == 0;
            starts.FreeAbandoned();
            for (int at = 0; data.Length - at >= channels; at += ChunkFrames * channels) {
                int frames = Math.Min(ChunkFrames, (data.Length - at) / channels);
                Array.Clear(sum, 0, frames * Renderer.Channels);
                DrainIdleVoices(frames);
                fixed (float* output = rendered) {
                    int status = Native.earshot_renderer_process(Renderer.Handle, null, 0, output,
                                                                 (uint)frames);
                    Add(status, frames);
                }
                WriteSum(data.AsSpan(at, frames * channels), channels, ref reverbGain);
            }
            ++blocks;
            Volatile.Write(ref state, Idle);
        }

        // The renderer takes one call at a time. Unity speaks of one audio thread, but does not
        // promise it, and the main thread may be tearing down.
        private bool TryEnter(float[] data, int channels) {
            int was =
                channels > 0 ? Interlocked.CompareExchange(ref state, Rendering, Idle) : Disposed;
            if (was == Rendering) {
                Interlocked.Increment(ref skippedBlocks);
            }
            if (was != Idle) {
                Array.Clear(data, 0, data.Length);
            }
            return was == Idle;
        }

        // False if it has none.
        private bool RenderVoicesOf(AudioInput input, Voice current, Span<float> samples) {
            bool any = false;
            for (int slot = 0, end = voicesEnd; slot < end; ++slot) {
                Voice voice = Volatile.Read(ref voices[slot]);
                if (voice?.Input != input) {
                    continue;
                }
                if (!any) {
                    Array.Clear(sum, 0, samples.Length * Renderer.Channels);
                    any = true;
                }
                voice.IdleFrames = 0;
                AddVoice(voice.Id, voice == current ? samples : default, samples.Length);
            }
            return any;
        }

        // A source that is stopped, paused, culled or destroyed still has sound on its way.
        private void DrainIdleVoices(int frames) {
            for (int slot = 0, end = voicesEnd; slot < end; ++slot) {
                Voice voice = Volatile.Read(ref voices[slot]);
                if (voice == null || voice.Input.FilteredAt == blocks) {
                    continue;
                }
                if (voice.Input.Held != null && voice.Input.Voice == voice) {
                    Span<float> samples = mono.AsSpan(0, frames);
                    samples.Clear();
                    starts.Pass(voice.Input, true, samples);
                    voice.IdleFrames = 0;
                    AddVoice(voice.Id, samples, frames);
                } else if (voice.IdleFrames < voice.DrainFrames) {
                    voice.IdleFrames += frames;
                    AddVoice(voice.Id, default, frames);
                }
            }
        }

        // No samples are silence.
        private void AddVoice(EarshotVoice voice, Span<float> samples, int frames) {
            fixed (float* input = samples, output = rendered) {
                int status = Native.earshot_voice_process(Renderer.Handle, voice, input, output,
                                                          (uint)frames);
                Add(status, frames);
            }
        }

        private void Add(int status, int frames) {
            // A voice that is too far ahead of the reverb loses only its reverb.
            if (status == Constants.Ok || status == Constants.LimitExceeded) {
                for (int i = 0, end = frames * Renderer.Channels; i < end; ++i) {
                    sum[i] += rendered[i];
                }
            }
        }

        private void WriteSum(Span<float> chunk, int channels, ref float gain) {
            float step = fadingOut ? -fadeStep : fadeStep;
            int width = Renderer.Channels;
            if (gain == 1 && step > 0 && width == channels) {
                sum.AsSpan(0, chunk.Length).CopyTo(chunk);
                return;
            }
            for (int frame = 0; frame < chunk.Length / channels; ++frame) {
                gain = Math.Clamp(gain + step, 0, 1);
                MixFormat.CopyFrame(sum.AsSpan(frame * width, width),
                                      chunk.Slice(frame * channels, channels), gain);
            }
        }
    }
}
