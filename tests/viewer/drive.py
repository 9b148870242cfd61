"""Uses the viewer as a designer would, and checks the screen, the file and the sound.

usage: drive.py EARSHOT HOUSE_FOLDER SCRATCH_FOLDER ZDM2_GLB

With EARSHOT_SCREENSHOTS naming a folder, it leaves pictures of the window there.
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

import authoring
import drawing
from desktop import Desktop, wait_for
from viewer import (ASIDE, CENTRE, CURRENT_SOURCE, ECHO, ROUTE, SIZE, VIEW, Viewer, read_scene,
                    replace_file)


def comments(path: Path) -> list[str]:
    return re.findall(r"//.*", path.read_text())


def move_and_save(viewer: Viewer) -> None:
    original, notes = read_scene(viewer.scene), comments(viewer.scene)
    viewer.expect_message("no audio device")
    viewer.press("f")
    viewer.expect_source_at(CENTRE)
    wait_for("its route is drawn", lambda: viewer.desktop.count(ROUTE, CENTRE, 30) > 10)

    target = (CENTRE[0] + 40, CENTRE[1] + 30)
    viewer.desktop.drag(CENTRE, target)
    viewer.desktop.point(ASIDE)
    viewer.expect_source_at(target)
    assert viewer.desktop.count(CURRENT_SOURCE, CENTRE, 3) == 0
    wait_for("it is unsaved", viewer.is_unsaved)

    saved = viewer.save()
    old, new = original["sources"][0].pop("position"), saved["sources"][0].pop("position")
    assert new[0] > old[0] and new[1] == old[1] and new[2] > old[2], new
    assert 0.5 < math.dist(old, new) < 5, new
    assert saved == original and comments(viewer.scene) == notes, "saving lost something"

    viewer.press("ctrl+z")
    viewer.expect_source_at(CENTRE)
    assert viewer.save()["sources"][0]["position"] == old


def reload(viewer: Viewer) -> None:
    good = read_scene(viewer.scene)
    misspelt = json.dumps(good).replace('"reflections"', '"reflectons"')
    replace_file(viewer.scene, misspelt.encode())
    viewer.expect_message("Keeping the last good scene")
    viewer.expect_message("reflectons")
    viewer.expect_source_at(CENTRE)

    # A door where the source was, to click on.
    x, y, z = good["sources"][0]["position"]
    box = {"min": [x - 0.3, y - 0.1, z - 0.3], "max": [x + 0.3, y, z + 0.3]}
    good["objects"].append({"name": "hatch", "box": box, "door": True})
    good["sources"][0]["position"] = [x + 3, y, z + 3]
    replace_file(viewer.scene, json.dumps(good).encode())
    viewer.expect_message("Reloaded")
    wait_for("the source has left", lambda: viewer.desktop.count(CURRENT_SOURCE, CENTRE, 3) == 0)
    viewer.desktop.click(CENTRE)
    viewer.swing_door("Opened hatch")
    assert viewer.save()["objects"][-1]["openness"] == 1


def keep_unsaved_edits(viewer: Viewer) -> None:
    theirs = {**read_scene(viewer.scene), "duration": 33}
    viewer.swing_door("Shut hatch")
    wait_for("it is unsaved", viewer.is_unsaved)
    replace_file(viewer.scene, json.dumps(theirs).encode())
    viewer.expect_message("your unsaved edits are kept")
    viewer.photograph("outdated")
    viewer.ask("ctrl+s")  # and does not save over theirs
    viewer.cancel()
    assert read_scene(viewer.scene) == theirs and viewer.is_unsaved()

    viewer.press("F5")
    viewer.expect_message("Undo brings back")
    assert viewer.save() == theirs
    viewer.press("ctrl+z")
    mine = viewer.save()
    assert mine["duration"] == 20 and mine["objects"][-1].get("openness", 0) == 0, mine


def outlast_a_broken_mesh(viewer: Viewer) -> None:
    mesh = viewer.scene.with_suffix(".obj")
    whole = mesh.read_bytes()
    for broken in (whole + b"f 1 2 9999\n", b""):
        replace_file(mesh, broken)
        viewer.expect_message("Keeping the last good scene")
    viewer.swing_door("Opened hatch")
    assert viewer.save()["objects"][-1]["openness"] == 1

    replace_file(mesh, whole.replace(b"usemtl partition", b"usemtl lath"))
    viewer.expect_message('"lath"')
    viewer.expect_message("Reloaded the level")


def outlast_a_failed_save(viewer: Viewer) -> None:
    viewer.swing_door("Shut hatch")
    before = viewer.scene.read_bytes()
    copy = viewer.scene.parent / "drafts" / "copy.json"
    viewer.ask("ctrl+shift+s")
    viewer.answer(str(copy.with_suffix("")))  # the viewer adds the extension
    viewer.expect_message("Not saved")
    wait_for("it is unsaved", viewer.is_unsaved)
    viewer.photograph("not-saved")
    copy.parent.mkdir()
    viewer.answer("")
    viewer.expect_answered("Saved")
    assert viewer.scene.read_bytes() == before

    viewer.scene = copy
    viewer.press("ctrl+z")  # to a step that was made in the old folder
    objects = viewer.save()["objects"]
    assert objects[1]["mesh"] == "../house.obj" and objects[-1]["openness"] == 1, objects


def place_and_delete(viewer: Viewer) -> None:
    count = len(read_scene(viewer.scene)["sources"])
    x, y = CENTRE[0] + 50, CENTRE[1] + 60
    viewer.place("n", (x, y))
    for offset in (-40, 40):
        viewer.place("p", (x + offset, y))
    added = viewer.save()["sources"][count]["occlusion"]
    assert added["mode"] == "probes" and len(added["probes"]) == 2, added
    viewer.desktop.drag((x + 40, y), (x + 70, y))
    moved = viewer.save()["sources"][count]["occlusion"]["probes"]
    assert moved[0] == added["probes"][0] and moved[1][0] > added["probes"][1][0], moved
    viewer.press("Delete")
    assert viewer.save()["sources"][count]["occlusion"]["probes"] == moved[:1]


def switch_reflections(viewer: Viewer) -> None:
    def echoes() -> int:
        return len(viewer.desktop.find(ECHO, (VIEW[1][0], 420), (SIZE[0], VIEW[1][1])))

    wait_for("the echoes are charted", echoes)
    viewer.photograph("reflections")
    viewer.press("r")
    wait_for("they are gone", lambda: not echoes())
    radio, tap, _ = viewer.save()["sources"]
    assert not radio.get("reflections") and radio["pathing"] and tap["reflections"], radio
    viewer.press("shift+r")
    wait_for("they are back", echoes)
    viewer.press("shift+r")
    assert not any(source.get("reflections") for source in viewer.save()["sources"])


def reassign(viewer: Viewer) -> None:
    """Faces whose material is named after them, and then faces that an older pattern has."""
    before = viewer.save()["materials"]
    viewer.desktop.click((CENTRE[0], VIEW[1][1] - 60))
    viewer.assign("glass", '"ceiling", "walls"', pattern="*l*")
    viewer.assign("carpet", '"walls"', pattern="w*")
    after = viewer.save()["materials"]
    assert after["old walls"] == before["walls"] and "walls" not in after, after
    assert after["glass"] == {"preset": "glass", "match": ["*l*"]}, after
    assert after["carpet"] == {**before["carpet"], "match": ["w*", "walls"]}, after


def is_heard(recording: Path) -> bool:
    data = recording.read_bytes() if recording.exists() else b""
    samples = array.array("f", data[: len(data) // 4 * 4][-48000:])
    return max(samples, default=0) > 0.001


def main() -> None:
    earshot, house, scratch = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    scene = Path(shutil.copytree(house, scratch / "house")) / "house.json"
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    refusal = subprocess.run(
        [earshot, "view", scene], env={**blind, "SDL_VIDEODRIVER": "x11,offscreen"},
        capture_output=True, text=True, timeout=60, check=False,
    )
    assert refusal.returncode == 1 and "no display" in refusal.stderr, refusal

    desktop = Desktop(scratch, *SIZE)
    try:
        viewer = Viewer(desktop, earshot, scene)
        move_and_save(viewer)
        reload(viewer)
        keep_unsaved_edits(viewer)
        outlast_a_broken_mesh(viewer)
        outlast_a_failed_save(viewer)
        place_and_delete(viewer)
        viewer.quit()

        shutil.copytree(house, scene.parent, dirs_exist_ok=True)
        viewer = Viewer(desktop, earshot, scene, "--time", "11", audio="disk")
        wait_for("the scene is heard", lambda: is_heard(viewer.recording))
        switch_reflections(viewer)
        reassign(viewer)
        viewer.press("m")
        wait_for("it is muted", lambda: not is_heard(viewer.recording))
        viewer.quit()

        drawing.run(desktop, earshot, scratch)
        authoring.run(desktop, earshot, house / "house.obj", Path(sys.argv[4]), scratch)
    except BaseException:
        print((scratch / "viewer.log").read_text(), end="")
        raise
    finally:
        desktop.close()  # a viewer that is still open ends with its screen


if __name__ == "__main__":
    main()
