using System;
using System.Globalization;
using System.Linq;
using Earshot;

// usage: tests.exe layout
//        tests.exe house FOLDER LENGTH   with the radio's route as the tool gives it in the kitchen
internal static class Program {
    private static int Main(string[] args) {
        if (args[0] == "layout") {
            Layout.Print();
            return 0;
        }
        using (var house = new House(args[1])) {
            AgreesWithTheTool(house, double.Parse(args[2], CultureInfo.InvariantCulture));
            OpeningTheDoorIsHeard(house);
            AFrameMakesNoGarbage(house);
            ARequestIsAnsweredWithinTheUpdates();
            SourcesAndEnvironmentsHaveTheirOwnReverb();
            MistakesThrow(house);
        }
        return failures;
    }

    private static int failures;

    private static void Expect(bool holds, string what) {
        Console.WriteLine($"{(holds ? "ok  " : "FAIL")} {what}");
        failures += holds ? 0 : 1;
    }

    private static void Throws<T>(Action call, string words) where T : Exception {
        try {
            call();
            Expect(false, $"throws {typeof(T).Name}");
        } catch (T error) {
            Expect(error.Message.Contains(words), $"throws {typeof(T).Name} with \"{words}\"");
        }
    }

    private static void AgreesWithTheTool(House house, double length) {
        EarshotResult result = house.SettleAt(7.7, 1.7, 4.8);
        Expect(result.PathStatus == Constants.PathFound &&
                   Math.Abs(result.PathLength - length) < 0.02,
               $"the route to the kitchen is {result.PathLength:F3} m; the tool has {length:F3}");
        var points = new EarshotVec3[16];
        EarshotPath path = house.World.GetPath(house.Listener, house.Radio[0], points);
        Expect(path.PointCount >= 3 && Math.Abs(points[1].X - 6.05) < 0.1,
               "it bends in the doorway");
        Expect(result.Arrivals[0].Gains[0] > result.Arrivals[0].Gains[7], "it is dulled");
    }

    private static void OpeningTheDoorIsHeard(House house) {
        EarshotResult shut = house.SettleAt(1.5, 1.7, 7.3);
        var open = new EarshotPose(new EarshotVec3(1, 0, 6.1), new EarshotQuat(0, 1, 0, 0.8f));
        house.World.SetPoses(house.Door, new[] { open }, 1);
        EarshotResult opened = house.SettleAt(1.5, 1.7, 7.3);
        Expect(opened.Dry[4] > 2 * shut.Dry[4] && opened.Occlusion < 0.01,
               $"opening the door takes the gain from {shut.Dry[4]:F3} to {opened.Dry[4]:F3}");
    }

    private static void AFrameMakesNoGarbage(House house) {
        var poses = new[] { new EarshotPose(0.8, 1.1, 0.8) };
        var ears = new[] { new EarshotVec3(8, 1.7, 4) };
        var heard = new EarshotResult[1];
        var step = house.World.Get(house.Radio[0]);
        var parts = new SourceParts { Attenuation = EarshotAttenuation.Default() };
        var middleware = EarshotMiddlewareDef.Default();
        middleware.Curves = Constants.CurvesDecibels;
        float[] samples = Enumerable.Range(0, 256).Select(i => (float)Math.Sin(i / 8.0)).ToArray();
        var output = new float[512];
        using (var renderer = new Renderer(EarshotRendererDef.Default())) {
            var voices = new[] { renderer.CreateVoice(EarshotVoiceDef.Default()) };
            long before = 0;
            float volume = 0;
            for (int frame = -1; frame < 200; ++frame) {
                if (frame == 0) { // the first frame compiles the calls
                    before = GC.GetAllocatedBytesForCurrentThread();
                }
                var head = new EarshotPose(1.5, 1.7, 7.3 - frame * 0.02);
                house.World.SetPose(house.Listener, head);
                house.World.SetPoses(house.Radio, poses, 1);
                house.World.Update(1 / 60.0);
                house.World.GetResults(house.Listener, house.Radio, house.Results, 1);
                house.World.Hear(step, ears, heard, 1, parts);
                volume = house.Results[0].ToWwise(head.Position, middleware).DryVolume;
                renderer.SetResults(voices, house.Results, 1);
                renderer.Process(voices, 1, samples, output, 256);
            }
            long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
            Expect(garbage == 0, $"200 frames allocate {garbage} bytes");
            Expect(volume == 1 && heard[0].Dry[0] > 0 && output.Max() > 0.05, "and make sound");
            Expect(GC.GetAllocatedBytesForCurrentThread() > before, "while printing does allocate");
        }
    }

