"""Writes carried_attributes.h: Blender's attributes after modifiers and nodes.

blender -b --factory-startup -P carried_attributes.py [-- FILE]

It needs Blender 5.2. The table has one checksum an attribute, which goes by
where elements lie and not by their order. FILE gets every value, as JSON, for
comparing with `depsgraph run --dump --attributes`.
"""

import json
import math
import random
import sys
import textwrap
from pathlib import Path

import bpy
from mathutils import Euler, Matrix

WIDTHS = {"BOOLEAN": 1, "INT": 1, "FLOAT": 1, "FLOAT2": 2, "FLOAT_VECTOR": 3,
          "FLOAT_COLOR": 4, "QUATERNION": 4, "FLOAT4X4": 16}
FIELDS = {"FLOAT2": "vector", "FLOAT_VECTOR": "vector", "FLOAT_COLOR": "color"}
LETTERS = dict(zip("bif2vcqm", WIDTHS))
DOMAINS = dict(zip("PEFCK", ["POINT", "EDGE", "FACE", "CORNER", "CURVE"]))
chance = random.Random(1)

# Three smooth quads round vertex 6, a flat triangle, a loose edge and a loose
# vertex. Vertices 0 and 1 lie 2 from 4 and 3, so that an ARRAY merges them.
POSITIONS = [[0, 0, 0], [0, 1, 0.25], [1, 1.75, 0], [2, 1, 0.25], [2, 0, 0],
             [1, -0.5, 0.125], [1.125, 0.5, 0.5], [1.875, -1, 0],
             [0.5, 2.5, 0.5], [1.5, 2.25, 1]]
FACES = [[0, 6, 2, 1], [6, 4, 3, 2], [0, 5, 4, 6], [5, 7, 4]]
EDGES = [[2, 8], [0, 1], [3, 4], [6, 0], [6, 2], [4, 6], [1, 2], [2, 3],
         [0, 5], [5, 4], [5, 7], [7, 4]]


def value_of(kind):
    if kind in ("BOOLEAN", "INT"):
        return chance.randint(-9, 9) if kind == "INT" else chance.random() < .5
    numbers = [chance.randint(-2, 8) / 4 for _ in range(WIDTHS[kind])]
    if kind == "QUATERNION":
        numbers[0] -= 0.625
        length = math.hypot(*numbers)
        return [round(each / length, 5) for each in numbers]
    if kind == "FLOAT4X4":
        matrix = Matrix.LocRotScale(numbers[:3], Euler(numbers[3:6]),
                                    [each + 1 for each in numbers[6:9]])
        return [round(each, 6) for column in matrix.col for each in column]
    return numbers[0] if kind == "FLOAT" else numbers


def attributes(sizes, names):
    """A name is the letters of a domain and a type, or `name=letters`."""
    made = []
    for name in names.split():
        domain, kind = name[-2], LETTERS[name[-1]]
        made.append({"name": name.split("=")[0], "type": kind,
                     "domain": DOMAINS[domain],
                     "values": [value_of(kind) for _ in range(sizes[domain])]})
    return made


def patch(name, names, sharp=(), **more):
    made = attributes({"P": 10, "E": 12, "F": 4, "C": 15}, names)
    made.append({"name": "sharp_edge", "type": "BOOLEAN", "domain": "EDGE",
                 "values": [i in sharp for i in range(len(EDGES))]})
    return {"name": name, "positions": POSITIONS, "faces": FACES,
            "edges": EDGES, "smooth": [True, True, True, False],
            "attributes": made, **more}


GROUPS = [{"name": "G", "indices": [0, 3, 6, 7], "weights": [1, .25, .5, .75]},
          {"name": "B", "indices": [2, 4, 6], "weights": [1, .5, .75]}]
