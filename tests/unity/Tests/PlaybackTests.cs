using System;
using System.Linq;
using UnityEngine;
using static Earshot.Unity.Tests.Program;
using static Earshot.Unity.Tests.Signals;

namespace Earshot.Unity.Tests {
    /// <summary>How sounds start and end, in whichever way Unity runs its filters.</summary>
    internal static class PlaybackTests {
        private const double BlockSeconds = Game.Block / 48000.0;

        public static void AOneShotKeepsItsAttack(Game game) {
            AudioSource gun = Game.Quiet<EarshotAudioSource>(Game.At("gun", 0, 0, 2));
            InEveryWay(game, way => {
                // The short one has ended before any frame sees it play.
                foreach (double seconds in new[] { 0.005, 0.1 }) {
                    game.Run(0.15);
                    gun.PlayOneShot(Tone(2000, seconds));
                    Recording heard = game.Run(0.2, game.Mix(3));
                    Near(heard.Energy() / seconds, 1 / 4.0, 0.01,
                         $"{way}, the energy of {seconds} s");
                    Expect(heard.Onset() < 3 * BlockSeconds + 0.002,
                           "which waits only for the frame");
                }
            });
        }

        public static void ALateSoundCatchesUpInItsNextSilence(Game game) {
            AudioSource voice = Game.Quiet<EarshotAudioSource>(Game.At("voice", 0, 0, 2));
            Game.Frame();
            AudioClip words = Tone(2000, 0.4);
            Array.Clear(words.Samples, 4800, 9600);
            voice.PlayOneShot(words);
            Recording heard = game.Run(0.5, game.Mix(4));
            Near(heard.Energy(0.29, 0.41) / 0.1, 1 / 4.0, 0.005, "the second word is on time");
            Near(heard.Energy(0, 0.29) / 0.1, 1 / 4.0, 0.005, "and the first is whole");
        }

        public static void ASoundThatWaitsTooLongJoinsInStep(Game game) {
            AudioSource voice = Game.Quiet<EarshotAudioSource>(Game.At("voice", 0, 0, 2));
            Game.Frame();
            voice.PlayOneShot(Tone(2000, 0.5));
            Recording heard = game.Run(0.4, game.Mix(30));
            Near(heard.Energy(0.4, 0.5) / 0.1, 1 / 4.0, 0.005, "its end is heard");
            Expect(heard.Energy(0.51) < 1e-6, "on time");
            Expect(heard.Energy(0, 30 * BlockSeconds + 0.003) < 1e-5, "after a fade");
            Game.ExpectWarning("\"voice\" lost the start");
        }

        public static void AnEchoOutlivesItsSource(Game game) {
            Game.Solid<EarshotGeometry>(new Vector3(0, 0, 36), new Vector3(80, 80, 2));
            double first = 0;
            InEveryWay(game, way => {
                AudioSource clap =
                    Game.Quiet<EarshotAudioSource>(Game.At("clap", 0, 0, 1), reflections: true);
                game.Settled();
                clap.PlayOneShot(Tone(1000, 1));
                Recording heard = game.Run(0.05);
                UnityEngine.Object.Destroy(clap.gameObject);
                game.Run(0.3, heard);
                // Its image is 69 m away, in brick that keeps 0.82 of the energy and scatters 0.1.
                double delay = 68 / 343.0, echo = heard.Energy(delay - 0.005, delay + 0.075);
                Near(10 * Math.Log10(echo / heard.Energy(0, 0.1)),
                     10 * Math.Log10(0.82 * 0.9 / (69 * 69)), 2,
                     $"{way}, dB of the echo");
                first = first > 0 ? first : echo;
                Near(echo / first, 1, 0.1, "against the first way");
            });
        }

        public static void APooledEmitterLeavesItsLastSoundBehind(Game game) {
            AudioSource gun = Game.Quiet<EarshotAudioSource>(Game.At("gun", -137.2f, 0, 0));
            gun.GetComponent<EarshotAudioSource>().travelTime = true;
            gun.minDistance = 200;
            gun.PlayOneShot(Tone(500, 0.02));
            Recording heard = game.Run(0.2);
            gun.transform.localPosition = new Vector3(3.43f, 0, 0);
            double second = heard.Seconds;
            gun.PlayOneShot(Tone(500, 0.02));
            game.Run(0.3, heard);
            Near(heard.Energy(second + 0.008, second + 0.05, channel: 1) / 0.02, 1, 0.1,
                 "the near shot, on the right");
            // Air takes 2.7 dB a kilometre at 500 Hz.
            Near(heard.Energy(0.398, 0.44, channel: 0) / 0.02, Math.Pow(10, -0.27 * 0.1372), 0.1,
                 "then the far one, on the left after 0.4 s");
        }

