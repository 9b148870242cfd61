using System;
using Earshot;
using static Check;

// Frozen: a game that calls every method of release 1.0's C# classes. Surface.cs checks the
// generated structs, constants and imports one by one.
internal static class Client {
    private static readonly EarshotVec3 origin = new EarshotVec3(0, 0, 0);
    private static readonly EarshotVec3 place = new EarshotVec3(4, 0, 0);
    private static World world;
    private static EarshotListener listener;
    private static EarshotSource[] sources;

    // No smoothing and no air absorption. The listener is at the origin, and the source at `place`.
    private static void Start() {
        world?.Dispose();
        var exact = EarshotWorldDef.Default();
        exact.Deterministic = 1;
        world = new World(exact);
        EarshotSettings settings = world.Settings;
        settings.SmoothingTime = 0;
        settings.AirAbsorption = 0;
        world.Settings = settings;
        listener = world.CreateListener(EarshotListenerDef.Default(), name: "player");
        var radio = EarshotSourceDef.Default();
        radio.Pose = new EarshotPose(place, new EarshotQuat(0, 0, 0, 1));
        radio.OcclusionMode = Constants.OcclusionSingleRay;
        sources = new[] { world.CreateSource(radio, new SourceParts { Name = "radio" }) };
    }

    private static EarshotResult Next() {
        var results = new EarshotResult[1];
        world.Update(1 / 60.0);
        world.GetResults(listener, sources, results, 1);
        return results[0];
    }

    private static unsafe void UseHandlesAndErrors() {
        That(Native.Version.StartsWith("1."), "the version is 1.x");
        var own = new World();
        WorldHandle handle = own.Handle;
        var def = EarshotWorldDef.Default();
        Native.Check(Native.earshot_world_get_def(handle, &def));
        That(def.UnitsPerMetre == 1 && !handle.IsInvalid, "a default world is in metres");
        var error = Throws<EarshotException>(() => own.Destroy(new EarshotSource(0)));
        That(error.Status == Constants.InvalidId, "a bad id is refused");
        own.Dispose();
        Throws<ObjectDisposedException>(() => own.Update(0));
    }

    private static void UseSourcesAndListeners() {
        Start();
        Near(Next().Dry[4], 1 / 4.0, 1e-6, "the gain at 4 m");
        world.SetPoses(sources, new[] { new EarshotPose(8, 0, 0) }, 1, teleport: true);
        world.SetPose(listener, new EarshotPose(3, 0, 0), teleport: true);
        world.ShiftOrigin(new EarshotVec3(3, 0, 0));
        Near(Next().Position.X, 5, 1e-6, "the shifted position");
        var turned = EarshotListenerDef.Default();
        turned.Pose.Rotation = new EarshotQuat(0, 1, 0, 0);
        world.Set(listener, turned);
        Near(Next().Local.X, -1, 1e-6, "the side after half a turn");

        var curve = EarshotAttenuation.Default();
        curve.Model = Constants.ModelCurve;
        var points = new[] { new EarshotCurvePoint(0, 1), new EarshotCurvePoint(20, 0) };
        world.Set(sources[0], world.Get(sources[0]),
                  new SourceParts { Attenuation = curve, Curve = points });
        Near(Next().Dry[4], 0.75, 1e-6, "the curve's gain");

        // A triangle that is 2 m from the listener, and 2.5 m from the source.
        var shape = EarshotShape.Default();
        shape.Kind = Constants.ShapePolygon;
        shape.Bottom = -1;
        shape.Top = 1;
        double[] corners = { 2, 0, 2.5, 1, 2.5, -1 };
        // A delegate needs the method's exact signature.
        Func<EarshotShape, float, double[], string, EarshotEnvironment> create =
            world.CreateEnvironment;
        EarshotEnvironment hall = create(shape, 3, corners, "hall");
        Near(Next().Sends[0].Amount, 1 - 2.5 / 5, 1e-5, "the send");
        world.Destroy(hall);
        world.Set(sources[0], world.Get(sources[0]),
                  new SourceParts { Area = shape, Polygon = corners });
        Near(Next().DistanceGain, 1 - 2 / 5.0, 1e-5, "the area's fade");

        world.SetPlaying(sources, 1, false);
        That(Next().Dry[4] == 0, "a stopped source is silent");
        That(world.GetSurroundings(listener).Openness == 1, "an empty world is open");
        world.Destroy(sources[0]);
        world.Destroy(listener);
    }