EVERY = "Pb Pi Pf Pv Pc Pq Eb Ei Ef Fb Fi Fv Cb Ci C2 Cc UVMap=C2"
NAMESAKES = {
    "A": "a=Pb b=Pi c=Ff d=Ef e=F2 f=Pv g=Fb h=Eb i=Pb j=Fi k=Cf l=Fv m=Fc "
         "n=Eb o=Fb p=Ff q=Fq r=Ei s=Pq t=Fb u=Ff v=Fv w=F2 x=Pb y=Pm "
         "z=Fm aa=Fb ab=Fi ac=F2 ad=Fc",
    "B": "a=Pi b=Ff c=Ef d=Cv e=Fv f=Fc g=Pb h=Pb i=Cb j=Pi k=P2 l=F2 m=Ff "
         "n=Cb o=Eb p=Fq q=Pq r=Ci s=Fv t=Fc u=Fm v=Fm w=Fc z=Fq "
         "aa=Fq ab=Fq ac=Fq ad=Fq"}
SCENE = {
    "meshes": [
        patch("Rich", EVERY, sharp=[4], vertex_groups=GROUPS),
        patch("Plain", "a=Cb b=Cb c=Cb crease_edge=Ef crease_vert=Pf "
                       "material_index=Fi Pm Em Eq Ec Cq"),
        patch("Custom", "", vertex_groups=GROUPS),
        patch("Creased", "", sharp=[4]),
        patch("A", NAMESAKES["A"], vertex_groups=GROUPS),
        patch("B", NAMESAKES["B"]),
        # A fan whose ends overlap a little, and two that touch at a vertex.
        {"name": "Spiral", "smooth": [True] * 4, "edges": [], "attributes": [],
         "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [-1, 0.25, 0],
                       [0, -1, 0], [2, 0.02, 0]],
         "faces": [[0, i, i + 1] for i in range(1, 5)]},
        {"name": "Bowtie", "smooth": [True] * 2,
         "edges": [[0, 6], [6, 1], [1, 0], [6, 4], [4, 3], [3, 6]],
         "positions": POSITIONS[:7], "faces": [[0, 6, 1], [6, 4, 3]],
         "attributes": [{"name": "sharp_edge", "type": "BOOLEAN",
                         "domain": "EDGE", "values": [False] * 6}]}],
    "pointclouds": [{"name": "Cloud", "positions": POSITIONS[3:8],
                     "attributes": attributes({"P": 5}, "Pb Pf Pc Pm Kf=Pi")}],
    "hair_curves": [{"name": "Hair", "positions": POSITIONS[:7],
                     "curve_sizes": [2, 4, 1],
                     "attributes": attributes({"P": 7, "K": 3},
                                              "Pi Pv Kb Kf Pf=K2")}],
    "armatures": [{"name": "Rig", "bones": [
        {"name": "G", "tail": [0, 1, 0]}, {"name": "B", "tail": [0, 1, 0]}]}]}
SCENE["objects"] = [
    {"name": each["name"], "data": each["name"], "location": [i / 2, 3, 1],
     "rotation_euler": [0.25, 0.5, i / 4], "scale": [1, 1.5, 0.75]}
    for i, each in enumerate(sum(SCENE.values(), []))]
SCENE["objects"][-1]["pose"] = {"bones": [
    {"name": "G", "rotation_quaternion": [0.8, 0.6, 0, 0]},
    {"name": "B", "location": [0.25, 0, 0.5]}]}
SCENE["objects"][4]["scale"] = [-1, 1, 1]
SCENE["collections"] = [{"name": "Pair", "objects": ["Custom", "Cloud"]}]
CUSTOM = ["Custom", "Creased", "Spiral"]


def stack(kind, **settings):
    return {"modifiers": [{"type": kind, **settings}]}


def node(kind, *sources, output="Geometry", **keys):
    """`sources` are pairs: an input's name, and the node that feeds it."""
    return {"type": kind if kind[:4] in ("Node", "Func") else
            "GeometryNode" + kind, **keys}, sources, output


OWN = node("NodeGroupInput")


def other(name, as_instance=False):
    return node("ObjectInfo", transform_space="RELATIVE",
                inputs={"Object": name, "As Instance": as_instance})


def piped(kind, *sources, **keys):
    return node(kind, *[("Geometry", each) for each in sources], **keys)


def delete(index, **keys):
    chosen = node("FunctionNodeCompare",
                  ("A", node("InputIndex", output="Index")), output="Result",
                  operation="EQUAL", inputs={"B": index})
    return node("DeleteGeometry", ("Geometry", OWN), ("Selection", chosen),
                **keys)


