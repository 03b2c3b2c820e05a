#!/usr/bin/env python3
"""Runs the viewer under Xvfb, and checks its pictures, uploads and keys: check.py VIEWER [unittest's arguments]."""
import base64
import contextlib
import itertools
import json
import math
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

from models import CORNERS, ORTHOGRAPHIC, UVS, Model, data_uri, lit, png, unlit

WIDTH, HEIGHT = 240, 160
TIME_LIMIT = 200
BACKGROUND = (41, 43, 51)
RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 128)
QUARTERS = [[RED, GREEN], [BLUE, GREY]]
UNIT = 40  # pixels, through a Model's default camera
SPOTS = [(x, y) for y in (1.25, 0, -1.25) for x in (-2.25, -0.75, 0.75, 2.25)]
AMBIENT = 0.02  # what the viewer adds to a scene's own lights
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
        return self.where(lambda *rgb: distance(rgb, BACKGROUND) > 2)


def center(points):
    return [sum(axis) / len(points) for axis in zip(*points)]


def distance(pixel, other):
    return max(abs(a - b) for a, b in zip(pixel, other))


def encoded(rows):
    return base64.b64encode(png(rows)).decode()


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def unit(vector):
    return [x / math.hypot(*vector) for x in vector]


def turn_to(direction):
    """The quaternion that takes +Z to a unit vector."""
    return unit([-direction[1], direction[0], 0, 1 + direction[2]])


def srgb(color):
    return [round(255 * (12.92 * c if c < 0.0031308 else 1.055 * min(c, 1) ** (1 / 2.4) - 0.055)) for c in color]


