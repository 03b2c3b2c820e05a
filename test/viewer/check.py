#!/usr/bin/env python3
"""Runs the viewer under Xvfb, and checks its pictures, uploads and keys: check.py VIEWER [unittest's arguments]."""
import base64
import contextlib
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

WIDTH, HEIGHT = 240, 160
TIME_LIMIT = 200
BACKGROUND = (41, 43, 51)
CUBE = {"name": "Cube", "materials": ["Red"],
        "positions": [[(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5] for i in range(8)],
        "faces": [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]}
RED_INPUT = "materials['Red'].node_tree.nodes['BSDF'].inputs['Base Color'].default_value"


def material(name, color):
    return {"name": name, "nodes": [{"name": "BSDF", "type": "ShaderNodeBsdfPrincipled",
                                     "inputs": {"Base Color": color + [1]}}]}


def cube(name, x, paint=None, **more):
    slots = {"material_slots": [paint]} if paint else {}
    return {"name": name, "data": "Cube", "location": [x, 0, 0], **slots, **more}


def scene(objects, **more):
    materials = [material("Red", [1, 0, 0]), material("Green", [0, 1, 0]), material("Blue", [0, 0, 1])]
    return {"depsgraph": 1, "meshes": [CUBE], "materials": materials, "objects": objects, **more}


def row(**more):
    return scene([cube("A", -3), cube("B", -1), cube("C", 1, "Green"), cube("D", 3, "Blue")], **more)


def uploads(frames):
    return [(frame["meshes"], frame["matrices"], frame["materials"]) for frame in frames]


class Picture:
    def __init__(self, path):
        magic, size, depth, data = path.read_bytes().split(b"\n", 3)
        assert (magic, size, depth, len(data)) == (b"P6", b"%d %d" % (WIDTH, HEIGHT), b"255", 3 * WIDTH * HEIGHT)
        self.pixels = list(zip(data[0::3], data[1::3], data[2::3]))

    def where(self, test):
        return [(i % WIDTH, i // WIDTH) for i, pixel in enumerate(self.pixels) if test(*pixel)]

    def pure(self, channel):
        return self.where(lambda *rgb: rgb[channel] > 60 and sum(rgb) == rgb[channel])

    def drawn(self):
        return self.where(lambda *rgb: max(abs(a - b) for a, b in zip(rgb, BACKGROUND)) > 2)


def center(points):
    return [sum(axis) / len(points) for axis in zip(*points)]


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, content):
        (self.folder / name).write_text(json.dumps(content))
        return self.folder / name

    def command(self, *arguments):
        return [VIEWER, "--width", str(WIDTH), "--height", str(HEIGHT), *map(str, arguments)]

    def call(self, *arguments, **more):
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, timeout=TIME_LIMIT, **more)

    def play(self, content, frames, *arguments, script=None, overlay=False):
        shot = self.folder / "shot.ppm"
        arguments += (self.write("scene.json", content),) if content else ()
        arguments += ("--script", self.write("script.json", script)) if script else ()
        arguments += () if overlay else ("--no-overlay",)
        done = self.call("--frames", frames, "--log", "--screenshot", shot, *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        log = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(len(log), frames)
        return log, Picture(shot)


class Files(Case):
    def test_a_scene_is_framed_lit_and_coloured(self):
        _, picture = self.play(row(), 1)
        red, green, blue = (picture.pure(channel) for channel in range(3))
        self.assertGreater(min(len(red), len(green), len(blue)), 200)
        self.assertLess(center(red)[0], center(green)[0])
        self.assertLess(center(green)[0], center(blue)[0])
        self.assertEqual(len(picture.drawn()), len(red + green + blue))
        self.assertTrue(all(0 < x < WIDTH - 1 and 0 < y < HEIGHT - 1 for x, y in picture.drawn()))
        self.assertEqual(len({picture.pixels[y * WIDTH + x] for x, y in green}), 3, "a shade for each side in view")

    def test_framing_and_light_do_not_depend_on_size_place_or_mirroring(self):
        _, expected = self.play(scene([cube("A", 0)]), 1)
        for x, scale in ((5000, [1000] * 3), (0, [0.001] * 3), (0, [-1, 1, 1])):
            _, picture = self.play(scene([cube("A", x, scale=scale)]), 1)
            self.assertLess(sum(a != b for a, b in zip(picture.pixels, expected.pixels)), 20, scale)

    def test_a_still_scene_uploads_once_and_a_shared_mesh_is_instanced(self):
        for mode in ((), ("--threaded",)):
            log, _ = self.play(row(), 5, *mode)
            self.assertEqual(uploads(log), [(1, 4, 3)] + [(0, 0, 0)] * 4)
            self.assertEqual(log[-1]["draws"], 3)

    def test_each_edit_uploads_only_what_it_changed(self):
        script = [[{"set": "objects['A'].location[2]", "to": 1}], [],
                  [{"set": "meshes['Cube'].positions[0][0]", "to": -0.7}],
                  [{"set": RED_INPUT, "to": [0, 1, 0, 1]}],
                  [{"set": "objects['D'].hide_viewport", "to": True}]]
        log, picture = self.play(row(), 6, script=script)
        self.assertEqual(uploads(log[1:]), [(0, 1, 0), (0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 0, 0)])
        self.assertEqual(picture.pure(1), picture.drawn())
        self.assertEqual(log[-1]["draws"], 2)

    def test_edits_end_in_the_picture_of_a_fresh_load(self):
        ends = [cube("Left", -5, "Green"), cube("Right", 5, "Green")]
        script = [[{"remove": "objects['A']"}, {"add": "objects", "value": cube("E", 0, "Blue")}],
                  [{"set": "objects['B'].location[0]", "to": -2}, {"set": "objects['C'].data", "to": None}],
                  [{"set": "objects['D'].material_slots[0]", "to": "Red"}]]
        _, fresh = self.play(scene(ends + [cube("B", -2), cube("E", 0, "Blue"), cube("D", 3)]), 1)
        for mode in ((), ("--threaded",)):
            _, edited = self.play(scene(ends + row()["objects"]), 5, *mode, script=script)
            self.assertTrue(edited.pixels == fresh.pixels, mode)

    def test_instances_are_drawn_and_follow_their_instancer_and_source(self):
        spots = [{"name": name, "location": [x, 0, 0], "instance_type": "COLLECTION", "instance_collection": "Kit"}
                 for name, x in (("P", -2), ("Q", 2))]
        collections = [{"name": "Kit", "objects": ["A"]},
                       {"name": "Library", "children": ["Kit"], "hide_viewport": True}]
        script = [[{"set": "objects['P'].location[0]", "to": 0}], [{"set": "objects['A'].location[2]", "to": 0.5}],
                  [{"set": "meshes['Cube'].positions[0][0]", "to": -0.7}],
                  [{"set": "objects['A'].material_slots", "to": ["Blue"]}]]
        log, picture = self.play(scene([cube("A", 0)] + spots, collections=collections), 5, script=script)
        self.assertEqual(uploads(log), [(1, 2, 3), (0, 1, 0), (0, 2, 0), (1, 0, 0), (0, 2, 0)])
        _, fresh = self.play(scene([cube("P", -2), cube("Q", 2)]), 1)
        self.assertAlmostEqual(len(picture.pure(2)) / len(fresh.pure(0)), 1, delta=0.25)

    def test_a_driver_plays_and_threaded_is_one_frame_behind(self):
        moving = row(drivers=[{"path": "objects['D'].location[2]", "expression": "(frame - 1) / 2"}])
        _, first = self.play(moving, 1)
        log, inline = self.play(moving, 5)
        _, threaded = self.play(moving, 6, "--threaded")
        self.assertEqual(uploads(log[1:]), [(0, 1, 0)] * 4)
        self.assertLess(center(inline.pure(2))[1], center(first.pure(2))[1] - 10)
        self.assertTrue(inline.pixels == threaded.pixels)

    def test_a_model_stands_upright_and_plays_its_clip(self):
        data = struct.pack("17f", -1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 1, 0, 0, 0, 0, 6, 0)
        model = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
                 "buffers": [{"byteLength": len(data),
                              "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}],
                 "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
                 "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": n, "type": kind}
                               for offset, n, kind in ((0, 3, "VEC3"), (36, 2, "SCALAR"), (44, 2, "VEC3"))],
                 "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}],
                 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
                 "animations": [{"samplers": [{"input": 1, "output": 2}],
                                 "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]}
        before, after = (center(self.play(model, frames)[1].pure(1)) for frames in (1, 4))
        self.assertAlmostEqual(after[0], before[0], delta=2)
        self.assertLess(after[1], before[1] - 8)

    def test_bones_are_drawn_and_posed(self):
        bones = [{"name": "Low", "head": [0, 0, 0], "tail": [0, 0, 1]},
                 {"name": "High", "head": [0, 0, 1], "tail": [0, 0, 2], "parent": "Low"}]
        rig = {"depsgraph": 1, "armatures": [{"name": "Arm", "bones": bones}],
               "objects": [{"name": "R", "data": "Arm"}]}
        log, picture = self.play(rig, 2, script=[[{"set": "objects['R'].pose.bones['High'].location[0]", "to": 1}]])
        self.assertEqual(uploads(log), [(1, 2, 0), (0, 1, 0)])
        high, low = ([(x, y) for x, y in picture.drawn() if (y < HEIGHT / 2) == is_high] for is_high in (True, False))
        self.assertGreater(center(high)[0], center(low)[0] + 15)

    def test_the_overlay_is_written_in_its_corner(self):
        letters = self.play(row(), 2, overlay=True)[1].where(lambda *rgb: min(rgb) == 255)
        self.assertGreater(len(letters), 500)
        self.assertTrue(all(x < 200 and y < 100 for x, y in letters))

    def test_what_is_wrong_is_named(self):
        good = self.write("good.json", row())
        (self.folder / "cut.json").write_text('{"depsgraph": 1, "objects": [')
        for arguments, status, words in (
                ([self.folder / "absent.json"], 1, "absent.json"),
                ([self.folder / "cut.json"], 1, "cut.json"),
                ([self.write("bad.json", scene([cube("A", 0, parent="Nobody")]))], 1, "Nobody"),
                ([good, "--script", self.write("edits.json", [[{"remove": "objects['Z']"}]])], 1, "edits.json"),
                ([good, "--animation", 3], 1, "no animation 3"),
                ([good, "--screenshot", self.folder / "absent" / "shot.ppm"], 1, "shot.ppm"),
                ([self.write("empty.json", {"depsgraph": 1})], 0, "nothing that is shown"),
                (["--frames", "ten"], 2, "'ten'"), (["--rate"], 2, "--rate"), (["--fast"], 2, "--fast"),
                ([good, "--compare"], 2, "--compare")):
            done = self.call("--frames", 2, *arguments)
            self.assertEqual(done.returncode, status, arguments)
            self.assertIn(words, done.stderr)
        done = self.call(good, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot open a window", done.stderr)


class City(Case):
    def test_cars_come_when_the_budget_allows(self):
        log, picture = self.play(None, 20, "--rate", 1)
        self.assertGreater(log[-1]["cars"], 20)
        self.assertEqual({frame["meshes"] for frame in log[1:]}, {1}, "the pond alone")
        self.assertLess(log[-1]["matrices"], log[-1]["objects"] / 2)
        self.assertLess(log[-1]["draws"], 30)
        taxi = picture.where(lambda r, g, b: r > 200 and g > 160 and b < 50)
        self.assertAlmostEqual(center(taxi)[0], WIDTH / 2, delta=5)
        self.assertGreater(len(picture.where(lambda r, g, b: g > r + 30 and g > b + 30)), 1000, "parks")
        self.assertGreater(len(picture.where(lambda r, g, b: max(r, g, b) < 80)), 5000, "streets")
        log, _ = self.play(None, 20, "--rate", 100000)
        self.assertLessEqual(log[-1]["cars"], 1)

    @contextlib.contextmanager
    def running(self, *arguments):
        """Gives a function that reads frames until one passes a test. Ends the viewer with its own key."""
        with subprocess.Popen(self.command("--log", *arguments), stdout=subprocess.PIPE, text=True) as viewer:
            watchdog = threading.Timer(TIME_LIMIT, viewer.kill)
            watchdog.start()

            def until(test):
                self.assertTrue(any(test(json.loads(line)) for line in viewer.stdout), "the viewer ended first")
            try:
                until(lambda frame: True)
                xdotool("search", "--sync", "--name", "depsgraph viewer", "windowfocus", "--sync")
                yield until
                xdotool("key", "Escape")
                viewer.communicate()
                self.assertEqual(viewer.returncode, 0)
            finally:
                watchdog.cancel()
                viewer.kill()

    def test_keys_switch_the_mode_drive_and_pause(self):
        with self.running("--rate", 100000) as until:
            until(lambda frame: frame["mode"] == "inline" and frame["fares"] == 0)
            xdotool("key", "t")
            until(lambda frame: frame["mode"] == "threaded" and frame["fares"] == 0)
            xdotool("keydown", "Up")
            until(lambda frame: frame["mode"] == "threaded" and frame["fares"] > 0)
            xdotool("keyup", "Up", "key", "t")
            until(lambda frame: frame["mode"] == "inline" and frame["meshes"] == 1)
            xdotool("key", "space")
            until(lambda frame: uploads([frame]) == [(0, 0, 0)])

    def test_the_comparison_measures_both_modes(self):
        done = self.call("--compare", "--frames", 5, "--log")
        self.assertEqual(done.returncode, 0, done.stderr)
        lines = done.stdout.splitlines()
        modes = [json.loads(line)["mode"] for line in lines if line.startswith("{")]
        self.assertEqual(modes[-14:], ["inline"] * 7 + ["threaded"] * 7)
        for mode in ("inline", "threaded"):
            times, = (line.split()[1:] for line in lines if line.startswith(mode))
            self.assertEqual([float(time) > 0 for time in (times[1], times[3], times[5])], [True] * 3)


def xdotool(*arguments):
    subprocess.run(["xdotool", *arguments], check=True, timeout=TIME_LIMIT)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if "VIEWER_CHECK_HAS_DISPLAY" not in os.environ:
        for tool in ("xvfb-run", "xdotool"):
            if not shutil.which(tool):
                sys.exit(f"{tool} is missing (Debian: xvfb xauth xdotool libgl1-mesa-dri)")
        os.environ.update(VIEWER_CHECK_HAS_DISPLAY="1", SDL_VIDEODRIVER="x11", LIBGL_ALWAYS_SOFTWARE="1")
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 640x480x24 -noreset", sys.executable, *sys.argv])
    VIEWER = os.path.abspath(sys.argv.pop(1))
    unittest.main()
