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
import unittest
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from exporter_case import (BLENDER, SOURCE, VERSION, Case, action_curves, add_chain, add_collection,  # noqa: E402
                           add_material, add_nodes_modifier, add_object, add_port, drive, evaluated, flat, square)


def blender(*words):
    return subprocess.run([BLENDER, "-b", "--factory-startup", "-noaudio", *words], capture_output=True, text=True)


class AddOn(Case):
    def install(self, archive):
        """As an extension where Blender has those. Gives the name of the module."""
        if VERSION < (4, 2):
            bpy.ops.preferences.addon_install(filepath=archive)
            return "io_scene_depsgraph"
        done = blender("--command", "extension", "validate", archive)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        # Blender's installer only unpacks it, but needs a Python program that not every build can run.
        shutil.unpack_archive(archive, self.folder / "extensions")
        bpy.context.preferences.extensions.repos.new(module="tests", custom_directory=str(self.folder / "extensions"))
        return "bl_ext.tests.io_scene_depsgraph"

    def test_installs_from_an_archive_and_exports(self):
        # Blender must import the installed copy, and not the source.
        sys.path.remove(str(SOURCE))
        self.addCleanup(sys.path.insert, 0, str(SOURCE))
        for name in [name for name in sys.modules if name.startswith("io_scene_depsgraph")]:
            del sys.modules[name]
        name = self.install(shutil.make_archive(str(self.folder / "add-on"), "zip", SOURCE, "io_scene_depsgraph"))
        bpy.ops.preferences.addon_enable(module=name)
        module = sys.modules[name]
        self.assertTrue(module.__file__.startswith(os.environ["TMPDIR"]))
        self.assertIn(module.draw_menu_entry, bpy.types.TOPBAR_MT_file_export.draw._draw_funcs)

        bpy.context.view_layer.objects.active = add_object("Tile", square("Tile"))
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="SELECT")
        bpy.ops.mesh.subdivide()
        self.assertEqual(bpy.ops.export_scene.depsgraph(filepath=str(self.out)), {"FINISHED"})
        self.assertEqual(len(self.dumps()[0]["objects"]["Tile"]["mesh"]["faces"]), 8)
        with self.assertRaisesRegex(RuntimeError, "No such file"):
            bpy.ops.export_scene.depsgraph(filepath=str(self.folder / "absent" / "out.json"))

        bpy.ops.preferences.addon_disable(module=name)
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
        if VERSION < (5, 0):
            mesh.materials["Red"].diffuse_color = (1, 0, 0, 0.5)
        else:
            surface = mesh.materials["Red"].node_tree.nodes["Principled BSDF"].inputs
            surface["Base Color"].default_value, surface["Alpha"].default_value = (1, 0, 0, 1), 0.5
        mesh.polygons[1].material_index = mesh.polygons[0].use_smooth = True
        slot = add_object("Tile", mesh).material_slots[1]
        slot.link, slot.material = "OBJECT", add_material("Default")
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
        self.assertEqual(self.export(), [])
        bones = self.dumps()[0]["objects"]["Same"]["bones"]
        for bone in rig.pose.bones:
            self.assert_close(flat(bones[bone.name]["matrix"]), flat(bone.matrix))

    def test_every_sort_of_handle_and_drivers_with_keys(self):
        for sort in "AUTO", "VECTOR", "ALIGNED", "AUTO_CLAMPED":
            owner = add_object(sort)
            for frame, owner.location.x in (1, 0), (4, 3), (6, 3.5), (12, -2):
                owner.keyframe_insert("location", index=0, frame=frame)
            curve = action_curves(owner)[0]
            curve.keyframe_points[1].handle_left_type = curve.keyframe_points[2].handle_right_type = sort
            curve.update()
        follower = add_object("Follower")
        drivers = [drive(follower, axis, "2 * v", owner, "location.x") for axis in range(3)]
        for curve in drivers[1:]:
            for value, result in (0, 1), (3, 2), (5, -1):
                curve.keyframe_points.insert(value, result)
        (drivers[2].modifiers or [drivers[2].modifiers.new("GENERATOR")])[0].use_additive = True
        self.assertEqual(self.export(), [])
        for frame, dump in enumerate(self.dumps("--frames", "12"), 1):
            bpy.context.scene.frame_set(frame)
            for owner in bpy.data.objects:
                self.assert_close(flat(dump["objects"][owner.name]["matrix_world"]), flat(owner.matrix_world))

    def test_links_pass_through_reroutes_and_muted_nodes(self):
        owner = add_object("Tile", square("Tile"))
        tree = add_nodes_modifier(owner)
        chain = add_chain(tree, "NodeReroute", "GeometryNodeTransform", "GeometryNodeExtrudeMesh", "NodeReroute")
        tree.nodes.new("NodeFrame")
        chain[2].inputs["Translation"].default_value, chain[3].mute = (1, 2, 3), True
        tree.links.new(tree.nodes.new("ShaderNodeValue").outputs[0], chain[2].inputs["Scale"]).is_muted = True
        self.assertEqual(self.export(), [])
        expected = evaluated(owner).data.vertices
        self.assert_close(flat(self.dumps()[0]["objects"]["Tile"]["mesh"]["positions"]), flat(v.co for v in expected))

    def assert_plays_as_blender(self, owner, frames):
        for frame, dump in enumerate(self.dumps("--frames", str(frames)), 1):
            bpy.context.scene.frame_set(frame)
            self.assert_close(flat(dump["objects"][owner.name]["mesh"]["positions"]),
                              flat(vertex.co for vertex in evaluated(owner).data.vertices))

    def test_a_modifiers_inputs_with_curves_and_drivers(self):
        owner = add_object("Tile", square("Tile"))
        tree = add_nodes_modifier(owner)
        start, transform, _ = add_chain(tree, "GeometryNodeTransform")
        paths = {}
        for name, type_ in ("Translation", "Vector"), ("Rotation", "Vector" if VERSION < (4, 1) else "Rotation"), (
                "Scale", "Float"):
            key = add_port(tree, "inputs", type_, name).identifier
            tree.links.new(start.outputs[name], transform.inputs[name])
            paths[name] = 'modifiers["Nodes"]' + (f'["{key}"]' if VERSION < (5, 2)
                                                  else f".properties.inputs.{key}.value")
        for name, index in ("Rotation", 2), ("Scale", 0):
            curve = action_curves(owner).new(paths[name], index=index)
            for frame, value in (1, 0.5), (4, 2):
                curve.keyframe_points.insert(frame, value)
        driver = owner.driver_add(paths["Translation"], 1).driver
        driver.expression, variable = "2 * var", driver.variables.new()
        variable.targets[0].id, variable.targets[0].data_path = owner, paths["Rotation"] + "[2]"
        self.assertEqual(self.export(), [])
        self.assert_plays_as_blender(owner, 4)

    def test_renamed_sockets_and_joins(self):
        owner, parts = add_object("Tile", square("Tile")), add_collection("Parts")
        add_object("Part", square("Part"), parts).location = (0.25, 0.5, 2)
        tree = add_nodes_modifier(owner)
        _, move, join, _ = add_chain(tree, "GeometryNodeSetPosition", "GeometryNodeJoinGeometry")
        info, realize, near, ramp = (tree.nodes.new(type_) for type_ in (
            "GeometryNodeCollectionInfo", "GeometryNodeRealizeInstances", "GeometryNodeProximity",
            "ShaderNodeValToRGB"))
        info.inputs[0].default_value, ramp.color_ramp.elements[0].color = parts, (1, 2, 3, 1)
        for origin, end in ((info.outputs[0], realize.inputs[0]), (realize.outputs[0], near.inputs[0]),
                            (near.outputs["Distance"], ramp.inputs[0]), (ramp.outputs[0], move.inputs["Offset"]),
                            (realize.outputs[0], join.inputs[0])):
            tree.links.new(origin, end)
        self.assertEqual(self.export(), [])
        self.assert_plays_as_blender(owner, 1)

    @unittest.skipIf(VERSION < (4, 4), "actions have no slots")
    def test_each_object_plays_its_own_slot(self):
        action = bpy.data.actions.new("Both")
        for name, value in ("A", 2), ("B", 3), ("No slot", None):
            data = add_object(name).animation_data_create()
            data.action = action
            data.action_slot = value and action.slots.new("OBJECT", name)
            if value:
                action_curves(data.id_data).new("location").keyframe_points.insert(1, value)
        self.assertEqual(self.export(), [])
        self.assertEqual({name: item["matrix_world"][0][3] for name, item in self.dumps()[0]["objects"].items()},
                         {"A": 2, "B": 3, "No slot": 0})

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
    def has_blenders_matrix(self, name, item):
        pairs = zip(flat(item["matrix_world"]), flat(evaluated(bpy.data.objects[name]).matrix_world))
        return max(abs(a - b) for a, b in pairs) < 1e-4

    def test_each_loss_is_named(self):
        lamp = add_object("Lamp", bpy.data.speakers.new("Lamp"))
        lamp["note"] = lamp
        lamp.constraints.new("TRANSFORM_CACHE")
        lamp.keyframe_insert("color", index=1)
        drive(lamp, 0, "noise.random()")
        drive(lamp, 1, "frame @ 2")
        drive(lamp, 2, "v", lamp, "pass_index")
        tile = add_object("Tile", square("Tile"))
        tile.data.attributes.new("Wear", "STRING", "POINT")
        tile.modifiers.new("Bevel", "BEVEL")
        tile.modifiers.new("Skin", "SKIN")
        tile.modifiers.new("Row", "ARRAY").fit_type = "FIT_CURVE"
        tile.modifiers.new("Cut", "TRIANGULATE").min_vertices = 5
        tile.keyframe_insert("scale", index=0)
        action_curves(tile)[0].modifiers.new("NOISE")
        paint = add_material("Paint")
        surface = paint.node_tree.nodes["Principled BSDF"].inputs
        surface["IOR"].default_value = 1.25
        paint.node_tree.links.new(paint.node_tree.nodes.new("ShaderNodeTexNoise").outputs[0], surface["Metallic"])
        paint.node_tree.links.new(paint.node_tree.nodes.new("ShaderNodeValue").outputs[0], surface["Anisotropic"])
        muted = paint.node_tree.nodes.new("ShaderNodeMath")
        muted.mute = True
        paint.node_tree.links.new(muted.outputs[0], surface["Alpha"])
        blocks = set(bpy.data.user_map())
        self.assertEqual(self.export(), EXPECTED_LOSSES.splitlines())
        self.assertEqual(set(bpy.data.user_map()), blocks)
        self.assertEqual(set(self.dumps()[0]["objects"]), {"Lamp", "Tile"})

    def test_what_changes_no_result_is_left_out(self):
        tile = add_object("Tile", square("Tile"))
        tile.modifiers.new("Mirror", "MIRROR").use_clip = True
        tile.modifiers.new("Push", "DISPLACE").texture_coords = "GLOBAL"
        tile.modifiers.new("Bevel", "BEVEL").show_viewport = False
        tile.constraints.new("TRANSFORM_CACHE").mute = True
        tree = add_nodes_modifier(tile)
        tree.links.new(add_chain(tree)[0].outputs[0], tree.nodes.new("GeometryNodeExtrudeMesh").inputs[0])
        tile.keyframe_insert("hide_render")
        action_curves(tile).new('pose.bones["Gone"].location').keyframe_points.insert(1, 1)
        drive(tile, 0, "frame @ 2").mute = True
        stash = tile.animation_data.nla_tracks.new()
        stash.strips.new("Idle", 1, tile.animation_data.action)
        stash.mute = True
        tile.animation_data.nla_tracks.new()
        add_material("Paint").node_tree.nodes["Principled BSDF"].inputs["Subsurface Radius"].default_value = (2, 2, 2)
        bpy.context.scene["exporter settings"] = {"format": "GLB"}
        self.assertEqual(self.export(), [])

    def test_physics_is_named_where_it_moves_something(self):
        for index, name in enumerate(("Falling", "Passive", "Kinematic")):
            bpy.context.view_layer.objects.active = owner = add_object(name, square(name))
            bpy.ops.rigidbody.object_add(type="PASSIVE" if name == "Passive" else "ACTIVE")
            owner.rigid_body.kinematic = name == "Kinematic"
            for frame, owner.location.x in (1, 9 * index), (4, 9 * index + 1):
                owner.keyframe_insert("location", index=0, frame=frame)
            owner.modifiers.new("Obstacle", "COLLISION")
        self.assertEqual(self.export(), ["objects['Falling']: being moved as a rigid body"])
        for frame in range(1, 5):
            bpy.context.scene.frame_set(frame)
        for name, item in self.dumps("--frames", "4")[3]["objects"].items():
            self.assertEqual(self.has_blenders_matrix(name, item), name != "Falling", name)

    def test_geometry_passes_a_node_that_is_lost(self):
        add_chain(add_nodes_modifier(add_object("Tile", square("Tile"))), "GeometryNodeConvexHull")
        self.assertEqual(self.export(),
                         ["node_groups['G'].nodes['Convex Hull']: a node of type GeometryNodeConvexHull"])
        self.assertEqual(self.dumps()[0]["objects"]["Tile"]["mesh"]["faces"], [[0, 1, 2], [0, 2, 3]])

    @unittest.skipIf(VERSION < (5, 2), "the node is newer")
    def test_a_node_of_a_lacking_data_type_is_one_loss(self):
        tree = add_nodes_modifier(add_object("Tile", square("Tile")))
        move, hashed = add_chain(tree, "GeometryNodeSetPosition")[1], tree.nodes.new("FunctionNodeHashValue")
        hashed.data_type = "MATRIX"
        tree.links.new(hashed.outputs[0], move.inputs["Offset"])
        self.assertEqual(self.export(), [
            "node_groups['G'].nodes['Hash Value']: a node of type FunctionNodeHashValue with data_type = 'MATRIX'"])

    def assert_plays_with_no_loss(self):
        self.assertEqual(self.export(), [])
        for name, item in self.dumps()[0]["objects"].items():
            self.assertTrue(self.has_blenders_matrix(name, item), name)

    def test_rotations_are_limited_and_copied_as_in_this_blender(self):
        for is_legacy in False, True:
            owner = add_object("Limited")
            owner.rotation_euler.z, limit = 3, owner.constraints.new("LIMIT_ROTATION")
            limit.use_limit_z, limit.min_z, limit.max_z = True, -3, -1
            if VERSION >= (4, 2):
                limit.use_legacy_behavior = is_legacy
        owner, target = add_object("Copier"), add_object("Target")
        owner.rotation_euler, target.rotation_euler = (2, 0, 2), (-2.5, 0.5, -2.5)
        copy = owner.constraints.new("COPY_ROTATION")
        copy.target, copy.use_y = target, False
        self.assert_plays_with_no_loss()

    def test_invalid_constraints_are_skipped(self):
        owner = add_object("Spaceless")
        limit = owner.constraints.new("LIMIT_LOCATION")
        limit.use_min_x, limit.min_x, limit.owner_space = True, 2, "CUSTOM"
        owner = add_object("Selfish")
        owner.location.x, copy = 1, owner.constraints.new("COPY_LOCATION")
        copy.target, copy.use_offset = owner, True
        self.assertFalse(limit.is_valid or copy.is_valid)
        self.assert_plays_with_no_loss()

    @unittest.skipIf(VERSION < (5, 2), "these settings are newer")
    def test_new_settings_are_named(self):
        add_object("Lamp", bpy.data.lights.new("Lamp", "POINT")).data.use_temperature = True
        tree = add_nodes_modifier(add_object("Tile", square("Tile")))
        add_chain(tree, "GeometryNodeTransform")
        add_port(tree, "inputs", "Int", "When").default_input = "SCENE_FRAME"
        self.assertEqual([line.partition(": ")[2] for line in self.export()],
                         ["use_temperature = True", "default_input = 'SCENE_FRAME', which becomes 'VALUE'"])


