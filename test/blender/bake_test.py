"""Runs in Blender, from exporter.sh: what the library lacks is baked, plays as in Blender, and is reported."""

import json
import sys
import unittest
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from exporter_case import (VERSION, Case, add_chain, add_collection, add_material,  # noqa: E402
                           add_nodes_modifier, add_object, drive, evaluated, square)
from io_scene_depsgraph.output import export_scene  # noqa: E402
from random_case import Dice, add_rig, add_shape, place  # noqa: E402
from results import blender_results, differences, dumped_results  # noqa: E402

LAST_FRAME = 8
SAMPLED = f"sampled from frame 1 to {LAST_FRAME}"


def key(struct, name, values, index=-1):
    for frame, value in zip((1, LAST_FRAME), values):
        if index < 0:
            setattr(struct, name, value)
        else:
            getattr(struct, name)[index] = value
        struct.keyframe_insert(name, index=index, frame=frame)


def add_lacking_constraint(holder, target):
    """Its target's vertex normals turn the owner."""
    constraint = holder.constraints.new("SHRINKWRAP")
    constraint.target, constraint.use_track_normal = target, True
    return constraint


def link_lacking_field(tree, socket):
    tree.links.new(tree.nodes.new("GeometryNodeInputShortestEdgePaths").outputs[0], socket)


def add_lacking_smoothing(owner):
    """A group that sets attributes alone, one of them from a node that the library lacks."""
    tree = add_nodes_modifier(owner)
    link_lacking_field(tree, add_chain(tree, "GeometryNodeSetShadeSmooth", "GeometryNodeSetID")[2].inputs["ID"])


class BakeCase(Case):
    def setUp(self):
        super().setUp()
        bpy.context.scene.frame_end = LAST_FRAME
        self.dice = Dice(1)

    def bake(self):
        """Also checks that Blender's data is left as it was."""
        def content():
            return set(bpy.data.user_map()), bpy.context.scene.frame_current, {
                each: (each.modifiers.keys(), each.data, each.users_collection) for each in bpy.data.objects}
        before = content()
        report = export_scene(bpy.context, str(self.out))
        self.assertEqual(content(), before)
        self.scene = json.loads(self.out.read_text())
        return report

    def wrong(self):
        """The objects that differ from Blender's at some frame."""
        done = self.program("run", self.out, "--dump", "--frames", str(LAST_FRAME))
        self.assertEqual(done.stderr, "")
        found = set()
        for frame, line in enumerate(done.stdout.splitlines(), 1):
            bpy.context.scene.frame_set(frame)
            found.update(fault.partition(":")[0] for fault in differences(
                dumped_results(json.loads(line), self.dice), blender_results(self.dice), self.dice))
        self.assertEqual(frame, LAST_FRAME)
        return found

    def assert_baked(self, *lines):
        report = self.bake()
        self.assertEqual((report.baked, report.lost, report.affects), (list(lines), [], []))
        self.assertEqual(self.wrong(), set())

    def stack_of(self, name):
        item = next(each for each in self.scene["objects"] if each["name"] == name)
        return [modifier["type"] for modifier in item.get("modifiers", ())]

    def add_box(self, *names):
        return add_shape(self.dice, *names, is_box=True)

    def add_character(self, *types):
        rig, body = add_rig(self.dice), self.add_box("Body", "ABC")
        for type_ in types:
            modifier = body.modifiers.new(type_.title(), type_)
            if type_ == "ARMATURE":
                modifier.object = rig
        return rig, body


