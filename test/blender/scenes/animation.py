"""Keys, curve modifiers, drivers, NLA and the ACTION constraint."""

import functools

import bpy

from exporter_case import VERSION, action_curves, add_object, drive
from io_scene_depsgraph.schema import KINDS, plain_kind
from random_case import add_rig, add_shape, place

HANDLES = ["FREE", "ALIGNED", "VECTOR", "AUTO", "AUTO_CLAMPED"]
EQUATIONS = "SINE QUAD CUBIC QUART QUINT EXPO CIRC BACK BOUNCE ELASTIC".split()
BLEND_TYPES = ["REPLACE", "COMBINE", "ADD", "SUBTRACT", "MULTIPLY"]
EXTRAPOLATIONS = ["HOLD", "HOLD_FORWARD", "NOTHING"]
TRANSFORM = {"location": (0, 0, 0), "scale": (1, 1, 1), "rotation_euler": (0, 0, 0),
             "rotation_quaternion": (1, 0, 0, 0), "rotation_axis_angle": (0, 0, 1, 0)}
DELTAS = {"delta_location": (0, 0, 0), "delta_scale": (1, 1, 1), "delta_rotation_euler": (0, 0, 0),
          "delta_rotation_quaternion": (1, 0, 0, 0)}
ROTATION_MODES = ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"]


def add_keys(dice, curve, middle=0, reach=2, frames=range(5, 50)):
    for frame in sorted(dice.sample(frames, dice.randint(2, 6))):
        curve.keyframe_points.insert(frame, dice.number(middle - reach, middle + reach))
    curve.update()
    return curve


def location_curves(count=6):
    for number in range(count):
        curves = action_curves(add_object(f"Keyed {number}"))
        yield from (curves.new("location", index=index) for index in range(3))


def show(dice):
    bpy.context.scene.frame_set(dice.randint(1, 60))


def keys(dice):
    for curve in location_curves():
        curve.extrapolation = dice.choice(["CONSTANT", "LINEAR"])
        curve.auto_smoothing = dice.choice(["CONT_ACCEL", "NONE"])
        if dice.flag(0.3):
            curve.modifiers.new("CYCLES").mode_after = dice.choice(["REPEAT", "REPEAT_OFFSET", "MIRROR"])
        has_any_handles = dice.flag(0.4)
        for key in add_keys(dice, curve).keyframe_points:
            key.interpolation = dice.choice(["BEZIER"] * 6 + ["LINEAR", "CONSTANT"])
            if has_any_handles:
                key.handle_left_type, key.handle_right_type = dice.choice(HANDLES), dice.choice(HANDLES)
                key.handle_left = key.co.x - dice.number(1, 12), key.co.y + dice.number(-1, 1)
                key.handle_right = key.co.x + dice.number(1, 12), key.co.y + dice.number(-1, 1)
        curve.update()
        if dice.flag(0.3):  # handles that are automatic and out of date
            curve.keyframe_points.foreach_set("handle_right", [
                x for key in curve.keyframe_points for x in (key.handle_right.x, key.co.y + dice.number(-1, 1))])
        elif dice.flag(0.1):
            curve.convert_to_samples(10, 40)
    show(dice)


def easing(dice):
    for curve in location_curves():
        curve.extrapolation = dice.choice(["CONSTANT", "LINEAR"])
        for key in add_keys(dice, curve, reach=dice.choice([0, 0.5, 2, 2])).keyframe_points:
            key.interpolation = dice.choice(EQUATIONS + ["ELASTIC"] * 3)
            key.easing = dice.choice(["AUTO", "EASE_IN", "EASE_OUT", "EASE_IN_OUT"])
            key.back, key.amplitude = dice.number(-1, 3), dice.choice([0, dice.number(0, 3)])
            key.period = dice.choice([0, dice.number(2, 20), dice.number(-20, -2)])
    show(dice)


