using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using static Earshot.Unity.Tests.Program;
using static Earshot.Unity.Tests.Signals;

namespace Earshot.Unity.Tests {
    /// <summary>Changes of scene, of scripts and of audio format, and the audio thread.</summary>
    internal static class LifeTests {
        public static void EverySpeakerModeAndRateIsFollowed(Game game) {
            // Behind on the right, at 110 degrees.
            AudioSource radio = Game.Hum(3.759f, 0, -1.368f);
            foreach (var (rate, mode, channels, loudest) in new[] {
                (44100, AudioSpeakerMode.Mono, 1, 0), (96000, AudioSpeakerMode.Quad, 4, 3),
                (48000, AudioSpeakerMode.Surround, 5, 4),
                    (24000, AudioSpeakerMode.Mode5point1, 6, 5),
                (48000, AudioSpeakerMode.Mode7point1, 8, 7),
                (48000, AudioSpeakerMode.Mode7point1, 2, 1),
                    // a device with fewer than were asked for
            }) {
                game.Reset(rate, mode, channels);
                radio.clip = Tone(1000, 0.1);
                radio.Play();
                Recording heard = game.Settled();
                Near(heard.Decibels, Decibels(1 / 4.0), 0.5,
                     $"dB in {channels} channels at {rate} Hz");
                Expect(heard.Share(loudest) > 0.6 && Game.Engine.Mixer.Format.SampleRate == rate,
                       $"with {heard.Share(loudest):F2} in channel {loudest}");
            }
            radio.transform.localPosition = new Vector3(4, 0, 0);
            double speakers = game.Settled().Share(0);
            game.Listener.headphones = true;
            double farEar = game.Settled().Share(0);
            Expect(farEar > speakers + 0.05 && farEar < 0.45,
                   $"headphones give the far ear {farEar:F2}, not {speakers:F2}");
        }

        public static void WhereItCannotRunUnityPlaysAsUsual(Game game) {
            AudioSource radio = Game.Hum(0, 0, 4);
            radio.spatialBlend = 1;
            Game.Solid<EarshotGeometry>(new Vector3(0, 0, -9), new Vector3(1, 1, 1));
            Game.Frame();
            game.Reset(11025, AudioSpeakerMode.Stereo, 2);
            Game.ExpectWarning("cannot run here", "sample_rate");
            radio.Play();
            Near(game.Run(0.2).Decibels, 0, 0.3, "dB of the untouched clip");
            Expect(radio.spatialBlend == 1, "in Unity's own 3D");
            game.Reset(48000, AudioSpeakerMode.Stereo, 2);
            radio.Play();
            Near(game.Settled().Decibels, Decibels(1 / 4.0), 0.3, "dB once it can run again");
        }

        public static void AListenerWithHeadphonesMayWakeAfterASound(Game game) {
            game.Listener.enabled = false;
            Game.Quiet<EarshotAudioSource>(Game.At("bell", 0, 0, 2)).PlayOneShot(Tone(1000, 0.02));
            game.Listener.headphones = true;
            game.Listener.enabled = true;
            Recording heard = game.Run(0.1, game.Mix(3));
            Near(10 * Math.Log10(heard.Energy() / 0.02), Decibels(1 / 2.0), 3,
                 "dB of the whole sound");
        }

        public static void ItLastsThroughAChangeOfScene(Game game) {
            HearingTests.Room(3, 3, 3);
            Game.Hum(0, 0, 4);
            game.Settled();
            Game.UnloadScene();
            game.Run(0.1);
            Expect(Game.Engine.Emitters.Count == 0 && Game.Engine.World.Stats.PlayingSources == 0,
                   "nothing is left playing");
            Game.At("camera", 0, 0, 2).AddComponent<EarshotAudioListener>();
            Game.At("spare camera", 0, 0, 90).AddComponent<EarshotAudioListener>()
                .GetComponent<AudioListener>().enabled = false;
            Game.Hum(0, 0, 4);
            Near(game.Settled().Decibels, Decibels(1 / 2.0), 0.3, "dB in the next scene");
        }

        public static void ItLastsThroughAReloadOfScripts(Game game) {
            HearingTests.Room(3, 3, 3);
            AudioSource radio = Game.Hum(0, 0, 4);
            double before = game.Settled().Decibels;
            foreach (bool reversed in new[] { false, true }) {
                var scripts = (reversed ? Game.Scripts().Reverse() : Game.Scripts()).ToList();
                WorldHandle world = Game.Engine.World.Handle;
                scripts.ForEach(script => script.Wake(false));
                Expect(world.IsClosed, "the world is freed");
                scripts.ForEach(script => script.Wake(true));
                Near(game.Settled().Decibels, before, 0.3, "dB afterwards");
                Expect(Game.Scripts().OfType<EarshotRunner>().Count() == 1 && radio.isPlaying,
                       "with one runner");
            }
        }

        public static void QuittingFades(Game game) {
            Game.Hum(0, 0, 1);
            game.Settled();
            Application.Quit();
            Recording heard = game.Mix(4);
            // A straight fade keeps a third of the energy.
            Near(heard.Energy() / 0.02, 1 / 3.0, 0.03, "the energy of the fade");
            Expect(heard.Energy(0.0205) == 0, "then silence");
            game.Dispose();
            Game.Hum(0, 0, 1);
            Expect(Game.Engine == null, "and nothing starts it again");
        }

