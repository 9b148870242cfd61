using System;

namespace Earshot.Unity {
    /// <summary>One AudioSource. It has a source in the world and a voice only while it sounds, and
    /// each new sound gets new ones, so that a pooled emitter's last echoes stay where they
    /// were.</summary>
    internal sealed class Emitter : IDisposable {
        // Unity may still mix a block or two of a source that it says has stopped.
        private const double LingerSeconds = 0.1;
        // A camera that only clips a wall is not worth a warning.
        private const double InSolidSeconds = 0.5;

        private readonly Engine engine;
        private readonly Action<string> warn;
        private readonly SourceParts parts = new();
        private volatile AudioInput input;
        private Voice voice;
        private EmitterSettings settings;
        private EarshotVec3 position;
        private double quietSeconds = LingerSeconds;
        private double solidSeconds;
        private int soundingChunks;
        private int lostStarts;

        public Emitter(Engine engine, Action<string> warn) {
            this.engine = engine;
            this.warn = warn;
            input = new AudioInput(engine.Mixer, joinsLate: false);
            engine.Emitters.Add(this);
        }

        /// <summary>Its id is 0 while nothing sounds.</summary>
        public EarshotSource Source { get; private set; }
        /// <summary>How loud its loudest octave is heard, reverb included.</summary>
        public float Gain { get; private set; }
        public bool UsesSurroundings => !settings.Reflections;

        /// <summary>For the audio thread.</summary>
        public void Filter(float[] data, int channels) {
            AudioInput now = input;
            now.Mixer.Filter(now, data, channels);
        }

        /// <summary>Call it in every frame, and then Place if it gives true. A sound that came and
        /// went between two frames counts too.</summary>
        public bool Sounds(bool isPlaying, double seconds) {
            int chunks = input.SoundingChunks;
            bool waits = input.Held != null && !input.Closed;
            bool sounds = isPlaying || waits || chunks != soundingChunks;
            quietSeconds = sounds ? 0 : quietSeconds + seconds;
            soundingChunks = chunks;
            if (quietSeconds >= LingerSeconds) {
                Stop();
                input.Closed = false;
            }
            return quietSeconds < LingerSeconds;
        }

        /// <summary>Whether a sound has lost its start since the last call.</summary>
        public bool TakeLostStart() {
            int before = lostStarts;
            lostStarts = input.LostStarts;
            return lostStarts != before;
        }

        public void Place(EarshotPose pose, in EmitterSettings wanted, double seconds) {
            try {
                if (Source.Id == 0) {
                    Source = engine.World.CreateSource(wanted.SourceDef(pose, parts), parts);
                    solidSeconds = InSolidSeconds;
                } else {
                    engine.Move(Source, pose, Engine.IsJump(position, pose.Position, seconds));
                    if (!wanted.SameSource(settings)) {
                        engine.World.Set(Source, wanted.SourceDef(pose, parts), parts);
                    }
                }
                settings = wanted;
                position = pose.Position;
            } catch (EarshotException error) {
                warn($"is silent: {error.Message}");
                Stop();
                input.Closed = true;
            }
        }

        /// <summary>The voice that is to get the source's result, or null if there is none to be
        /// had.</summary>
        public Voice NeedVoice() {
            voice ??= input.Mixer.CreateVoice(input, settings.VoiceDef());
            input.Closed = voice == null;
            if (voice == null) {
                warn($"is silent, since {Mixer.MaxVoices} other sounds are playing or dying away.");
            }
            return voice;
        }

        /// <summary>The voice has been given this result, so it can take samples.</summary>
        public void Heard(in EarshotResult result, double seconds) {
            input.Voice = voice;
            var (dry, wet) = (result.Dry, result.Wet);
            Gain = 0;
            for (int band = 0; band < Constants.BandCount; ++band) {
                Gain = Math.Max(Gain, MathF.Sqrt(dry[band] * dry[band] + wet[band] * wet[band]));
            }
            solidSeconds = result.PathStatus == Constants.PathInSolid ? solidSeconds + seconds : 0;
            if (solidSeconds >= InSolidSeconds) {
                warn("or the listener is inside a solid collider, which muffles it. Move it out, " +
                     "leave that collider's layer out of its Earshot Geometry, or tick Inside " +
                     "Out if the collider is a room.");
            }
        }

        /// <summary>The old mixer has gone, and its voices with it.</summary>
        public void JoinNewMixer() {
            input = new AudioInput(engine.Mixer, joinsLate: voice != null);
            voice = null;
            soundingChunks = lostStarts = 0;
        }

        /// <summary>Sound that is on its way still arrives, and its reverb rings on.</summary>
        public void Dispose() {
            if (engine.Emitters.Remove(this)) {
                input.Closed = true;
                Stop();
            }
        }

        private void Stop() {
            if (voice != null) {
                input.Mixer.Finish(voice);
                voice = null;
            }
            if (Source.Id != 0) {
                engine.World.Destroy(Source);
                Source = default;
            }
        }
    }
}