def scatter(instance, points=OWN):
    return node("InstanceOnPoints", ("Points", points), ("Instance", instance),
                output="Instances", inputs={"Rotation": [0.5, 0.25, 0],
                                            "Scale": [0.25, 0.5, 0.375]})


def tree(last):
    nodes, links = [], []

    def add(description):
        keys, sources, output = description
        name = f"N{len(nodes)}"
        nodes.append({"name": name, **keys})
        for socket, source in sources:
            links.append({**add(source), "to_node": name, "to_socket": socket})
        return {"from_node": name, "from_socket": output}

    add(piped("NodeGroupOutput", last))
    ports = [{"name": "Geometry", "type": "NodeSocketGeometry"}]
    return {**stack("NODES", node_group="T"),
            "tree": {"name": "T", "type": "GeometryNodeTree", "inputs": ports,
                     "outputs": ports, "nodes": nodes, "links": links}}


def transform(scale):
    return tree(piped("Transform", OWN, inputs={
        "Rotation": [0.5, 1, 2], "Translation": [1, 0, 0], "Scale": scale}))


CUBE = node("MeshCube", output="Mesh")
ALL = "Rich Custom Cloud Hair"
# A title, the data that it is tried on, and what the object has besides.
CASES = [
    ("array", "Rich Custom", stack("ARRAY", use_object_offset=True,
                                   offset_object="Plain")),
    ("merging array", "Rich Plain Custom",
     stack("ARRAY", count=3, use_merge_vertices=True)),
    ("solidify", "Rich Plain Custom Creased",
     stack("SOLIDIFY", thickness=0.25)),
    ("rimless solidify", "Custom", stack("SOLIDIFY", thickness=0.25, offset=1,
                                         use_rim=False)),
    ("mirroring array", "Custom", stack("ARRAY", use_object_offset=True,
                                        offset_object="A")),
    ("flipped solidify", "Rich Custom",
     stack("SOLIDIFY", thickness=0.25, offset=0.5, use_flip_normals=True)),
    ("negative solidify", "Custom", stack("SOLIDIFY", thickness=-0.25)),
    ("triangulate", "Rich Custom", stack("TRIANGULATE")),
    ("fixed triangulate", "Custom", stack("TRIANGULATE", quad_method="FIXED")),
    ("alternate triangulate", "Custom",
     stack("TRIANGULATE", quad_method="FIXED_ALTERNATE")),
    ("keeping triangulate", "Custom",
     stack("TRIANGULATE", keep_custom_normals=True)),
    ("weld", "Rich Plain Custom", stack("WELD", merge_threshold=1.02)),
    ("wave", "Rich Custom", stack("WAVE", time_offset=-5)),
    ("twist", "Plain Custom Creased Spiral Bowtie",
     stack("SIMPLE_DEFORM", angle=1.5)),
    ("displace", "Custom", stack("DISPLACE", strength=0.5)),
    ("cast", "Custom Creased", stack("CAST")),
    ("hook", "Custom", stack("HOOK", object="Plain", vertex_group="G",
                             strength=0.25)),
    ("smooth", "Custom", stack("SMOOTH")),
    ("shrinkwrap", "Custom", stack("SHRINKWRAP", target="Plain",
                                   vertex_group="B")),
    ("armature", "Rich Custom", stack("ARMATURE", object="Rig")),
    ("stack", "Custom", {"modifiers": [
        {"type": "ARMATURE", "object": "Rig"},
        {"type": "ARRAY", "relative_offset_displace": [0, 0, 2]},
        {"type": "SOLIDIFY", "thickness": 0.25}, {"type": "CAST"}]}),
    ("shape key", "Custom", {"key": [[x, y + x * x / 4, z - x * y / 2]
                                     for x, y, z in POSITIONS]}),
    ("transform", ALL, transform([1, 2, 0.5])),
    ("mirroring transform", "Custom", transform([-1, 1, 1])),
    ("set position", ALL, tree(node(
        "SetPosition", ("Geometry", OWN),
        ("Offset", node("InputIndex", output="Index"))))),
    ("join", "Plain Custom Cloud Hair", tree(piped(
        "JoinGeometry", OWN, other("Rich"), other("Cloud"), other("Hair")))),
    ("join of namesakes", "A", tree(piped("JoinGeometry", OWN, other("B")))),
    ("delete points", ALL, tree(delete(1))),
    ("delete a lone point", "Rich Hair", tree(delete(6))),
    ("delete faces", "Rich Custom", tree(delete(0, domain="FACE"))),
    ("delete only faces", "Rich",
     tree(delete(0, domain="FACE", mode="ONLY_FACE"))),
    ("instance", "Rich Plain Custom Cloud Hair", tree(scatter(CUBE))),
    ("realize", "Rich Cloud Hair", tree(piped(
        "RealizeInstances", scatter(other("Creased", True))))),
    ("realize namesakes", "Cloud", tree(piped("RealizeInstances", scatter(
        piped("JoinGeometry", other("Hair"), other("Rich")))))),
    ("realize onto other domains", "A", tree(piped("RealizeInstances", scatter(
        piped("JoinGeometry", other("B", True), other("Creased", True)))))),
    ("bounding box", "Rich Cloud Hair",
     tree(piped("BoundBox", OWN, output="Bounding Box",
                blender={"Use Radius": False}))),
    ("proximity", "Rich Hair", tree(node(
        "SetPosition", ("Geometry", OWN),
        ("Offset", node("Proximity", ("Target", other("Cloud")),
                        output="Position", target_element="POINTS"))))),
    ("normal", "Rich Custom", tree(node(
        "SetPosition", ("Geometry", OWN),
        ("Offset", node("InputNormal", output="Normal"))))),
    ("switch", "Rich", tree(node("Switch", ("False", OWN), output="Output",
                                 input_type="GEOMETRY"))),
    ("collection", "Plain", tree(piped("RealizeInstances", node(
        "CollectionInfo", inputs={"Collection": "Pair"})))),
    ("join of instances", "Cloud", tree(piped("JoinGeometry", piped(
        "Transform", scatter(CUBE), inputs={"Translation": [1, 0, 0]}),
        other("Plain", True)))),
    ("nested instances", "Cloud", tree(piped("RealizeInstances", scatter(
        scatter(CUBE, other("Hair")))))),
    ("line", "Plain", tree(node("MeshLine", output="Mesh"))),
    ("grid", "Plain", tree(node("MeshGrid", output="Mesh"))),
    ("cube", "Plain", tree(CUBE)),
]


