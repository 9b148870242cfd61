"""What the level's view shows of a recording at each time, and of a crowd of sources."""

import json
import struct
from pathlib import Path
from typing import Any

from desktop import Desktop, wait_for
from viewer import ASIDE, OTHER_SOURCE, VIEW, Place, Plan, Viewer, read_scene, replace_file

# A crate and a shot come at 1 s, move at 2 s, and go at 3 s. The game changes the hum at 2 s,
# and a setting at each of 2 s and 3 s.
RECORDING = """earshot recording 1
add 0 settings
add 1 volume
add 2 object
add 3 listener
add 4 source
update 0
add 5 object
add 6 source
update 1
move 5 -1 0 1 0 0 0 1
move 6 1 1 1 0 0 0 1
play 4 1
gain 4 0.5
revise 4 reflections {"reflections": true}
revise 0 occlusion_max_distance {"occlusion_max_distance": 300}
update 1
remove 5
remove 6
revise 0 occlusion_max_distance occlusion_max_sync_distance {"occlusion_max_distance": 300}
update 1
update 1
end
"""
FIRST_FIELD = (50, 188)  # under the list of two sources
FLOOR = {"box": {"min": [-6, -1, -6], "max": [6, 0, 6]}}
SCENE: Any = {
    "recording": "play.txt",
    "objects": [
        {**FLOOR, "track": 2},
        {"box": {"min": [-0.5, 0, -0.5], "max": [0.5, 0.5, 0.5]}, "material": "wood",
         "position": [-1, 0, -1], "track": 5},
    ],
    "listeners": [{"position": [0, 1, 2.5], "track": 3}],
    "sources": [
        {"name": "hum", "position": [0, 1, 0], "playing": False, "track": 4},
        {"name": "shot", "position": [1, 1, -1], "track": 6},
    ],
}


def scrub(viewer: Viewer, plan: Plan) -> None:
    desktop = viewer.desktop

    def seen() -> list[list[int]]:
        """The z of each crate, then of each shot. Only the crate has a material, and so a hue."""
        colors = {z: desktop.color_at(plan((-1, 0.5, z))) for z in (-1, 1)}
        return [[z for z, color in colors.items() if max(color) - min(color) > 40],
                [z for z in (-1, 1) if desktop.count(OTHER_SOURCE, plan((1, 1, z)), 1) == 9]]

    viewer.press("l")
    for time, places in ((1.5, [-1]), (3.5, []), (2.5, [1]), (0.5, []), (2.5, [1])):
        desktop.click((round(80 + 908 * time / 4), 561))
        wait_for(f"at {time} s they are at {places}", lambda: seen() == [places, places])
    viewer.photograph("recording")

    desktop.drag(plan((1, 1, 1)), plan((2, 1, 1)))
    viewer.expect_message("It follows the recording")
    assert viewer.save()["sources"] == SCENE["sources"]


def take_over(viewer: Viewer, plan: Plan) -> None:
    """The hum, as it is at 2.5 s."""
    desktop = viewer.desktop
    desktop.click(plan((0, 1, 0)))
    viewer.press("r")
    viewer.expect_message("It follows the recording")
    assert viewer.save()["sources"] == SCENE["sources"]
    desktop.click(FIRST_FIELD)
    viewer.expect_message("Took over hum")

    # The name's field has taken the button's place. A click on another source ends the typing.
    desktop.click(FIRST_FIELD)
    viewer.press("ctrl+a")
    desktop.do("type", "fan, big")
    viewer.press("End")
    desktop.click(plan((1, 1, 1)))
    viewer.expect_source_at(plan((1, 1, 1)))
    hum = viewer.save()["sources"][0]
    assert hum.pop("playing", True) and hum == {
        "name": "fan, big", "position": [0, 1, 0], "gain": 0.5, "reflections": True}, hum


def edit_settings(viewer: Viewer) -> None:
    """At 2.5 s, the game has set the first slider, and has yet to set the second."""
    desktop = viewer.desktop
    desktop.click((240, 112))  # the Settings tab
    desktop.click((110, 166))
    viewer.expect_message("The recording sets occlusion_max_distance")
    desktop.click((110, 193))
    viewer.expect_message("The recording changes occlusion_max_sync_distance later")
    settings = viewer.save()["settings"]
    assert list(settings) == ["occlusion_max_sync_distance"], settings
    assert 40 < settings["occlusion_max_sync_distance"] < 60, settings
    desktop.click((40, 112))  # back to Sources


def change_a_buffer(viewer: Viewer) -> None:
    """Of a glTF file that itself stays the same."""
    buffer = viewer.scene.with_name("one face.bin")
    face = struct.pack("<9f", 0, 0, 0, 0, 0, 1, 1, 0, 0)
    buffer.write_bytes(face)
    viewer.scene.with_name("face.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(face)}],
        "buffers": [{"uri": "one%20face.bin", "byteLength": len(face)}],
    }))
    scene = {"objects": [{"mesh": "face.gltf"}], "listeners": [{}], "sources": []}
    replace_file(viewer.scene, json.dumps(scene).encode())
    viewer.expect_message("Reloaded")
    replace_file(buffer, face[:20])
    viewer.expect_message("has only 20 bytes")
    replace_file(buffer, face)
    viewer.expect_message("Reloaded the level")


def crowd(viewer: Viewer) -> None:
    find = viewer.desktop.find

    def lettering(count: int) -> int:
        """The pixels under labels, with that many sources beside the current one."""
        places: list[Place] = [(n * 5 % 8 / 2 - 1.75, 1, n // 8 - 1.5) for n in range(count)]
        others = [{"name": f"machine {10 + n}", "position": at} for n, at in enumerate(places)]
        first = [{"position": [0, 1, 0], "name": "hum"}]
        scene = {"objects": [FLOOR], "listeners": [{}], "sources": first + others}
        replace_file(viewer.scene, json.dumps(scene).encode())
        viewer.expect_message("Reloaded")
        wait_for("they are drawn", lambda: len(find(OTHER_SOURCE, *VIEW)) > 30 * count)
        # A label's plate is darker than the floor, and lighter than a marker's rim.
        return sum(27 < max(color) < 40 for row in viewer.desktop.rows(*VIEW) for color in row)

    viewer.press("l", "l")
    viewer.desktop.point(ASIDE)
    few, many = lettering(4), lettering(32)
    viewer.photograph("crowd")
    print(f"pixels under labels: {few} with 4 other sources, and {many} with 32")
    assert 1000 < many < 1.2 * few, (few, many)


def run(desktop: Desktop, earshot: str, scratch: Path) -> None:
    path = scratch / "play.json"
    path.write_text(json.dumps(SCENE))
    path.with_suffix(".txt").write_text(RECORDING)
    viewer = Viewer(desktop, earshot, path, "--time", "3.5")
    plan = Plan(viewer, read_scene(path))
    scrub(viewer, plan)
    take_over(viewer, plan)
    edit_settings(viewer)
    crowd(viewer)
    change_a_buffer(viewer)
    viewer.quit()