EXPECTED_LOSSES = """\
animation["objects['Tile'].scale[0]"]: a modifier of type NOISE
materials['Paint'].node_tree.nodes['Math']: the value of 'Value' while the node is muted
materials['Paint'].node_tree.nodes['Noise Texture']: a node of type ShaderNodeTexNoise
materials['Paint'].node_tree.nodes['Principled BSDF'].inputs['Anisotropic']: the link from 'Value' of 'Value'
materials['Paint'].node_tree.nodes['Principled BSDF'].inputs['IOR']: default_value = 1.25
meshes['Tile']: the attribute 'Wear', of type STRING
objects['Lamp'].constraints['Transform Cache']: a constraint of type TRANSFORM_CACHE
objects['Lamp'].location[0]: its driver, since its expression 'noise.random()' needs Python, for this call of \
noise.random
objects['Lamp'].location[1]: its driver, since its expression 'frame @ 2' needs Python, for Python's MatMult
objects['Lamp'].location[2]: its driver, since its variable 'v' reads pass_index of 'Lamp'
objects['Lamp']: an object of type SPEAKER, which becomes an empty
objects['Lamp']: the curve on color[1]
objects['Lamp']: the custom property 'note'
objects['Tile'].modifiers['Bevel']: a modifier of type BEVEL
objects['Tile'].modifiers['Cut']: min_vertices = 5
objects['Tile'].modifiers['Row']: fit_type = 'FIT_CURVE', which becomes 'FIXED_COUNT'
objects['Tile'].modifiers['Skin']: a modifier of type SKIN
"""