def flat(values):
    return [number for each in values for number in
            (each if isinstance(each, list) else [each])]


def new_data(name):
    kind, source = next((kind, each) for kind in SCENE for each in SCENE[kind]
                        if each["name"] == name)
    data = getattr(bpy.data, kind).new(name)
    if kind == "meshes":
        data.from_pydata(source["positions"], source["edges"], source["faces"])
        data.polygons.foreach_set("use_smooth", source["smooth"])
    elif kind != "armatures":
        if kind == "pointclouds":
            data.resize(len(source["positions"]))
        else:
            data.add_curves(source["curve_sizes"])
            data.set_types(type="POLY")
        data.attributes["position"].data.foreach_set(
            "vector", flat(source["positions"]))
    for each in source.get("attributes", []):
        values = each["values"]
        if each["domain"] == "EDGE":
            listed = [set(ends) for ends in source["edges"]]
            values = [values[listed.index(set(edge.vertices))]
                      for edge in data.edges]
        if each["name"] != "custom_normal":
            made = data.attributes.new(each["name"], each["type"],
                                       each["domain"])
            made.data.foreach_set(FIELDS.get(each["type"], "value"),
                                  flat(values))
    if name in CUSTOM:
        set_custom_normals(data, source)
    return data, source


def set_custom_normals(mesh, source):
    """Leans each vertex's normals another way, and notes Blender's result."""
    mesh.normals_split_custom_set([
        [(a + math.sin(loop.vertex_index * 2.4 + k * 2) / 2)
         for k, a in enumerate(normal.vector)]
        for loop, normal in zip(mesh.loops, mesh.corner_normals)])
    if all(each["name"] != "custom_normal" for each in source["attributes"]):
        source["attributes"].append({
            "name": "custom_normal", "type": "FLOAT_VECTOR",
            "domain": "CORNER",
            "values": [[round(a, 5) for a in normal.vector]
                       for normal in mesh.corner_normals]})


