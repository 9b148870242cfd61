using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Earshot;

// The demo house's shell, front door and radio, placed as house.json places them.
internal sealed class House : IDisposable {
    public readonly World World;
    public readonly EarshotListener Listener;
    public readonly EarshotObject[] Door;
    public readonly EarshotSource[] Radio;
    public readonly EarshotResult[] Results = new EarshotResult[1];

    public House(string folder) {
        var def = EarshotWorldDef.Default();
        def.Deterministic = 1;
        World = new World(def);

        var shell = EarshotObjectDef.Default();
        shell.Mesh = ReadObj(Path.Combine(folder, "house.obj"));
        World.CreateObject(shell, "house");
        var garden = EarshotObjectDef.Default();
        garden.Mesh = World.CreateBox(new EarshotVec3(-5, -0.4, -3), new EarshotVec3(15, 0, 14));
        World.CreateObject(garden);

        var door = EarshotObjectDef.Default();
        door.Mesh = World.CreateBox(new EarshotVec3(0, 0, -0.022), new EarshotVec3(1, 2.1, 0.022));
        door.Material = World.CreateMaterial("wood_door");
        door.Pose = new EarshotPose(1, 0, 6.1);
        door.Door = 1;
        Door = new[] { World.CreateObject(door, "front door") };

        var radio = EarshotSourceDef.Default();
        var attenuation = EarshotAttenuation.Default();
        attenuation.MinDistance = 2;
        radio.Pose = new EarshotPose(0.8, 1.1, 0.8);
        radio.Pathing = 1;
        var parts = new SourceParts { Name = "rádio", Attenuation = attenuation };
        Radio = new[] { World.CreateSource(radio, parts) };
        Listener = World.CreateListener(EarshotListenerDef.Default());
    }

    public void Dispose() => World.Dispose();

    public EarshotResult SettleAt(double x, double y, double z) {
        World.SetPose(Listener, new EarshotPose(x, y, z), teleport: true);
        for (int frame = 0; frame < 90; ++frame) {
            World.Update(1 / 60.0);
        }
        World.GetResults(Listener, Radio, Results, 1);
        return Results[0];
    }

    private EarshotMesh ReadObj(string file) {
        var vertices = new List<float>();
        var indices = new List<int>();
        var faceMaterials = new List<ushort>();
        var names = new List<string> { "walls", "partition", "ceiling", "pane" };
        string[] presets = { "brick", "drywall", "concrete", "glass" };
        int material = 0;
        foreach (string[] words in File.ReadLines(file).Select(line => line.Split(' '))) {
            if (words[0] == "v") {
                vertices.AddRange(
                    words.Skip(1).Select(word => float.Parse(word, CultureInfo.InvariantCulture)));
            } else if (words[0] == "usemtl") {
                material = names.IndexOf(words[1]);
            } else if (words[0] == "f") {
                for (int corner = 3; corner < words.Length; ++corner) {
                    indices.AddRange(
                        new[] { 1, corner - 1, corner }.Select(i => int.Parse(words[i]) - 1));
                    faceMaterials.Add((ushort)material);
                }
            }
        }
        return World.CreateMesh(vertices.ToArray(), indices.ToArray(),
                                presets.Select(name => World.CreateMaterial(name)).ToArray(),
                                faceMaterials.ToArray());
    }
}
