"""A virtual X screen that can be clicked on and looked at."""

import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Optional, TypeVar

Pixel = tuple[int, int]
Found = TypeVar("Found")


def wait_for(what: str, check: Callable[[], Optional[Found]]) -> Found:
    """Polls, so that a slow machine only takes longer."""
    deadline = time.monotonic() + 60
    while not (found := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.05)
    print(f"ok: {what}")
    return found


class Desktop:
    def __init__(self, folder: Path, width: int, height: int) -> None:
        self.screen = folder / "Xvfb_screen0"
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir", str(folder)]
            + ["-screen", "0", f"{width}x{height}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.server.stdout
        number = self.server.stdout.readline().strip()
        self.environment = {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}

    def close(self) -> None:
        self.server.terminate()
        self.server.wait()

    def do(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, check=False
        ).stdout.strip()

    def drag(self, start: Pixel, end: Pixel) -> None:
        self.do("mousemove", *start, "mousedown", 1, "mousemove", *end, "mouseup", 1)

    def count(self, color: str, centre: Pixel, reach: int) -> int:
        """The pixels of that colour, given as RRGGBB, in a square."""
        dump = self.screen.read_bytes()  # in the format of xwd
        header = struct.unpack(">25I", dump[:100])
        first, row_bytes = header[0] + 12 * header[19], header[12]
        wanted = bytes.fromhex(color)[::-1]
        return sum(
            dump.startswith(wanted, first + y * row_bytes + 4 * x)
            for y in range(centre[1] - reach, centre[1] + reach + 1)
            for x in range(centre[0] - reach, centre[0] + reach + 1)
        )
