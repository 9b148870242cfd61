using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Earshot.Unity.Tests {
    internal static class Signals {
        public static double Decibels(double amplitude) =>
            20 * Math.Log10(Math.Max(amplitude, 1e-10));

        /// <summary>Its RMS is 1, so what is heard of it is the gain.</summary>
        public static AudioClip Tone(double hertz, double seconds) =>
            Clip(seconds, time => Math.Sqrt(2) * Math.Sin(2 * Math.PI * hertz * time));

        /// <summary>Noise of about an octave round 1 kHz.</summary>
        public static AudioClip Noise(double seconds) {
            var dice = new Random(1);
            var tones = Enumerable.Range(0, 64)
                .Select(i => (hertz: 700 + 11.0 * i, phase: dice.NextDouble())).ToList();
            return Clip(seconds, time =>
                tones.Sum(tone =>
                    Math.Sin(2 * Math.PI * (tone.hertz * time + tone.phase))) / Math.Sqrt(32));
        }

        private static AudioClip Clip(double seconds, Func<double, double> at) => new() {
            Samples = Enumerable.Range(0, (int)(seconds * Game.Rate))
                .Select(frame => (float)at((double)frame / Game.Rate)).ToArray(),
        };
    }

    /// <summary>Interleaved frames of the mix.</summary>
    internal sealed class Recording {
        private readonly int channels;

        public Recording(int channels) => this.channels = channels;

        public List<float> Samples { get; } = new();
        public double Seconds => (double)Samples.Count / channels / Game.Rate;
        /// <summary>Of all channels together, against an RMS of 1.</summary>
        public double Decibels => Signals.Decibels(Math.Sqrt(Energy() / Seconds));

        /// <summary>The sum of the squares over time, of one channel or of all.</summary>
        public double Energy(double from = 0, double to = 1e3, int channel = -1) {
            double sum = 0;
            int end = Math.Min(Samples.Count, (int)(to * Game.Rate) * channels);
            for (int i = (int)(from * Game.Rate) * channels; i < end; ++i) {
                sum += channel < 0 || i % channels == channel ? Samples[i] * Samples[i] : 0;
            }
            return sum / Game.Rate;
        }

        public double Share(int channel) => Energy(channel: channel) / Energy();

        /// <summary>When the sound first reaches that share of its peak.</summary>
        public double Onset(double share = 0.3) {
            float peak = Samples.Max(Math.Abs);
            return (double)Samples.FindIndex(sample =>
                Math.Abs(sample) >= share * peak) / channels / Game.Rate;
        }

        /// <summary>Seconds to fall 60 dB, from two windows of 0.2 s that are 0.3 s
        /// apart.</summary>
        public double DecayTime(double from) =>
            0.3 * 6 / Math.Log10(Energy(from, from + 0.2) / Energy(from + 0.3, from + 0.5));
    }
}
