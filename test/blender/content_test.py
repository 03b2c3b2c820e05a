"""Runs in Blender, from exporter.sh: compares exported geometry, cameras, lights and properties with Blender's own."""

import json
import math
import random
import sys
import unittest
from pathlib import Path

import bpy
from mathutils import Matrix

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from exporter_case import (VERSION, Case, add_chain, add_material, add_nodes_modifier, add_object,  # noqa: E402
                           drive, evaluated, flat, square)
from io_scene_depsgraph.floats import grouped  # noqa: E402
from io_scene_depsgraph.schema import KINDS  # noqa: E402

SIDE = 5
SHADING_KEYS = ("alpha_mode", "alpha_cutoff", "double_sided", "emission_strength")  # dumped unless at their defaults


def terrain(name, seed=1):
    """A smooth, bumpy grid with a loose edge."""
    rolls = random.Random(seed)
    mesh = bpy.data.meshes.new(name)
    points = [(x + 1, y, rolls.uniform(-0.5, 0.5)) for y in range(SIDE) for x in range(SIDE)]
    quads = [(at, at + 1, at + SIDE + 1, at + SIDE) for at in range(SIDE * (SIDE - 1)) if at % SIDE < SIDE - 1]
    mesh.from_pydata([*points, (9, 9, 9)], [(0, len(points))], quads)
    mesh.polygons.foreach_set("use_smooth", [True] * len(quads))
    return add_object(name, mesh)


def split_normals(mesh, angle=math.pi):
    if VERSION < (4, 1):
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, angle


def normals_of(mesh):
    if VERSION < (4, 1):
        mesh.calc_normals_split()
    return flat(loop.normal for loop in mesh.loops)


def bend_normals(mesh):
    split_normals(mesh)
    mesh.normals_split_custom_set([(0.6 * math.sin(at), 0.6 * math.cos(at), 0.8) for at in range(len(mesh.loops))])


def crease(owner):
    """Edge 5 by a half, and vertex 3 by a quarter."""
    mesh = owner.data
    if VERSION < (4, 0):
        mesh.edges[5].crease = 0.5
        bpy.context.view_layer.objects.active = owner
        bpy.ops.mesh.customdata_crease_vertex_add()
        mesh.vertex_creases[0].data[3].value = 0.25
    else:
        mesh.attributes.new("crease_edge", "FLOAT", "EDGE").data[5].value = 0.5
        mesh.attributes.new("crease_vert", "FLOAT", "POINT").data[3].value = 0.25


def add_sides(owner):
    owner.vertex_groups.new(name="Arm.L").add([1, 2, 7], 0.5, "REPLACE")
    owner.vertex_groups.new(name="Arm.R")


def add_uvs(owner):
    """One island, which is not an affine image of the grid."""
    mesh = owner.data
    points = [mesh.vertices[loop.vertex_index].co for loop in mesh.loops]
    mesh.uv_layers.new().data.foreach_set("uv", flat(((x + z) / 8, y * y / 16) for x, y, z in points))


# What a mesh needs for a modifier's setting to show, by a word in the setting's name.
NEEDS = {"creases": crease, "quality": crease, "groups": add_sides, "normals": lambda owner: bend_normals(owner.data),
         **dict.fromkeys(("u", "v", "uv", "udim"), add_uvs)}


def trial_values(row):
    """Each choice of a switch or an enum, and one value of a number."""
    if row.type == "ENUM":
        return row.options
    values = {"BOOL": [False, True], "INT": [2], "FLOAT": [0.125]}.get(row.type, [])
    return [[value] * len(row.default) for value in values] if len(row.default) > 1 else values


def key_of(layer):
    return next(key for key in ("vector", "color", "value") if hasattr(layer.data[0], key))


def numbers(value):
    return [x for item in value for x in numbers(item)] if hasattr(value, "__len__") else [value]


def values_of(layer):
    """Flat, and a matrix by columns."""
    values = [getattr(item, key_of(layer)) for item in layer.data]
    return numbers([value.transposed() for value in values] if layer.data_type == "FLOAT4X4" else values)