        public static void RoutesComeWithoutAnUpdateWaiting(Game game) {
            game.Dispose();
            EarshotRunner.Deterministic = false;
            var listener = Game.At("camera", 0, 0, 0).AddComponent<EarshotAudioListener>();
            Game.Solid<EarshotGeometry>(new Vector3(-4.5f, 0, 3), new Vector3(11, 20, 0.2f));
            Game.Hum(0, 0, 6);
            Expect(Eventually(() => game.Run(0.05).Decibels > -35), "sound comes round the corner");
            (listener.memoryBudget, listener.voxelSize) = (1, 0.05f);
            Expect(Eventually(() => game.Run(0.05) != null &&
                              Game.TakeWarnings().Any(text => text.Contains("memory_budget"))),
                   "the library's own warning reaches the console");
            game.Dispose();
            Game.TakeWarnings();
        }

        public static void NeitherThreadMakesGarbage(Game game) {
            HearingTests.Room(8, 4, 10);
            Game.Cube(new Vector3(2, 0, 0), new Vector3(1, 1, 1))
                .gameObject.AddComponent<EarshotDoor>();
            AudioSource radio =
                Game.Hum<EarshotAudioSource>(Game.At("radio", 1, 0, 3), reflections: true);
            AudioSource gun = Game.Quiet<EarshotAudioSource>(Game.At("gun", 0, 0, 2));
            game.Settled();
            var filters = Game.Scripts()
                .Select(script => script.Message<Action<float[], int>>("OnAudioFilterRead"))
                .Where(filter => filter != null).ToArray();
            Action frame = Game.Scripts().OfType<EarshotRunner>().Single()
                .Message<Action>("LateUpdate");
            var data = new float[2 * 3000];
            long audio = 0, main = 0;
            for (int block = 0; block < 20; ++block) {
                long before = GC.GetAllocatedBytesForCurrentThread();
                foreach (Action<float[], int> filter in filters) {
                    Array.Fill(data, 0.1f);
                    filter(data, 2);
                }
                long between = GC.GetAllocatedBytesForCurrentThread();
                radio.transform.localPosition = new Vector3(1, 0, 3 + block * 0.01f);
                frame();
                audio += between - before;
                // The gun's sound starts in the first frame.
                main += block > 0 ? GC.GetAllocatedBytesForCurrentThread() - between : 0;
            }
            Expect(audio == 0 && main == 0,
                   $"the filters allocate {audio} bytes, and steady frames {main}");
            Expect(Game.Engine.World.Stats.PlayingSources == 2 && !gun.isPlaying,
                   "a filter's input alone starts a source");
        }

        public static void FiltersMayRunDuringAnyChange(Game game) {
            var format = new MixFormat {
                SampleRate = 48000,
                Channels = 2,
                BlockFrames = 64,
                RealVoices = 4
            };
            using var engine = new Engine(format, IntPtr.Zero, deterministic: false);
            var settings = new EmitterSettings { MinDistance = 1, MaxDistance = 9 };
            var emitters = new[] { new Emitter(engine, Console.WriteLine),
                                   new Emitter(engine, Console.WriteLine) };
            using var stop = new CancellationTokenSource();
            int sounding = 0, wrong = 0;
            // Two threads, which is one more than Unity is known to use.
            Task[] threads = Enumerable.Range(0, 2).Select(index => Task.Run(() => {
                var data = new float[128];
                while (!stop.IsCancellationRequested) {
                    Array.Fill(data, 0.1f);
                    Volatile.Read(ref emitters[index]).Filter(data, 2);
                    Interlocked.Add(ref sounding, data[0] != 0 ? 1 : 0);
                    Interlocked.Add(ref wrong, data.All(sample => Math.Abs(sample) < 1) ? 0 : 1);
                    engine.Mixer.RenderReverb(data, 2);
                }
            })).ToArray();
            int round = 0;
            bool done = Eventually(() => {
                Emitter old = emitters[++round % 2];
                Volatile.Write(ref emitters[round % 2], new Emitter(engine, Console.WriteLine));
                old.Dispose();
                foreach (Emitter each in emitters.Where(each => each.Sounds(true, 0.01))) {
                    each.Place(new EarshotPose(0, 0, 2), settings, 0.01);
                }
                engine.Update(0.01);
                if (round % 10 == 0) {
                    engine.SetFormat(format);
                }
                return round >= 60 && Volatile.Read(ref sounding) > 100;
            });
            engine.Dispose();
            Thread.Sleep(10);
            stop.Cancel();
            Task.WaitAll(threads);
            Expect(done && wrong == 0, $"{sounding} blocks sound, and {wrong} are out of range");
            var late = new[] { 1f, 1f };
            emitters[0].Filter(late, 2);
            Expect(late[0] == 0, "a filter that runs after teardown gives silence");
        }

        private static bool Eventually(Func<bool> holds) {
            for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < 60; Thread.Sleep(
                2)) {
                if (holds()) {
                    return true;
                }
            }
            return false;
        }
    }
}
