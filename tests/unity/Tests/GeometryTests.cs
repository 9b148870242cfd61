using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using static Earshot.Unity.Tests.Program;
using Plain = System.Numerics;

namespace Earshot.Unity.Tests {
    /// <summary>What the world holds for each kind of collider and transform.</summary>
    internal static unsafe class GeometryTests {
        public static void ABoxKeepsItsShapeUnderAnyTransform(Game game) {
            var parent = Game.At("parent", 20, 0, 0).AddComponent<EarshotGeometry>();
            BoxCollider box = Game.Cube(default, new Vector3(1, 2, 3), parent);
            box.center = new Vector3(0, 1, 0);
            ExpectSolid(6, new(19.5f, 1, -1.5f), new(20.5f, 3, 1.5f), "scaled");
            box.transform.localRotation = Quaternion.Euler(90, 0, 0);
            ExpectSolid(6, new(19.5f, -1.5f, 1), new(20.5f, 1.5f, 3), "turned");
            parent.transform.localScale = new Vector3(1, 1, -1);
            ExpectSolid(6, new(19.5f, -1.5f, -3), new(20.5f, 1.5f, -1), "mirrored");

            box.transform.localRotation = Quaternion.Euler(0, 45, 0);
            float half = MathF.Sqrt(2);
            parent.transform.localScale = new Vector3(2, 1, 1);
            ExpectSolid(12, new(20 - 2 * half, 1, -half), new(20 + 2 * half, 3, half), "sheared");
            parent.transform.localScale = new Vector3(2, -1, 1);
            ExpectSolid(12, new(20 - 2 * half, -3, -half), new(20 + 2 * half, -1, half),
                        "sheared and mirrored");
            parent.insideOut = true;
            ExpectSolid(-12, new(20 - 2 * half, -3, -half), new(20 + 2 * half, -1, half),
                        "and inside out");
            parent.transform.localScale = new Vector3(1, 0, 1);
            ExpectSolid(0, new(20 - half, 0, -half), new(20 + half, 0, half), "flattened");
            parent.transform.localScale = default;
            Expect(Objects().Length == 0, "at a scale of 0 it is gone");
            parent.transform.localScale = new Vector3(float.NaN, 1, 1);
            Expect(Objects().Length == 0, "and at one that is not a number");
            Game.ExpectWarning("\"cube\" is left out");
            parent.transform.localScale = new Vector3(1, 1, 1);
            ExpectSolid(-6, new(20 - half, 1, -half), new(20 + half, 3, half), "back again");
        }

        public static void RoundCollidersStayRound(Game game) {
            GameObject thing = Game.At("thing", 20, 0, 0);
            thing.transform.localScale = new Vector3(1, -2, 3);
            thing.AddComponent<EarshotGeometry>();
            var ball = thing.AddComponent<SphereCollider>();
            ball.center = new Vector3(0, 1, 0);
            // Flat faces lie inside the curve, and lose about a tenth of the volume.
            ExpectSolid(0.9 * 4 / 3 * Math.PI * 1.5 * 1.5 * 1.5, new(18.5f, -3.5f, -1.5f),
                        new(21.5f, -0.5f, 1.5f),
                        "a sphere takes the largest scale");
            UnityEngine.Object.Destroy(ball);
            thing.AddComponent<CapsuleCollider>().direction = 2;
            thing.transform.GetComponent<EarshotGeometry>().Refresh();
            ExpectSolid(0.94 * Math.PI * (4 + 4 / 3.0), new(19, -1, -3), new(21, 1, 3),
                        "a capsule along z");
        }

