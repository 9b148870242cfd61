using System;
using System.Collections.Generic;

namespace Earshot.Unity {
    /// <summary>A world in Unity's axes, its listener, and the mixer that plays what that hears.
    /// All but Mixer's filters belong to the main thread.</summary>
    internal sealed class Engine : IDisposable {
        // A move is a jump if it is this much longer than a fast vehicle's in one frame.
        private const double JumpMetres = 5, FastMetresPerSecond = 100, LongestFrameSeconds = 0.1;
        // The surroundings cost rays, and change slowly.
        private const double SurroundingsSeconds = 0.25;

        // It never plays. It has the reverb mapped before the first sound, and its result turns
        // ringing tails with the listener when nothing else sounds.
        private readonly EarshotSource silent;
        private readonly List<Emitter> sounding = new();
        private readonly EarshotSource[] oneSource = new EarshotSource[1];
        private readonly EarshotPose[] onePose = new EarshotPose[1];
        private EarshotSource[] sources = new EarshotSource[1];
        private EarshotVoice[] voices = new EarshotVoice[1];
        private EarshotResult[] results = new EarshotResult[1];
        private volatile Mixer mixer;
        private EarshotVec3 listenerPosition;
        private double sinceSurroundings = SurroundingsSeconds;
        private float reverbGain = 1;
        private (float voxelSize, int megabytes) mapping;

        /// <param name="log">An EarshotLogFn, or zero.</param>
        public Engine(MixFormat format, IntPtr log, bool deterministic) {
            var def = EarshotWorldDef.Default();
            def.Handedness = Constants.LeftHanded;
            def.Deterministic = deterministic ? 1 : 0;
            def.Log = log;
            mixer = new Mixer(format);
            World = new World(def);
            Meshes = new MeshCache(World);
            Listener = World.CreateListener(EarshotListenerDef.Default());
            var source = EarshotSourceDef.Default();
            source.Playing = 0;
            source.Reflections = 1;
            silent = World.CreateSource(source);
        }

        public World World { get; }
        public MeshCache Meshes { get; }
        public EarshotListener Listener { get; }
        public HashSet<Emitter> Emitters { get; } = new();
        public Mixer Mixer => mixer;

        public static bool IsJump(EarshotVec3 from, EarshotVec3 to, double seconds) {
            double x = to.X - from.X, y = to.Y - from.Y, z = to.Z - from.Z;
            return Math.Sqrt(x * x + y * y + z * z) >
                   JumpMetres + FastMetresPerSecond * Math.Min(seconds, LongestFrameSeconds);
        }

        /// <summary>Starts the audio afresh. The level stays mapped.</summary>
        public void SetFormat(MixFormat format) {
            Mixer old = mixer;
            mixer = new Mixer(format);
            mixer.Renderer.SetGains(1, reverbGain);
            sinceSurroundings = SurroundingsSeconds;
            foreach (Emitter emitter in Emitters) {
                emitter.JoinNewMixer();
            }
            old.Dispose();
        }

        public void SetHeadphones(bool headphones) {
            MixFormat format = mixer.Format;
            format.Headphones = headphones;
            if (format.Output != mixer.Format.Output) {
                mixer.FadeOut();
                SetFormat(format);
            }
        }

        public void SetReverbGain(float gain) {
            if (gain != reverbGain) {
                mixer.Renderer.SetGains(1, gain);
                reverbGain = gain;
            }
        }

        public void SetMapping(float voxelSize, int megabytes) {
            if ((voxelSize, megabytes) != mapping) {
                var volume = EarshotVolume.Default();
                volume.VoxelSize = voxelSize;
                volume.MemoryBudget = (uint)megabytes;
                World.Volume = volume;
                mapping = (voxelSize, megabytes);
            }
        }

        public void PlaceListener(EarshotPose pose, bool isAnother, double seconds) {
            bool jumps = IsJump(listenerPosition, pose.Position, seconds);
            World.SetPose(Listener, pose, jumps || isAnother);
            listenerPosition = pose.Position;
            if (jumps) {
                mixer.Renderer.CutReverb();
                sinceSurroundings = SurroundingsSeconds;
            }
        }

        public void Move(EarshotSource source, EarshotPose pose, bool jumps) {
            oneSource[0] = source;
            onePose[0] = pose;
            World.SetPoses(oneSource, onePose, 1, jumps);
        }

        public void Update(double seconds) {
            MixFormat format = mixer.Format;
            if (mixer.ChannelsSeen != format.Channels) {
                format.Channels = mixer.ChannelsSeen;
                SetFormat(format);
            }
            World.Update(seconds);
            mixer.ForgetDrainedVoices();
            ListSounding();
            UpdateSurroundings(seconds);
            if (sounding.Count == 0) {
                sources[0] = silent;
                World.GetResults(Listener, sources, results, 1);
                mixer.Renderer.SetListener(results[0]);
                return;
            }
            World.GetResults(Listener, sources, results, sounding.Count);
            mixer.Renderer.SetResults(voices, results, sounding.Count);
            for (int i = 0; i < sounding.Count; ++i) {
                sounding[i].Heard(results[i], seconds);
            }
        }

        public void Dispose() {
            Emitters.Clear();
            mixer.Dispose();
            World.Dispose();
        }

        private void ListSounding() {
            if (sources.Length < Emitters.Count) {
                int capacity = Math.Min(2 * Emitters.Count, Mixer.MaxVoices);
                Array.Resize(ref sources, capacity);
                Array.Resize(ref voices, capacity);
                Array.Resize(ref results, capacity);
            }
            sounding.Clear();
            foreach (Emitter emitter in Emitters) {
                if (emitter.Source.Id != 0 && emitter.NeedVoice() is Voice voice) {
                    sources[sounding.Count] = emitter.Source;
                    voices[sounding.Count] = voice.Id;
                    sounding.Add(emitter);
                }
            }
        }

        private void UpdateSurroundings(double seconds) {
            sinceSurroundings += seconds;
            if (sinceSurroundings >= SurroundingsSeconds &&
                sounding.Exists(emitter => emitter.UsesSurroundings)) {
                mixer.Renderer.SetSurroundings(World.GetSurroundings(Listener));
                sinceSurroundings = 0;
            }
        }
    }
}