def reflected(normal, light, base=1, metallic=0, roughness=1, view=(0, 0, 1)):
    """glTF's BRDF for a grey surface, times the cosine of the light's angle."""
    half = unit([a + b for a, b in zip(light, view)])
    to_light, to_view, squared = max(dot(normal, light), 0), dot(normal, view), roughness ** 4
    specular = squared / (math.pi * (dot(normal, half) ** 2 * (squared - 1) + 1) ** 2) / 2 / sum(
        a * math.sqrt(squared + (1 - squared) * b * b) for a, b in ((to_light, to_view), (to_view, to_light)))
    dielectric, metal = (f0 + (1 - f0) * (1 - dot(view, half)) ** 5 for f0 in (0.04, base))
    return to_light * ((1 - metallic) * ((1 - dielectric) * base / math.pi + dielectric * specular)
                       + metallic * metal * specular)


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
        self.errors = done.stderr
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
                ([good, "--compare"], 2, "--compare"), ([good, "--follow", 1], 2, "--follow"),
                (["--follow", 163], 2, "1 to 162")):
            done = self.call("--frames", 2, *arguments)
            self.assertEqual(done.returncode, status, arguments)
            self.assertIn(words, done.stderr)
        done = self.call(good, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot open a window", done.stderr)


class Models(Case):
    """Pixels are worked out from glTF's specification. Places are in the units of the model's plane z = 0."""

    def assert_shows(self, picture, x, y, expected):
        found = picture.pixels[math.floor(HEIGHT / 2 - UNIT * y) * WIDTH + math.floor(WIDTH / 2 + UNIT * x)]
        self.assertLessEqual(distance(found, expected), 2, f"{found} is not {expected} at {x}, {y}")

    def assert_quarters(self, picture, x, y, *expected):
        """The quarters of a unit square, in reading order."""
        for (right, up), color in zip(((-1, 1), (1, 1), (-1, -1), (1, -1)), expected):
            self.assert_shows(picture, x + right / 4, y + up / 4, color)

    def test_textures_follow_their_uv_maps_transforms_and_samplers(self):
        model = Model()
        image = model.image(QUARTERS)
        (self.folder / "beside it.png").write_bytes(png(QUARTERS))

        def moved(sampler={}, **transform):
            return model.texture(image, **sampler) | {"extensions": {"KHR_texture_transform": transform}}
        cases = [(model.texture(image), (RED, GREEN, BLUE, GREY)),
                 (model.texture(model.add("images", uri="beside%20it.png")), (RED, GREEN, BLUE, GREY)),
                 (model.texture(image) | {"texCoord": 1}, (GREEN, RED, GREY, BLUE)),
                 (moved(offset=[0.5, 0]), (GREEN, RED, GREY, BLUE)),
                 (moved(offset=[0, 0.5], scale=[1, 0.5]), (BLUE, GREY, BLUE, GREY)),
                 (moved(offset=[0, 1], rotation=math.pi / 2), (BLUE, RED, GREY, GREEN)),
                 (moved({"wrapS": 33071}, offset=[0.5, 0.5]), (GREY, GREY, GREEN, GREEN)),
                 (moved({"wrapT": 33648}, offset=[1, 1]), (BLUE, GREY, RED, GREEN))]
        for (texture, _), spot in zip(cases, SPOTS):
            model.place(model.square(unlit(texture=texture), TEXCOORD_1=[(1 - u, v) for u, v in UVS]), *spot)
        log, picture = self.play(model.json, 2)
        for (_, expected), spot in zip(cases, SPOTS):
            self.assert_quarters(picture, *spot, *expected)
        self.assertEqual([frame["images"] for frame in log], [2, 0])

    def test_a_scene_files_uvs_start_at_the_bottom_and_edits_upload_only_their_own(self):
        square = {"name": "Square", "positions": CORNERS, "faces": [[0, 1, 2, 3]], "materials": ["Paint"],
                  "attributes": [{"name": "Map", "type": "FLOAT2", "domain": "CORNER",
                                  "values": [[0, 0], [1, 0], [1, 1], [0, 1]]},
                                 {"name": "Color", "type": "FLOAT_COLOR", "domain": "FACE", "values": [[0, 0, 0, 1]]}]}
        texture = {"name": "baseColorTexture", "images": ["Image"], "mag_filter": "NEAREST"}
        content = {"depsgraph": 1, "meshes": [square], "images": [{"name": "Image", "base64": encoded([[RED]])}],
                   "materials": [material("Paint", [1, 1, 1]) | {"use_unlit": True, "textures": [texture]}],
                   "cameras": [{"name": "Lens", "type": "ORTHO", "ortho_scale": 6}],
                   "objects": [{"name": "A", "data": "Square"}, {"name": "Eye", "data": "Lens", "location": [0, 0, 5]}]}
        script = [[{"set": "meshes['Square'].attributes['Color'].values[0]", "to": [1, 1, 1, 1]}],
                  [{"set": "images['Image'].base64", "to": encoded(QUARTERS)}],
                  [{"set": "materials['Paint'].textures['baseColorTexture'].offset[0]", "to": 0.5}],
                  [{"set": "objects['Eye'].location[0]", "to": 1}]]
        log, picture = self.play(content, 5, script=script)
        self.assertEqual([(frame["arrays"], frame["images"], frame["materials"]) for frame in log[1:]],
                         [(1, 0, 0), (0, 1, 1), (0, 0, 1), (0, 0, 0)])
        self.assert_quarters(picture, -1, 0, GREEN, RED, GREY, BLUE)

    def test_a_normal_map_tilts_along_authored_and_computed_tangents(self):
        model = Model()
        light = (0.48, 0.64, 0.6)
        model.light({"rotation": turn_to(light)}, type="directional", intensity=2)
        # Normals lean right in the top row, and up in the bottom one.
        bumps = model.texture(model.image([[(204, 128, 230)], [(128, 204, 230)]]))
        right, left, up, down, flat = (0.6, 0, 0.8), (-0.6, 0, 0.8), (0, 0.6, 0.8), (0, -0.6, 0.8), (0, 0, 1)
        cases = [({}, {}, right, up),
                 ({"TANGENT": [(1, 0, 0, 1)] * 4}, {}, right, up),
                 ({"TANGENT": [(0, 1, 0, -1)] * 4}, {}, up, right),
                 ({"TEXCOORD_0": [(1 - u, v) for u, v in UVS]}, {}, left, up),
                 ({}, {"scale": [-1, 1, 1]}, left, up),
                 ({}, {"rotation": [0, 0, 1, 0]}, down, left),
                 ({}, {"rotation": [0, 1, 0, 0]}, right, down),  # its back, where the whole normal is reversed
                 ({"TANGENT": [(0, 0, 1, 1)] * 4}, {}, flat, flat)]
        for (attributes, node, _, _), spot in zip(cases, SPOTS):
            model.place(model.square(lit(normalTexture=bumps, doubleSided=True), **attributes), *spot, **node)
        model.place(model.square(lit(normalTexture=bumps | {"scale": 0})), *SPOTS[8])
        _, picture = self.play(model.json, 1)
        for (*_, top, bottom), spot in zip(cases + [(flat, flat)], SPOTS):
            top, bottom = (srgb([AMBIENT + 2 * reflected(normal, light)] * 3) for normal in (top, bottom))
            self.assert_quarters(picture, *spot, top, top, bottom, bottom)

    def test_metal_roughness_occlusion_and_emission_come_from_their_textures(self):
        model = Model()
        model.light({}, type="directional", intensity=0.5)
        finish = model.texture(model.image([[(0, 153, 255), (0, 255, 255)], [(0, 102, 0), (0, 255, 0)]]))
        metal = lit((0.8, 0.8, 0.8, 1), metallic=1)
        metal["pbrMetallicRoughness"]["metallicRoughnessTexture"] = finish
        quarters = model.texture(model.image(QUARTERS))
        glow = lit((0, 0, 0, 1), metallic=1, emissiveTexture=quarters, emissiveFactor=[0.25, 0.5, 0],
                   extensions={"KHR_materials_emissive_strength": {"emissiveStrength": 2}})
        model.place(model.square(metal), *SPOTS[0])
        model.place(model.square(glow), *SPOTS[1])
        model.place(model.square(lit(occlusionTexture=quarters | {"strength": 0.5}), NORMAL=[(1, 0, 0)] * 4), *SPOTS[2])
        _, picture = self.play(model.json, 1)
        self.assert_quarters(picture, *SPOTS[0], *(
            srgb([0.8 * AMBIENT + 0.5 * reflected((0, 0, 1), (0, 0, 1), 0.8, metallic, roughness)] * 3)
            for metallic, roughness in ((1, 0.6), (1, 1), (0, 0.4), (0, 1))))
        self.assert_quarters(picture, *SPOTS[1], srgb([0.5, 0, 0]), GREEN, (0, 0, 0), (92, 128, 0))
        self.assert_quarters(picture, *SPOTS[2], *(srgb([AMBIENT * share] * 3) for share in (1, 0.5, 0.5, 0.75)))

    def test_alpha_sides_mirrors_and_colours(self):
        model = Model()
        fading = model.texture(model.image([[(*RED, 255), (*RED, 180)], [(*RED, 140), (*RED, 0)]]))
        model.place(model.square(unlit(texture=fading)), *SPOTS[0])
        model.place(model.square(unlit(texture=fading, alphaMode="MASK", alphaCutoff=0.6)), *SPOTS[1])
        for z, color in ((0, (0, 1, 0, 0.5)), (1, (1, 0, 0, 0.5)), (-1, (0, 0, 1, 0.5)), (-2, (0, 0, 0, 1))):
            model.place(model.square(unlit(color, alphaMode="BLEND" if color[3] < 1 else "OPAQUE")), *SPOTS[2], z)
        one_sided = model.square(unlit(), COLOR_0=[(1, 0.5, 1)] * 4)
        model.place(one_sided, *SPOTS[3])
        model.place(one_sided, *SPOTS[4], scale=[-1, 1, 1])
        model.place(one_sided, *SPOTS[5], rotation=[0, 1, 0, 0])
        model.place(one_sided, *SPOTS[6], scale=[1, 1, -1])
        instances = {"TRANSLATION": [(*spot, 0) for spot in SPOTS[7:10]], "SCALE": [(1, 1, 1), (1, -1, 1), (1, 1, -1)],
                     "_COLOR_0": [(1, 0, 0), (0, 1, 1), (1, 1, 1)]}
        model.place(one_sided, 0, 0, extensions={"EXT_mesh_gpu_instancing": {"attributes": model.accessors(instances)}})
        model.animate(0.02, (model.place(one_sided, *SPOTS[10]), "scale", [(1, 1, 1), (-1.4, 1, 1)]))
        _, picture = self.play(model.json, 2)
        pink = srgb([1, 0.5, 1])
        self.assert_quarters(picture, *SPOTS[0], RED, RED, RED, RED)
        self.assert_quarters(picture, *SPOTS[1], RED, RED, BACKGROUND, BACKGROUND)
        for spot, color in zip(SPOTS[2:], ((128, 64, 32), pink, pink, BACKGROUND, BACKGROUND, RED, srgb([0, 0.5, 1]),
                                           BACKGROUND, pink)):
            self.assert_shows(picture, *spot, color)

    def test_the_shader_morphs_and_skins_as_the_library_does(self):
        model = Model()
        model.light({"rotation": turn_to((0.48, 0.64, 0.6))}, type="directional", intensity=3)
        surface = lit(texture=model.texture(model.image(QUARTERS)),
                      normalTexture=model.texture(model.image([[(204, 128, 230), (128, 204, 230)]])))
        # The top corners follow the last joint through five weights. The first target moves only the last corner.
        skinned = {key: [bottom] * 2 + [top] * 2 for key, bottom, top in (
            ("JOINTS_0", (0, 0, 0, 0), (1, 2, 3, 4)), ("WEIGHTS_0", (1, 0, 0, 0), (0.2, 0.2, 0.2, 0.2)),
            ("JOINTS_1", (0, 0, 0, 0), (5, 0, 0, 0)), ("WEIGHTS_1", (0, 0, 0, 0), (0.2, 0, 0, 0)))}
        targets = [{"POSITION": [(0, 0, 0)] * 3 + [(-0.6, 0, 0)]},
                   {"POSITION": [(0, -0.4, 0.5)] * 2 + [(0, 0, 0)] * 2, "NORMAL": [(0.5, 0, 0)] * 4,
                    "TANGENT": [(0, 0.8, -0.5)] * 4}]
        smooth = model.square(surface, targets, TANGENT=[(1, 0, 0, 1)] * 4, **skinned)
        flat = model.square(lit(), [{"POSITION": target["POSITION"]} for target in targets], NORMAL=None, **skinned)
        channels = []
        for mesh, x, whole_scale, own_scale in ((smooth, -2, 1, -1), (smooth, -0.2, -1, 1), (flat, 1.6, 1, 1)):
            tips = [model.add("nodes") for _ in range(5)]
            arm = model.add("nodes", children=tips)
            root = model.add("nodes", children=[arm])
            node = model.place(mesh, 7, 7, skin=model.add("skins", joints=[root] + tips), scale=[own_scale, 2, 1])
            model.add("nodes", children=[root, node], translation=[x, 0, 0], scale=[whole_scale, 1, 1])
            channels += [(arm, "translation", [(0, 0, 0), (0, 2, 0)]), (node, "weights", [(0,), (0,), (1,), (2,)]),
                         (arm, "rotation", [(0, 0, 0, 1), (0, 0.5, 0, math.sqrt(0.75))])]
        model.animate(4 / 60, *channels)
        log, shader = self.play(model.json, 3)
        self.assertEqual([(frame["meshes"], frame["skins"], frame["poses"]) for frame in log],
                         [(2, 2, 3), (0, 0, 3), (0, 0, 3)])
        log, library = self.play(model.json, 3, "--cpu-skinning")
        self.assertEqual([(frame["meshes"], frame["poses"]) for frame in log[1:]], [(3, 0)] * 2)
        # Each is a trapezium from y = -0.9 to 1.5, whose top is 1.3 wide and turned by 30 degrees.
        area = 3 * 2.4 * (1 + 1.3 * math.cos(math.pi / 6)) / 2
        self.assertAlmostEqual(len(shader.drawn()) / UNIT ** 2, area, delta=0.1)
        self.assertLess(sum(distance(a, b) > 3 for a, b in zip(shader.pixels, library.pixels)), 20)

    def test_a_deferred_armature_follows_edits_beside_its_instance(self):
        bones = [{"name": "Top", "head": [0, 0, 0], "tail": [0, 0, 1]}]
        bend = {"name": "Bend", "type": "ARMATURE", "object": "Rig"}
        groups = [{"name": "Top", "weights": [0] * 4 + [1] * 4}]

        def rigged(defers):
            objects = [{"name": "Rig", "data": "Arm"}, cube("A", 0, modifiers=[bend | {"defer_to_renderer": defers}]),
                       {"name": "Copy", "location": [2, 0, 0], "instance_type": "COLLECTION",
                        "instance_collection": "Kit"},
                       {"name": "Eye", "data": "Lens", "location": [1, -8, 0], "rotation_euler": [math.pi / 2, 0, 0]}]
            return scene(objects, meshes=[CUBE | {"vertex_groups": groups}], cameras=[{"name": "Lens"}],
                         armatures=[{"name": "Arm", "bones": bones}], collections=[{"name": "Kit", "objects": ["A"]}])
        deferral = "objects['A'].modifiers['Bend'].defer_to_renderer"
        edits = [{"set": "objects['Rig'].pose.bones['Top'].location[0]", "to": 0.5},
                 {"set": "meshes['Cube'].vertex_groups['Top'].weights[4]", "to": 0}]
        _, expected = self.play(rigged(False), 2, script=[edits])
        script = [[edits[0]], [{"set": deferral, "to": False}], [{"set": deferral, "to": True}], [edits[1]], []]
        log, picture = self.play(rigged(True), 6, script=script)
        self.assertEqual([frame["skins"] for frame in log], [1, 0, 0, 1, 1, 0])
        self.assertEqual([(log[i]["meshes"], log[i]["poses"]) for i in (1, 5)], [(1, 1), (0, 0)], "the instance's mesh")
        self.assertGreater(len(picture.pure(0)), 2000)
        self.assertLess(sum(distance(a, b) > 3 for a, b in zip(picture.pixels, expected.pixels)), 20)

    def test_the_models_cameras_and_lights_are_used(self):
        model = Model({"type": "perspective",
                       "perspective": {"yfov": 2 * math.atan(0.4), "aspectRatio": 1, "znear": 1}})
        model.add("nodes", camera=model.add("cameras", **ORTHOGRAPHIC), translation=[1, 0, 5], scale=[2, 2, 2])
        model.place(model.square(lit()), 0, 0, scale=[5, 3, 1])
        model.light({"translation": [-1, 0, 1]}, type="point", color=[1, 0, 0], intensity=2, range=2)
        model.light({"translation": [1, 0, 2]}, type="spot", color=[0, 1, 0], intensity=8,
                    spot={"innerConeAngle": 0.2, "outerConeAngle": 0.4})
        _, picture = self.play(model.json, 1)
        self.assertEqual(set(picture.drawn()), {(x, y) for x in range(40, 200) for y in range(20, 140)})
        for x in (-1.5, -1, 0, 0.5, 1, 1.6, 1.9):
            point = (x + 0.5 / UNIT, -0.5 / UNIT, 0)
            eye, red, green = ([a - b for a, b in zip(source, point)] for source in ((0, 0, 5), (-1, 0, 1), (1, 0, 2)))
            reach = max(1 - (math.hypot(*red) / 2) ** 4, 0)
            cone = min(max((unit(green)[2] - math.cos(0.4)) / (math.cos(0.2) - math.cos(0.4)), 0), 1) ** 2
            self.assert_shows(picture, *point[:2], srgb(
                [AMBIENT + candela / dot(light, light) * reflected((0, 0, 1), unit(light), view=unit(eye))
                 for light, candela in ((red, 2 * reach), (green, 8 * cone))] + [AMBIENT]))
        _, picture = self.play(model.json, 1, "--camera", 2)
        self.assertEqual(set(picture.drawn()), {(x, y) for x in range(0, 180) for y in range(20, 140)})

    def test_bright_lights_are_exposed_for(self):
        model = Model()
        model.place(model.square(lit((0.5, 0.5, 0.5, 1))), 0, 0)
        model.light({"translation": [0, 0, 4]}, type="point", intensity=50000)
        expected = 0.5 * AMBIENT + math.pi * reflected((0, 0, 1), (0, 0, 1), 0.5)
        self.assert_shows(self.play(model.json, 1)[1], 0, 0, srgb([expected] * 3))

    def test_an_unusable_image_is_named_once_and_is_neutral(self):
        model = Model()
        absent = model.texture(model.add("images", uri="absent.png"))
        webp, spare = ({"EXT_texture_webp": {"source": model.add("images", uri=data_uri(data, "image/webp"))}}
                       for data in (b"RIFF\4\0\0\0WEBP", b"RIFF\6\0\0\0WEBPVP"))
        materials = [lit(), lit(texture=absent, normalTexture=absent, emissiveTexture=absent, emissiveFactor=[1, 1, 1]),
                     lit(texture={"index": model.add("textures", extensions=webp)}, occlusionTexture=absent),
                     unlit(texture={"index": model.add("textures", extensions=spare, source=model.image([[BLUE]]))})]
        for surface, spot in zip(materials, SPOTS):
            model.place(model.square(surface), *spot)
        _, picture = self.play(model.json, 2)
        plain = picture.pixels[30 * WIDTH + 30]
        self.assertGreater(min(plain), 100)
        for spot, color in zip(SPOTS, (plain, plain, plain, BLUE)):
            self.assert_shows(picture, *spot, color)
        warnings = [line for line in self.errors.splitlines() if line.startswith("viewer:")]
        self.assertEqual([sum(words in line for line in warnings) for words in ("absent.png", "image/webp")], [1, 1],
                         warnings)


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

    def test_a_key_goes_through_a_files_cameras(self):
        model = Model()
        model.place(model.square(lit()), 0, 0)
        with self.running(self.write("model.gltf", model.json)) as until:
            for camera in (0, 1):
                xdotool("key", "c")
                until(lambda frame: frame["camera"] == camera)

    def test_the_comparison_measures_both_modes(self):
        done = self.call("--compare", "--frames", 5, "--log")
        self.assertEqual(done.returncode, 0, done.stderr)
        lines = done.stdout.splitlines()
        modes = [json.loads(line)["mode"] for line in lines if line.startswith("{")]
        self.assertEqual(modes[-14:], ["inline"] * 7 + ["threaded"] * 7)
        for mode in ("inline", "threaded"):
            times, = (line.split()[1:] for line in lines if line.startswith(mode))
            self.assertEqual([float(time) > 0 for time in (times[1], times[3], times[5])], [True] * 3)


class Pedestrians(Case):
    """The log has each joint's X axis and place. The taxi stands still, and there is no traffic."""
    DRIVER = (90, 78.4, 1.1)
    ANKLE = 0.28  # on the ground: the pavement's height and the foot's
    JOGGER, STROLLER, DISTANT = 63, 82, 1

    def follow(self, number, frames, *arguments):
        return self.play(None, frames, "--follow", number, "--rate", 100000, *arguments)

    @staticmethod
    def raised(frame):
        return "".join(side for side in "LR" if frame["hand." + side][1][2] > frame["head"][1][2])

    def glance(self, frame):
        """The cosine of the angle between where the head points and the taxi's driver."""
        axis, place = frame["head"]
        return dot(axis, unit([a - b for a, b in zip(self.DRIVER, place)]))

    def test_a_runner_slows_to_a_walk_on_the_pavement_and_no_foot_slides(self):
        log, _ = self.follow(self.JOGGER, 220)
        speeds = [60 * math.dist(a["hips"][1][:2], b["hips"][1][:2]) for a, b in zip(log, log[1:])]
        self.assertAlmostEqual(speeds[0], 2.2 / 0.65, delta=0.02)
        self.assertAlmostEqual(speeds[-1], 1.05 / 0.9, delta=0.02)
        self.assertLess(max(abs(a - b) for a, b in zip(speeds, speeds[1:])), 0.1, "a cross-fade, and no jump")
        for frame in log:
            self.assertTrue(5.4 < max(abs(x % 20 - 10) for x in frame["hips"][1][:2]) < 6.5, frame["hips"])
        # A foot swings round with the body at a corner, so only straight steps count.
        slips = [(speed, math.dist(a[foot][1], b[foot][1])) for speed, a, b in zip(speeds, log, log[1:])
                 for foot in ("foot.L", "foot.R")
                 if a["hips"][0] == b["hips"][0] and max(a[foot][1][2], b[foot][1][2]) < self.ANKLE + 0.0002]
        # In a fade the stride changes by 1.15 m in 36 frames, which drags a foot that is 0.15 strides from the hips.
        for slowest, fastest, most in ((1.16, 1.173, 0.001), (1.173, 3.37, 0.15 * 1.15 / 36), (3.37, 3.4, 0.001)):
            planted = [slip for speed, slip in slips if slowest < speed < fastest]
            self.assertGreater(len(planted), 10, slowest)
            self.assertLess(max(planted), most, slowest)
        self.assertEqual({self.raised(frame) for frame in log}, {"", "L"}, "the taxi is on its left")

    def test_a_walker_waves_with_one_arm_and_watches_the_taxi_until_it_has_passed(self):
        log, _ = self.follow(self.STROLLER, 330, "--threaded")
        self.assertEqual([hands for hands, _ in itertools.groupby(map(self.raised, log))], ["", "R", ""])
        waving = [frame for frame in log if self.raised(frame)]
        for joint, least in (("hand.R", 0.1), ("foot.L", 0.08), ("hand.L", 0.03)):
            heights = [frame[joint][1][2] for frame in waving[20:-20]]
            self.assertGreater(max(heights) - min(heights), least, f"{joint} moves meanwhile")
        ahead = [frame for frame in log[35:] if frame["head"][1][0] < self.DRIVER[0] - 0.2]
        self.assertGreater(len(ahead), 100)
        self.assertGreater(min(map(self.glance, ahead)), 0.9999)
        self.assertAlmostEqual(min(dot(frame["head"][0], frame["hips"][0]) for frame in log), 0, delta=0.02,
                               msg="the head turns by a right angle at most")
        for frame in (log[0], log[-1]):
            self.assertGreater(dot(frame["head"][0], frame["hips"][0]), 0.999, "it looks ahead")
        self.assertLess(max(math.dist(a["head"][0], b["head"][0]) for a, b in zip(log, log[1:])), 0.07, "no jerk")

    def test_the_wave_is_drawn(self):
        """The pedestrian is in the middle of the picture. Only a raised arm shows skin above its shoulders."""
        def skin(frames):
            pixels = self.follow(self.STROLLER, frames)[1].where(lambda r, g, b: r > g + 20 > b + 40 and b > 80)
            return [(x, y) for x, y in pixels if -15 < x - WIDTH / 2 < -5 and -32 < y - HEIGHT / 2 < -21]
        self.assertEqual(skin(1), [])
        self.assertGreater(len(skin(45)), 3)

    def test_a_distant_one_moves_in_every_frame_and_takes_twelve_poses_a_second(self):
        log = self.follow(self.DISTANT, 66)[0][5:]
        pairs = list(zip(log, log[1:]))
        self.assertEqual(sum(a["hips"][1][:2] != b["hips"][1][:2] for a, b in pairs), 60)
        self.assertEqual(sum(a["hand.L"][1][2] != b["hand.L"][1][2] for a, b in pairs), 12)
        self.assertEqual({self.raised(frame) for frame in log}, {""})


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
