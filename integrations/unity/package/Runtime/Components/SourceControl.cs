using System;
using UnityEngine;

namespace Earshot.Unity {
    /// <summary>The settings of an AudioSource that Earshot overrides, and gives back
    /// afterwards.</summary>
    internal sealed class SourceControl {
        private const int LowestPriority = 255;
        // Coarse, so that two sounds of about one level do not keep taking each other's voice.
        private const float DecibelsPerPriority = 6;
        // A gain of -30 dB is missed if it is culled, and half a second is not just a slow start.
        private const float AudibleGain = 0.03f, CulledSeconds = 0.5f;

        private readonly AudioSource source;
        private float spatialBlend;
        private bool spatialize;
        private int ownPriority, givenPriority;
        private float culledSeconds;

        public SourceControl(AudioSource source) {
            this.source = source;
            ownPriority = givenPriority = source.priority;
            KeepFlat();
        }

        /// <summary>Unity's own panning and rolloff come before a filter, and would count
        /// twice.</summary>
        public void KeepFlat() {
            if (source.spatialBlend != 0) {
                spatialBlend = source.spatialBlend;
                source.spatialBlend = 0;
            }
            if (source.spatialize) {
                spatialize = true;
                source.spatialize = false;
            }
        }

        /// <summary>When it runs out of voices, Unity culls by priority and then by loudness. It
        /// takes all 2D sounds to be near, so the priority must say how loud Earshot makes
        /// each.</summary>
        public void Rank(float gain, float seconds) {
            gain *= source.volume;
            float steps = -20 * MathF.Log10(Math.Clamp(gain, 1e-5f, 1)) / DecibelsPerPriority;
            SetPriority((int)steps);
            bool isMissed =
                gain > AudibleGain && source.isPlaying && source.isVirtual && !source.mute;
            culledSeconds = isMissed ? culledSeconds + seconds : 0;
            if (culledSeconds > CulledSeconds) {
                culledSeconds = 0;
                source.Warn("is culled by Unity, though it would be heard. Raise Max Real Voices " +
                            "in the audio settings, or give it a smaller Priority.");
            }
        }

        /// <summary>So that the next sound is not culled for how quiet the last one was.</summary>
        public void Unrank() => SetPriority(0);

        public void GiveBack() {
            if (source != null) {
                source.spatialBlend = spatialBlend;
                source.spatialize = spatialize;
                Unrank();
            }
        }

        private void SetPriority(int steps) {
            int now = source.priority;
            ownPriority = now == givenPriority ? ownPriority : now;
            // A priority of 0 is for what must never be culled.
            int room = ownPriority == 0 ? 0 : Math.Max(LowestPriority - ownPriority, 0);
            givenPriority = ownPriority + Math.Min(steps, room);
            if (givenPriority != now) {
                source.priority = givenPriority;
            }
        }
    }
}
