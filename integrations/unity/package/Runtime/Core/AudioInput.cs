namespace Earshot.Unity {
    /// <summary>One AudioSource's way into a mixer: all that its two threads share.</summary>
    internal sealed class AudioInput {
        public readonly Mixer Mixer;

        // The main thread writes these.

        /// <summary>Takes the samples. It is set only once it has a result.</summary>
        public volatile Voice Voice;
        /// <summary>No voice is coming, so no samples should wait for one.</summary>
        public volatile bool Closed;

        // The audio thread writes these, and the main thread reads them.

        public volatile SampleQueue Held;
        /// <summary>Changes whenever samples that are not silent come in.</summary>
        public volatile int SoundingChunks;
        /// <summary>Sounds whose first samples could not be kept until they had a voice.</summary>
        public volatile int LostStarts;

        // The audio thread's own.

        /// <summary>The mixer's count of blocks when Unity last called the source's
        /// filter.</summary>
        public long FilteredAt = -1;
        /// <summary>The sound's start has gone by, so it will fade in wherever it has got
        /// to.</summary>
        public bool JoinsLate;
        public float Gain = 1;

        public AudioInput(Mixer mixer, bool joinsLate) {
            Mixer = mixer;
            JoinsLate = joinsLate;
        }
    }

    /// <summary>One sound of an input. It outlives both, until its echoes have been
    /// heard.</summary>
    internal sealed class Voice {
        public readonly AudioInput Input;
        public readonly EarshotVoice Id;
        /// <summary>How long it can go on sounding with no input.</summary>
        public readonly int DrainFrames;

        /// <summary>The main thread's own.</summary>
        public bool Finished;
        /// <summary>The audio thread's own: frames since Unity last called the filter.</summary>
        public int IdleFrames;

        public Voice(AudioInput input, EarshotVoice id, int drainFrames) {
            Input = input;
            Id = id;
            // Nothing is on its way yet, so one that Unity culls from the start costs no audio
            // time.
            IdleFrames = DrainFrames = drainFrames;
        }
    }
}
