using System;
using static Earshot.Native;

namespace Earshot {
    public sealed unsafe partial class World {
        public EarshotSource CreateSource(EarshotSourceDef def, SourceParts parts = null) {
            EarshotSource source;
            using (pins) {
                parts?.PinInto(pins, ref def);
                Check(earshot_source_create(Handle, &def, &source));
            }
            return source;
        }

        /// <summary>The def points into the world, so it is good for one Set only. Get it again
        /// before the next.</summary>
        public EarshotSourceDef Get(EarshotSource source) {
            var def = EarshotSourceDef.Default();
            Check(earshot_source_get(Handle, source, &def));
            return def;
        }

        public void Set(EarshotSource source, EarshotSourceDef def, SourceParts parts = null) {
            using (pins) {
                parts?.PinInto(pins, ref def);
                Check(earshot_source_set(Handle, source, &def));
            }
        }

        public void Destroy(EarshotSource source) => Check(earshot_source_destroy(Handle, source));

        public void SetPoses(EarshotSource[] sources, EarshotPose[] poses, int count,
                             bool teleport = false) {
            Count(count, poses, nameof(poses));
            fixed (EarshotSource* ids = sources)
            fixed (EarshotPose* first = poses) {
                Check(earshot_sources_set_poses(Handle, ids, Count(count, sources, nameof(sources)),
                                                first, UIntPtr.Zero, MoveFlags(teleport)));
            }
        }

        public void SetPlaying(EarshotSource[] sources, int count, bool playing) {
            fixed (EarshotSource* ids = sources) {
                Check(earshot_sources_set_playing(
                    Handle, ids, Count(count, sources, nameof(sources)), playing ? 1 : 0));
            }
        }

        public EarshotListener CreateListener(EarshotListenerDef def, string name = null) {
            EarshotListener listener;
            using (pins) {
                pins.Name(name, ref def.Name);
                Check(earshot_listener_create(Handle, &def, &listener));
            }
            return listener;
        }

        public void Set(EarshotListener listener, EarshotListenerDef def) =>
            Check(earshot_listener_set(Handle, listener, &def));

        public void SetPose(EarshotListener listener, EarshotPose pose, bool teleport = false) =>
            Check(earshot_listener_set_pose(Handle, listener, &pose, MoveFlags(teleport)));

        public void Destroy(EarshotListener listener) =>
            Check(earshot_listener_destroy(Handle, listener));

        public EarshotEnvironment CreateEnvironment(EarshotShape shape, float decayTime,
                                                    double[] polygon = null, string name = null) {
            var def = EarshotEnvironmentDef.Default();
            def.DecayTime = decayTime;
            return CreateEnvironment(def, shape, polygon, name);
        }

        /// <summary>The same with every option. `shape` takes the place of the def's.</summary>
        public EarshotEnvironment CreateEnvironment(EarshotEnvironmentDef def, EarshotShape shape,
                                                    double[] polygon = null, string name = null) {
            EarshotEnvironment environment;
            using (pins) {
                shape = SourceParts.WithPolygon(pins, shape, polygon);
                def.Shape = (IntPtr)(&shape);
                pins.Name(name, ref def.Name);
                Check(earshot_environment_create(Handle, &def, &environment));
            }
            return environment;
        }

        public void Destroy(EarshotEnvironment environment) =>
            Check(earshot_environment_destroy(Handle, environment));

        private static uint MoveFlags(bool teleport) => teleport ? (uint)Constants.MoveTeleport : 0;
    }
}
