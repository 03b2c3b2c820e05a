"""Compares small random scenes with Blender, a family for each feature of rigs.

blender -b --factory-startup -P rig_features.py -- PROGRAM COUNT [FAMILY]
blender -b --factory-startup -P rig_features.py -- --header test/types/armature/blender_rigs.h
"""

import json
import os
import sys

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
import rig_compare  # noqa: E402
from exporter_case import action_curves, add_object    # noqa: E402
from random_case import Dice, add_rig, place  # noqa: E402

TOLERANCE = 2e-4  # times one more than the largest number compared


def bend(thing, dice):
    for end in ("in", "out"):
        for key in (f"curve{end}x", f"curve{end}z", f"roll{end}"):
            if dice.flag():
                setattr(thing, f"bbone_{key}", dice.number(-0.3, 0.3))
        if dice.flag():
            setattr(thing, f"bbone_ease{end}", dice.choice([0, 0.1, dice.number(0, 1.2)]))
        if dice.flag():
            setattr(thing, f"bbone_scale{end}", dice.vector(1, 0.4))


def add_bendy_rig(dice, has_handles):
    rig = add_rig(dice)
    for bone in rig.data.bones:
        if bone.name != "B" and dice.flag():
            continue
        bone.bbone_segments = dice.choice([2, 3, 5, 8, 32])
        bone.use_endroll_as_inroll, bone.use_scale_easing = dice.flag(), dice.flag()
        bend(bone, dice)
        bend(rig.pose.bones[bone.name], dice)
    bone = rig.data.bones["B"]
    for end, handles in (("start", "AD"), ("end", "CE")) if has_handles else ():
        setattr(bone, f"bbone_handle_type_{end}", dice.choice(["AUTO", "ABSOLUTE", "RELATIVE", "TANGENT"]))
        setattr(bone, f"bbone_custom_handle_{end}", rig.data.bones[dice.choice(handles)] if dice.flag(0.9) else None)
        setattr(bone, f"bbone_handle_use_scale_{end}", [dice.flag(0.3) for _ in range(3)])
        setattr(bone, f"bbone_handle_use_ease_{end}", dice.flag(0.3))
    return rig


def constrain(owner, kind, **settings):
    constraint = owner.constraints.new(kind)
    for key, value in settings.items():
        setattr(constraint, key, value)
    return constraint


def spaces(dice):
    rig, frame, loose = add_rig(dice), place(add_object("Frame"), dice), place(add_object("Loose"), dice)
    for owner in (rig.pose.bones["C"], rig.pose.bones["E"], loose):
        kind = dice.choice(["COPY_LOCATION", "COPY_ROTATION", "COPY_SCALE", "COPY_TRANSFORMS", "LIMIT_DISTANCE"])
        made = constrain(owner, kind, target=rig, subtarget=dice.choice("ABD"), influence=dice.choice([1, 0.6]),
                         space_object=dice.choice([rig, rig, frame]))
        made.space_subtarget = dice.choice("ABD") if made.space_object == rig else ""
        made.owner_space = dice.choice(["CUSTOM", "CUSTOM", "WORLD" if owner == loose else "LOCAL"])
        made.target_space = dice.choice(["CUSTOM", "CUSTOM", "LOCAL_OWNER_ORIENT", "POSE"])
        if kind == "LIMIT_DISTANCE":
            made.distance = 0.3
        if kind == "COPY_TRANSFORMS":
            made.remove_target_shear = dice.flag()


def follow_bones(rig, dice, preserves_volume):
    for owner in (rig.pose.bones["E"], place(add_object("Loose"), dice)):
        made = constrain(owner, "ARMATURE", use_deform_preserve_volume=preserves_volume,
                         use_current_location=dice.flag(), influence=dice.choice([1, 1, 0.6]))
        for name in ["B", *dice.sample("ACD", dice.randrange(3))]:
            target = made.targets.new()
            target.target, target.subtarget, target.weight = rig, name, dice.choice([0, 1, 0.3, 0.6])


def armature_constraint(dice):
    follow_bones(add_rig(dice), dice, False)


