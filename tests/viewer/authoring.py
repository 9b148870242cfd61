"""A designer's whole job: from a bare mesh to a saved scene that sounds as it should."""

import math
import shutil
import wave
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop import Desktop, Pixel, wait_for
from viewer import ASIDE, RAIN_BUTTON, Place, Plan, Viewer, read_scene, simulate

AT_1_KHZ = 4  # of a result's bands
DOOR_LOSS = 29  # dB, of wood_door at 1 kHz

# The demo house stands on a box in its scene, and here needs a floor of its own.
FLOOR = """o floor
usemtl boards
v -0.2 0 -0.2
v -0.2 0 6.2
v 10.2 0 6.2
v 10.2 0 -0.2
f -4 -3 -2 -1
"""


@dataclass
class Level:
    mesh: Path
    doorway: Place  # on the floor
    size: tuple[float, float]  # the doorway's width and height
    ear: Place  # on the floor before the doorway
    behind: Place  # and behind it


def write_hum(path: Path) -> None:
    path.parent.mkdir()
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(128 + round(100 * math.sin(n * math.pi / 20)) for n in range(8000)))
    path.with_suffix(".txt").write_text("Not a sound.")


def named(entries: list[Any], name: str) -> Any:
    return next(entry for entry in entries if entry["name"] == name)


def give_materials_by_name(viewer: Viewer, plan: Plan) -> None:
    """To the house, whose faces have names."""
    viewer.assign("concrete", '"boards", "ceiling"', pattern="*")
    viewer.desktop.click(plan((3, 0, 5)))
    viewer.assign("wood", '"boards"')
    assert viewer.save()["materials"] == {
        "wood": {"preset": "wood", "match": ["boards"]},
        "concrete": {"preset": "concrete", "match": ["*"]},
    }


def choose_nodes(viewer: Viewer, plan: Plan) -> None:
    """In the house, whose walls are nodes. Both edits are then undone."""
    before = viewer.save()
    viewer.desktop.click(plan((10, 0.8, 3)))
    viewer.press("shift+o")
    viewer.expect_message("Made a door of east_wall")
    viewer.desktop.click(plan((0, 0.8, 3)))
    viewer.press("x")
    viewer.expect_message("Left out west_wall")
    viewer.photograph("nodes")
    level, door = viewer.save()["objects"]
    assert level["exclude_nodes"] == ["east_wall", "west_wall"], level
    assert door["nodes"] == ["east_wall"] and door["door"] and door["mesh"] == level["mesh"], door
    assert door["pivot"] == [10.1, 0, 0], door  # the foot of the wall's north end
    viewer.press("ctrl+z", "ctrl+z")
    assert viewer.save() == before


def check_colors(viewer: Viewer, floor: Pixel) -> None:
    def is_tinted() -> bool:
        color = viewer.desktop.color_at(floor)
        return max(color) - min(color) > 20

    viewer.press("Escape")
    viewer.desktop.point(ASIDE)
    wait_for("the level is coloured by material", is_tinted)
    by_material = viewer.desktop.color_at(floor)
    viewer.photograph(f"{viewer.scene.stem}-materials")
    viewer.press("l")
    wait_for("and by loss", lambda: viewer.desktop.color_at(floor) != by_material and is_tinted())
    viewer.photograph(f"{viewer.scene.stem}-loss")
    viewer.press("l")
    wait_for("and plain", lambda: not is_tinted())


def furnish(viewer: Viewer, plan: Plan, level: Level) -> None:
    viewer.place("o", plan(level.doorway))
    viewer.expect_message("Added door, which fills a doorway")
    viewer.photograph(f"{viewer.scene.stem}-door")
    viewer.desktop.click(RAIN_BUTTON)
    viewer.expect_message("Added rain")
    viewer.photograph(f"{viewer.scene.stem}-rain")

    viewer.place("n", plan(level.behind))
    viewer.ask("u")
    viewer.answer("sounds")
    viewer.answer("hum.txt")
    viewer.expect_message("hum.txt")
    viewer.photograph("sound")
    viewer.cancel()
    viewer.ask("u")
    viewer.answer("sounds/hum.wav")
    viewer.expect_answered("source 2 plays sounds/hum.wav")


def add_and_take_back(viewer: Viewer, plan: Plan, level: Level) -> None:
    before = viewer.save()
    at = plan(level.ear)
    viewer.place("b", at)
    viewer.assign("glass", "box")
    viewer.place("i", plan(level.doorway))
    saved = viewer.save()
    viewer.photograph(f"{viewer.scene.stem}-ambience")
    box, area = named(saved["objects"], "box"), named(saved["sources"], "ambience")["area"]["box"]
    assert box["material"] == "glass" and math.dist(box["position"], level.ear) < 0.6, box
    assert all(area["min"][axis] < level.doorway[axis] < area["max"][axis] for axis in (0, 2)), area
    viewer.press("ctrl+z", "ctrl+z", "ctrl+z")
    assert viewer.save() == before


