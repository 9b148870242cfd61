using System;

namespace Earshot.Unity {
    internal static unsafe class DebugLines {
        /// <summary>The routes and echoes of a source, or of all if its id is 0. They are valid
        /// until the next call.</summary>
        public static Span<EarshotDebugLine> Of(Engine engine, EarshotSource source) {
            var def = EarshotDebugDef.Default();
            def.Flags = Constants.DrawRoutes | Constants.DrawEchoes;
            def.Listener = engine.Listener;
            def.Source = source;
            var drawing = EarshotDebugDrawing.Default();
            Native.Check(Native.earshot_debug_draw(engine.World.Handle, &def, &drawing));
            return new Span<EarshotDebugLine>((void*)drawing.Lines, (int)drawing.LineCount);
        }
    }
}
