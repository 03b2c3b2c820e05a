"""Runs in Blender, from exporter.sh: compares exports with Blender's own results, and checks what they list as lost."""

import gzip
import json
import math
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bpy

SOURCE = Path(__file__).resolve().parents[2] / "lib" / "blender"
sys.dont_write_bytecode = True


def add_object(name, data=None, collection=None):
    made = bpy.data.objects.new(name, data)
    (collection or bpy.context.scene.collection).objects.link(made)
    return made


def add_collection(name, parent=None):
    made = bpy.data.collections.new(name)
    (parent or bpy.context.scene.collection).children.link(made)
    return made


def square(name):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [], [(0, 1, 2), (0, 2, 3)])
    return mesh


def drive(owner, index, expression, source=None, data_path=""):
    curve = owner.driver_add("location", index)
    curve.driver.expression = expression
    if source is not None:
        variable = curve.driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = "v", source, data_path
    return curve


def flat(rows):
    return [value for row in rows for value in row]


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.folder = Path(tempfile.mkdtemp())
        self.out = self.folder / "out.json"

    def export(self):
        from io_scene_depsgraph.output import export_scene
        return export_scene(bpy.context, str(self.out))

    def program(self, *words, status=0):
        done = subprocess.run([os.environ["DEPSGRAPH"], *words], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def dumps(self, *words):
        return [json.loads(line) for line in self.program("run", self.out, "--dump", *words).stdout.splitlines()]

    def save(self, name, **options):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / name), copy=True, **options)
        return self.folder / name

    def assert_close(self, got, expected):
        self.assertEqual(len(got), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(got, expected)), 1e-4, (got, expected))


class AddOn(Case):
    """Runs first, so that the other cases use the installed copy."""

    def test_installs_from_an_archive_and_exports(self):
        archive = shutil.make_archive(str(self.folder / "add-on"), "zip", SOURCE, "io_scene_depsgraph")
        bpy.ops.preferences.addon_install(filepath=archive)
        bpy.ops.preferences.addon_enable(module="io_scene_depsgraph")
        module = sys.modules["io_scene_depsgraph"]
        self.assertTrue(module.__file__.startswith(os.environ["BLENDER_USER_SCRIPTS"]))
        self.assertIn(module.draw_menu_entry, bpy.types.TOPBAR_MT_file_export.draw._draw_funcs)

        bpy.context.view_layer.objects.active = add_object("Tile", square("Tile"))
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.subdivide()
        self.assertEqual(bpy.ops.export_scene.depsgraph(filepath=str(self.out)), {"FINISHED"})
        self.assertEqual(len(self.dumps()[0]["objects"]["Tile"]["mesh"]["faces"]), 8)
        with self.assertRaisesRegex(RuntimeError, "No such file"):
            bpy.ops.export_scene.depsgraph(filepath=str(self.folder / "absent" / "out.json"))

        bpy.ops.preferences.addon_disable(module="io_scene_depsgraph")
        self.assertNotIn(module.draw_menu_entry, bpy.types.TOPBAR_MT_file_export.draw._draw_funcs)