def armature_constraint_with_volume(dice):
    follow_bones(add_rig(dice), dice, True)


def armature_constraint_on_segments(dice):
    follow_bones(add_bendy_rig(dice, False), dice, dice.flag())


def ride_along(rig, dice):
    for index, share in enumerate((0, dice.number(0, 1), 1, dice.number(0, 1))):
        constrain(add_object(f"Rider{index}"), "COPY_TRANSFORMS" if index < 3 else "COPY_LOCATION", target=rig,
                  subtarget="B", head_tail=share, use_bbone_shape=True,
                  target_space=dice.choice(["WORLD", "POSE", "LOCAL"]))


def segments(dice):
    ride_along(add_bendy_rig(dice, False), dice)


def handles(dice):
    ride_along(add_bendy_rig(dice, True), dice)


def skin(dice, preserves_volume=False):
    rig, mesh = add_bendy_rig(dice, False), bpy.data.meshes.new("Mesh")
    mesh.from_pydata([[dice.number(-0.4, 0.4), index * 0.4, dice.number(-0.4, 0.4)] for index in range(8)], [], [])
    member = place(add_object("Skin", mesh), dice)
    for name in ("A", "B", "C", "Mask"):
        group = member.vertex_groups.new(name=name)
        for index in dice.sample(range(8), 6):
            group.add([index], dice.number(0.1, 1), "REPLACE")
    modifier = member.modifiers.new("Armature", "ARMATURE")
    modifier.object, modifier.use_deform_preserve_volume = rig, preserves_volume
    modifier.vertex_group = "Mask" if dice.flag(0.3) else ""


def skin_with_volume(dice):
    skin(dice, True)


def drive(thing, path, index, source, source_path):
    curve = thing.driver_add(path, index)
    curve.driver.type = "SUM"
    target = curve.driver.variables.new().targets[0]
    target.id, target.data_path = source, source_path
    while curve.modifiers:
        curve.modifiers.remove(curve.modifiers[0])
    while curve.keyframe_points:
        curve.keyframe_points.remove(curve.keyframe_points[0])
    return curve


def shape(curve, dice):
    if dice.flag(0.6):
        for frame in (-1, dice.number(-0.5, 1.5), 2):
            curve.keyframe_points.insert(frame, dice.number(-2, 2)).interpolation = dice.choice(["BEZIER", "LINEAR"])
        curve.extrapolation = dice.choice(["CONSTANT", "LINEAR"])
        if dice.flag(0.4):
            curve.modifiers.new("CYCLES").mode_after = dice.choice(["REPEAT", "REPEAT_OFFSET", "MIRROR"])
    for _ in range(dice.randrange(4)):
        made = curve.modifiers.new(dice.choice(["GENERATOR", "LIMITS", "STEPPED"]))
        if made.type == "GENERATOR":
            made.mode, made.use_additive = dice.choice(["POLYNOMIAL", "POLYNOMIAL_FACTORISED"]), dice.flag()
            made.poly_order = dice.randint(1, 3)
            made.coefficients = [dice.number(-1, 1) for _ in made.coefficients]
        elif made.type == "LIMITS":
            made.max_x, made.max_y = dice.number(0, 2), dice.number(0, 2)
            made.min_x, made.min_y = dice.number(-2, 0), dice.number(-2, 0)
            made.use_min_x, made.use_max_x, made.use_min_y, made.use_max_y = (dice.flag() for _ in range(4))
        else:
            made.frame_step, made.frame_offset = dice.uniform(0.3, 1), dice.uniform(-1, 1)
            made.frame_end, made.frame_start = dice.number(1, 3), dice.number(-3, 0)
            made.use_frame_start, made.use_frame_end = dice.flag(), dice.flag()
    curve.update()


def curve_modifiers(dice):
    source, driven, animated = add_object("Source"), add_object("Driven"), add_object("Animated")
    source.location, animated.location = dice.vector(0, 4), dice.vector(0, 1)
    bpy.context.scene.frame_set(dice.randint(0, 5), subframe=0.25)
    for axis in range(3):
        shape(drive(driven, "location", axis, source, f"location[{axis}]"), dice)
        shape(action_curves(animated).new("location", index=axis), dice)
    bpy.context.scene.frame_set(bpy.context.scene.frame_current, subframe=0.25)


