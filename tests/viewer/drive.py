"""Uses the viewer as a designer would, and checks the screen, the file and the sound.

usage: drive.py EARSHOT HOUSE_FOLDER SCRATCH_FOLDER
"""

import array
import json
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from desktop import Desktop, Pixel, wait_for

SIZE = (1000, 600)
CENTRE = (535, 290)  # of the level's view, between the panels
CURRENT_SOURCE = "ffb840"
ROUTE = "3cd2ff"


def read_scene(path: Path) -> Any:
    return json.loads(re.sub(r"//.*", "", path.read_text()))


def comments(path: Path) -> list[str]:
    return re.findall(r"//.*", path.read_text())


class Viewer:
    def __init__(self, desktop: Desktop, earshot: str, scene: Path, **variables: str) -> None:
        self.desktop = desktop
        self.scene = scene
        self.log = scene.with_suffix(".log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [earshot, "view", scene, "--size", f"{SIZE[0]}x{SIZE[1]}"],
                env={**desktop.environment, **variables},
                stderr=log,
            )
        self.window = wait_for(
            "the window is up", lambda: desktop.do("search", "--name", " - Earshot$")
        )
        desktop.do("windowfocus", "--sync", self.window)

    def expect_message(self, text: str, times: int = 1) -> None:
        wait_for(f"it says '{text}'", lambda: self.log.read_text().count(text) >= times)

    def expect_source_at(self, place: Pixel) -> None:
        wait_for(
            f"the source is drawn at {place}",
            lambda: self.desktop.count(CURRENT_SOURCE, place, 3) == 49,
        )

    def save(self) -> Any:
        before = self.log.read_text().count("Saved")
        # Ctrl comes up first, which must not leave S to move the camera.
        self.desktop.do("keydown", "ctrl", "keydown", "s", "keyup", "ctrl", "sleep", 0.1)
        self.desktop.do("keyup", "s")
        self.expect_message("Saved", before + 1)
        return read_scene(self.scene)

    def replace_file(self, text: str) -> None:
        aside = self.scene.with_suffix(".new")
        aside.write_text(text)
        aside.replace(self.scene)

    def quit(self) -> None:
        self.desktop.do("key", "ctrl+q")
        assert self.process.wait(60) == 0


def move_and_save(viewer: Viewer) -> None:
    original, notes = read_scene(viewer.scene), comments(viewer.scene)
    viewer.expect_message("no audio device")
    viewer.desktop.do("key", "f")
    viewer.expect_source_at(CENTRE)
    wait_for("its route is drawn", lambda: viewer.desktop.count(ROUTE, CENTRE, 30) > 10)

    target = (CENTRE[0] + 40, CENTRE[1] + 30)
    viewer.desktop.drag(CENTRE, target)
    viewer.desktop.do("mousemove", CENTRE[0] + 150, 60)  # the pointer would hide it
    viewer.expect_source_at(target)
    assert viewer.desktop.count(CURRENT_SOURCE, CENTRE, 3) == 0
    wait_for("it is unsaved", lambda: "*" in viewer.desktop.do("getwindowname", viewer.window))

    saved = viewer.save()
    old, new = original["sources"][0].pop("position"), saved["sources"][0].pop("position")
    assert new[0] > old[0] and new[1] == old[1] and new[2] > old[2], new
    assert 0.5 < math.dist(old, new) < 5, new
    assert saved == original and comments(viewer.scene) == notes, "saving lost something"

    viewer.desktop.do("key", "ctrl+z")
    viewer.expect_source_at(CENTRE)
    assert viewer.save()["sources"][0]["position"] == old


def reload(viewer: Viewer) -> None:
    good = read_scene(viewer.scene)
    viewer.replace_file(json.dumps(good).replace('"reflections"', '"reflectons"'))
    viewer.expect_message("Keeping the last good scene")
    viewer.expect_message("reflectons")
    viewer.expect_source_at(CENTRE)

    # A door where the source was, to click on.
    x, y, z = good["sources"][0]["position"]
    box = {"min": [x - 0.3, y - 0.1, z - 0.3], "max": [x + 0.3, y, z + 0.3]}
    good["objects"].append({"name": "hatch", "box": box, "door": True})
    good["sources"][0]["position"] = [x + 3, y, z + 3]
    viewer.replace_file(json.dumps(good))
    viewer.expect_message("Reloaded")
    wait_for("the source has left", lambda: viewer.desktop.count(CURRENT_SOURCE, CENTRE, 3) == 0)
    viewer.desktop.do("mousemove", *CENTRE, "click", 1)
    assert viewer.save()["objects"][-1]["openness"] == 1


def place_and_delete(viewer: Viewer) -> None:
    count = len(read_scene(viewer.scene)["sources"])
    x, y = CENTRE[0] + 50, CENTRE[1] + 60
    viewer.desktop.do("mousemove", x, y, "key", "n", "click", 1)
    for offset in (-40, 40):
        viewer.desktop.do("mousemove", x + offset, y, "key", "p", "click", 1)
    added = viewer.save()["sources"][count]["occlusion"]
    assert added["mode"] == "probes" and len(added["probes"]) == 2, added
    viewer.desktop.drag((x + 40, y), (x + 70, y))
    moved = viewer.save()["sources"][count]["occlusion"]["probes"]
    assert moved[0] == added["probes"][0] and moved[1][0] > added["probes"][1][0], moved
    viewer.desktop.do("key", "Delete")
    assert viewer.save()["sources"][count]["occlusion"]["probes"] == moved[:1]


def is_heard(recording: Path) -> bool:
    data = recording.read_bytes() if recording.exists() else b""
    samples = array.array("f", data[: len(data) // 4 * 4][-48000:])
    return max(samples, default=0) > 0.001


def main() -> None:
    earshot, scratch = sys.argv[1], Path(sys.argv[3])
    scene = Path(shutil.copytree(sys.argv[2], scratch / "house")) / "house.json"
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    refusal = subprocess.run(
        [earshot, "view", scene], env={**blind, "SDL_VIDEODRIVER": "x11,offscreen"},
        capture_output=True, text=True, timeout=60, check=False,
    )
    assert refusal.returncode == 1 and "no display" in refusal.stderr, refusal

    desktop = Desktop(scratch, *SIZE)
    try:
        viewer = Viewer(desktop, earshot, scene, SDL_AUDIODRIVER="none")
        move_and_save(viewer)
        reload(viewer)
        place_and_delete(viewer)
        viewer.quit()

        recording = scratch / "sound.raw"
        shutil.copy(Path(sys.argv[2]) / scene.name, scene)
        viewer = Viewer(
            desktop, earshot, scene, SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(recording)
        )
        wait_for("the scene is heard", lambda: is_heard(recording))
        desktop.do("key", "m")
        wait_for("it is muted", lambda: not is_heard(recording))
        viewer.quit()
    finally:
        desktop.close()  # a viewer that is still open ends with its screen
        print(scene.with_suffix(".log").read_text(), end="")


if __name__ == "__main__":
    main()