class Stacks(BakeCase):
    def test_a_bevelled_character_still_deforms(self):
        rig, body = self.add_character("MIRROR", "BEVEL", "ARMATURE", "TRIANGULATE")
        body.modifiers["Triangulate"].quad_method = "FIXED"
        body.data.attributes.new("Wear", "FLOAT", "POINT").data[0].value = 1
        body.data.materials.append(add_material("Skin"))
        key(rig.pose.bones["B"], "rotation_euler", (0, 1), 0)
        self.assert_baked("objects['Body']: applied 'Mirror', 'Bevel', for a modifier of type BEVEL")
        self.assertEqual(self.stack_of("Body"), ["ARMATURE", "TRIANGULATE"])
        mesh, = self.scene["meshes"]
        self.assertEqual(([each["name"] for each in mesh["attributes"] + mesh["vertex_groups"]], mesh["materials"]),
                         (["Wear", "A", "B", "C"], ["Skin"]))

    def test_a_stage_that_changes_with_time_is_passed_through(self):
        rig, body = self.add_character("DECIMATE", "ARMATURE", "BEVEL")
        body.modifiers["Decimate"].ratio = 0.8
        key(rig.pose.bones["B"], "rotation_euler", (0, 1), 0)
        add_object("Child").parent = body
        report = self.bake()
        self.assertEqual(report, (["objects['Body']: applied 'Decimate', for a modifier of type DECIMATE"],
                                  ["objects['Body'].modifiers['Bevel']: a modifier of type BEVEL"],
                                  ["objects['Body']"]))
        body.modifiers["Bevel"].show_viewport = False
        self.assertEqual(self.wrong(), set())

    def test_a_change_at_one_frame_is_seen(self):
        bpy.context.scene.frame_end = 100
        bevel = self.add_box().modifiers.new("Bevel", "BEVEL")
        for frame, bevel.width in (41, 0.1), (42, 0.2), (43, 0.1):
            bevel.keyframe_insert("width", frame=frame)
        self.assertEqual(self.bake().baked, [])

    def test_deformers_stay_live_where_their_order_does_not_matter(self):
        rig, body = self.add_character("ARMATURE")
        add_lacking_smoothing(body)
        key(rig.pose.bones["B"], "rotation_euler", (0, 1), 0)
        self.assert_baked("objects['Body']: applied 'Nodes', for a node of type GeometryNodeInputShortestEdgePaths")
        self.assertEqual((self.stack_of("Body"), set(self.scene["meshes"][0]["smooth"])), (["ARMATURE"], {True}))
        self.assertNotIn("node_groups", self.scene)

    def test_a_pose_that_never_changes_is_applied(self):
        self.add_character("ARMATURE", "BEVEL")
        self.assert_baked("objects['Body']: applied 'Armature', 'Bevel', for a modifier of type BEVEL")

    def test_shape_keys_are_not_given_up_for_attributes(self):
        body = self.add_box("Body")
        for name in "Basis", "Smile":
            body.shape_key_add(name=name)
        add_lacking_smoothing(body)
        report = self.bake()
        self.assertEqual((report.baked, len(report.lost), len(self.scene["meshes"][0]["shape_keys"])), ([], 1, 1))

    def test_a_boolean_is_applied_unless_its_cutter_moves_apart(self):
        for name in "Together", "Apart":
            wall, cutter = self.add_box(name), self.add_box(f"{name} cutter")
            cutter.parent, cutter.hide_viewport, cutter.scale = wall, True, (0.3, 0.3, 3)
            wall.modifiers.new("Hole", "BOOLEAN").object = cutter
            key(wall if name == "Together" else cutter, "location", (0.25, 0.5), 0)
        report = self.bake()
        self.assertEqual((len(report.baked), report.affects), (1, ["objects['Apart']"]))
        # Blender's own faces change with rounding, so the surfaces are compared.
        found = self.dumps()[0]["objects"]["Together"]["mesh"]
        mesh = bpy.data.meshes.new("Found")
        mesh.from_pydata(found["positions"], [], found["faces"])
        area, expected = (sum(face.area for face in each.polygons)
                          for each in (mesh, evaluated(bpy.data.objects["Together"]).data))
        self.assertAlmostEqual(area, expected, 3)
        self.assertGreater(len(found["positions"]), 8)

    def test_texts_metaballs_and_surfaces_become_meshes(self):
        place(add_object("Sign", bpy.data.curves.new("Sign", "FONT")), self.dice).data.body = "Oh"
        bpy.data.objects["Sign"].modifiers.new("Row", "ARRAY")
        add_object("Blob", bpy.data.metaballs.new("Blob")).data.elements.new()
        bpy.ops.surface.primitive_nurbs_surface_surface_add()
        report = self.bake()
        self.assertEqual((len(report.baked), report.lost, self.stack_of("Sign")), (3, [], ["ARRAY"]))
        self.assertEqual(self.wrong(), set())

    def test_instances_that_nodes_make(self):
        ground, parts = self.add_box("Ground"), add_collection("Parts")
        tree = add_nodes_modifier(ground)
        start, scatter, place_them, join, _ = add_chain(
            tree, "GeometryNodeDistributePointsOnFaces", "GeometryNodeInstanceOnPoints", "GeometryNodeJoinGeometry")
        scatter.inputs["Density"].default_value = 1
        link_lacking_field(tree, place_them.inputs["Instance Index"])
        sources, info, ball = (tree.nodes.new(f"GeometryNode{name}")
                               for name in ("JoinGeometry", "CollectionInfo", "MeshIcoSphere"))
        info.inputs[0].default_value = parts
        add_object("Tuft", square("Tuft"), parts).modifiers.new("Sway", "WAVE")
        add_object("Mark", None, parts)
        for origin, end in ((start, join.inputs[0]), (info, sources.inputs[0]), (ball, sources.inputs[0]),
                            (sources, place_them.inputs["Instance"])):
            tree.links.new(origin.outputs[0], end)
        self.assertEqual(self.bake().lost, [])
        self.assertEqual((self.wrong(), self.stack_of("Ground")), (set(), ["INSTANCE"] * 3))
        self.assertEqual({each["object"] for each in self.dumps()[0]["objects"]["Ground"]["instances"]},
                         {"Tuft", "Mark", "Baked Instance"})

    def test_points_that_nodes_make(self):
        tree = add_nodes_modifier(add_object("Tile", square("Tile")))
        start, points, end = add_chain(tree, "GeometryNodeMeshToPoints")
        link_lacking_field(tree, points.inputs["Radius"])
        self.assertEqual(self.bake().lost, [])
        self.assertEqual(len(self.dumps()[0]["objects"]["Tile"]["points"]["positions"]), 4)
        join = tree.nodes.new("GeometryNodeJoinGeometry")
        for origin, target in (start, join), (points, join), (join, end):
            tree.links.new(origin.outputs[0], target.inputs[0])
        self.assertEqual(self.bake().lost, ["objects['Tile']: the geometry of type POINTCLOUD that its modifiers make"])

    def test_copies_share_a_mesh_and_a_line(self):
        mesh = self.add_box("Plain").data
        for index in range(8):
            crate = place(add_object(f"Crate {index}", mesh), self.dice)
            crate.modifiers.new("Bevel", "BEVEL").width = 0.1 if index else 0.2
        self.assert_baked(", ".join(f"objects['Crate {index}']" for index in range(5))
                          + " and 3 more: applied 'Bevel', for a modifier of type BEVEL")
        self.assertEqual(len(self.scene["meshes"]), 3)

    def test_a_hidden_source_is_baked_too(self):
        parts = add_collection("Parts")
        add_object("Part", self.add_box().data, parts).modifiers.new("Bevel", "BEVEL")
        bpy.context.view_layer.layer_collection.children["Parts"].exclude = True
        self.assert_baked("objects['Part']: applied 'Bevel', for a modifier of type BEVEL")

    def test_linked_objects_keep_their_names(self):
        self.add_box("Crate").modifiers.new("Bevel", "BEVEL")
        library = self.save("crates.blend")
        self.setUp()
        with bpy.data.libraries.load(str(library), link=True) as (_, linked):
            linked.objects = ["Crate"]
        bpy.context.scene.collection.objects.link(linked.objects[0])
        self.assert_baked("objects['Crate']: applied 'Bevel', for a modifier of type BEVEL")

    def test_what_deforms_before_the_first_modifier(self):
        keyed, child = self.add_box("Keyed"), self.add_box("Child")
        for name in "Basis", "Later":
            keyed.shape_key_add(name=name).data[0].co.z += 1
        keyed.data.shape_keys.use_relative, keyed.data.shape_keys.eval_time = False, 5
        child.parent = add_object("Cage", bpy.data.lattices.new("Cage"))
        child.parent_type, child.parent.data.points[0].co_deform.z = "LATTICE", 1
        self.assertEqual((self.bake().lost, self.wrong()), ([], set()))

    def test_a_stage_that_reads_a_lattice_with_a_loss(self):
        cage = add_object("Cage", bpy.data.lattices.new("Cage"))
        warp = cage.modifiers.new("Warp", "WARP")
        warp.object_from, warp.object_to = add_object("From"), place(add_object("To"), self.dice)
        self.add_box("Box").modifiers.new("Lattice", "LATTICE").object = cage
        report = self.bake()
        self.assertEqual(report.baked, ["objects['Box']: applied 'Lattice', for the geometry of 'Cage'"])
        self.assertEqual((report.affects, self.wrong()), (["objects['Cage']"], set()))

    def test_a_child_of_vertices_that_are_numbered_anew(self):
        shape, child = self.add_box(), add_object("Child")
        shape.modifiers.new("Bevel", "BEVEL")
        key(shape, "location", (0, 2), 0)
        child.parent, child.parent_type, child.parent_vertices = shape, "VERTEX", (3, 0, 0)
        self.assertEqual((self.bake().lost, self.wrong()), ([], set()))

    def test_a_driver_that_blender_does_not_run_stays_lost(self):
        shape = self.add_box()
        shape.modifiers.new("Push", "DISPLACE").driver_add("strength").driver.expression = "noise.random()"
        shape.modifiers.new("Bevel", "BEVEL")
        self.assertRegex("\n".join(self.bake().lost), r"\A.*\.strength: its driver, .* needs Python.*\Z")