        public static void ATerrainHasItsHeightsAndItsHoles(Game game) {
            const int Cells = 2048;
            var map = new TerrainData {
                size = new Vector3(100, 10, 200),
                Heights = new float[Cells + 1, Cells + 1],
                Solid = new bool[Cells, Cells],
            };
            // All is a hole but a strip along x at the far end of z, which rises with x.
            for (int x = 0; x <= Cells; ++x) {
                for (int z = Cells - 8; z <= Cells; ++z) {
                    map.Heights[z, x] = (float)x / Cells;
                    map.Solid[Math.Min(z, Cells - 1), Math.Min(x, Cells - 1)] = true;
                }
            }
            GameObject ground = Game.At("ground", 500, -20, 0);
            ground.transform.localRotation = Quaternion.Euler(0, 45, 0);
            ground.AddComponent<TerrainCollider>().terrainData = map;
            ground.AddComponent<EarshotGeometry>();
            List<Plain.Vector3> corners = Corners(Objects().Single());
            ExpectBounds(corners, new(500, -20, 200 - 200f * 8 / Cells), new(600, -10, 200),
                         "the strip");
            Expect(corners.All(corner => Math.Abs(corner.Y + 20 - (corner.X - 500) / 10) < 1e-3),
                   "rises with x");
            Expect(Plain.Vector3.Cross(corners[1] - corners[0], corners[2] - corners[0]).Y > 0,
                   "and faces up");
            Game.ExpectWarning("\"ground\" is thinned");
        }

        public static void MeshesAreSharedAndCanBeEdited(Game game) {
            var level = Game.At("level", 20, 0, 0).AddComponent<EarshotGeometry>();
            var mesh = new Mesh { name = "rock", vertices = Tetrahedron(1) };
            mesh.triangles = new[] { 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3 };
            var rocks = new[] { 0, 5 }.Select(y =>
                Game.At("boulder", 0, y, 0, level).AddComponent<MeshCollider>()).ToList();
            rocks.ForEach(rock => rock.sharedMesh = mesh);
            var meshes = Objects().Select(id => Game.Engine.World.Get(id).Mesh.Id).ToList();
            Expect(meshes.Count == 2 && meshes[0] == meshes[1], "two objects have one mesh");
            ulong first = Objects()[0].Id;
            Game.Cube(default, new Vector3(1, 1, 1), level).isTrigger = true;
            Expect(Objects().Length == 2 && Objects()[0].Id == first,
                   "a new trigger changes nothing");
            UnityEngine.Object.Destroy(rocks[1].gameObject);
            mesh.vertices = Tetrahedron(3);
            level.Refresh();
            ExpectSolid(27 / 6.0, new(20, 0, 0), new(23, 3, 3), "after an edit");
            mesh.isReadable = false;
            level.Refresh();
            Expect(Objects().Length == 0, "a mesh that cannot be read is left out");
            Game.ExpectWarning("boulder", "rock", "Read/Write");
        }

        public static void OnlyTheCollidersThatShouldCountDo(Game game) {
            var level = Game.At("level", 20, 0, 0).AddComponent<EarshotGeometry>();
            Game.Frame();
            Game.ExpectWarning("\"level\" has no colliders");
            var cubes = Enumerable.Range(0, 6).Select(i =>
                Game.Cube(new Vector3(2 * i, 0, 0), new Vector3(1, 1, 1), level)).ToList();
            Expect(Objects().Length == 6, "new children are found");
            cubes[0].enabled = false;
            cubes[1].gameObject.SetActive(false);
            (cubes[2].gameObject.layer, level.layers) = (31, int.MaxValue);
            cubes[3].gameObject.AddComponent<EarshotGeometry>().enabled = false;
            cubes[4].gameObject.AddComponent<EarshotDoor>();
            var doors = Objects().Select(id => Game.Engine.World.Get(id).Door).ToList();
            Expect(doors.Count == 2 && doors.Sum() == 1, "one wall and one door are left");
            level.moves = false;
            cubes[0].enabled = true;
            Expect(Objects().Length == 2, "geometry that does not move is not looked at");
            Gizmos.Lines.Clear();
            level.Send("OnDrawGizmosSelected");
            Expect(Gizmos.Lines.Count == 2 * 12, "the gizmo outlines its two colliders that count");
        }

