#!/usr/bin/env python3
"""Sets the cost of an update on the portable ray tracer, and in a browser, beside Embree's.

usage: table.py BIN_FOLDER [--web] [--runs N] [CASE_OR_FILE]...

Every run does the same work, so the fastest time for each half second of the walk is the one that
other programs disturbed least. The builds take turns, and those fastest times are added up.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

WEB_BENCH = Path(__file__).resolve().parents[2] / "integrations/web/bench/update.ts"
FRAMES_IN_PIECE = 30


def running_totals(command: list[str]) -> list[float]:
    return [0.0, *map(float, subprocess.check_output(command, text=True).split())]


def milliseconds_an_update(runs: list[list[float]]) -> float:
    frames = len(runs[0]) - 1
    firsts = range(0, frames, FRAMES_IN_PIECE)
    ends = [(first, min(first + FRAMES_IN_PIECE, frames)) for first in firsts]
    return 1000 * sum(min(run[end] - run[first] for run in runs) for first, end in ends) / frames


def row(case: str, folder: Path, web: bool, run_count: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        commands = [[f"{folder}/bench_update{build}", case] for build in ("", "_portable")]
        # A workload's file holds no door, and no mesh of a scene.
        if web and case != "doors" and not case.endswith(".json"):
            workload = f"{scratch}/workload.json"
            subprocess.check_call([*commands[0], workload])
            commands.append(["node", str(WEB_BENCH), workload])
        runs = [[running_totals(command) for command in commands] for _ in range(run_count)]
    embree, *others = (milliseconds_an_update(list(build)) for build in zip(*runs))
    cells = [f"{cost:.2f} ms ({cost / embree:.2f}×)" for cost in others]
    return [Path(case).name, f"{embree:.2f} ms", *cells]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--web", action="store_true")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("cases", nargs="*")
    given = parser.parse_intermixed_args()
    heads = ["an update", "Embree", "portable (target 1.15×)", "Chromium (target 2×)"]
    heads = heads if given.web else heads[:-1]
    print("|", " | ".join(heads), "|\n|---|" + "---:|" * (len(heads) - 1))
    for case in given.cases or ["walk", "turned", "doors", "rays", "reflections"]:
        cells = row(case, given.folder, given.web, given.runs)
        print("|", " | ".join(cells + [""] * (len(heads) - len(cells))), "|", flush=True)


if __name__ == "__main__":
    main()