class Keys(BakeCase):
    def test_rigid_bodies(self):
        for name in "Box", "Floor":
            bpy.context.view_layer.objects.active = body = self.add_box(name)
            bpy.ops.rigidbody.object_add(type="ACTIVE" if name == "Box" else "PASSIVE")
        box = bpy.data.objects["Box"]
        box.location.z, body.location.z = 1, -1
        box.modifiers.new("Bevel", "BEVEL")
        add_object("Rider").parent = box
        self.assert_baked("objects['Box']: applied 'Bevel', for a modifier of type BEVEL",
                          f"objects['Box']: {SAMPLED}, for being moved as a rigid body")
        self.assertTrue(any("location[2]" in curve["path"] for curve in self.scene["animation"]))

    def test_objects_keep_their_parents_unless_that_takes_shear(self):
        rig, ground = add_rig(self.dice), self.add_box()
        key(ground, "rotation_euler", (0, 0.5), 2)
        for thing in rig, *rig.pose.bones:
            thing.scale = (2, 2, 2)
        for name, parent in ("Even", add_object("Even parent")), ("On bone", rig), ("Sheared", add_object("Uneven")):
            owner = place(add_object(name), self.dice)
            owner.parent, owner.delta_location = parent, (0, 0, 0.5)
            key(owner, "location", (0, 1), 1)
            add_lacking_constraint(owner, ground)
        bpy.data.objects["On bone"].parent_type, bpy.data.objects["On bone"].parent_bone = "BONE", "B"
        parent.scale, owner.rotation_euler = (1, 2, 3), (0, 0, 0)
        report = self.bake()
        self.assertEqual((len(report.baked), report.lost, self.wrong()), (3, [], set()))
        self.assertEqual([each["name"] for each in self.scene["objects"] if each.get("world_space")], ["Sheared"])

    def test_bones_and_whole_chains(self):
        rig, goal = add_rig(self.dice), add_object("Goal")
        for thing in rig, *rig.pose.bones:
            thing.scale = (1, 1, 1)
        key(goal, "location", (0.5, 2), 1)
        reach = rig.pose.bones["C"].constraints.new("IK")
        reach.target, reach.chain_count, rig.pose.ik_solver = goal, 2, "ITASC"
        add_lacking_constraint(rig.pose.bones["D"], self.add_box())
        report = self.bake()
        self.assertEqual(([line.split("'")[3] for line in report.baked], report.lost), (["B", "C", "D"], []))
        self.assertEqual(self.wrong(), set())

    def test_values(self):
        shape, paint = self.add_box(), add_material("Paint")
        shape.data.materials.append(paint)
        for name in "Basis", "Lift":
            block = shape.shape_key_add(name=name)
        block.data[0].co.z += 1
        shape.pass_index = 3
        rough = paint.node_tree.nodes["Principled BSDF"].inputs["Roughness"]
        for struct, name in (block, "value"), (rough, "default_value"):
            driver = struct.driver_add(name).driver
            driver.expression, variable = "frame * var / 30", driver.variables.new()
            variable.targets[0].id, variable.targets[0].data_path = shape, "pass_index"
        drive(shape, 0, "v if frame > 4 else 0", shape, "pass_index")
        report = self.bake()
        self.assertEqual((len(report.baked), report.lost, self.wrong()), (3, [], set()))
        self.assertAlmostEqual(self.dumps("--frames", "5")[4]["materials"]["Paint"]["Roughness"], 0.5, 5)
        self.assertEqual([len(curve["keys"]) for curve in self.scene["animation"]], [2, 2, 4])

    def test_a_driver_still_reads_what_was_set(self):
        owner = place(add_object("Owner"), self.dice)
        key(owner, "location", (0, 1), 1)
        add_lacking_constraint(owner, self.add_box())
        drive(add_object("Reader"), 0, "v", owner, "location.y")
        self.assertEqual((self.bake().lost, self.wrong()), ([], set()))

    def test_a_curve_on_a_setting_that_cannot_be_animated(self):
        owner = add_object("Owner")
        follow = owner.constraints.new("COPY_LOCATION")
        follow.target = place(add_object("Target"), self.dice)
        key(follow, "invert_x", (False, True))
        self.assertEqual((self.bake().lost, self.wrong()), ([], set()))

    def test_what_rests_on_lost_geometry(self):
        sea, boat = self.add_box("Sea"), place(add_object("Boat"), self.dice)
        sea.modifiers.new("Wave", "WAVE").start_position_x = -1
        sea.modifiers.new("Bevel", "BEVEL").width = 0.3
        boat.constraints.new("SHRINKWRAP").target = sea
        report = self.bake()
        self.assertEqual(report.baked, [f"objects['Boat']: {SAMPLED}, for the geometry of 'Sea'"])
        self.assertEqual((report.affects, self.wrong()), (["objects['Sea']"], {"Sea"}))


