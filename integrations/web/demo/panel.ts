// The page's text and switches.
import type { PathStatus, Result } from "earshot";
import type { Stage } from "./stage.ts";

export function element<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return found;
}

/** Always as text, since it may hold a file's name. */
export function say(message: string): void {
  element("message", HTMLElement).textContent = message;
}

const wordsFor: Partial<Record<PathStatus, string>> = {
  direct: "in sight",
  unreachable: "through walls",
  too_long: "too far",
  in_solid: "inside a wall",
  not_ready: "mapping…",
  pending: "searching…",
};

// At 1 kHz.
function decibels(gains: number[]): string {
  const level = 20 * Math.log10(gains[4] ?? 0);
  return level > -100 ? `${Math.round(level)} dB` : "none";
}

function cellsOf(
  name: string,
  { dry, wet, pathStatus, pathLength, obstruction, occlusion }: Result,
): string[] {
  // A route may run straight through a door.
  if (pathStatus === "direct" && Math.max(obstruction, occlusion) > 0.5) {
    return [name, decibels(dry), decibels(wet), "through a door"];
  }
  return [
    name,
    decibels(dry),
    decibels(wet),
    pathStatus === "found" ? `by a ${pathLength.toFixed(1)} m route` : (wordsFor[pathStatus] ?? ""),
  ];
}

export function showResults({ sources, world, level }: Stage, isOn: boolean): void {
  element("level", HTMLElement).textContent = level.name;
  element("flying", HTMLElement).hidden = !level.flying;
  const table = element("sources", HTMLTableSectionElement);
  table.replaceChildren();
  for (const { name, node } of sources) {
    const row = table.insertRow();
    for (const text of cellsOf(name, node.result)) row.insertCell().textContent = text;
  }
  table.style.opacity = isOn ? "1" : "0.4";
  const { refinement } = world.progress;
  const mapping = refinement < 1 ? ` Mapping the level: ${Math.floor(100 * refinement)}%.` : "";
  element("cost", HTMLElement).textContent = isOn
    ? `An update takes ${(1000 * world.stats.updateSeconds).toFixed(1)} ms.${mapping}`
    : "Earshot is off. You hear Web Audio's own panner, which knows no walls.";
}