def add_random(data, name, type_, domain, rolls):
    layer = data.attributes.new(name, type_, domain)
    roll = {"BOOLEAN": lambda: rolls.random() < 0.5, "INT": lambda: rolls.randint(-2**30, 2**30),
            "INT8": lambda: rolls.randint(-100, 100)}.get(type_, rolls.random)
    layer.data.foreach_set(key_of(layer), [roll() for _ in values_of(layer)])


def by_name(items):
    return {item["name"]: item for item in items}


class Geometry(Case):
    def objects(self):
        return self.dumps("--attributes")[0]["objects"]

    def assert_has_blenders_normals(self, losses=()):
        self.assertEqual([line.partition(": ")[0] for line in self.export()], list(losses))
        for name, item in self.objects().items():
            with self.subTest(name):
                # Blender stores a custom normal as two shorts, and has a coarse arc cosine.
                self.assert_close(flat(item["mesh"]["normals"]), normals_of(evaluated(bpy.data.objects[name]).data),
                                  2e-3)

    def test_normals(self):
        for shape in "smooth", "flat faces", "sharp edges", "custom", "fin":
            for is_split in False, True:
                for stack in (), ("SIMPLE_DEFORM",), ("ARRAY",):
                    owner = terrain(f"{shape} {is_split} {stack}")
                    if shape == "fin":  # three faces on one edge
                        owner.data.clear_geometry()
                        owner.data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, -1, 1), (0, 0.5, 1)], [],
                                               [(0, 1, 2), (1, 0, 3), (0, 1, 4)])
                        owner.data.polygons.foreach_set("use_smooth", [True] * 3)
                    mesh = owner.data
                    for face in list(mesh.polygons)[::3] if shape == "flat faces" else ():
                        face.use_smooth = False
                    for edge in list(mesh.edges)[::2] if shape == "sharp edges" else ():
                        edge.use_edge_sharp = True
                    if is_split:
                        split_normals(mesh)
                    if shape == "custom" and is_split:
                        bend_normals(mesh)
                    for type_ in stack:
                        owner.modifiers.new(type_, type_)
        self.assert_has_blenders_normals()

    @unittest.skipIf(VERSION >= (4, 1), "auto smooth is a modifier")
    def test_auto_smooth(self):
        for seed in range(4):
            split_normals(terrain(str(seed), seed).data, 0.3 + 0.2 * seed)
        bpy.ops.mesh.primitive_cylinder_add(vertices=12)  # whose faces meet at the very angle
        bpy.ops.object.shade_smooth(use_auto_smooth=True)
        self.assert_has_blenders_normals()
        bpy.ops.mesh.primitive_cube_add()
        bpy.ops.object.shade_smooth(use_auto_smooth=True)
        bpy.context.object.modifiers.new("Round", "SUBSURF").levels = 3
        self.assertEqual([line.partition(": ")[0] for line in self.export()], ["meshes['Cube']"])
        self.assertNotIn("attributes", by_name(json.loads(self.out.read_text())["meshes"])["Cube"])

    def test_attributes_of_every_type_and_domain(self):
        owner, rolls = terrain("Land"), random.Random(2)
        offered = bpy.types.Attribute.bl_rna.properties["data_type"].enum_items.keys()
        names = []
        for type_ in sorted(set(offered) - {"STRING", "INT16_2D", "INT32_2D"}):
            for domain in "POINT", "EDGE", "FACE", "CORNER":
                names.append(f"{type_} {domain}")
                add_random(owner.data, names[-1], type_, domain, rolls)
        owner.modifiers.new("Row", "ARRAY")
        self.assertEqual(self.export(), [])
        got, mesh = self.objects()["Land"]["mesh"], evaluated(owner).data
        places = {frozenset(ends): index for index, ends in enumerate(got["edges"])}
        self.assertEqual(set(places), {frozenset(edge.vertices) for edge in mesh.edges})
        for name in names:
            with self.subTest(name):
                attribute, layer = by_name(got["attributes"])[name], mesh.attributes[name]
                values = attribute["values"]
                if layer.domain == "EDGE":
                    values = [values[places[frozenset(edge.vertices)]] for edge in mesh.edges]
                self.assertEqual(attribute["domain"], layer.domain)
                self.assert_close(numbers(values), values_of(layer))

    def test_uv_maps_creases_and_groups(self):
        owner = terrain("Land")
        mesh = owner.data
        for index, name in enumerate(("UVMap", "Light", "tangent")):
            mesh.uv_layers.new(name=name).data[1].uv = (index + 2, 7)
        mesh.uv_layers.active_index = 1
        crease(owner)
        mesh.attributes.new("Blank", "FLOAT", "POINT")
        for name, members in ("Few", [2, 7]), ("Most", range(1, 26)), ("None", []):
            owner.vertex_groups.new(name=name).add(list(members), 0.5, "REPLACE")
        self.assertEqual(self.export(),
                         ["meshes['Land']: the name of the attribute 'tangent', which becomes 'tangent.001'"])
        written = json.loads(self.out.read_text())["meshes"][0]
        self.assertEqual(sorted(map(sorted, written["edges"])), sorted([[0, 25], sorted(mesh.edges[5].vertices)]))
        self.assertEqual(written["vertex_groups"], [{"name": "Few", "indices": [2, 7], "weights": [0.5, 0.5]},
                                                    {"name": "Most", "weights": [0] + [0.5] * 25}, {"name": "None"}])
        self.assertEqual([(item["name"], "values" in item) for item in written["attributes"]],
                         [(name, name != "Blank") for name in ("Light", "UVMap", "tangent.001", "crease_edge",
                                                               "crease_vert", "Blank")])
        got = self.objects()["Land"]["mesh"]
        self.assertEqual([(item["name"], item["values"][1]) for item in got["attributes"] if item["type"] == "FLOAT2"],
                         [("Light", [3, 7]), ("UVMap", [2, 7]), ("tangent.001", [4, 7])])
        creases = by_name(got["attributes"])
        self.assertEqual([(sorted(ends), value) for ends, value in zip(got["edges"], creases["crease_edge"]["values"])
                          if value], [(sorted(mesh.edges[5].vertices), 0.5)])
        self.assertEqual(creases["crease_vert"]["values"], [0.25 * (at == 3) for at in range(26)])

    def assert_has_blenders_corners(self, owner, got):
        """The position, UV and weights of each, and any custom normal. The order of corners does not count."""
        mesh, vertices = evaluated(owner).data, flat(got["faces"])
        uvs, groups = by_name(got.get("attributes", ())).get("UVMap"), by_name(got.get("vertex_groups", ()))
        # Positions count for an eighth, since Blender only approximates the limit of a smooth corner.
        ours = [[x / 8 for x in got["positions"][vertex]] for vertex in vertices]
        theirs = [list(mesh.vertices[loop.vertex_index].co / 8) for loop in mesh.loops]
        self.assertEqual(len(ours), len(theirs))
        columns = [(uvs["values"], [item.uv for item in layer.data]) for layer in mesh.uv_layers]
        if owner.data.has_custom_normals:  # which are coarser in Blender
            columns.append([grouped([x / 10 for x in side], 3) for side in (flat(got["normals"]), normals_of(mesh))])
        for group in owner.vertex_groups:
            dumped = groups.get(group.name, {"weights": []})
            weights = dict(zip(dumped.get("indices", range(len(got["positions"]))), dumped["weights"]))
            columns.append(([[weights.get(vertex, 0)] for vertex in vertices],
                            [[sum(each.weight for each in mesh.vertices[loop.vertex_index].groups
                                  if each.group == group.index)] for loop in mesh.loops]))
        for mine, blenders in columns:
            for row, more in zip(ours + theirs, [*mine, *blenders]):
                row.extend(more)
        for these, those in (ours, theirs), (theirs, ours):
            self.assertLess(max(min(math.dist(a, b) for b in those) for a in these), 1e-3)

    def test_each_setting_of_mirror_and_subsurf(self):
        for type_ in "MIRROR", "SUBSURF":
            for key, row in KINDS["modifier"][type_].properties.items():
                # Blender has no such setting; the exporter turns it off.
                for value in trial_values(row) if key != "use_exact_corners" else ():
                    owner = terrain(f"{type_} {key} {value}")
                    owner.data.transform(Matrix.Translation((-2.3, 0.4, 0)))  # across the plane that bisects
                    for word in NEEDS.keys() & key.split("_"):
                        NEEDS[word](owner)
                    setattr(owner.modifiers.new(type_, type_), key, value)
        self.assertEqual(self.export(), [])
        for name, item in self.objects().items():
            with self.subTest(name):
                self.assert_has_blenders_corners(bpy.data.objects[name], item["mesh"])

    def test_a_plain_mesh_has_no_more_than_it_needs(self):
        bpy.ops.mesh.primitive_cube_add()
        self.assertEqual(self.export(), [])
        self.assertEqual(set(json.loads(self.out.read_text())["meshes"][0]), {"name", "positions", "faces", "uvs"})

    def assert_component(self, owner, key, domains, *nodes):
        for domain in domains:
            add_random(owner.data, domain, "FLOAT_COLOR", domain, random.Random(3))
        move = add_chain(add_nodes_modifier(owner), "GeometryNodeTransform", *nodes)[1]
        move.inputs["Translation"].default_value = (1, 2, 3)
        owner.data.materials.append(add_material("Paint"))
        self.assertEqual(self.export(), [])
        got, expected = self.objects()[owner.name][key], evaluated(owner).data.attributes
        self.assert_close(flat(got["positions"]), values_of(expected["position"]))
        for name in domains:
            self.assert_close(flat(by_name(got["attributes"])[name]["values"]), values_of(expected[name]))
        return got

    def test_all_edges_are_listed_only_where_nodes_see_them(self):
        user, source, _ = (add_object(name, square(name)) for name in ("User", "Source", "Unseen"))
        tree = add_nodes_modifier(user)
        add_chain(tree)
        tree.nodes.new("GeometryNodeObjectInfo").inputs[0].default_value = source
        self.export()
        self.assertEqual({mesh["name"]: mesh.get("edges") for mesh in json.loads(self.out.read_text())["meshes"]},
                         {"Unseen": None, **{each.name: [list(edge.vertices) for edge in each.data.edges]
                                             for each in (user, source)}})

    def test_hair_curves(self):
        bpy.ops.object.curves_random_add()
        hair = bpy.context.object
        # It is made poly, since readers get the other types evaluated once a tree has run.
        got = self.assert_component(hair, "curves", ("POINT", "CURVE"), "GeometryNodeCurveSplineType")
        self.assertEqual([len(curve) for curve in got["curves"]], [curve.points_length for curve in hair.data.curves])

    def test_point_clouds(self):
        bpy.context.view_layer.objects.active = cloud = terrain("Cloud")
        cloud.select_set(True)
        if VERSION < (5, 0):  # whose editor cannot make one
            add_chain(add_nodes_modifier(cloud), "GeometryNodeMeshToPoints")
            points = next(item.object.data.copy() for item in bpy.context.evaluated_depsgraph_get().object_instances
                          if item.object.type == "POINTCLOUD")
            bpy.data.objects.remove(cloud)
            cloud = add_object("Cloud", points)
        else:
            bpy.ops.object.convert(target="POINTCLOUD")
        self.assertEqual(len(self.assert_component(cloud, "points", ("POINT",))["positions"]), 26)


