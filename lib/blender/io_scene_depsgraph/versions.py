"""What differs between Blender 3.4, 4.x and 5.x. No other module asks which one it runs in."""

import itertools
from typing import NamedTuple

import bpy

from .columns import column, switches
from .floats import bits
from .schema import Json, Kind, Rna

VERSION = tuple(bpy.app.version[:2])

# The library's sockets have the names of Blender 3.4. By the node's type and the socket's name today.
OLD_SOCKET_NAMES = {
    ("GeometryNodeSetSplineCyclic", "Geometry"): "Curve",
    ("GeometryNodeSetSplineResolution", "Geometry"): "Curve",
    ("ShaderNodeBsdfPrincipled", "Emission Color"): "Emission",
    ("ShaderNodeValToRGB", "Factor"): "Fac",
    ("ShaderNodeMixRGB", "Fac"): "Factor",
    ("ShaderNodeRGBCurve", "Fac"): "Factor",
    ("ShaderNodeVectorCurve", "Fac"): "Factor",
    **{(f"ShaderNodeTex{name}", "Fac"): "Factor" for name in ("Noise", "Checker", "Gradient", "Wave")},
    ("GeometryNodeAccumulateField", "Group Index"): "Group ID",
    ("GeometryNodeSampleUVSurface", "Source UV Map"): "UV Map",
    ("GeometryNodeCollectionInfo", "Instances"): "Geometry",
    ("GeometryNodeProximity", "Geometry"): "Target",
    ("GeometryNodeProximity", "Sample Position"): "Source Position",
    ("GeometryNodePoints", "Geometry"): "Points",
    ("GeometryNodeSetShadeSmooth", "Geometry"): "Mesh"}

# Inputs that an earlier Blender had as settings of the node. By the node's type and the input's name.
FORMER_SETTINGS = {
    **{(f"GeometryNode{name}", "Mode"): "mode"
       for name in ("FillCurve", "FilletCurve", "ResampleCurve", "SetCurveNormal")},
    ("GeometryNodeTransform", "Mode"): "mode",
    ("GeometryNodeRaycast", "Interpolation"): "mapping",
    ("GeometryNodeRemoveAttribute", "Pattern Mode"): "pattern_mode",
    ("GeometryNodeMergeByDistance", "Mode"): "mode",
    ("GeometryNodeScaleElements", "Scale Mode"): "scale_mode",
    ("GeometryNodeSubdivisionSurface", "UV Smooth"): "uv_smooth",
    ("GeometryNodeSubdivisionSurface", "Boundary Smooth"): "boundary_smooth",
    ("GeometryNodeTriangulate", "Quad Method"): "quad_method",
    ("GeometryNodeTriangulate", "N-gon Method"): "ngon_method",
}

# Choices of those settings that were spelled otherwise.
OLD_CHOICES = {"Bezier": "B\u00e9zier"}

OLDER_NURBS = "the points that this Blender gives NURBS curves in a node tree"
NURBS_TYPE = 3  # in the attribute "curve_type"

# Values that an input had by default in an earlier Blender, and still has in most files. By the same key.
FORMER_DEFAULTS = {("ShaderNodeBsdfPrincipled", "IOR"): 1.45}

# Where Blender keeps in attributes what the functions below read, and what only its editor or renderer uses.
BUILT_IN_MESH_ATTRIBUTES = {name for name, since in {
    "position": (3, 4), "material_index": (3, 4), "sharp_edge": (3, 5), "sharp_face": (3, 6), "crease_edge": (4, 0),
    "crease_vert": (4, 0), "custom_normal": (4, 4), "uv_seam": (4, 4), "freestyle_edge": (5, 0),
    "freestyle_face": (5, 0)}.items() if VERSION >= since}


def newer_file_version() -> str | None:
    """The version that saved the open file, if it is later than this one."""
    saved = tuple(bpy.data.version[:2])
    return f"{saved[0]}.{saved[1]}" if bpy.data.filepath and saved > VERSION else None