def driven_settings(dice):
    rig = add_bendy_rig(dice, False)
    ride_along(rig, dice)
    follow_bones(rig, dice, False)
    control, path = rig.pose.bones["D"], 'pose.bones["D"]["%s"]'
    control["amount"], control["switch"], control["relayed"] = dice.number(0, 1), dice.choice([0, 0.9, 1.0, 2.0]), 0.0
    switched = constrain(rig.pose.bones["C"], "COPY_SCALE", target=rig, subtarget="D", mute=dice.flag())
    drive(control, '["relayed"]', -1, rig, path % "amount")
    drive(switched, "mute", -1, rig, path % "switch")
    drive(rig.pose.bones["E"], "location", 0, rig, switched.path_from_id("mute"))
    drive(rig.pose.bones["E"].constraints[0].targets[0], "weight", -1, rig, path % "relayed")
    drive(rig.data.bones["B"], "bbone_easein", -1, rig, path % "relayed")
    drive(rig.pose.bones["B"], "bbone_curveoutx", -1, rig, path % "amount")


FAMILIES = [spaces, armature_constraint, armature_constraint_with_volume, armature_constraint_on_segments, segments,
            handles, skin, skin_with_volume, curve_modifiers, driven_settings]


def make(family, seed):
    """The exported scene, and Blender's results."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.armatures, *bpy.data.meshes, *bpy.data.actions,
                           *bpy.data.collections])
    family(Dice(f"{family.__name__} {seed}"))
    scene, losses = rig_compare.export()
    if losses:
        raise SystemExit(f"FAIL: {family.__name__} {seed} was not carried: {losses}")
    return scene, rig_compare.blender_results()


def compare(program, count, only=None):
    failed = False
    for family in [each for each in FAMILIES if only in (None, each.__name__)]:
        worst = 0
        for seed in range(int(count)):
            scene, expected = make(family, seed)
            found = rig_compare.dumped_results(rig_compare.run(program, scene)[0])
            size, key = max(((rig_compare.gap(found[key], values) / (1 + max(map(abs, values))), key)
                             for key, values in expected.items()), key=lambda pair: pair[0])
            worst = max(worst, size)
            if size > TOLERANCE:
                print(f"rig: FAIL: {family.__name__} {seed}: {key} is off by {size:.1e}")
                failed = True
        print(f"rig: {family.__name__}: {count} scenes, largest difference {worst:.1e}")
    sys.exit(int(failed))


def write_header(path):
    def text(value):
        return json.dumps(value) if value is not None else "NULL"

    lines = ["/* Small rigs, and what Blender 3.4 makes of them. Written by test/blender/rig_features.py. */",
             "/* clang-format off */", "static const blender_rig blender_rigs[] = {"]
    for family in FAMILIES:
        for seed in range(2):
            scene, expected = make(family, seed)
            rounded = json.loads(json.dumps(scene), parse_float=lambda digits: round(float(digits), 6))
            del rounded["depsgraph"]
            body = json.dumps(rounded, separators=(",", ":"))[1:-1].replace('\\"', "'").replace('"', "`")
            lines.append(f'{{"{family.__name__}",')
            lines += [f' "{body[start:start + 116]}"' for start in range(0, len(body), 116)]
            lines.append(" , (const blender_result[]){")
            lines += [f" {{{text(name)}, {text(bone)}, {{{', '.join(f'{value:.5f}' for value in values)}}}}},"
                      for (name, bone), values in expected.items() if name != "Rig" or bone in ("C", "E")]
            lines.append(" {0}}},")
    with open(path, "w", encoding="utf-8") as file:
        file.write("\n".join([*lines, "};", "/* clang-format on */", ""]))


ARGUMENTS = sys.argv[sys.argv.index("--") + 1:]
if ARGUMENTS[0] == "--header":
    write_header(ARGUMENTS[1])
else:
    compare(*ARGUMENTS)
