#!/usr/bin/env python3
"""Checks that other platforms heard what the first did in walk.cpp, within 0.1 dB.

usage: compare.py REFERENCE.txt OTHER.txt...
"""

import math
import sys
from pathlib import Path

TOLERANCE_DB = 0.1
SILENCE = 1e-6  # a gain of -120 dB: any two below it are the same


def levels(path: str) -> dict[str, float]:
    found = {}
    for line in Path(path).read_text().splitlines():
        frame, name, *gains = line.split()
        for index, gain in enumerate(map(float, gains)):
            if not math.isfinite(gain):
                raise SystemExit(f"{path} has a gain that is not a number: {line}")
            found[f"{name}[{index}] in frame {frame}"] = 20 * math.log10(max(gain, SILENCE))
    return found


def main() -> int:
    reference = levels(sys.argv[1])
    heard = sum(level > -100 for level in reference.values())
    if 2 * heard <= len(reference):
        raise SystemExit(f"{sys.argv[1]} is mostly silent, so it would prove nothing.")
    agree = True
    for path in sys.argv[2:]:
        other = levels(path)
        if other.keys() != reference.keys():
            raise SystemExit(f"{path} has {len(other)} levels, and not {len(reference)}.")
        gap, name = max((abs(other[name] - level), name) for name, level in reference.items())
        print(f"{path}: {len(other)} levels, at most {gap:.4f} dB off" + f" ({name})" * (gap > 0))
        agree = agree and gap <= TOLERANCE_DB
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