def slots_of(action: Rna) -> list[Rna]:
    """From 4.4, an action has a bag of curves for each slot. Before, it is its own only slot."""
    return [action] if VERSION < (4, 4) else list(action.slots)


def slot_used_by(user: Rna) -> Rna:
    """That which animation data, a strip or a constraint plays, or None."""
    return user.action if VERSION < (4, 4) or user.action is None else user.action_slot


def slot_curves(slot: Rna) -> list[Rna]:
    if slot is None or VERSION < (4, 4):
        return [] if slot is None else list(slot.fcurves)
    return [curve for layer in slot.id_data.layers for strip in layer.strips
            if (bag := strip.channelbag(slot)) is not None for curve in bag.fcurves]


def slot_role(slot: Rna) -> str:
    """The role of its tracks in the action's clip. An action's only slot for objects needs none."""
    if VERSION < (4, 4):
        return "" if slot.id_root in ("OBJECT", "") else str(slot.id_root)
    for_objects = (other for other in slot.id_data.slots if other.target_id_type in ("OBJECT", "UNSPECIFIED"))
    return "" if list(itertools.islice(for_objects, 2)) == [slot] else str(slot.identifier)


def new_curves(action: Rna) -> Rna:
    """Where curves can be added to a new action."""
    if VERSION < (4, 4):
        return action.fcurves
    return action.layers.new("Layer").strips.new().channelbag(action.slots.new("OBJECT", "Slot"), ensure=True).fcurves


def group_sockets(group: Rna, side: str) -> Rna:
    """A node group's "inputs" or "outputs"."""
    if VERSION < (4, 0):
        return getattr(group, side)
    return [item for item in group.interface.items_tree
            if item.item_type == "SOCKET" and item.in_out == ("INPUT" if side == "inputs" else "OUTPUT")]


def socket_type(socket: Rna) -> str:
    """Such as "VALUE" or "RGBA", for a node's socket or a group's."""
    if hasattr(socket, "type"):
        return str(socket.type)
    name = str(socket.socket_type).removeprefix("NodeSocket")
    return {"Float": "VALUE", "Bool": "BOOLEAN", "Color": "RGBA"}.get(name, name.upper())


def socket_name(socket: Rna) -> str:
    node = getattr(socket, "node", None)
    return str(socket.name if node is None else OLD_SOCKET_NAMES.get((node.bl_idname, socket.name), socket.name))


def inputs_of_settings(node: Rna, kind: Kind) -> tuple[Json, list[str]]:
    """Values for the library's inputs that this Blender has as settings, and the keys of those settings."""
    keys = {name: key for name in kind.inputs if name not in node.inputs
            and (key := FORMER_SETTINGS.get((node.bl_idname, name), "")) in node.bl_rna.properties}
    rows = node.bl_rna.properties
    values = {name: rows[key].enum_items[getattr(node, key)].name if rows[key].type == "ENUM" else getattr(node, key)
              for name, key in keys.items()}
    return {name: OLD_CHOICES.get(value, value) for name, value in values.items()}, list(keys.values())


def why_node_differs(node: Rna) -> str | None:
    """For a node that this Blender has in a form that the library cannot stand for."""
    if node.bl_idname == "GeometryNodeCaptureAttribute" and not hasattr(node, "capture_items"):
        return "a Capture Attribute node of before Blender 4.2"
    if node.bl_idname == "GeometryNodeSimulationOutput":
        if any(item.attribute_domain == "LAYER" for item in node.state_items):
            return "a simulation zone with an item on Grease Pencil layers"
        early = itertools.takewhile(lambda socket: socket.type != "GEOMETRY", node.inputs[1:])
        if VERSION < (5, 0) and any(link.from_socket.display_shape == "DIAMOND" for socket in early
                                    for link in socket.links):
            return "a simulation zone of before Blender 5.0 with a field before its first geometry"
    if node.bl_idname == "GeometryNodeSetShadeSmooth" and VERSION < (4, 1) and any(
            socket.is_linked for socket in node.inputs[1:]):
        return "a Set Shade Smooth node of before Blender 4.1 whose flat faces do not end their neighbours' smoothing"
    if node.bl_idname == "GeometryNodeInputShadeSmooth" and VERSION < (4, 0):
        return "an Is Shade Smooth node of before Blender 4.0, for which one smooth face makes a vertex smooth"
    if node.bl_idname == "GeometryNodeInputMeshFaceNeighbors" and VERSION < (4, 1) and node.outputs[1].is_linked:
        return "a Face Neighbors node of before Blender 4.1, which counts a face once for each edge that it shares"
    if getattr(node, "spline_type", "") == "NURBS" and has_older_nurbs():
        return OLDER_NURBS
    if node.bl_idname == "GeometryNodeObjectInfo" and node.outputs["Geometry"].is_linked and (
            source := node.inputs["Object"].default_value) is not None and gives_older_nurbs(source):
        return OLDER_NURBS
    return (why_numbers_differ(node) or why_mesh_differs(node)) if VERSION < (5, 2) else None