class Data(Case):
    def test_cameras_and_lights_with_animation(self):
        eye, lamp = add_object("Eye", bpy.data.cameras.new("A")), add_object("Lamp", bpy.data.lights.new("A", "SPOT"))
        add_object("Tile", square("A"))
        eye.data.sensor_fit, eye.data.clip_end, lamp.data.color = "VERTICAL", 250, (1, 0.5, 0.25)
        for frame, eye.data.lens, lamp.data.energy in (1, 20, 5), (3, 80, 50):
            eye.data.keyframe_insert("lens", frame=frame)
            lamp.data.keyframe_insert("energy", frame=frame)
        driver = lamp.data.driver_add("spot_size").driver
        driver.expression, target = "var / 100", driver.variables.new().targets[0]
        target.id, target.data_path = eye, "data.lens"
        self.assertEqual(self.export(), [])
        for frame, dump in enumerate(self.dumps("--frames", "3", "--attributes"), 1):
            bpy.context.scene.frame_set(frame)
            camera, light = dump["objects"]["Eye"]["camera"], dump["objects"]["Lamp"]["light"]
            self.assert_close([camera["yfov"], camera["zfar"], 2 * light["outer_cone_angle"], *light["color"],
                               light["intensity"] * 4 * math.pi / 683],
                              [eye.data.angle_y, 250, lamp.data.spot_size, *lamp.data.color, lamp.data.energy])

    def test_custom_properties(self):
        owner = add_object("Door", square("Door"))
        for key, value in {"open": True, "label": 'a "b"\n', "size": [1.5, 2], "id": 2**24 + 1, "tags": ["a", "b"],
                           "more": {"at": [1, 2]}}.items():
            owner[key] = value
        owner.data["wear"] = 0.5
        drive(owner, 0, "3 * v", owner, '["open"]')
        drive(owner, 1, "v", owner, 'data["wear"]')
        self.assertEqual(self.export(), [])
        self.assertEqual([row[3] for row in self.dumps()[0]["objects"]["Door"]["matrix_world"]], [3, 0.5, 0, 1])
        self.program("convert", self.out, "again.json")
        self.assertEqual(json.loads((self.folder / "again.json").read_text())["objects"][0]["properties"], [
            {"name": "open", "value": 1, **({"value_type": "BOOLEAN"} if owner["open"] is True else {})},
            {"name": "label", "value_type": "TEXT", "text": 'a "b"\n'},
            {"name": "size", "value_type": "NUMBERS", "values": [1.5, 2]},
            {"name": "id", "value": 2**24, "text": "16777217"},
            {"name": "tags", "value_type": "JSON", "text": '["a", "b"]'},
            {"name": "more", "value_type": "JSON", "text": '{"at": [1, 2]}'}])

    def test_blending_culling_and_emission(self):
        plain, glass, leaf, glow = (add_material(name) for name in ("Plain", "Glass", "Leaf", "Glow"))
        plain.use_backface_culling = True
        glass.node_tree.nodes["Principled BSDF"].inputs["Alpha"].default_value = 0.5
        if VERSION < (4, 2):
            glass.blend_method, leaf.blend_method, leaf.alpha_threshold = "HASHED", "CLIP", 0.25
        else:
            clip = leaf.node_tree.nodes.new("ShaderNodeMath")
            clip.operation, clip.inputs[1].default_value = "GREATER_THAN", 0.25
            leaf.node_tree.links.new(clip.outputs[0], leaf.node_tree.nodes["Principled BSDF"].inputs["Alpha"])
        surface = glow.node_tree.nodes["Principled BSDF"].inputs
        surface["Emission" if VERSION < (4, 0) else "Emission Color"].default_value = (1, 0.5, 0, 1)
        for frame, surface["Emission Strength"].default_value in (1, 0), (2, 4):
            surface["Emission Strength"].keyframe_insert("default_value", frame=frame)
        self.assertEqual(self.export(), [])
        materials = self.dumps("--frames", "2", "--attributes")[1]["materials"]
        self.assertEqual({name: [item["Emission"][:3], {key: item[key] for key in SHADING_KEYS if key in item}]
                          for name, item in materials.items()},
                         {"Plain": [[0, 0, 0], {"double_sided": False}], "Glass": [[0, 0, 0], {"alpha_mode": "BLEND"}],
                          "Leaf": [[0, 0, 0], {"alpha_mode": "MASK", "alpha_cutoff": 0.25}],
                          "Glow": [[1, 0.5, 0], {"emission_strength": 4}]})


if not unittest.main(argv=["content_test"], exit=False).result.wasSuccessful():
    sys.exit(1)