    private static void UseMaterialsAndObjects() {
        Start();
        var cloth = EarshotMaterialDef.Default();
        cloth.Obstruction = 0.5f;
        var def = EarshotObjectDef.Default();
        def.Mesh = world.CreateBox(new EarshotVec3(2, -1, -1), new EarshotVec3(2.1, 1, 1));
        def.Material = world.CreateMaterial(cloth, "cloth");
        EarshotObject[] curtain = { world.CreateObject(def, "curtain") };
        world.Destroy(def.Mesh);
        Near(Next().Occlusion, 0.5, 1e-6, "the cloth's occlusion");
        cloth.Obstruction = 0.25f;
        world.Set(def.Material, cloth);
        Near(Next().Occlusion, 0.25, 1e-6, "the thinner cloth's");

        world.Destroy(def.Material);
        def = world.Get(curtain[0]);
        def.Material = world.CreateMaterial("brick");
        def.Door = 1;
        world.Set(curtain[0], def);
        world.SetOpenness(curtain, new[] { 0.25f }, 1);
        Near(Next().Dry[4], 0.5 / 4, 1e-3, "the gain through a door that is a quarter open");
        world.SetPoses(curtain, new[] { new EarshotPose(0, 5, 0) }, 1);
        That(Next().Occlusion == 0, "a lifted door is out of the way");

        EarshotSourceDef probed = world.Get(sources[0]);
        probed.OcclusionMode = Constants.OcclusionProbes;
        var parts = new SourceParts { Probes = new[] { new EarshotVec3(0, 10, 0) } };
        world.Set(sources[0], probed, parts);
        That(Next().Occlusion > 0.1, "the lifted door hides a high probe");
        parts.Ignore = curtain;
        world.Set(sources[0], world.Get(sources[0]), parts);
        That(Next().Occlusion == 0, "an ignored door hides nothing");
        world.Destroy(curtain[0]);
    }

    // An opaque sheet at x = 2 has its edge at z = 1, so the way round is two legs of sqrt(5) m.
    private static void UseRoutes() {
        Start();
        var screen = EarshotObjectDef.Default();
        screen.Mesh = world.CreateMesh(
            new float[] { 2, -3, -3, 2, 3, -3, 2, 3, 1, 2, -3, 1 }, new[] { 0, 1, 2, 0, 2, 3 },
            new[] { world.CreateMaterial(EarshotMaterialDef.Default()) }, new ushort[2], true);
        world.CreateObject(screen);
        EarshotVolume volume = world.Volume;
        volume.VoxelSize = 0.25f;
        world.Volume = volume;
        EarshotSourceDef sound = world.Get(sources[0]);
        sound.Pathing = 1;
        world.Set(sources[0], sound);

        double wayRound = 2 * Math.Sqrt(5);
        Near(Next().Arrivals[0].Distance, wayRound, 0.02, "the arrival's distance");
        That(world.Progress.VoxelSize == 0.25f && world.Stats.PlayingSources == 1, "it is mapped");
        var points = new EarshotVec3[3];
        That(world.GetPath(listener, sources[0], points).PointCount == 3, "the route bends once");
        Near(points[1].Z, 1, 0.02, "the bend");
        Near(world.FindPath(place, origin).Length, wayRound, 0.02, "the path's length");
        var guards = new EarshotResult[2];
        world.Hear(world.Get(sources[0]), new[] { origin, new EarshotVec3(4, 0, 2) }, guards, 2);
        Near(guards[0].PathLength, wayRound, 0.02, "the hidden guard's route");
        Near(guards[1].Dry[4], 1 / 2.0, 1e-4, "the near guard's gain");
    }

    private static void UseMiddlewareAndRenderer() {
        Start();
        EarshotResult result = Next();
        var all = EarshotMiddlewareDef.Default();
        all.LeaveDistance = 0;
        Near(result.ToWwise(origin, all).DryVolume, 1 / 4.0, 1e-6, "Wwise's volume");
        Near(result.ToFmod(origin, all).WetVolume, 1 / 2.0, 1e-6, "FMOD's send");
        Near(result.ToEfx(origin, all).DirectGain, 1 / 4.0, 1e-6, "EFX's gain");

        var mono = EarshotRendererDef.Default();
        mono.Output = Constants.OutputMono;
        using (var renderer = new Renderer(mono, sofa: null)) {
            RendererHandle handle = renderer.Handle;
            That(renderer.Channels == 1 && !handle.IsInvalid, "mono has one channel");
            renderer.SetGains(2, 0);
            renderer.SetSurroundings(world.GetSurroundings(listener));
            EarshotVoice[] voices = { renderer.CreateVoice(EarshotVoiceDef.Default()) };
            renderer.SetResults(voices, new[] { result }, 1);
            var output = new float[Tone.Length];
            renderer.Process(voices, 1, Tone, output, Tone.Length);
            Near(PeakOf(output), 2 / 4.0, 0.08, "the tone's peak");
            renderer.Destroy(voices[0]);
        }
    }

    private static void Main() {
        UseHandlesAndErrors();
        UseSourcesAndListeners();
        UseMaterialsAndObjects();
        UseRoutes();
        UseMiddlewareAndRenderer();
        world.Dispose();
    }
}