def why_mesh_differs(node: Rna) -> str | None:
    """For the mesh nodes of a Blender before 5.2."""
    type_ = node.bl_idname.removeprefix("GeometryNode")
    if type_ == "Triangulate" and "Minimum Vertices" in node.inputs:
        return "a Triangulate node of before Blender 4.4, which orders its faces otherwise"
    if type_ in ("MeshUVSphere", "MeshIcoSphere", "MeshCone", "MeshCylinder") and "UV Map" not in node.outputs:
        return "a primitive of before Blender 3.5, which stores a UV map of its own"
    if VERSION < (4, 0) and (type_ in ("SplitEdges", "MergeByDistance")
                             or (type_ == "ExtrudeMesh" and node.mode == "EDGES")):
        return f"a {node.bl_label} node of before Blender 4.0, which gives other vertices"
    return None


def has_older_nurbs() -> bool:
    """In node trees, Blender 5.2 spreads the points of a NURBS curve by its knots. Blender 4.3 does not."""
    return VERSION < (5, 2)


def gives_older_nurbs(source: Rna) -> bool:
    """Whether an object hands such curves to a node tree."""
    if not has_older_nurbs() or source.type not in ("CURVE", "CURVES"):
        return False
    if source.type == "CURVE":
        return any(spline.type == "NURBS" for spline in source.data.splines)
    types = source.data.attributes.get("curve_type")
    return types is not None and NURBS_TYPE in column(types.data, "value", "i")


def why_numbers_differ(node: Rna) -> str | None:
    """For the random nodes and textures of a Blender before 5.2."""
    if node.bl_idname == "FunctionNodeRandomValue" and node.data_type == "INT":
        return "the random integers of before Blender 5.2"
    if node.bl_idname == "ShaderNodeTexVoronoi":
        return "the Voronoi cells of before Blender 5.2"
    if node.bl_idname == "ShaderNodeTexGradient" and node.gradient_type in ("LINEAR", "QUADRATIC", "DIAGONAL"):
        return "a gradient of before Blender 5.2, which does not stop at 0 and 1"
    if node.bl_idname in ("ShaderNodeTexNoise", "ShaderNodeTexWave") and VERSION < (4, 0) and any(
            socket.is_linked for socket in node.inputs if socket.name.endswith("Roughness")):
        return "a linked roughness of before Blender 4.0, which stops at 1"
    if node.bl_idname == "GeometryNodeDistributePointsOnFaces" and node.distribute_method == "RANDOM":
        selection = node.inputs["Selection"]
        if (any(link.from_socket.display_shape != "DIAMOND" for link in selection.links) if selection.is_linked
                else not selection.default_value):
            return "a selection that is not a field, which Blender 5.2 may ignore"
    return None


