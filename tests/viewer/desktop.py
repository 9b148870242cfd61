"""A virtual X screen that can be clicked on and looked at."""

import os
import struct
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Optional, TypeVar

Pixel = tuple[int, int]
Color = tuple[int, int, int]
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
        self.size = (width, height)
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

    def point(self, place: Pixel) -> None:
        """By a relative move, since a jump to a place is not always passed on as motion."""
        x, y = (int(word.split(":")[1]) for word in self.do("getmouselocation").split()[:2])
        self.do("mousemove_relative", "--", place[0] - x, place[1] - y)

    def click(self, place: Pixel) -> None:
        self.point(place)
        self.do("click", 1)

    def drag(self, start: Pixel, end: Pixel) -> None:
        self.point(start)
        self.do("mousedown", 1)
        self.point(end)
        self.do("mouseup", 1)

    def rows(self, low: Pixel, high: Pixel) -> list[list[Color]]:
        """From `low` up to but not including `high`."""
        dump = self.screen.read_bytes()  # in the format of xwd
        header = struct.unpack(">25I", dump[:100])
        first, row_bytes = header[0] + 12 * header[19], header[12]
        starts = (first + y * row_bytes for y in range(low[1], high[1]))
        lines = (dump[start + 4 * low[0]:start + 4 * high[0]] for start in starts)
        return [list(zip(line[2::4], line[1::4], line[0::4])) for line in lines]

    def find(self, color: str, low: Pixel, high: Pixel) -> list[Pixel]:
        """The pixels of that colour, given as RRGGBB."""
        wanted = tuple(bytes.fromhex(color))
        return [
            (low[0] + x, low[1] + y)
            for y, row in enumerate(self.rows(low, high))
            for x, pixel in enumerate(row)
            if pixel == wanted
        ]

    def count(self, color: str, centre: Pixel, reach: int) -> int:
        """Those in a square."""
        x, y = centre
        return len(self.find(color, (x - reach, y - reach), (x + reach + 1, y + reach + 1)))

    def color_at(self, place: Pixel) -> Color:
        return self.rows(place, (place[0] + 1, place[1] + 1))[0][0]

    def photograph(self, path: Path) -> None:
        """As a binary PPM file."""
        pixels = bytes(part for row in self.rows((0, 0), self.size) for rgb in row for part in rgb)
        path.write_bytes(b"P6 %d %d 255\n" % self.size + pixels)
