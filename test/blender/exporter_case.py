"""What the exporter's tests share, in any version of Blender."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import bpy

SOURCE = Path(__file__).resolve().parents[2] / "lib" / "blender"
VERSION = bpy.app.version[:2]
BLENDER = os.environ.get("DEPSGRAPH_BLENDER") or "blender"
sys.path.insert(0, str(SOURCE))

from io_scene_depsgraph.output import export_scene  # noqa: E402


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


def action_curves(block):
    """Its action's curves, to read and to add to. It gets an action if it has none."""
    data = block.animation_data_create()
    data.action = data.action or bpy.data.actions.new("Action")
    if VERSION < (4, 4):
        return data.action.fcurves
    data.action_slot = data.action_slot or data.action.slots.new(block.id_type, block.name)
    layer = data.action.layers[0] if data.action.layers else data.action.layers.new("Layer")
    return (layer.strips[0] if layer.strips else layer.strips.new()).channelbag(data.action_slot, ensure=True).fcurves


def add_port(group, side, type_, name):
    if VERSION < (4, 0):
        return getattr(group, side).new(f"NodeSocket{type_}", name)
    return group.interface.new_socket(name, in_out=side[:-1].upper(), socket_type=f"NodeSocket{type_}")


def add_nodes_modifier(owner):
    """Gives a group with a geometry input and output, and no nodes."""
    tree = owner.modifiers.new("Nodes", "NODES").node_group = bpy.data.node_groups.new("G", "GeometryNodeTree")
    add_port(tree, "inputs", "Geometry", "Geometry")
    add_port(tree, "outputs", "Geometry", "Geometry")
    return tree


def add_chain(tree, *types):
    """Nodes from the group's input to its output, each linked to the next by their first sockets."""
    chain = [tree.nodes.new(type_) for type_ in ("NodeGroupInput", *types, "NodeGroupOutput")]
    for before, after in zip(chain, chain[1:]):
        tree.links.new(before.outputs[0], after.inputs[0])
    return chain


def add_material(name):
    """One with nodes, which is exported even if nothing uses it."""
    material = bpy.data.materials.new(name)
    material.use_fake_user = True
    if VERSION < (5, 0):
        material.use_nodes = True
    return material


def evaluated(owner):
    return owner.evaluated_get(bpy.context.evaluated_depsgraph_get())


def flat(rows):
    return [value for row in rows for value in row]


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.folder = Path(tempfile.mkdtemp())
        self.out = self.folder / "out.json"

    def export(self):
        """Gives what is lost when nothing is baked."""
        return export_scene(bpy.context, str(self.out), bakes=False).lost

    def program(self, *words, status=0):
        done = subprocess.run([os.environ["DEPSGRAPH"], *words], capture_output=True, text=True, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def dumps(self, *words):
        return [json.loads(line) for line in self.program("run", self.out, "--dump", *words).stdout.splitlines()]

    def save(self, name, **options):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / name), copy=True, **options)
        return self.folder / name

    def assert_close(self, got, expected, tolerance=1e-4):
        self.assertEqual(len(got), len(expected))
        self.assertLess(max(abs(a - b) for a, b in zip(got, expected)), tolerance, (got, expected))
