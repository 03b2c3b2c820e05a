"""Builds small scenes with random settings, edits them, and compares: each result is Blender's, or a loss is named.

blender -b --factory-startup -P random_scenes.py -- PROGRAM COUNT [PATTERN [FIRST_SEED]]

Each module of scenes/ has CASES, which maps names to functions that build a scene with a `Dice`. PATTERN picks among
names such as "constraints/FLOOR", and may list several with commas. With DG_TEST_KEEP set to a folder, failing scenes
are saved there, and losses are printed.
"""

import fnmatch
import importlib
import os
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

import rig_compare  # noqa: E402
from io_scene_depsgraph.scene import write_scene  # noqa: E402
from io_scene_depsgraph.settings import convert  # noqa: E402
from io_scene_depsgraph.state import Export  # noqa: E402
from random_case import Dice, try_setting  # noqa: E402
from results import blender_results, differences, dumped_results  # noqa: E402

EDITS_IN_A_STEP = 3


def export():
    bpy.context.view_layer.update()
    state = Export(bpy.context.scene)
    try:
        return state, write_scene(state, bpy.context.view_layer)
    finally:
        state.remove_scratch()


def edit(dice, state):
    """Changes a few settings and the frame in Blender, and gives the step that does the same in the library."""
    def place(struct, key):
        """The path of a setting in the library, and its row; or None."""
        if (struct, key) in state.values:
            path, kind = state.values[struct, key]
            return path, kind.properties[""]
        path, kind = state.written.get(struct, (None, None))
        return path and (f"{path}.{key}", kind.properties[key])

    known = [setting for setting in dice.settings if place(*setting[:2])]
    keys = [(struct, key) for struct, key, _ in known if not place(struct, key)[1].fixed]

    def value(struct, key):
        path, row = place(struct, key)
        return convert(state, path, key, row, getattr(struct, key))

    before = [value(*setting) for setting in keys]
    for struct, key, make in dice.sample(known, min(EDITS_IN_A_STEP, len(known))):
        if (struct, key) in keys:
            try_setting(struct, key, make())
            struct.id_data.update_tag()  # which setting a modifier's input does not do
    frame = dice.next_frame(bpy.context.scene.frame_float)
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    # One of Blender's settings may change others.
    return [{"frame": frame}] + [{"set": place(struct, key)[0], "to": now}
                                 for (struct, key), old in zip(keys, before) if (now := value(struct, key)) != old]


def run_case(program, build, seed):
    """How many frames were compared, and what differs."""
    bpy.ops.wm.read_homefile(use_empty=True)
    dice = Dice(seed)
    build(dice)
    state, scene = export()
    if state.losses:
        if os.environ.get("DG_TEST_KEEP"):
            print(f"random: {seed} loses {next(iter(state.losses))[:2]}")
        return 0, []
    expected, steps = [blender_results(dice)], []
    if folder := os.environ.get("DG_TEST_KEEP"):
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/last.blend", copy=True)
    for _ in range(dice.steps):
        step = edit(dice, state)
        if export()[0].losses:
            break
        steps.append(step)
        expected.append(blender_results(dice))
    try:
        dumps = rig_compare.run(program, scene, steps, allows_diagnostics=True,
                                options=["--attributes"] * (dice.checks_details or dice.checks_geometry))
    except SystemExit as failure:
        return 0, [str(failure)]
    for index, (dump, results) in enumerate(zip(dumps, expected)):
        if found := list(differences(dumped_results(dump, dice), results, dice)):
            return index, [f"{found[0]}, after {steps[:index] or 'no edit'}"]
    return len(dumps), []


def main(program, count, pattern="*", first_seed=0):
    failed = ran = 0
    for module in sorted(Path(__file__).with_name("scenes").glob("*.py")):
        for case, build in importlib.import_module(f"scenes.{module.stem}").CASES.items():
            name, frames, named = f"{module.stem}/{case}", 0, 0
            if not any(fnmatch.fnmatchcase(name, each) for each in pattern.split(",")):
                continue
            for seed in range(int(first_seed), int(first_seed) + int(count)):
                compared, faults = run_case(program, build, f"{name} {seed}")
                frames, named, failed = frames + compared, named + (not compared and not faults), failed + bool(faults)
                for fault in faults:
                    print(f"random: FAIL {name} {seed}: {fault}", flush=True)
                    if folder := os.environ.get("DG_TEST_KEEP"):
                        os.replace(f"{folder}/last.blend", f"{folder}/{module.stem}-{case}-{seed}.blend")
            # A case that always loses something would check nothing.
            failed, ran = failed + (frames == 0), ran + 1
            print(f"random: {name}: {frames} frames match; {named} of {count} scenes name a loss", flush=True)
    if failed or not ran:
        raise SystemExit(f"random: {failed} failed, in {ran} cases")


main(*sys.argv[sys.argv.index("--") + 1:])