def shake_modifier(dice, modifier):
    """Frames are multiples of an eighth, so that Blender's floats round no step to the other side of a frame."""
    def frame(low, high):
        return lambda: dice.randint(8 * low, 8 * high) / 8

    def small():
        return dice.number(-0.05, 0.05)

    type_, known = modifier.type, len(dice.settings)
    dice.shake(modifier, KINDS["curve modifier"][type_], frame_start=frame(0, 25), frame_end=frame(30, 60),
               blend_in=frame(0, 10), blend_out=frame(0, 10), min_x=frame(0, 25), max_x=frame(30, 60),
               min_y=frame(-2, 0), max_y=frame(0, 2), frame_step=frame(1, 8), poly_order=None, coefficients=None,
               function_type=["SIN", "COS", "SQRT", "LN", "SINC"], default_min=frame(-2, -1), default_max=frame(1, 2),
               frame_offset=frame(-2, 2), use_restricted_range=lambda: dice.flag(0.3))
    del dice.settings[known:]
    if type_ == "GENERATOR":
        modifier.coefficients = [small() for _ in modifier.coefficients]
    if type_ == "FNGENERATOR" and dice.flag(0.2):  # far from the poles
        modifier.function_type, modifier.phase_multiplier, modifier.phase_offset = "TAN", small() / 3, small()
    for at in dice.sample(range(60), dice.randint(0, 3)) if type_ == "ENVELOPE" else ():
        point = modifier.control_points.add(at)
        point.min, point.max = dice.number(-2, 0), dice.number(0, 2)


def modifiers(dice):
    for curve in location_curves():
        curve.extrapolation = dice.choice(["CONSTANT", "LINEAR"])
        if dice.flag():
            shake_modifier(dice, curve.modifiers.new("CYCLES"))
        for type_ in dice.sample(sorted(KINDS["curve modifier"].keys() - {"CYCLES"}), dice.randint(0, 2)):
            shake_modifier(dice, curve.modifiers.new(type_))
        add_keys(dice, curve, frames=range(20, 36))
    show(dice)


def expression(dice, depth=3):
    """Continuous or stepped by the frame alone, so that a rounded variable cannot fall on the other side of a step."""
    if depth == 0:
        return dice.choice(["a", "b", "-a", "frame / 20", str(dice.number(-2, 2)), "frame % 7.125", "-frame // 4.125",
                            "frame % -3.125 // 2", "round(frame // 1.125 / 2) / 9", "-b ** 2", "2 ** -a ** 2"])
    form = dice.choice(["{} + {}", "{} - {}", "({}) * sin({})", "max({}, {})", "({}) / (2 + sin({})) ** 0.5",
                        "({}) * (frame < 30.125) + {}"])
    return form.format(expression(dice, depth - 1), expression(dice, depth - 1))


def add_variable(dice, driver, name, sources, has_shear):
    """A sheared matrix has no one quaternion, and Blender's jumps with its largest term. So those read none."""
    variable, rows = driver.variables.new(), plain_kind("target").properties
    types = plain_kind("variable").properties["type"].options
    variable.name, variable.type = name, dice.choice([each for each in types if not has_shear or "ROT" not in each])
    for target, target.id in zip(variable.targets, dice.sample(sources, 2)):
        if variable.type == "SINGLE_PROP":
            target.data_path = dice.choice(["location.x", "scale[1]", '["value"]'])
            continue
        target.bone_target = dice.choice(["", "B", "D"]) if target.id.pose else ""
        for key in "transform_type", "transform_space", "rotation_mode":
            setattr(target, key, dice.choice(rows[key].options))
        if has_shear and target.rotation_mode.startswith(("QUATERNION", "SWING")):
            target.rotation_mode = "AUTO"


def drivers(dice):
    sources, has_shear = [add_rig(dice), place(add_object("Empty"), dice)], dice.flag()
    for source in sources:
        source.parent = place(add_object("Parent"), dice)
        source["value"] = 0.5
        add_keys(dice, action_curves(source).new('["value"]'))
        add_keys(dice, action_curves(source).new("location"))
    for thing in () if has_shear else (*bpy.data.objects, *sources[0].pose.bones):
        thing.scale = [thing.scale.x] * 3
    for number in range(12):
        curve = drive(add_object(f"Driven {number}"), 0, expression(dice, dice.randint(0, 2)))
        curve.driver.type = dice.choice(["SCRIPTED"] * 4 + ["SUM", "AVERAGE", "MIN", "MAX"])
        for name in "ab":
            add_variable(dice, curve.driver, name, sources, has_shear)
        if dice.flag(0.2):
            for modifier in curve.modifiers[:]:
                curve.modifiers.remove(modifier)
            add_keys(dice, curve, frames=range(-4, 5))
    show(dice)


