"""Generates Rigify's rigs inside Blender. As a script, it saves the basic human:

blender -b -P rigify_human.py -- OUT.blend
"""

import sys

import addon_utils
import bpy


def generate(metarig="basic_human"):
    """Empties the file, and returns the generated rig. The metarig and the widgets are removed."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, f"armature_{metarig}_metarig_add")()
    bpy.ops.pose.rigify_generate()
    bpy.ops.object.mode_set(mode="OBJECT")
    rig = bpy.data.objects["rig"]
    for other in [o for o in bpy.data.objects if o != rig]:
        bpy.data.objects.remove(other)
    bpy.data.orphans_purge(do_recursive=True)
    return rig


if __name__ == "__main__":
    generate()
    bpy.ops.wm.save_as_mainfile(filepath=sys.argv[sys.argv.index("--") + 1])