        public static void APauseLetsTheTailRingAndThenGoesOn(Game game) {
            HearingTests.Room(8, 4, 10);
            Game.Hum<EarshotAudioSource>(Game.At("radio", 1, 0, 3), reflections: true)
                .clip = Noise(1);
            game.Settled();
            double before = game.Run(0.6).Decibels;
            AudioListener.pause = true;
            Recording paused = game.Run(1.5);
            Expect(paused.Energy(0.05, 0.15) > 1e3 * paused.Energy(1.4) &&
                   paused.Energy(0.05, 0.15) > 1e-3,
                   "the reverb dies away");
            AudioListener.pause = false;
            game.Run(0.4);
            Near(game.Run(0.3).Decibels, before, 2, "dB afterwards");
        }

        public static void PastTheLastVoiceASoundWaitsAndWarns(Game game) {
            var crowd = Enumerable.Range(0, Mixer.MaxVoices)
                .Select(i => Game.Quiet<EarshotAudioSource>(Game.At("bee", 0, 0, 2))).ToList();
            AudioClip buzz = Tone(200, 0.1);
            crowd.ForEach(bee => bee.PlayOneShot(buzz));
            Game.Frame();
            Game.Hum(0, 0, 4);
            Game.Frame();
            Game.ExpectWarning("\"radio\" is silent", "1024");
            crowd.ForEach(bee => UnityEngine.Object.Destroy(bee.gameObject));
            Near(game.Settled().Decibels, Decibels(1 / 4.0), 0.3, "dB once the others have gone");
        }

        public static void UnityIsToldWhichSoundsToCull(Game game) {
            AudioSource near = Game.Hum(0, 0, 1), far = Game.Hum(0, 0, 40),
                music = Game.Hum(0, 0, 40);
            music.priority = 0;
            game.Run(0.05);
            // 32 dB is five steps of 6.
            Expect((near.priority, far.priority, music.priority) == (128, 133, 0),
                   $"the far one has {far.priority}");
            far.priority = 50;
            near.volume = 0.2f;
            game.Run(0.05);
            Expect((near.priority, far.priority) == (130, 55),
                   "counted from a script's own, and with the volume");
            near.isVirtual = far.isVirtual = true;
            near.gameObject.name = "near";
            game.Settled();
            Game.ExpectWarning("\"near\" is culled", "Max Real Voices");
            far.Stop();
            near.GetComponent<EarshotAudioSource>().enabled = false;
            game.Run(0.15);
            Expect((near.priority, far.priority) == (128, 50), "each gets its own back");
        }

        public static void MistakesAreNamedOnce(Game game) {
            void Try(Action<AudioSource> mistake, params string[] words) {
                AudioSource radio = Game.Hum(0, 0, 2);
                mistake(radio);
                game.Run(0.03);
                Game.ExpectWarning(words);
                UnityEngine.Object.Destroy(radio.gameObject);
            }
            Try(radio => radio.bypassEffects = true, "\"radio\"", "Bypass Effects");
            Try(radio => radio.gameObject.AddComponent<AudioSource>(), "second Audio Source");
            Try(radio => (radio.playOnAwake, radio.clip) = (true, null), "Play On Awake");
            Try(radio => radio.outputAudioMixerGroup = new(), "\"camera\"", "Reverb Output");
            Try(radio => radio.GetComponent<EarshotAudioSource>().radius = -2, "is silent",
                "radius");
            Try(radio => game.Listener.voxelSize = 0, "\"camera\"", "voxel_size");
            Try(radio => game.Listener.enabled = false, "no Earshot Audio Listener");
        }

        private static void InEveryWay(Game game, Action<string> test) {
            for (int way = 0; way < 4; ++way) {
                (game.ReverbRunsFirst, game.IdleFiltersRun) = (way % 2 == 1, way >= 2);
                test($"reverb {(game.ReverbRunsFirst ? "first" : "last")}, idle filters " +
                     $"{(game.IdleFiltersRun ? "run" : "rest")}");
            }
        }
    }
}