def custom_properties(dice):
    for number in range(8):
        owner, sort = add_object(f"Holder {number}"), dice.choice([int, float])
        owner["value"] = sort(0)
        if dice.flag():
            owner.id_properties_ui("value").update(min=sort(-2), max=sort(3))
        if dice.flag():
            owner.driver_add('["value"]').driver.expression = "frame / 4.125 - 6.013"
        elif dice.flag():
            owner.keyframe_insert('["value"]', frame=1)
            add_keys(dice, action_curves(owner)[0], reach=6)
        else:
            add_keys(dice, action_curves(owner).new('["value"]'), reach=6)
        drive(owner, 0, "v", owner, '["value"]')
    show(dice)


def new_action(dice, block, floats, has_other_slot=True):
    """Keys some of `floats`, which has each path's usual values. Gives the action and its slot."""
    data = block.animation_data_create()
    data.action = bpy.data.actions.new("Action")
    if VERSION >= (4, 4) and has_other_slot and dice.flag(0.3):
        action_curves(block).new("location").keyframe_points.insert(8, 100)
        data.action_slot = data.action.slots.new(block.id_type, "Second")
    for path in dice.sample(sorted(floats), max(1, 2 * len(floats) // 3)):
        for index, middle in enumerate(floats[path]):
            if index == 0 or dice.flag(0.9):
                curve = add_keys(dice, action_curves(block).new(path, index=index), middle, 0.4, range(1, 20))
                for type_ in ("CYCLES", "LIMITS") if dice.flag(0.05) else ():
                    if dice.flag():
                        curve.modifiers.new(type_)
                curve.mute = dice.flag(0.02)
    if dice.flag(0.2):
        data.action.use_frame_range, data.action.use_cyclic = True, dice.flag()
        data.action.frame_start, data.action.frame_end = dice.randint(1, 6), dice.randint(10, 30)
    made = data.action, getattr(data, "action_slot", None)
    data.action = None
    return made


def use_action(user, action, slot):
    user.action = action
    if slot is not None:
        user.action_slot = slot


def add_strip(dice, track, start, made):
    strip = track.strips.new("Strip", start, made[0])
    use_action(strip, *made)
    strip.action_frame_start, strip.action_frame_end = dice.randint(0, 4), dice.randint(8, 16)
    strip.scale, strip.repeat = dice.choice([1, 1, 0.5, 1.25]), dice.choice([1, 1, 2, 0.75, 1.5])
    strip.use_auto_blend = False
    dice.shake(strip, plain_kind("strip"), **dict.fromkeys(
        """frame_start frame_end frame_start_ui frame_end_ui frame_start_raw frame_end_raw action_frame_start
        action_frame_end scale repeat use_auto_blend use_sync_length action_slot_handle influence strip_time
        use_animated_influence use_animated_time""".split()), blend_in=[0, 2.5], blend_out=[0, 1.5])
    strip.use_animated_influence, strip.use_animated_time = dice.flag(0.3), dice.flag(0.2)
    for curve in strip.fcurves:
        add_keys(dice, curve, *((0.5, 0.7) if curve.data_path == "influence" else (10, 15)))
    return strip


def fill_tracks(dice, block, floats):
    actions = [new_action(dice, block, floats) for _ in range(3)]
    data = block.animation_data
    for _ in range(dice.choice([0, 1, 2, 2, 3, 3])):
        track, start = data.nla_tracks.new(), dice.randint(1, 15)
        for _ in range(dice.choice([0, 1, 1, 2, 2, 3, 3])):
            start = int(add_strip(dice, track, start, dice.choice(actions)).frame_end) + dice.randint(1, 9)
        track.mute = dice.flag(0.1)
        if dice.flag(0.05):
            track.is_solo = True
    if dice.flag():
        use_action(data, *actions[0])
        data.action_blend_type, data.action_extrapolation = dice.choice(BLEND_TYPES), dice.choice(EXTRAPOLATIONS)
        data.action_influence = dice.choice([1, dice.number(0, 1)])
    data.use_nla = dice.flag(0.95)
    return data


def bone_floats(dice, rig):
    for bone in rig.pose.bones:
        bone.rotation_mode = dice.choice(ROTATION_MODES)
    return {f'pose.bones["{name}"].{key}': values for name in "BD" for key, values in TRANSFORM.items()}


def nla(dice):
    for number in range(3):
        owner = place(add_object(f"Layered {number}"), dice)
        owner.rotation_mode = dice.choice(ROTATION_MODES)
        fill_tracks(dice, owner, {**TRANSFORM, **DELTAS})
    rig = add_rig(dice)
    fill_tracks(dice, rig, bone_floats(dice, rig))
    show(dice)


def nla_values(dice):
    shape = add_shape(dice)
    shape.shape_key_add(name="Basis")
    for point in shape.shape_key_add(name="Key").data:
        point.co.x += dice.number(0, 1)
    fill_tracks(dice, shape.data.shape_keys, {'key_blocks["Key"].value': [0.5]})
    shape.data["value"] = 0.5
    fill_tracks(dice, shape.data, {'["value"]': [0.5]})
    owner = add_object("Owner")
    owner["value"] = 0.5
    owner.id_properties_ui("value").update(min=0.0, max=0.75, default=0.25)
    owner.constraints.new("COPY_LOCATION").target = shape
    fill_tracks(dice, owner, {'["value"]': [0.5], 'constraints["Copy Location"].influence': [0.5],
                              'constraints["Copy Location"].mute': [0.7]})
    reader = add_object("Reader")
    drive(reader, 0, "v", owner, '["value"]')
    variable = drive(reader, 1, "v", shape, '["value"]').driver.variables[0]
    variable.targets[0].id_type = "MESH"
    variable.targets[0].id = shape.data
    show(dice)


def in_nla_editor(operator, strips, data):
    for track in data.nla_tracks:
        for strip in track.strips:
            strip.select = strip in strips
    window = bpy.context.window_manager.windows[0]
    area = window.screen.areas[0]
    area.type = "NLA_EDITOR"
    area.spaces[0].dopesheet.show_only_selected = False
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        operator()


def nla_groups(dice):
    """Transitions, meta strips and strips' modifiers, which only the editor can add."""
    data = fill_tracks(dice, add_object("Layered"), {key: TRANSFORM[key] for key in ("location", "scale")})
    dice.settings.clear()
    for track in data.nla_tracks:
        if track.strips and dice.flag():
            type_ = dice.choice(["STEPPED", "LIMITS", "ENVELOPE"])
            add = functools.partial(bpy.ops.nla.fmodifier_add, type=type_, only_active=False)
            in_nla_editor(add, track.strips[:1], data)
            shake_modifier(dice, track.strips[0].modifiers[0])
        if len(track.strips) > 1 and dice.flag(0.7):
            in_nla_editor(bpy.ops.nla.transition_add, track.strips[:], data)
        if track.strips and dice.flag():
            in_nla_editor(bpy.ops.nla.meta_add, track.strips[:dice.choice([1, 3, 5])], data)
        for strip in (strip for strip in track.strips if strip.type != "CLIP"):
            strip.use_reverse = dice.flag(0.2)
            strip.extrapolation = dice.choice(EXTRAPOLATIONS)
            strip.blend_type = dice.choice(BLEND_TYPES)
            strip.blend_in = dice.choice([0, 2])
    show(dice)


def action_constraint(is_bone, dice):
    rig, other, empty = add_rig(dice), add_rig(dice, "Other"), place(add_object("Empty"), dice)
    floats = {**bone_floats(dice, rig), **TRANSFORM, **DELTAS}
    rig.rotation_mode = dice.choice(ROTATION_MODES)
    rig.parent = place(add_object("Parent"), dice)
    constraint = (rig.pose.bones[dice.choice("BD")] if is_bone else rig).constraints.new("ACTION")
    use_action(constraint, *new_action(dice, rig, floats))
    constraint.target = dice.choice([empty, other, other, None])
    reach = dice.choice([1.5, 40])
    dice.shake(constraint, KINDS["constraint"]["ACTION"], subtarget=["", "B", "D"], space_object=[empty, other],
               space_subtarget=["", "C"], frame_start=list(range(10)), frame_end=list(range(5, 20)),
               min=lambda: dice.number(-reach, 0), max=lambda: dice.number(0.1, reach), action_slot_handle=None,
               use_eval_time=[constraint.target is None] if constraint.target is None else [False, False, True])


CASES = {"keys": keys, "easing": easing, "modifiers": modifiers, "drivers": drivers,
         "custom_properties": custom_properties, "nla": nla, "nla_values": nla_values, "nla_groups": nla_groups,
         "ACTION_on_object": functools.partial(action_constraint, False),
         "ACTION_on_bone": functools.partial(action_constraint, True)}