def node_behavior(node: Rna) -> Json:
    """The library's settings that select what this Blender does, where it has no setting of that name."""
    if node.bl_idname == "GeometryNodeObjectInfo" and VERSION >= (4, 0):
        return {"use_signed_scale": True}
    if node.bl_idname in ("GeometryNodeMeshCube", "GeometryNodeBoundBox"):
        return {"use_blender_order": True}
    if node.bl_idname == "GeometryNodeRealizeInstances" and not hasattr(node, "realize_to_point_domain"):
        return {"realize_to_point_domain": True}
    if node.bl_idname == "FunctionNodeRotateEuler" and not hasattr(node, "rotation_type"):
        return {"rotation_type": "EULER" if node.inputs["Rotate By"].enabled else "AXIS_ANGLE"}
    if node.bl_idname == "GeometryNodeDistributePointsOnFaces" and not hasattr(node, "use_legacy_normal"):
        return {"use_legacy_normal": True}
    if node.bl_idname == "GeometryNodeInputNormal" and not hasattr(node, "legacy_corner_normals"):
        return {"legacy_corner_normals": True}
    if node.bl_idname == "GeometryNodeCurveToMesh" and "Scale" not in node.inputs:
        return {"use_radius": True}
    if node.bl_idname == "GeometryNodeResampleCurve" and not hasattr(node, "keep_last_segment"):
        return {"keep_last_segment": False}
    is_mix = node.bl_idname in ("ShaderNodeMix", "ShaderNodeMixRGB") and node.id_data.bl_idname == "GeometryNodeTree"
    return {"mix_alpha": True} if is_mix and VERSION >= (5, 0) else {}


def has_former_default(socket: Rna) -> bool:
    former = FORMER_DEFAULTS.get((socket.node.bl_idname, socket.name))
    return former is not None and bits([socket.default_value]) == bits([former])


def links_in_order(tree: Rna) -> list[Rna]:
    """Links into one socket, from the bottom up. Blender 3.4 tells only the order in which they were made."""
    return sorted(tree.links, key=lambda link: getattr(link, "multi_input_sort_id", 0))


class ModifierInput(NamedTuple):
    value: Rna
    attribute: str | None  # the one that is read in place of the value
    holder: Rna  # a curve's path leads to this struct,
    step: str  # and ends with this step


def modifier_input(modifier: Rna, socket: Rna) -> ModifierInput | None:
    """A NODES modifier keeps its inputs as custom properties, or in 5.2 as structs."""
    identifier = socket.identifier
    if not hasattr(modifier, "properties"):
        if identifier not in modifier:
            return None
        value = modifier[identifier]
        if socket_type(socket) == "MENU":
            choices = modifier.id_properties_ui(identifier).as_dict().get("items", ())
            value = next((name for _, name, *_, number in choices if number == value), None)
        name = modifier.get(f"{identifier}_attribute_name") if modifier.get(f"{identifier}_use_attribute") else None
        return ModifierInput(value, name, modifier, f"[{identifier}]")
    held = getattr(getattr(modifier.properties, "inputs", None), identifier, None)
    if held is None or not hasattr(held, "value"):
        return None
    return ModifierInput(held.value, None if held.type == "VALUE" else getattr(held, "attribute_name", ""), held,
                         "value")


def modifier_output(modifier: Rna, identifier: str) -> str | None:
    """The attribute that a NODES modifier writes one of its outputs to."""
    if not hasattr(modifier, "properties"):
        return modifier.get(f"{identifier}_attribute_name") or None
    return getattr(getattr(modifier.properties.outputs, identifier, None), "attribute_name", None) or None


def node_tree_of(block: Rna) -> Rna:
    """That of a material or a light, or None. From 5.0 it cannot be turned off."""
    return block.node_tree if VERSION >= (5, 0) or block.use_nodes else None


def chosen_alpha_mode(material: Rna) -> Json:
    """None from 4.2 on, where there is no such choice, and the alpha alone decides."""
    if VERSION >= (4, 2):
        return None
    return "BLEND" if material.blend_method == "HASHED" else material.blend_method, material.alpha_threshold


def value_range(source: Rna, key: str) -> tuple[float, float]:
    """That of a custom property that is one number, as ints if it is whole. Booleans and enums state none."""
    if isinstance(source[key], bool):
        return 0, 1
    limits = source.id_properties_ui(key).as_dict()
    return limits.get("min", -2**31), limits.get("max", 2**31 - 1)