def assign(target, key, value):
    kind = target.bl_rna.properties[key]
    if kind.type == "POINTER":
        value = {**bpy.data.objects, **bpy.data.node_groups,
                 **bpy.data.collections}[value]
    setattr(target, key, value)


def new_object(keys):
    data, source = new_data(keys["data"])
    made = bpy.data.objects.new(keys["name"], data)
    bpy.context.scene.collection.objects.link(made)
    for key in set(keys) & {"location", "rotation_euler", "scale"}:
        setattr(made, key, keys[key])
    for each in source.get("vertex_groups", []):
        group = made.vertex_groups.new(name=each["name"])
        for vertex, weight in zip(each["indices"], each["weights"]):
            group.add([vertex], weight, "REPLACE")
    if "bones" in source:
        bpy.context.view_layer.objects.active = made
        bpy.ops.object.mode_set(mode="EDIT")
        for each in source["bones"]:
            data.edit_bones.new(each["name"]).tail = each["tail"]
        bpy.ops.object.mode_set(mode="OBJECT")
        for each in keys["pose"]["bones"]:
            for key, value in each.items():
                setattr(made.pose.bones[each["name"]], key, value)
    for each in keys.get("modifiers", []):
        modifier = made.modifiers.new("M", each["type"])
        for key in set(each) - {"type"}:
            assign(modifier, key, each[key])
        if each["type"] == "HOOK":
            modifier.matrix_inverse.identity()
    return made


def socket(sockets, name):
    """The first stands in for one that Blender has renamed."""
    return next((each for each in sockets if each.enabled and
                 name in (each.name, each.identifier)), sockets[0])


def new_tree(source):
    made = bpy.data.node_groups.new("T", source["type"])
    for side in "INPUT", "OUTPUT":
        made.interface.new_socket("Geometry", in_out=side,
                                  socket_type="NodeSocketGeometry")
    for each in source["nodes"]:
        new = made.nodes.new(each["type"])
        inputs = {**each.pop("blender", {}), **each.get("inputs", {})}
        for key in set(each) - {"type", "inputs"}:
            assign(new, key, each[key])
        for name, value in inputs.items():
            assign(socket(new.inputs, name), "default_value", value)
    for each in source["links"]:
        made.links.new(
            socket(made.nodes[each["from_node"]].outputs, each["from_socket"]),
            socket(made.nodes[each["to_node"]].inputs, each["to_socket"]))


def read_attributes(data, domain=None):
    found = {}
    for each in data.attributes:
        if each.name[0] == "." or each.data_type not in WIDTHS or \
                each.name in ("position", "sharp_face", "custom_normal"):
            continue
        values = [0] * (len(each.data) * WIDTHS[each.data_type])
        each.data.foreach_get(FIELDS.get(each.data_type, "value"), values)
        found[each.name] = (domain or each.domain, each.data_type, values)
    return found


def read_component(data):
    """Gives where each domain's elements lie, and the attributes by name."""
    points = [each.vector.copy() for each in data.attributes["position"].data]

    def middle(indices):
        return sum((points[i] for i in indices), 0 * points[0]) / len(indices)

    places, found = {"POINT": points}, read_attributes(data)
    if isinstance(data, bpy.types.Curves):
        places["CURVE"] = [middle([point.index for point in curve.points])
                           for curve in data.curves]
    if isinstance(data, bpy.types.Mesh):
        places["EDGE"] = [middle(edge.vertices) for edge in data.edges]
        places["FACE"] = [middle(face.vertices) for face in data.polygons]
        places["CORNER"] = [points[i].lerp(middle(face.vertices), 0.25)
                            for face in data.polygons for i in face.vertices]
        found["normals"] = ("CORNER", "FLOAT_VECTOR", flat(
            [list(each.vector) for each in data.corner_normals]))
        found["shade_smooth"] = ("FACE", "BOOLEAN",
                                 [face.use_smooth for face in data.polygons])
    return places, found


