using System;
using Earshot;
using static Check;

// Frozen: a game that calls every method that release 1.1 added to the C# classes. Surface.cs
// checks the generated structs, constants and imports one by one.
internal static class Client {
    // A wall 3 m ahead of the listener puts the image of a source at 4, 0, 0 at 4, 0, -6.
    private static EarshotResult UseWorld(World world) {
        var wall = EarshotObjectDef.Default();
        wall.Mesh = world.CreateBox(new EarshotVec3(-2, -4, -3.5), new EarshotVec3(6, 4, -3));
        world.CreateObject(wall);
        var everywhere = EarshotShape.Default();
        everywhere.Max = new EarshotVec3(9, 9, 9);
        world.CreateEnvironment(everywhere, 5);
        var hut = EarshotEnvironmentDef.Default();
        hut.DecayTime = 0.5f;
        hut.Priority = 1;
        world.CreateEnvironment(hut, everywhere, polygon: null, name: "hut");

        var shot = EarshotSourceDef.Default();
        shot.Pose = new EarshotPose(4, 0, 0);
        shot.Reflections = 1;
        EarshotSource[] sources = { world.CreateSource(shot) };
        EarshotListener listener = world.CreateListener(EarshotListenerDef.Default());
        var heard = new EarshotResult[1];
        world.Update(0.25);
        world.GetResults(listener, sources, heard, 1);
        That(heard[0].SendCount == 1 && heard[0].Sends[0].DecayTime == 0.5f, "the hut comes first");
        Near(heard[0].Echoes[0].Distance, Math.Sqrt(52), 0.02, "the echo's distance");
        Near(heard[0].ListenerAxes[2].Z, 1, 1e-6, "the listener's back");
        var middleware = EarshotMiddlewareDef.Default();
        Near(heard[0].ToWwise(new EarshotVec3(0, 0, 0), middleware).Images[0].Position.Z, -6, 0.02,
             "the image's place");
        Near(EarshotReverbEffect.From(heard, 1, middleware, index: 0).DecayTime, 0.5, 1e-4,
             "the effect's decay");

        shot.Reflections = 0;
        var guard = new EarshotResult[1];
        EarshotHearQuery query =
            world.RequestHear(shot, new[] { new EarshotVec3(4, 0, 2) }, 1, parts: null);
        for (int frame = 0; frame < 600 && !world.Poll(query, guard, 1); ++frame) {
            world.Update(1 / 60.0);
        }
        Near(guard[0].DistanceGain, 1 / 2.0, 1e-6, "the guard's gain");
        world.Cancel(query);
        Throws<EarshotException>(() => world.Cancel(query));
        return guard[0];
    }

    private static void UseRenderer(EarshotResult result) {
        var def = EarshotRendererDef.Default();
        def.Output = Constants.Output714;
        using (var renderer = new Renderer(def)) {
            That(renderer.Channels == 12, "7.1.4 has twelve channels");
        }
        def.Output = Constants.OutputMono;
        def.MaxVoiceLead = (uint)Tone.Length;
        using (var renderer = new Renderer(def)) {
            var separate = EarshotVoiceDef.Default();
            separate.Separate = 1;
            EarshotVoice[] voices = { renderer.CreateVoice(separate) };
            renderer.CutReverb();
            renderer.SetListener(result);
            renderer.SetResults(voices, new[] { result }, 1);
            var output = new float[Tone.Length];
            renderer.ProcessVoice(voices[0], Tone, output, Tone.Length);
            Near(PeakOf(output), 1 / 2.0, 0.08, "the tone's peak");
            That(!renderer.IsDone(voices[0]), "a voice plays until it is finished");
            renderer.Finish(voices[0]);
            for (int block = 0; block < 30 && !renderer.IsDone(voices[0]); ++block) {
                renderer.Process(voices, 0, Tone, output, Tone.Length);
            }
            That(renderer.IsDone(voices[0]), "a finished voice ends");
        }
    }

    private static void Main() {
        That(Constants.VersionMajor * 100 + Constants.VersionMinor >= 101, "it is 1.1 or later");
        var exact = EarshotWorldDef.Default();
        exact.Deterministic = 1;
        using (var world = new World(exact)) {
            UseRenderer(UseWorld(world));
        }
    }
}
