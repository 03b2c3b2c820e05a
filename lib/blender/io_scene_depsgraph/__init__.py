"""The add-on: File > Export > libdepsgraph Scene."""

from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper

from .output import export_scene

bl_info = {
    "name": "libdepsgraph scene format",
    "description": "Exports a scene with its constraints, modifiers, nodes, curves and drivers",
    "location": "File > Export",
    "blender": (3, 4, 0),
    "category": "Import-Export",
}


class ExportDepsgraph(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Write the scene as a libdepsgraph scene file"""

    bl_idname = "export_scene.depsgraph"
    bl_label = "Export libdepsgraph Scene"
    filename_ext = ".json"
    __annotations__ = {"filter_glob": bpy.props.StringProperty(default="*.json", options={"HIDDEN"})}

    def execute(self, context: Any) -> set[str]:
        try:
            losses = export_scene(context, self.filepath)
        except OSError as error:
            self.report({"ERROR"}, f"{self.filepath}: {error.strerror}")
            return {"CANCELLED"}
        for loss in losses:
            self.report({"WARNING"}, f"Not carried: {loss}")
        if losses:
            self.report({"WARNING"}, f"Exported, but for what the Info editor lists ({len(losses)})")
        return {"FINISHED"}


def draw_menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportDepsgraph.bl_idname, text="libdepsgraph Scene (.json)")


def register() -> None:
    bpy.utils.register_class(ExportDepsgraph)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    bpy.utils.unregister_class(ExportDepsgraph)
