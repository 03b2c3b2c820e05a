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
    __annotations__ = {
        "filter_glob": bpy.props.StringProperty(default="*.json", options={"HIDDEN"}),
        "use_bake": bpy.props.BoolProperty(
            name="Bake", default=True, description="Apply modifiers and sample keys where the library lacks something")}

    def execute(self, context: Any) -> set[str]:
        try:
            report = export_scene(context, self.filepath, self.use_bake)
        except OSError as error:
            self.report({"ERROR"}, f"{self.filepath}: {error.strerror}")
            return {"CANCELLED"}
        for line in report.lines():
            self.report({"INFO" if line.startswith("baked") else "WARNING"}, line[0].upper() + line[1:])
        if report.lost:
            self.report({"WARNING"}, f"Exported, but for what the Info editor lists ({len(report.lost)})")
        return {"FINISHED"}


def draw_menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportDepsgraph.bl_idname, text="libdepsgraph Scene (.json)")


def register() -> None:
    bpy.utils.register_class(ExportDepsgraph)
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    bpy.utils.unregister_class(ExportDepsgraph)
