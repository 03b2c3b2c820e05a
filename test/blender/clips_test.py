"""Tests that each action becomes a clip that plays as Blender plays the action."""

import copy
import json
import os
import sys
import unittest
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

import rig_compare  # noqa: E402
from exporter_case import VERSION, Case, action_curves, add_object, export_scene  # noqa: E402
from random_case import Dice, add_rig, add_shape  # noqa: E402
from scenes.animation import EQUATIONS, TRANSFORM, add_keys, bone_floats, new_action, use_action  # noqa: E402


class Clips(Case):
    def exported(self, bakes=False):
        """The scene, and the list of what it lacks."""
        report = export_scene(bpy.context, str(self.out), bakes)
        return json.loads(self.out.read_text(encoding="utf-8")), report.lost

    def assert_plays(self, scene, frames, start=0):
        """The program's frames count from Blender's frame `start`."""
        dumps = rig_compare.run(os.environ["DEPSGRAPH"], scene, [[{"frame": frame - start}] for frame in frames])
        for frame, dump in zip(frames, dumps[1:]):
            bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
            found = rig_compare.dumped_results(dump)
            for key, expected in rig_compare.blender_results().items():
                self.assertLess(rig_compare.gap(found[key], expected), 1e-4, (key, frame))

    def assert_clip_plays(self, scene, player, action):
        scene, (first, last) = copy.deepcopy(scene), action.frame_range
        next(item for item in scene["objects"] if item["name"] == player.name)["players"] = [{"clip": action.name}]
        self.assert_plays(scene, [first + (last - first) * step / 16 for step in range(17)], first)

    def test_stashed_and_unused_actions_play_by_name(self):
        for seed in range(4):
            bpy.ops.wm.read_homefile(use_empty=True)
            dice = Dice(seed)
            rig = add_rig(dice)
            made = new_action(dice, rig, {**bone_floats(dice, rig), **TRANSFORM}, has_other_slot=False)
            data = rig.animation_data
            use_action(data, *made)
            for key in (key for curve in action_curves(rig) for key in curve.keyframe_points):
                key.interpolation = dice.choice(["BEZIER"] * 20 + ["CONSTANT"] * 4 + EQUATIONS)
            data.action = None
            if seed % 2:
                track = data.nla_tracks.new()
                use_action(track.strips.new("Stashed", 1, made[0]), *made)
                track.mute = True
            scene, lost = self.exported()
            self.assertEqual(lost, [])
            self.assert_plays(scene, [7])
            use_action(data, *made)
            self.assert_clip_plays(scene, rig, made[0])

    def test_pose_markers_are_markers(self):
        bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 40, 2
        for owner in add_object("Marked"), add_object("Plain"):
            for frame in 10, 30:
                owner.location.x = frame
                owner.keyframe_insert("location", frame=frame)
            owner.animation_data.action.name = owner.name
        for label, frame in ("step", 25), ("late", 50), ("step", 15), ("early", -10), ("end", 30), ("Fuß 'L'", 10):
            marker = bpy.data.actions["Marked"].pose_markers.new("Marker")
            marker.name, marker.frame = label, frame
        scene, lost = self.exported()
        self.assertEqual(lost, [])
        marked, plain = scene["clips"]
        self.assertEqual(marked["duration"], 1)
        self.assertEqual([(marker["label"], marker["time"]) for marker in marked["markers"]],
                         [("early", -1), ("Fuß 'L'", 0), ("step", 0.25), ("step", 0.75), ("end", 1), ("late", 2)])
        self.assertNotIn("markers", plain)
        self.assert_plays(scene, [20])

    def test_other_data_blocks_are_roles(self):
        dice = Dice(0)
        shape = add_shape(dice)
        shape.shape_key_add(name="Basis")
        shape.shape_key_add(name="Key").data[0].co.x += 1
        keys = shape.data.shape_keys
        add_keys(dice, action_curves(keys).new('key_blocks["Key"].value'), 0.5, 0.5)
        action = keys.animation_data.action
        for owner in (shape, add_object("Other")) if VERSION >= (4, 4) else ():
            use_action(owner.animation_data_create(), action, action.slots.new("OBJECT", owner.name))
            add_keys(dice, action_curves(owner).new("location"))
        scene, lost = self.exported()
        self.assertEqual(lost, [])
        del scene["animation"]
        self.assert_clip_plays(scene, bpy.data.objects["Other" if VERSION >= (4, 4) else "Shape"], action)

    def test_strips_share_the_keys_and_still_curves_keep_one(self):
        owner = add_object("Owner")
        for frame in range(100):
            owner.location.x = frame % 3
            owner.keyframe_insert("location", frame=frame)
        for _ in range(3):
            owner.animation_data.nla_tracks.new().strips.new("Strip", 1, owner.animation_data.action)
        self.assertEqual(self.exported()[1], [])
        text = self.out.read_text(encoding="utf-8")
        self.assertEqual((text.count('"co"'), text.count("handle")), (102, 0))

    def test_a_loss_goes_by_the_clip_until_something_plays_it(self):
        owner = add_object("Owner")
        add_keys(Dice(0), action_curves(owner).new("location")).modifiers.new("NOISE")
        data = owner.animation_data
        track = data.nla_tracks.new()
        track.strips.new("Strip", 1, data.action)
        data.action, track.mute = None, True
        self.assertEqual(self.exported()[1], ["""clips['Action'].tracks["location[0]"]: a modifier of type NOISE"""])
        track.mute = False
        self.assertEqual(self.exported()[1], ["objects['Owner'].location[0]: a modifier of type NOISE"])
        scene, lost = self.exported(bakes=True)
        self.assertEqual(lost, [])
        self.assert_plays(scene, [3, 11, 20])

    def test_tweak_mode_is_named_and_sampled(self):
        owner = add_object("Owner")
        add_keys(Dice(0), action_curves(owner).new("location"))
        data = owner.animation_data
        data.nla_tracks.active = track = data.nla_tracks.new()
        track.select = True
        strip = track.strips.new("Strip", 9, data.action)
        strip.scale, data.action = 0.5, None
        data.use_tweak_mode = True
        self.assertEqual(data.action, strip.action)
        self.assertEqual([line.partition(",")[0] for line in self.exported()[1]],
                         ["objects['Owner'].animation_data: tweak mode"])
        scene, lost = self.exported(bakes=True)
        self.assertEqual(lost, [])
        self.assert_plays(scene, [3, 11, 20])

    def test_a_sampled_transform_overrides_the_strips(self):
        owner = add_object("Owner")
        add_keys(Dice(0), action_curves(owner).new("location"))
        add_keys(Dice(1), action_curves(owner).new("delta_location"))
        owner.animation_data.nla_tracks.new().strips.new("Strip", 1, owner.animation_data.action)
        owner.constraints.new("TRANSFORM_CACHE")
        limit = owner.constraints.new("LIMIT_LOCATION")
        limit.use_min_x = limit.use_max_x = True
        self.assert_plays(self.exported(bakes=True)[0], [3, 11, 20])


if not unittest.main(argv=["clips_test"], exit=False).result.wasSuccessful():
    sys.exit(1)