class Carried(Case):
    def test_floats_keep_their_bits(self):
        rolls = random.Random(1)
        values = [x for x in struct.unpack("1200f", rolls.randbytes(4800)) if math.isfinite(x)][:996]
        values += [-0.0, 1e-45, 3.4028234663852886e38]
        mesh = bpy.data.meshes.new("Cloud")
        mesh.vertices.add(333)
        mesh.vertices.foreach_set("co", values)
        add_object("Cloud", mesh).location = (0.1, -0.0, 0)
        self.assertEqual(self.export(), [])
        self.assertIn('"location":[0.1,-0.0,0.0]', self.out.read_text())
        written = flat(json.loads(self.out.read_text())["meshes"][0]["positions"])
        self.assertEqual(struct.pack("999f", *written), struct.pack("999f", *values))
        self.program("run", self.out)

    def test_surfaces(self):
        mesh = square("Tile")
        mesh.uv_layers.new().data.foreach_set("uv", [x / 16 for x in range(12)])
        for name in "Red", "Plain":
            mesh.materials.append(bpy.data.materials.new(name))
        mesh.materials["Red"].diffuse_color = (1, 0, 0, 0.5)
        mesh.polygons[1].material_index = mesh.polygons[0].use_smooth = True
        slot = add_object("Tile", mesh).material_slots[1]
        slot.link, slot.material = "OBJECT", bpy.data.materials.new("Default")
        slot.material.use_nodes = True
        self.assertEqual(self.export(), [])
        scene = json.loads(self.out.read_text())
        self.assertEqual([scene["meshes"][0][key] for key in ("uvs", "material_indices", "smooth", "materials")],
                         [[[x / 16, (x + 1) / 16] for x in range(0, 12, 2)], [0, 1], [True, False], ["Red", "Plain"]])
        self.assertEqual(scene["objects"][0]["material_slots"], [None, "Default"])
        red = self.dumps()[0]["materials"]["Red"]
        self.assertEqual((red["Base Color"], red["Alpha"]), ([1, 0, 0, 1], 0.5))

    def test_bones_keep_their_rest_matrices(self):
        bpy.context.view_layer.objects.active = rig = add_object("Same", bpy.data.armatures.new("Same"))
        add_object("Tile", square("Same"))
        bpy.ops.object.mode_set(mode="EDIT")
        for index, tail in enumerate([(0, 1, 0), (0, -1, 0), (1e-3, -1, 0), (0.02, -1, 0.01), (0, 0, -1), (1, 2, 3)]):
            bone = rig.data.edit_bones.new(f"it's \"{index}\"\\")
            bone.tail, bone.roll, bone.parent = tail, index - 2.5, rig.data.edit_bones[0] if index else None
        bpy.ops.object.mode_set(mode="OBJECT")
        drive(rig.pose.bones[5], 0, "frame")
        self.assertEqual(self.export(), ["armatures['Same (armature)']: its name 'Same', which something else has"])
        bones = self.dumps()[0]["objects"]["Same"]["bones"]
        for bone in rig.pose.bones:
            self.assert_close(flat(bones[bone.name]["matrix"]), flat(bone.matrix))

    def test_every_sort_of_handle_and_drivers_with_keys(self):
        for sort in "AUTO", "VECTOR", "ALIGNED", "AUTO_CLAMPED":
            owner = add_object(sort)
            for frame, owner.location.x in (1, 0), (4, 3), (6, 3.5), (12, -2):
                owner.keyframe_insert("location", index=0, frame=frame)
            curve = owner.animation_data.action.fcurves[0]
            curve.keyframe_points[1].handle_left_type = curve.keyframe_points[2].handle_right_type = sort
            curve.update()
        follower = add_object("Follower")
        drivers = [drive(follower, axis, "2 * v", owner, "location.x") for axis in range(3)]
        for curve in drivers[1:]:
            for value, result in (0, 1), (3, 2), (5, -1):
                curve.keyframe_points.insert(value, result)
        drivers[2].modifiers[0].use_additive = True
        self.assertEqual(self.export(), [])
        for frame, dump in enumerate(self.dumps("--frames", "12"), 1):
            bpy.context.scene.frame_set(frame)
            for owner in bpy.data.objects:
                self.assert_close(flat(dump["objects"][owner.name]["matrix_world"]), flat(owner.matrix_world))

    def test_links_pass_through_reroutes_and_muted_nodes(self):
        owner = add_object("Tile", square("Tile"))
        tree = owner.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new("G", "GeometryNodeTree")
        tree.inputs.new("NodeSocketGeometry", "Geometry")
        tree.outputs.new("NodeSocketGeometry", "Geometry")
        chain = [tree.nodes.new(type_) for type_ in ("NodeGroupInput", "NodeReroute", "GeometryNodeTransform",
                                                     "GeometryNodeExtrudeMesh", "NodeReroute", "NodeGroupOutput")]
        for before, after in zip(chain, chain[1:]):
            tree.links.new(before.outputs[0], after.inputs[0])
        tree.nodes.new("NodeFrame")
        chain[2].inputs["Translation"].default_value, chain[3].mute = (1, 2, 3), True
        tree.links.new(tree.nodes.new("ShaderNodeValue").outputs[0], chain[2].inputs["Scale"]).is_muted = True
        self.assertEqual(self.export(), [])
        expected = owner.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
        self.assert_close(flat(self.dumps()[0]["objects"]["Tile"]["mesh"]["positions"]), flat(v.co for v in expected))

    def test_shows_what_the_view_layer_shows(self):
        outer, excluded, hidden = (add_collection(name) for name in ("Outer", "Excluded", "Hidden"))
        inner, elsewhere = add_collection("Inner", outer), bpy.data.collections.new("Elsewhere")
        for collection in outer, inner, excluded, hidden, elsewhere:
            add_object(f"In {collection.name}", collection=collection)
        hidden.hide_viewport = True
        hidden.objects.link(add_object("Also at the root"))
        for collection in excluded, elsewhere:
            user = add_object(f"Uses {collection.name}")
            user.instance_type, user.instance_collection = "COLLECTION", collection
        add_object("Child").parent = bpy.data.objects.new("In no scene", None)
        add_object("Eye").hide_set(True)
        layers = bpy.context.view_layer.layer_collection.children
        layers["Excluded"].exclude = layers["Outer"].children["Inner"].hide_viewport = True
        self.assertEqual(self.export(), [])
        shown = self.dumps()[0]["objects"]
        self.assertEqual(set(shown), {member.name for member in bpy.data.objects if member.visible_get()})
        for name in "Excluded", "Elsewhere":
            self.assertEqual([item["object"] for item in shown[f"Uses {name}"]["instances"]], [f"In {name}"])

    def test_linked_names_that_clash(self):
        add_object("Car").location.x = 5
        library = self.save("cars.blend")
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(str(library), link=True) as (_, linked):
            linked.objects = ["Car"]
        add_object("Car").parent = linked.objects[0]
        bpy.context.scene.collection.objects.link(linked.objects[0])
        self.assertEqual(self.export(), ["objects['Car [cars.blend]']: its name 'Car', which something else has"])
        self.assertEqual({name: item["matrix_world"][0][3] for name, item in self.dumps()[0]["objects"].items()},
                         {"Car": 5, "Car [cars.blend]": 5})


