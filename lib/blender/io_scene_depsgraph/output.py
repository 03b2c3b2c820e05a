"""Exports a scene to a file."""

import contextlib
import json
import os
import secrets
import shutil
from typing import Iterator

import bpy

from .bake_keys import sample_keys
from .bake_stacks import apply_stacks, report_applied
from .report import Report, make_report
from .sampler import Sampler
from .scene import write_scene
from .schema import Json, Rna
from .state import Applied, Export


def lines(scene: Json) -> Iterator[str]:
    """A line for each item, so that two exports compare well."""
    separator = "{"
    for key, value in scene.items():
        yield f'{separator}"{key}": '
        separator = ",\n "
        if not isinstance(value, list):
            yield json.dumps(value)
            continue
        for index, item in enumerate(value):
            yield ("," if index else "[") + "\n  "
            yield json.dumps(item, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        yield "]"
    yield "}\n"


def write_atomically(path: str, scene: Json) -> None:
    path = os.path.realpath(path)
    if os.path.exists(path) and not os.path.isfile(path):
        raise OSError(0, "not a regular file")
    if os.path.exists(path) and os.path.exists(bpy.data.filepath) and os.path.samefile(path, bpy.data.filepath):
        raise OSError(0, "this is the Blender file itself")
    draft = os.path.join(os.path.dirname(path), f".depsgraph-{secrets.token_hex(8)}")
    try:
        with open(draft, "x", encoding="utf-8", errors="replace", newline="\n") as file:
            file.writelines(lines(scene))
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(draft)


def written(context: Rna, applied: dict[Rna, Applied]) -> tuple[Export, Json]:
    export = Export(context.scene, applied)
    try:
        return export, write_scene(export, context.view_layer)
    finally:
        export.remove_scratch()


def export_scene(context: Rna, path: str, bakes: bool = True) -> Report:
    """Writes the context's scene, wholly or not at all. Blender's data is left as it was."""
    for member in context.scene.objects:
        if member.mode == "EDIT":
            member.update_from_editmode()
    context.view_layer.update()  # Blender measures some settings, such as a rest length, when it first evaluates
    export, scene = written(context, {})
    with Sampler(context) as sampler:
        if bakes and (applied := apply_stacks(export, sampler)):
            # Writing anew leaves out what only the applied modifiers used.
            first, (export, scene) = export, written(context, applied)
            report_applied(export, first)
        if bakes:
            sample_keys(export, sampler, scene)
        report = make_report(export)
    write_atomically(path, scene)
    return report