def creases(mesh: Rna, domain: str) -> list[float]:
    """Those of "EDGE" or "POINT". The list may be empty."""
    if VERSION >= (4, 0):
        layer = mesh.attributes.get("crease_edge" if domain == "EDGE" else "crease_vert")
        is_crease = layer is not None and (layer.domain, layer.data_type) == (domain, "FLOAT")
        return column(layer.data, "value", "f") if is_crease else []
    if domain == "EDGE":
        return column(mesh.edges, "crease", "f")
    return column(mesh.vertex_creases[0].data, "value", "f") if mesh.vertex_creases else []


def splits_normals(mesh: Rna) -> bool:
    """Whether flat faces, sharp edges and custom normals shape the normals. Before 4.1 that takes auto smooth."""
    return bool(VERSION >= (4, 1) or mesh.use_auto_smooth)


def auto_smooth_angle(mesh: Rna) -> float | None:
    """The angle between faces above which an edge is sharp. From 4.1 a modifier does this."""
    is_used = VERSION < (4, 1) and mesh.use_auto_smooth and not mesh.has_custom_normals
    return float(mesh.auto_smooth_angle) if is_used else None


def corner_normals(mesh: Rna) -> list[float]:
    if VERSION >= (4, 1):
        return column(mesh.corner_normals, "vector", "f", 3)
    mesh.calc_normals_split()
    normals = column(mesh.loops, "normal", "f", 3)
    mesh.free_normals_split()
    return normals


def has_fixed_normals(mesh: Rna) -> bool:
    """From 4.5, custom normals can be plain vectors, which do not turn with their faces."""
    layer = mesh.attributes.get("custom_normal") if "custom_normal" in BUILT_IN_MESH_ATTRIBUTES else None
    return layer is not None and layer.data_type == "FLOAT_VECTOR"


def deforms_along_custom_normals() -> bool:
    """From 4.5, a vertex's normal is blended from the custom normals round it, and WAVE and SHRINKWRAP use that."""
    return VERSION >= (4, 5)


def welds_in_order() -> bool:
    """Whether a vertex joins the first cluster within reach. Blender 3.4 goes by the order of its search tree."""
    return VERSION >= (4, 0)


def marked_sharp_edges(mesh: Rna) -> list[bool]:
    return switches(mesh.edges, "use_edge_sharp")


def idle_ik_holds_tip() -> bool:
    """Against other chains. In 3.4 the bones of a chain that is off stay behind instead, which the library lacks."""
    return VERSION >= (4, 0)


def constraint_behavior(constraint: Rna) -> Json:
    """The library's settings that select what this Blender does, where it has no such setting itself."""
    if constraint.type == "IK" and idle_ik_holds_tip():
        return {"hold_when_idle": True}
    if constraint.type == "LIMIT_ROTATION" and hasattr(constraint, "use_legacy_behavior"):
        return {"prefer_min": True}
    return {"use_legacy_behavior": False} if constraint.type == "COPY_ROTATION" and VERSION >= (4, 0) else {}


def has_older_curves() -> bool:
    """Blender 3.4 twists a 3D loop otherwise, aligns handles after hooks, and gives CLAMP_TO another box."""
    return VERSION < (4, 3)


def skin_behavior(item: Rna) -> Json:
    """The same for an ARMATURE constraint or modifier. From 4.0, scaled bones preserve volume otherwise."""
    return {"scale_pivot": "POINT"} if item.type == "ARMATURE" and VERSION >= (4, 0) else {}


def former_quirks(modifier: Rna) -> list[str]:
    """What only an earlier Blender does with a modifier."""
    if modifier.type == "SMOOTH" and VERSION < (4, 0) and modifier.factor < 0 and modifier.vertex_group:
        return ["doing nothing for a negative factor with a vertex group"]
    if (modifier.type == "SIMPLE_DEFORM" and VERSION < (5, 0) and modifier.invert_vertex_group
            and modifier.vertex_group not in modifier.id_data.vertex_groups):
        return ["doing nothing while it inverts a vertex group that is not there"]
    return []