class NotCarried(Case):
    def test_each_loss_is_named(self):
        lamp = add_object("Lamp", bpy.data.lights.new("Lamp", "POINT"))
        lamp["note"] = "text"
        lamp.constraints.new("PIVOT")
        lamp.keyframe_insert("color", index=1)
        lamp.animation_data.nla_tracks.new().name = "Walk"
        drive(lamp, 0, "noise.random()")
        drive(lamp, 1, "frame % 2")
        drive(lamp, 2, "v", lamp, "pass_index")
        tile = add_object("Tile", square("Tile"))
        tile["steps"], tile["share"] = 1, 0.5
        tile.id_properties_ui("share").update(min=0, max=1)
        for key in "steps", "share":
            tile.driver_add(f'["{key}"]').driver.expression = "frame / 2"
        for name in "Arm.L", "Arm.R":
            tile.vertex_groups.new(name=name)
        tile.data.attributes.new("Wear", "FLOAT", "POINT")
        tile.modifiers.new("Bevel", "BEVEL")
        tile.modifiers.new("Skin", "SKIN")
        tile.modifiers.new("Mirror", "MIRROR").use_mirror_u = True
        tile.modifiers.new("Cut", "TRIANGULATE").quad_method = "BEAUTY"
        tile.keyframe_insert("scale", index=0)
        tile.animation_data.action.fcurves[0].keyframe_points[0].interpolation = "BOUNCE"
        tile.animation_data.action.fcurves[0].modifiers.new("NOISE")
        paint = bpy.data.materials.new("Paint")
        paint.use_nodes = paint.use_fake_user = True
        surface = paint.node_tree.nodes["Principled BSDF"].inputs
        surface["Specular"].default_value = 0.25
        paint.node_tree.links.new(paint.node_tree.nodes.new("ShaderNodeTexNoise").outputs[0], surface["Metallic"])
        paint.node_tree.links.new(paint.node_tree.nodes.new("ShaderNodeValue").outputs[0], surface["Sheen"])
        muted = paint.node_tree.nodes.new("ShaderNodeMath")
        muted.mute = True
        paint.node_tree.links.new(muted.outputs[0], surface["Alpha"])
        blocks = set(bpy.data.user_map())
        self.assertEqual(self.export(), EXPECTED_LOSSES.splitlines())
        self.assertEqual(set(bpy.data.user_map()), blocks)
        self.assertEqual(set(self.dumps()[0]["objects"]), {"Lamp", "Tile"})