def check_scene(earshot: str, path: Path, level: Level) -> None:
    scene = read_scene(path)
    door, rain = named(scene["objects"], "door"), named(scene["sources"], "rain")
    width, height = (door["box"]["max"][axis] - door["box"]["min"][axis] for axis in (0, 1))
    assert door["door"] and door["material"] == "wood_door", door
    assert 0 < width - level.size[0] < 0.25 and 0 < height - level.size[1] < 0.25, door
    assert rain["sound"] == "rain" and rain["area"]["outdoors"], rain
    hum = named(scene["sources"], "source 2")
    assert hum["sound"] == "sounds/hum.wav" and math.dist(hum["position"], level.behind) < 1.3, hum

    def heard(**changes: Any) -> dict[str, float]:
        objects = [scene["objects"][0], {**door, **changes}]
        listeners = [{"position": [level.ear[0], level.ear[1] + 1, level.ear[2]]}]
        results = simulate(earshot, path.with_name("trial.json"),
                           {**scene, "objects": objects, "listeners": listeners})
        return {name: 20 * math.log10(result["dry"][AT_1_KHZ] + 1e-12)
                for name, result in results.items()}

    shut, opened = heard(), heard(openness=1)
    print(f"in dB at 1 kHz, with the door shut: {shut}; and open: {opened}")
    # Through the open door it is in sight, so it falls 6 dB with each doubling past 2 m.
    distance = math.dist(hum["position"], (level.ear[0], level.ear[1] + 1, level.ear[2]))
    assert abs(opened["source 2"] + 20 * math.log10(distance / 2)) < 1, opened
    # docs/level.md gives the door's loss. Any crack round it would leave far less.
    assert abs(opened["source 2"] - shut["source 2"] - DOOR_LOSS) < 2, (shut, opened)
    assert -60 < shut["rain"] < 20 * math.log10(rain["gain"]) + 0.1, shut


def author(desktop: Desktop, earshot: str, level: Level) -> None:
    print(f"authoring {level.mesh.name}")
    write_hum(level.mesh.parent / "sounds" / "hum.wav")
    viewer = Viewer(desktop, earshot, level.mesh)
    viewer.ask("ctrl+s")
    viewer.answer("")
    viewer.expect_answered("Saved")
    plan = Plan(viewer, read_scene(viewer.scene))

    desktop.click(plan(level.ear))
    if level.mesh.suffix == ".obj":
        give_materials_by_name(viewer, plan)
        choose_nodes(viewer, plan)
    else:
        viewer.assign("concrete", level.mesh.stem)
        assert viewer.save()["objects"][0]["material"] == "concrete"
    check_colors(viewer, plan(level.behind))
    furnish(viewer, plan, level)
    add_and_take_back(viewer, plan, level)
    viewer.quit()
    check_scene(earshot, viewer.scene, level)

    saved = viewer.scene.read_bytes()
    viewer = Viewer(desktop, earshot, viewer.scene)
    plan = Plan(viewer, read_scene(viewer.scene))
    viewer.save()
    assert viewer.scene.read_bytes() == saved
    door = named(read_scene(viewer.scene)["objects"], "door")
    turn, (x, y, z) = math.radians(door["rotation"][1]), door["position"]
    half = level.size[0] / 2
    desktop.click(plan((x + half * math.cos(turn), y + 1, z - half * math.sin(turn))))
    viewer.swing_door("Opened door")
    viewer.photograph(f"{viewer.scene.stem}-reopened")
    viewer.save()
    viewer.quit()


def run(desktop: Desktop, earshot: str, house: Path, zdm2: Path, scratch: Path) -> None:
    for name in ("small", "large"):
        (scratch / name).mkdir()
    small = scratch / "small" / house.name
    small.write_text(house.read_text() + FLOOR)
    author(desktop, earshot, Level(small, (6.05, 0, 1.5), (1, 2.1), (4, 0, 1.5), (8, 0, 1.5)))
    if not zdm2.exists():
        print(f"skipped: authoring {zdm2}, which is missing; the demo house stood in for it")
        return
    large = Path(shutil.copyfile(zdm2, scratch / "large" / zdm2.name))
    # The side room in the east is 6.4 m wide and 4.4 m high, and has no other way in.
    doorway, ear, behind = ((x, -3.62, -16.5) for x in (20, 18, 23.3))
    author(desktop, earshot, Level(large, doorway, (6.4, 4.4), ear, behind))