    private static void ARequestIsAnsweredWithinTheUpdates() {
        var def = EarshotWorldDef.Default();
        def.BackgroundSlice = 1;
        using (var world = new World(def)) {
            var screen = EarshotObjectDef.Default();
            screen.Mesh = world.CreateBox(new EarshotVec3(4, -9, -9), new EarshotVec3(4, 9, 3));
            world.CreateObject(screen);
            world.Update(0);
            var shout = EarshotSourceDef.Default();
            shout.Pathing = 1;
            var ears = new[] { new EarshotVec3(8, 0, 0), new EarshotVec3(0, 2, 0) };
            var heard = new EarshotResult[2];
            EarshotHearQuery query = world.RequestHear(shout, ears, 2);
            Expect(!world.Poll(query, heard, 2) && heard[0].Size == 0, "a request waits");
            for (int frame = 0; frame < 30; ++frame) {
                world.Update(1 / 60.0);
            }
            Expect(world.Poll(query, heard, 2) && Math.Abs(heard[0].PathLength - 10) < 0.05 &&
                       heard[1].PathStatus == Constants.PathDirect,
                   $"and then goes {heard[0].PathLength:F3} m round a screen, of 10");
            EarshotStats stats = world.Stats;
            Expect(stats.EdgeNodes > 0 && stats.FullCells == 0, "whose edges all fit the graph");
            Throws<EarshotException>(() => world.Poll(query, heard, 1), "2 ears");
            world.Cancel(query);
            Throws<EarshotException>(() => world.Cancel(query), "earshot_hear_cancel");
        }
    }

    private static void SourcesAndEnvironmentsHaveTheirOwnReverb() {
        using (var world = new World(EarshotWorldDef.Default())) {
            var everywhere = EarshotShape.Default();
            everywhere.Max = new EarshotVec3(9, 9, 9);
            world.CreateEnvironment(everywhere, 5);
            var hut = EarshotEnvironmentDef.Default();
            hut.DecayTime = 0.5f;
            hut.Priority = 1;
            world.CreateEnvironment(hut, everywhere);
            var voice = EarshotSourceDef.Default();
            voice.WetGain = 0.25f;
            var sources = new[] { world.CreateSource(voice) };
            var listener = world.CreateListener(EarshotListenerDef.Default());
            var heard = new EarshotResult[1];
            world.Update(0);
            world.GetResults(listener, sources, heard, 1);
            Expect(heard[0].SendCount == 1 && heard[0].Sends[0].DecayTime == 0.5f,
                   "the environment of higher priority takes the whole send");
            Expect(heard[0].OpenWet == 0.25f, "at the source's wet gain");
            voice.Radius = -1;
            Throws<EarshotException>(() => world.Set(sources[0], voice), "radius");
        }
    }

    private static void MistakesThrow(House house) {
        World world = house.World;
        Throws<ArgumentException>(
            () => world.GetResults(house.Listener, house.Radio, house.Results, 2), "2 are needed");
        Throws<EarshotException>(() => world.CreateMaterial("béton"), "béton");
        world.Destroy(house.Radio[0]);
        Throws<EarshotException>(() => world.Destroy(house.Radio[0]), "earshot_source_destroy");
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Update(0), "");
    }
}
