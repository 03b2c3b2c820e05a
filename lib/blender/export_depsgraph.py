"""Writes the open Blender file as a libdepsgraph scene file, and reports on standard error what is not live.

blender -b --disable-autoexec FILE.blend -P export_depsgraph.py -- [--no-bake] OUT.json
"""

import os
import sys
import traceback

import bpy

USAGE = "usage: blender -b --disable-autoexec FILE.blend -P export_depsgraph.py -- [--no-bake] OUT.json"


def say(text: str) -> None:
    # The depsgraph program tells these lines from Blender's own by their start.
    print(f"export_depsgraph: {text}", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    bakes = "--no-bake" not in arguments
    arguments = [word for word in arguments if word != "--no-bake"]
    if len(arguments) != 1 or not arguments[0]:
        say(USAGE)
        return 2
    if not bpy.data.filepath:
        say("error: no .blend file is open; name one before -P")
        return 1
    sys.dont_write_bytecode = True
    sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
    from io_scene_depsgraph.output import export_scene
    try:
        report = export_scene(bpy.context, arguments[0], bakes)
    except OSError as error:
        say(f"error: {arguments[0]}: {error.strerror}")
        return 1
    for line in report.lines():
        say(line)
    return 0


if __name__ == "__main__":
    try:
        status = main(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    except Exception as error:  # Blender would exit with 0
        traceback.print_exc()
        say(f"error: Blender {bpy.app.version_string}: {error!r}")
        status = 1
    if status != 0:
        sys.exit(status)