        public static void WhatCarriesASoundDoesNotMuffleIt(Game game) {
            var level = new GameObject("level").AddComponent<EarshotGeometry>();
            var player = Game.At("player", 0, 0, 0, level).AddComponent<CapsuleCollider>();
            game.Listener.transform.parent = player.transform;
            BoxCollider radio = Game.Cube(new Vector3(0, 0, 4), new Vector3(1, 1, 1), level);
            Game.Hum<EarshotAudioSource>(radio.gameObject);
            Near(game.Settled().Decibels, Signals.Decibels(1 / 4.0), 0.3,
                 "dB from a cube to a capsule");
            radio.GetComponent<EarshotAudioSource>().enabled = false;
            Expect(Objects().Length == 1, "the cube is back once it carries nothing");
            radio.GetComponent<AudioSource>().Stop();

            Game.Hum(0, 0, 4);
            Expect(game.Settled().Decibels < -40, "another sound inside it is muffled");
            Game.ExpectWarning("\"radio\"", "inside a solid");
        }

        private static Vector3[] Tetrahedron(float side) =>
            new[] { default, new Vector3(side, 0, 0), new Vector3(0, side, 0),
                    new Vector3(0, 0, side) };

        // After one more frame.
        private static EarshotObject[] Objects() {
            Game.Frame();
            var ids = new EarshotObject[16];
            uint count;
            fixed (EarshotObject* first = ids) {
                Native.Check(Native.earshot_object_list(Game.Engine.World.Handle, first,
                                                        (uint)ids.Length, &count));
            }
            return ids.Take((int)count).ToArray();
        }

        // Three for each triangle, in the world, in the order that says which way it faces.
        private static List<Plain.Vector3> Corners(EarshotObject id) {
            EarshotObjectDef def = Game.Engine.World.Get(id);
            var mesh = EarshotMeshDef.Default();
            Native.Check(Native.earshot_object_get_mesh(Game.Engine.World.Handle, id, &mesh));
            var (q, at) = (def.Pose.Rotation, def.Pose.Position.ToUnity().Value);
            Plain.Vector3 scale = def.Scale.ToUnity().Value;
            var corners = new List<Plain.Vector3>();
            for (int i = 0; i < 3 * mesh.TriangleCount; ++i) {
                Plain.Vector3 vertex = ((Plain.Vector3*)mesh.Vertices)[((int*)mesh.Indices)[i]];
                corners.Add(Plain.Vector3.Transform(vertex * scale,
                                                    new Plain.Quaternion(q.X, q.Y, q.Z, q.W)) + at);
            }
            // The library keeps a mirrored object's outside out.
            if (mesh.FlipFaces != 0 != scale.X * scale.Y * scale.Z < 0) {
                corners.Reverse();
            }
            return corners;
        }

        // The volume is negative for a room.
        private static void ExpectSolid(double volume, Plain.Vector3 min, Plain.Vector3 max,
                                        string what) {
            List<Plain.Vector3> c = Corners(Objects().Single());
            double sum = Enumerable.Range(0, c.Count / 3)
                .Sum(i => Plain.Vector3.Dot(
                    c[3 * i] - min, Plain.Vector3.Cross(c[3 * i + 1] - min, c[3 * i + 2] - min)));
            Near(sum / 6, volume, 0.02 * Math.Abs(volume) + 1e-3, $"{what}, its volume");
            ExpectBounds(c, min, max, what);
        }

        private static void ExpectBounds(List<Plain.Vector3> corners, Plain.Vector3 min,
                                         Plain.Vector3 max, string what) {
            Plain.Vector3 low = corners.Aggregate(Plain.Vector3.Min),
                high = corners.Aggregate(Plain.Vector3.Max);
            Expect((low - min).Length() + (high - max).Length() < 2e-3,
                   $"{what}, from {low} to {high}");
        }
    }
}