class Program(Case):
    def test_the_default_scene_plays(self):
        bpy.ops.wm.read_homefile()
        done = self.program("run", self.save("cube.blend"), "--dump")
        objects = json.loads(done.stdout)["objects"]
        self.assertEqual((set(objects), len(objects["Cube"]["mesh"]["faces"])), ({"Camera", "Cube", "Light"}, 6))
        self.assertEqual(done.stderr, "")

    def test_a_newer_file_is_named_as_such(self):
        header = b"BLENDER17-01v0907" + bytes(15)
        zstd = b"\x28\xb5\x2f\xfd\x20\x20\x01\x01\x00" + header  # a frame of one raw block
        for content in header, gzip.compress(header), zstd:
            (self.folder / "new.blend").write_bytes(content)
            said = self.program("run", "new.blend", status=1).stderr
            self.assertRegex(said, r"\A.*saved by Blender 9\.7, .* newer than this Blender %d\.%d.*\n\Z" % VERSION)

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
        blender("--enable-autoexec", blend, "-P", SOURCE / "export_depsgraph.py", "--", self.out)
        self.assertEqual([marker.exists() for marker in markers], [True, True])

    def test_compressed_and_damaged_files(self):
        add_object("Car")
        whole = self.save("plain.blend", compress=False).read_bytes()
        (self.folder / "old").write_bytes(gzip.compress(whole, 1))
        self.assertIn('"Car"', self.program("run", "old", "--dump").stdout)
        (self.folder / "cut.blend").write_bytes(whole[:len(whole) // 2])
        done = self.program("run", "cut.blend", "--dump", status=1)
        self.assertIn("cut.blend: Blender could not export it", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_a_failed_export_changes_nothing(self):
        blend = self.save("plain.blend")
        whole = blend.read_bytes()
        done = blender(blend, "-P", SOURCE / "export_depsgraph.py", "--", blend)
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
