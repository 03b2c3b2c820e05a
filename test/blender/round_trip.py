"""Runs in Blender: builds each case's scene, saves it, reopens it, and writes the case anew around its export."""

import json
import sys
from pathlib import Path

import bpy

conformance, out = map(Path, sys.argv[sys.argv.index("--") + 1:][:2])
share, shares = map(int, sys.argv[-2:])
sys.dont_write_bytecode = True
sys.path[:0] = [str(conformance), str(Path(__file__).resolve().parents[2] / "lib" / "blender")]

import reference  # noqa: E402
from io_scene_depsgraph.output import export_scene  # noqa: E402

blend, scene = str(out / f"{share}.blend"), out / f"{share}.scene"
for path in sorted((conformance / "cases").glob("*/*.json"))[share::shares]:
    case = json.loads(path.read_text(encoding="utf-8"))
    reference.load(case["scene"])
    reference.evaluate()
    # Blender does not save what nothing uses, and a script may use it later.
    for blocks in bpy.data.meshes, bpy.data.armatures, bpy.data.materials, bpy.data.node_groups:
        for block in blocks:
            block.use_fake_user = True
    bpy.context.preferences.filepaths.save_version = 0
    bpy.context.preferences.filepaths.file_preview_type = "NONE"
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    bpy.ops.wm.open_mainfile(filepath=blend, load_ui=False, use_scripts=False)
    losses = export_scene(bpy.context, str(scene), bakes=False).lost
    with (out / f"{share}.losses").open("a", encoding="utf-8") as file:
        file.writelines(f"FAIL {path.parent.name}/{path.stem}: not carried: {loss}\n" for loss in losses)
    written = out / "cases" / path.parent.name / path.name
    written.parent.mkdir(parents=True, exist_ok=True)
    written.write_text(json.dumps({**case, "scene": json.loads(scene.read_text(encoding="utf-8"))}), encoding="utf-8")