EXPECTED_LOSSES = """\
animation["objects['Tile'].scale[0]"]: a modifier of type NOISE
animation["objects['Tile'].scale[0]"]: interpolation = 'BOUNCE', which becomes 'BEZIER'
materials['Paint'].node_tree.nodes['Math']: the value of 'Value' while the node is muted
materials['Paint'].node_tree.nodes['Noise Texture']: a node of type ShaderNodeTexNoise
materials['Paint'].node_tree.nodes['Principled BSDF'].inputs['Sheen']: the link from 'Value' of 'Value'
materials['Paint'].node_tree.nodes['Principled BSDF'].inputs['Specular']: default_value = 0.25
meshes['Tile']: the attribute 'Wear'
objects['Lamp'].constraints['Pivot']: a constraint of type PIVOT
objects['Lamp'].location[0]: its driver, since its expression 'noise.random()' needs Python, for this call of \
noise.random
objects['Lamp'].location[1]: its driver, since its expression 'frame % 2' needs Python, for Python's Mod
objects['Lamp'].location[2]: its driver, since its variable 'v' reads pass_index of 'Lamp'
objects['Lamp']: an object of type LIGHT, which becomes an empty
objects['Lamp']: the NLA track 'Walk'
objects['Lamp']: the curve on color[1]
objects['Lamp']: the custom property 'note'
objects['Tile'].modifiers['Bevel']: a modifier of type BEVEL
objects['Tile'].modifiers['Cut']: quad_method = 'BEAUTY', which becomes 'SHORTEST_DIAGONAL'
objects['Tile'].modifiers['Mirror']: use_mirror_u = True
objects['Tile'].modifiers['Mirror']: use_mirror_vertex_groups: the copy keeps its groups, and gets none of the other \
side
objects['Tile'].modifiers['Skin']: a modifier of type SKIN
objects['Tile']['share']: being kept within 0 to 1
objects['Tile']['steps']: being a whole number
"""


class Program(Case):
    def blender(self, *words):
        return subprocess.run(["blender", "-b", "--factory-startup", "-noaudio", *words], capture_output=True,
                              text=True)

    def test_a_files_scripts_do_not_run(self):
        markers = [self.folder / "script ran", self.folder / "driver ran"]
        text = bpy.data.texts.new("start.py")
        text.write(f"open({str(markers[0])!r}, 'w').close()")
        text.use_module = True
        drive(add_object("Car"), 0, f"open({str(markers[1])!r}, 'w').write('.')")
        blend = self.save("-scripts.blend", compress=True)
        before = set(Path(os.environ["TMPDIR"]).iterdir())
        done = self.program("run", "./-scripts.blend", "--dump")
        self.assertEqual(list(json.loads(done.stdout)["objects"]), ["Car"])
        self.assertRegex(done.stderr, r"not carried: objects\['Car'\].location\[0\]: its driver.*needs Python")
        self.assertEqual([marker.exists() for marker in markers], [False, False])
        self.assertEqual(set(Path(os.environ["TMPDIR"]).iterdir()), before)
        # They do run when they are allowed to.
        self.blender("--enable-autoexec", blend, "-P", SOURCE / "export_depsgraph.py", "--", self.out)
        self.assertEqual([marker.exists() for marker in markers], [True, True])

    def test_compressed_and_damaged_files(self):
        add_object("Car")
        whole = self.save("plain.blend").read_bytes()
        (self.folder / "old").write_bytes(gzip.compress(whole, 1))
        self.assertIn('"Car"', self.program("run", "old", "--dump").stdout)
        (self.folder / "cut.blend").write_bytes(whole[:len(whole) // 2])
        done = self.program("run", "cut.blend", "--dump", status=1)
        self.assertIn("cut.blend: Blender could not export it", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_a_failed_export_changes_nothing(self):
        blend = self.save("plain.blend")
        whole = blend.read_bytes()
        done = self.blender(blend, "-P", SOURCE / "export_depsgraph.py", "--", blend)
        self.assertEqual((done.returncode, blend.read_bytes() == whole), (1, True))
        self.assertIn("this is the Blender file itself", done.stderr)

        from io_scene_depsgraph.output import write_atomically
        self.out.write_text("earlier")
        with self.assertRaises(ValueError):
            write_atomically(str(self.out), {"depsgraph": 1, "objects": [math.nan]})
        self.assertEqual(self.out.read_text(), "earlier")
        self.assertEqual(set(self.folder.iterdir()), {blend, self.out})


if not unittest.main(argv=["exporter_test"], exit=False).result.wasSuccessful():
    sys.exit(1)
