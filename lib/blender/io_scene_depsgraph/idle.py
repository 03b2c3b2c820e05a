"""Tells which of Blender's settings change no result, so that the report can leave them out."""

from .schema import Rna

# These change only what the editor shows or allows, or what a final render does.
COSMETIC = {
    "rna_type", "name", "type", "active", "is_active", "select", "is_override_data", "show_expanded",
    "show_in_editmode", "show_on_cage", "show_only_control_edges", "show_group_selector", "show_manage_panel",
    "use_apply_on_spline", "use_pin_to_last", "use_transform_limit", "use_clip", "bake_directory", "bake_target",
    "hide_select", "lock_location", "lock_rotation", "lock_rotation_w", "lock_rotations_4d", "lock_scale",
    "hide", "hide_render", "show_render", "render_levels", "render_steps",
    "use_adaptive_subdivision", "adaptive_space", "adaptive_pixel_size",
    "adaptive_object_edge_length", "distribution", "subsurface_method"}
# These count only in a mode that the report names itself.
OF_LACKING_MODES = {"nonmanifold_thickness_mode", "nonmanifold_boundary_mode", "nonmanifold_merge_threshold"}

# For each type of modifier or constraint: settings that count only while another is on, or refers to something.
TEXTURE = ("texture_coords", "texture_coords_object", "texture_coords_bone", "uv_layer")
MASK_TEXTURE = ("mask_tex_use_channel", "mask_tex_mapping", "mask_tex_uv_layer", "mask_tex_map_object",
                "mask_tex_map_bone")
SWITCHED_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "DISPLACE": {"texture": TEXTURE}, "WAVE": {"texture": TEXTURE},
    **{f"VERTEX_WEIGHT_{kind}": {"mask_texture": MASK_TEXTURE} for kind in ("EDIT", "MIX", "PROXIMITY")},
    "ARRAY": {"use_merge_vertices": ("use_merge_vertices_cap",)},
    "CAST": {"object": ("use_transform",)},
    "SOLIDIFY": {"vertex_group": ("thickness_vertex_group", "use_flat_faces"),
                 "thickness_clamp": ("use_thickness_angle_clamp",),
                 "use_rim": ("edge_crease_rim", "material_offset_rim", "rim_vertex_group", "use_rim_only")},
    "STRETCH_TO": {"use_bulge_min": ("bulge_min",), "use_bulge_max": ("bulge_max",)}}

# The Principled BSDF's inputs whose names start with the key count only while the listed one is above 0. Blender 4.0
# renamed those.
LAYER_WEIGHTS = {"Subsurface": ("Subsurface", "Subsurface Weight"), "Sheen": ("Sheen", "Sheen Weight"),
                 "Clearcoat": ("Clearcoat",), "Coat": ("Coat Weight",), "Anisotropic": ("Anisotropic",),
                 "Transmission": ("Transmission", "Transmission Weight"), "Thin Film": ("Thin Film Thickness",)}


def is_cosmetic(key: str) -> bool:
    return key in COSMETIC or (key.startswith("open_") and key.endswith("_panel"))


def is_idle_setting(source: Rna, key: str) -> bool:
    return is_cosmetic(key) or key in OF_LACKING_MODES or any(
        key in keys and not getattr(source, switch) for switch, keys in SWITCHED_BY.get(source.type, {}).items())


def is_idle_modifier(modifier: Rna) -> bool:
    """One that is off, or only makes its object an obstacle or a source for a simulation elsewhere."""
    return not modifier.show_viewport or modifier.type == "COLLISION" or (
        modifier.type == "FLUID" and modifier.fluid_type != "DOMAIN")


def is_idle_body(body: Rna) -> bool:
    """A rigid body that the simulation does not move."""
    return bool(body.type == "PASSIVE" or body.kinematic)


def is_idle_input(socket: Rna) -> bool:
    if socket.node.type != "BSDF_PRINCIPLED":
        return False
    return any(weight.default_value == 0 and not weight.is_linked for start, names in LAYER_WEIGHTS.items()
               if socket.name.startswith(start) for weight in socket.node.inputs
               if weight.name in names and weight != socket)


def is_idle_curve(block: Rna, curve: Rna) -> bool:
    """Blender skips a curve or a driver that is muted, is empty, or leads nowhere from the block, if there is one."""
    if curve.mute or (curve.group is not None and curve.group.mute) or (curve.driver is None and curve.is_empty):
        return True
    try:
        if block is not None:
            block.path_resolve(curve.data_path)
    except ValueError:
        return True
    return False


def playing_tracks(animation_data: Rna) -> list[Rna]:
    """The NLA tracks that count. Blender stashes actions on muted ones."""
    tracks = list(animation_data.nla_tracks) if animation_data.use_nla else []
    return [track for track in tracks if track.is_solo] or [track for track in tracks if not track.mute]


def all_strips(strips: Rna) -> list[Rna]:
    """With those inside meta strips."""
    return [each for strip in strips for each in (strip, *all_strips(strip.strips))]


def playing_strips(animation_data: Rna) -> list[Rna]:
    """Even a muted strip counts, since it resets what it animates."""
    return [strip for track in playing_tracks(animation_data) for strip in all_strips(track.strips)]
