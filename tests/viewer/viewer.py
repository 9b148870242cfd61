"""The viewer's window, worked as a designer would. Every step waits for a state that it shows."""

import json
import math
import os
import re
import subprocess
import time
from pathlib import Path
from typing import Any

from desktop import Desktop, Pixel, wait_for

Place = tuple[float, float, float]

SIZE = (1000, 600)
VIEW = ((350, 38), (760, 542))  # the level's, between the panels
CENTRE = (555, 290)
ASIDE = (750, 530)  # where the pointer hides nothing
RAIN_BUTTON = (285, 57)

CURRENT_SOURCE = "ffb840"
OTHER_SOURCE = "e8ebf2"
LISTENER = "78ffbe"
ROUTE = "3cd2ff"
ECHO = "96eb82"
TYPING = "60b0fa"  # round a dialog's field, once it has the keyboard


def read_scene(path: Path) -> Any:
    return json.loads(re.sub(r"//.*", "", path.read_text()))


def replace_file(path: Path, content: bytes) -> None:
    aside = path.with_suffix(".new")
    aside.write_bytes(content)
    aside.replace(path)


def simulate(earshot: str, path: Path, scene: Any) -> dict[str, Any]:
    """What the listener first hears of each source, with `scene` written to `path`."""
    path.write_text(json.dumps({**scene, "duration": 0}))
    lines = subprocess.check_output([earshot, "simulate", path], text=True).splitlines()
    return {result["source"]: result for result in map(json.loads, lines)}


class Viewer:
    def __init__(self, desktop: Desktop, earshot: str, path: Path, *options: str,
                 audio: str = "none") -> None:
        self.desktop = desktop
        self.scene = path.with_suffix(".json")
        self.log = desktop.screen.with_name("viewer.log")
        self.recording = desktop.screen.with_name("sound.raw")
        self.read = 0  # how much of the log the steps so far have accounted for
        sound = {"SDL_AUDIODRIVER": audio, "SDL_DISKAUDIOFILE": str(self.recording)}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [earshot, "view", path, "--size", f"{SIZE[0]}x{SIZE[1]}", *options],
                env={**desktop.environment, **sound},
                stderr=log,
            )
        self.window = wait_for(
            "the window is up", lambda: desktop.do("search", "--name", " - Earshot$")
        )
        desktop.do("windowfocus", "--sync", self.window)
        desktop.point(ASIDE)

    def press(self, *keys: str) -> None:
        self.desktop.do("key", *keys)

    def expect_message(self, text: str) -> None:
        """One that comes after the last that was expected."""
        wait_for(f"it says '{text}'", lambda: text in self.log.read_text()[self.read:])
        self.read = self.log.read_text().index(text, self.read) + len(text)

    def expect_source_at(self, place: Pixel) -> None:
        wait_for(
            f"the source is drawn at {place}",
            lambda: self.desktop.count(CURRENT_SOURCE, place, 3) == 49,
        )

    def is_unsaved(self) -> bool:
        return "*" in self.desktop.do("getwindowname", self.window)

    def typing_at(self) -> list[int]:
        """The heights of the outline round the field that has the keyboard."""
        return [y for _, y in self.desktop.find(TYPING, (490, 80), (491, 220))]

    def is_asking(self) -> bool:
        return bool(self.typing_at())

    def ask(self, key: str) -> None:
        wait_for("no dialog is open", lambda: not self.is_asking())
        self.press(key)
        wait_for("a dialog has the keyboard", self.is_asking)

    def answer(self, text: str) -> None:
        wait_for("the dialog has the keyboard", self.is_asking)
        self.desktop.do("type", "--delay", 0, text)
        self.press("Return")

    def expect_answered(self, message: str) -> None:
        self.expect_message(message)
        wait_for("the dialog has gone", lambda: not self.is_asking())

    def cancel(self) -> None:
        self.press("Escape")
        wait_for("the dialog has gone", lambda: not self.is_asking())

    def place(self, key: str, at: Pixel) -> None:
        self.press(key)
        self.desktop.click(at)

    def swing_door(self, message: str) -> None:
        """The selected one. A double click would depend on the clock."""
        self.press("t")
        self.expect_message(message)

    def assign(self, material: str, to: str, pattern: str = "") -> None:
        self.ask("g")
        if pattern:
            search = self.typing_at()
            self.desktop.click((400, 101))
            wait_for("the pattern has the keyboard", lambda: [0] < self.typing_at() < search[:1])
            self.answer(pattern)
            wait_for("the search has it again", lambda: self.typing_at() >= search[:1])
        self.answer(material)
        self.expect_answered(f"Gave {material} to {to}")

    def save(self) -> Any:
        # Ctrl comes up first, which must not leave S to move the camera.
        self.desktop.do("keydown", "ctrl", "keydown", "s", "keyup", "ctrl", "sleep", 0.1)
        self.desktop.do("keyup", "s")
        self.expect_message("Saved")
        return read_scene(self.scene)

    def photograph(self, name: str) -> None:
        if folder := os.environ.get("EARSHOT_SCREENSHOTS"):
            time.sleep(0.5)  # a message is printed before its frame is drawn
            self.desktop.photograph(Path(folder) / f"{name}.ppm")

    def quit(self) -> None:
        self.press("ctrl+q")
        assert self.process.wait(60) == 0


class Plan:
    """Turns the camera straight down over the first source, and finds places on the screen."""

    YAW = 0.45

    def __init__(self, viewer: Viewer, scene: Any) -> None:
        desktop = viewer.desktop
        desktop.drag((VIEW[1][0] - 8, 50), (VIEW[1][0] - 8, 250))
        desktop.point(ASIDE)
        viewer.press("f")
        viewer.expect_source_at(CENTRE)
        self.centre = scene["sources"][0]["position"]
        self.focal = (VIEW[1][1] - VIEW[0][1]) / 2 / math.tan(0.4)
        # The listener's marker gives the scale. It lies this way from the centre once the camera
        # has turned.
        listener = scene["listeners"][0]["position"]
        right, down = self.across(listener)

        def scale() -> float:
            marker = set(desktop.find(LISTENER, *VIEW))
            solid = [(x, y) for x, y in marker
                     if {(x - 4, y), (x + 4, y), (x, y - 4), (x, y + 4)} <= marker]
            x, y = (sum(at[axis] + 0.5 - CENTRE[axis] for at in solid) / max(len(solid), 1)
                    for axis in (0, 1))
            found = math.hypot(x, y) / math.hypot(right, down)
            return found if math.dist((x, y), (right * found, down * found)) < 2 else 0

        self.height = listener[1] + self.focal / wait_for("it looks straight down", scale)

    def across(self, place: Place) -> tuple[float, float]:
        x, z = place[0] - self.centre[0], place[2] - self.centre[2]
        cos, sin = math.cos(self.YAW), math.sin(self.YAW)
        return x * cos - z * sin, x * sin + z * cos

    def __call__(self, place: Place) -> Pixel:
        right, down = self.across(place)
        scale = self.focal / (self.height - place[1])
        return round(CENTRE[0] + right * scale), round(CENTRE[1] + down * scale)
