// Reads what the library found into plain objects.
import * as checks from "./checks.ts";
import type { Core } from "./core.ts";
import * as C from "./generated/c_api.ts";
import type { Library } from "./library.ts";
import type { DrawKind, Drawing, Path, PathStatus, Result, Vector } from "./types.ts";

// In the order of EARSHOT_PATH_*.
const pathStatuses: PathStatus[] = [
  "off",
  "direct",
  "found",
  "unreachable",
  "too_long",
  "not_ready",
  "pending",
  "outside_volume",
  "in_solid",
];

export function readResult(library: Library, address: number): Result {
  const all = library.read("EarshotResult", address);
  return {
    dry: all.dry,
    wet: all.wet,
    decayTimes: all.reverb.decayTimes,
    occlusion: all.occlusion,
    obstruction: all.obstruction,
    distance: all.distance,
    direction: all.direction,
    apparentPosition: all.apparentPosition,
    spread: all.spread,
    pathStatus: pathStatuses[all.pathStatus] ?? "off",
    pathLength: all.pathLength,
  };
}

/** `find` fills the EarshotPath at an address, and gives its status. */
export function readPath(library: Library, find: (path: number) => number): Path {
  return library.scope(() => {
    const address = library.make("EarshotPath");
    library.check(find(address));
    const { status, length, points, pointCount } = library.read("EarshotPath", address);
    return {
      status: pathStatuses[status] ?? "off",
      length,
      points: library.readArray("EarshotVec3", points, pointCount),
    };
  });
}

const checkKinds = checks.list(
  checks.choice({
    sources: C.DRAW_SOURCES,
    rays: C.DRAW_RAYS,
    routes: C.DRAW_ROUTES,
    apparent: C.DRAW_APPARENT,
    distances: C.DRAW_DISTANCES,
    areas: C.DRAW_AREAS,
    echoes: C.DRAW_ECHOES,
  } satisfies Record<DrawKind, number>),
);

function edgesOf({ min, max, color }: C.Structs["EarshotDebugBox"]) {
  const corner = (bits: number): Vector => ({
    x: (bits & 1 ? max : min).x,
    y: (bits & 2 ? max : min).y,
    z: (bits & 4 ? max : min).z,
  });
  return [0, 1, 2, 3, 4, 5, 6].flatMap((bits) =>
    [1, 2, 4]
      .filter((axis) => !(bits & axis))
      .map((axis) => ({ from: corner(bits), to: corner(bits | axis), color })),
  );
}

export function readDrawing(
  { library, handle, listener }: Core,
  kinds: readonly DrawKind[],
): Drawing {
  const flags = checkKinds(kinds, "kinds").reduce((all, kind) => all | kind, 0);
  return library.scope(() => {
    const address = library.make("EarshotDebugDrawing");
    library.check(
      library.api.earshot_debug_draw(
        handle,
        library.make("EarshotDebugDef", { flags, listener }),
        address,
      ),
    );
    const drawn = library.read("EarshotDebugDrawing", address);
    const lines = [
      ...library.readArray("EarshotDebugLine", drawn.lines, drawn.lineCount),
      ...library.readArray("EarshotDebugBox", drawn.boxes, drawn.boxCount).flatMap(edgesOf),
    ];
    return {
      positions: new Float32Array(
        lines.flatMap(({ from, to }) => [from.x, from.y, from.z, to.x, to.y, to.z]),
      ),
      colors: Float32Array.from(
        lines.flatMap(({ color: { r, g, b, a } }) => [r, g, b, a, r, g, b, a]),
        (byte) => byte / 255,
      ),
      labels: library
        .readArray("EarshotDebugLabel", drawn.labels, drawn.labelCount)
        .map(({ position, text }) => ({ position, text: library.text(text) })),
    };
  });
}