def read_result(owner):
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = owner.evaluated_get(graph)
    geometry = evaluated.evaluated_geometry()
    result = {name: read_component(data) for name, data in [
        ("mesh", geometry.mesh), ("curves", geometry.curves),
        ("points", geometry.pointcloud)]
        if data and len(data.attributes["position"].data)}
    if "mesh" in result:
        copy = bpy.data.objects.new("Copy", geometry.mesh.copy())
        for group in copy.vertex_groups:
            result["mesh"][1].setdefault(group.name, ("POINT", "FLOAT", [
                sum(each.weight for each in vertex.groups
                    if each.group == group.index)
                for vertex in copy.data.vertices]))
    cloud = geometry.instances_pointcloud()
    if cloud and len(cloud.points):
        found = read_attributes(cloud, "INSTANCE")
        matrices = found.pop("instance_transform")[2]
        result["instances"] = ({"INSTANCE": [
            matrices[i + 12:i + 15] for i in range(0, len(matrices), 16)]},
            found)
    return result


def evaluate(data, keys):
    """Gives the edits that add the case to the scene, and Blender's result."""
    keys = json.loads(json.dumps({"name": "O", "data": data, **keys}))
    edits, source, key = [], keys.pop("tree", None), keys.pop("key", None)
    if source:
        new_tree(source)
        edits.append({"add": "node_groups", "value": source})
    owner = new_object(keys)
    if key:
        owner.shape_key_add()
        block = owner.shape_key_add()
        block.data.foreach_set("co", flat(key))
        block.value = 0.75
        edits.append({"add": f"meshes['{data}'].shape_keys.key_blocks",
                      "value": {"name": "K", "value": 0.75, "positions": key}})
    result = read_result(owner)
    bpy.data.batch_remove([owner, *bpy.data.node_groups])
    return edits + [{"add": "objects", "value": keys}], result


def checksum(places, kind, values):
    width = WIDTHS[kind]
    if kind == "QUATERNION":  # Its negative is the same rotation.
        values = [each * math.copysign(1, values[i - i % 4])
                  for i, each in enumerate(values)]
    return sum(values[i * width + k] * math.sin(x + 2 * y + 3 * z + k)
               for i, (x, y, z) in enumerate(places) for k in range(width))


def rows_of(result):
    letters = {name: letter for letter, name in
               [*LETTERS.items(), *DOMAINS.items(), ("I", "INSTANCE")]}
    for component, (places, found) in result.items():
        for domain, each in places.items():
            yield f"{component[0]}{letters[domain]}# count {len(each)}"
        for name, (domain, kind, values) in sorted(found.items()):
            if any(values):
                yield (f"{component[0]}{letters[domain]}{letters[kind]} "
                       f"{name} {checksum(places[domain], kind, values):.3f}")


def c_string(text):
    lines = textwrap.wrap(text.replace('"', "`"), 110, drop_whitespace=False,
                          break_on_hyphens=False)
    return "\n".join(f'     "{line}"' for line in lines)


def c_json(value):
    return c_string(json.dumps(value, separators=(",", ":"))[1:-1])


def main():
    for each in SCENE["objects"]:
        new_object(each)
    for each in SCENE["collections"]:
        made = bpy.data.collections.new(each["name"])
        for name in each["objects"]:
            made.objects.link(bpy.data.objects[name])
    results, table = [], ""
    for title, names, keys in CASES:
        for data in names.split():
            edits, result = evaluate(data, keys)
            results.append((f"{title} of {data}", edits, result))
            text = "     NULL"
            if data == names.split()[0]:
                text = c_json(edits)
            table += (f'    {{"{title}", "{data}",\n{text},\n'
                      f"{c_string(' '.join(rows_of(result)))}}},\n")
    if "--" in sys.argv:
        Path(sys.argv[-1]).write_text(
            json.dumps({"scene": SCENE, "cases": results}, default=list))
    Path(__file__).with_suffix(".h").write_text(
        "/* Written by carried_attributes.py, from Blender "
        f"{bpy.app.version_string}. */\n/* clang-format off */\n"
        f"static const char carried_scene[] =\n{c_json(SCENE)};\n\n"
        "static const struct carried_case {\n"
        "    const char *title, *data, *edits, *rows;\n"
        f"}} carried_cases[] = {{\n{table}}};\n")


main()