class Reports(BakeCase):
    def test_what_the_add_menu_makes_is_live(self):
        for module in bpy.ops.mesh, bpy.ops.curve:
            for name in dir(module):
                if name.startswith("primitive_") and name.endswith("_add"):
                    getattr(module, name)()
        for curve in bpy.data.curves:
            curve.bevel_depth = 0.1
        bpy.ops.object.armature_add()
        bpy.ops.object.add(type="LATTICE")
        self.assertGreater(len(bpy.data.curves), 4)
        self.assertEqual(self.bake(), ([], [], []))

    def test_what_a_loss_affects(self):
        shape, owner = self.add_box(), add_object("Owner")
        shape.modifiers.new("Bevel", "BEVEL")
        add_lacking_constraint(owner, self.add_box("Ground"))
        add_object("Child of shape").parent, add_object("Child").parent = shape, owner
        add_object("Wrapped", square("Wrapped")).modifiers.new("Wrap", "SHRINKWRAP").target = shape
        drive(add_object("Driven"), 0, "v", owner, "location.x")
        add_object("Labelled")["note"] = shape
        report = export_scene(bpy.context, str(self.out), bakes=False)
        self.assertEqual([path.split("'")[1] for path in report.affects],
                         ["Child", "Driven", "Owner", "Shape", "Wrapped"])

    @unittest.skipIf(VERSION < (4, 3), "its simulation zones have no settings of their own")
    def test_what_a_simulation_loses(self):
        owner = self.add_box()
        tree = add_nodes_modifier(owner)
        zone = "GeometryNodeSimulationInput", "GeometryNodeSimulationOutput"
        chain = [tree.nodes.new(type_) for type_ in ("NodeGroupInput", *zone, *zone, "NodeGroupOutput")]
        for start, end in chain[1:3], chain[3:5]:
            start.pair_with_output(end)
        for before, after in zip(chain, chain[1:]):
            tree.links.new(before.outputs["Geometry"], after.inputs["Geometry"])
        self.assertEqual(self.export(), [])
        first, second = owner.modifiers[0].bakes
        second.use_custom_simulation_frame_range, second.frame_start = True, 5
        first.use_custom_path, first.directory = True, str(self.folder)
        (self.folder / "meta").mkdir()
        self.assertEqual([line.partition(": ")[2] for line in self.export()],
                         ["a range of frames for each simulation zone; all get that of the first",
                          "the baked frames of a simulation, which is run anew"])

    def test_the_program_bakes_unless_told_not_to(self):
        self.add_box("Box").modifiers.new("Cut", "BEVEL")
        blend = self.save("box.blend").name
        for words, faces, said in (((), 26, ["baked: objects['Box']: applied 'Cut', for a modifier of type BEVEL"]), (
                ("--no-bake",), 6, ["not carried: objects['Box'].modifiers['Cut']: a modifier of type BEVEL",
                                    "affects: objects['Box']"])):
            done = self.program("run", blend, "--dump", *words)
            self.assertEqual([line.partition(f"{blend}: ")[2] for line in done.stderr.splitlines()], said)
            self.assertEqual(len(json.loads(done.stdout)["objects"]["Box"]["mesh"]["faces"]), faces)


if not unittest.main(argv=["bake_test", *sys.argv[sys.argv.index("--") + 1:]] if "--" in sys.argv else ["bake_test"],
                     exit=False).result.wasSuccessful():
    sys.exit(1)
