#include "random/random.h"

const char starting_scene[] =
    "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]],"
    "   `materials`: [`a`], `uvs`: [[0,0], [1,0], [1,1], [0,1]], `edges`: [[0,2], [0,1]],"
    "   `attributes`: [{`name`: `crease_edge`, `type`: `FLOAT`, `domain`: `EDGE`, `values`: [1, 0.5]},"
    "     {`name`: `custom_normal`, `type`: `FLOAT_VECTOR`, `values`: [[0,0,1], [0,1,1], [1,0,1], [0,0,1]]}],"
    "   `vertex_groups`: [{`name`: `a`, `weights`: [1,0.5,0,0.25]}, {`name`: `b`, `weights`: [0,0.5,1,1]}]},"
    "  {`name`: `b`, `positions`: [[0,0,0], [1,0,0], [0,1,0], [1,1,0], [0,0,1], [1,0,1], [0,1,1], [1,1,1]],"
    "   `faces`: [[0,2,3,1], [4,5,7,6], [0,1,5,4], [2,6,7,3], [0,4,6,2], [1,3,7,5]]}],"
    "`armatures`: [{`name`: `e`, `bones`: [{`name`: `a`, `tail`: [0,1,0]},"
    "  {`name`: `b`, `parent`: `a`, `use_connect`: true, `tail`: [1,2,0]},"
    "  {`name`: `c`, `parent`: `b`, `head`: [1,2,1], `tail`: [1,2,2]}, {`name`: `d`, `tail`: [1,0,1]}]}],"
    "`cameras`: [{`name`: `f`}], `lights`: [{`name`: `g`, `type`: `SPOT`}],"
    "`images`: [{`name`: `a`, `base64`: `AQID`}],"
    "`materials`: [{`name`: `a`, `textures`: [{`name`: `a`, `images`: [`a`]}],"
    "  `nodes`: [{`name`: `a`, `type`: `ShaderNodeBsdfPrincipled`},"
    "    {`name`: `b`, `type`: `ShaderNodeMix`}],"
    "  `links`: [{`from_node`: `b`, `from_socket`: `Result`, `to_node`: `a`, `to_socket`: `Alpha`}]}],"
    "`node_groups`: [{`name`: `a`, `type`: `GeometryNodeTree`,"
    "  `outputs`: [{`name`: `a`, `type`: `NodeSocketGeometry`}],"
    "  `nodes`: [{`name`: `a`, `type`: `NodeGroupOutput`}, {`name`: `b`, `type`: `GeometryNodeObjectInfo`,"
    "    `transform_space`: `RELATIVE`, `inputs`: {`Object`: `b`}}],"
    "  `links`: [{`from_node`: `b`, `from_socket`: `Geometry`, `to_node`: `a`, `to_socket`: `a`}]}],"
    "`clips`: [{`name`: `a`, `duration`: 0.1, `tracks`: ["
    "   {`role`: `a`, `path`: `location`, `times`: [0, 0.1], `values`: [0,0,0, 1,2,3]},"
    "   {`role`: `b`, `path`: `rotation_quaternion`, `times`: [0, 0.1], `values`: [1,0,0,0, -1,1,0,1]},"
    "   {`path`: `scale[2]`, `interpolation`: `CUBICSPLINE`, `times`: [0, 0.1], `values`: [0,1,2, 3,2,0]},"
    "   {`role`: `c`, `path`: `pose.bones['d'].location[0]`, `times`: [0, 0.1], `values`: [0, 1]}]},"
    "  {`name`: `b`, `duration`: 1, `tracks`: [{`role`: `a`, `path`: `location[1]`, `times`: [0, 1], `values`: [1, 2]},"
    "   {`role`: `b`, `path`: `rotation_quaternion`, `times`: [0], `values`: [0,1,1,0]},"
    "   {`path`: `scale[0]`, `times`: [0], `values`: [2]}]},"
    "  {`name`: `c`, `duration`: 0.2, `tracks`: ["
    "   {`path`: `location[0]`, `keys`: [{`co`: [0,0], `interpolation`: `BACK`}, {`co`: [4,1]}]},"
    "   {`path`: `location[1]`, `keys`: [{`co`: [0,1]}, {`co`: [2,2]}], `modifiers`: [{`type`: `CYCLES`}]},"
    "   {`path`: `rotation_quaternion[1]`, `keys`: [{`co`: [0,0]}, {`co`: [4,1]}]}]}],"
    "`collections`: [{`name`: `a`, `objects`: [`a`], `children`: [`b`]}, {`name`: `b`, `objects`: [`b`]}],"
    "`objects`: [{`name`: `a`, `data`: `a`}, {`name`: `b`, `data`: `b`, `parent`: `a`, `location`: [1,2,3]},"
    "  {`name`: `f`, `data`: `f`, `players`: [{`clip`: `c`, `weight`: 0.5}],"
    "   `constraints`: [{`name`: `c`, `type`: `ACTION`, `action`: `c`, `target`: `d`, `max`: 2, `frame_end`: 4}]},"
    "  {`name`: `g`, `data`: `g`, `nla`: [{`tracks`: [{`name`: `a`, `strips`: ["
    "     {`action`: `c`, `frame_start`: -2, `action_frame_end`: 2}, {`type`: `TRANSITION`, `frame_end`: 2},"
    "     {`type`: `META`, `frame_start`: 2, `frame_end`: 5, `strips`: [{`action`: `c`, `frame_end`: 5}]}]},"
    "   {`strips`: [{`action`: `c`, `blend_type`: `COMBINE`, `use_scene_frame`: true}]}]}]},"
    "  {`name`: `p`, `roles`: {`a`: `a`, `b`: `p`, `c`: `d`}, `rotation_mode`: `QUATERNION`,"
    "   `players`: [{`clip`: `a`, `loop`: true, `weight`: 0.5}, {`clip`: `b`, `weight`: 0.25}]},"
    "  {`name`: `c`, `data`: `a`, `parent`: `b`}, {`name`: `d`, `data`: `e`, `pose`: {`bones`: ["
    "   {`name`: `b`, `constraints`: [{`name`: `a`, `type`: `IK`, `target`: `d`, `subtarget`: `d`}]}]}}],"
    "`animation`: [{`path`: `objects['d'].location[0]`, `keys`: [{`co`: [0,0]}, {`co`: [2,1]}, {`co`: [5,3]}],"
    "   `modifiers`: [{`type`: `CYCLES`}]},"
    "  {`path`: `cameras['f'].lens`, `keys`: [{`co`: [0,20]}, {`co`: [4,90]}]},"
    "  {`path`: `materials['a'].textures['a'].rotation`, `keys`: [{`co`: [0,0]}, {`co`: [4,1]}]}],"
    "`drivers`: [{`path`: `objects['d'].rotation_euler[2]`, `expression`: `a * 0.5 + b`, `variables`: ["
    "   {`name`: `a`, `path`: `objects['d'].location[0]`},"
    "   {`name`: `b`, `type`: `LOC_DIFF`, `targets`: [{`id`: `a`}, {`id`: `b`}]}]},"
    "  {`path`: `objects['c'].location[1]`, `type`: `SUM`, `variables`: ["
    "   {`name`: `a`, `type`: `TRANSFORMS`, `targets`: [{`id`: `d`, `transform_type`: `ROT_Z`}]},"
    "   {`name`: `b`, `type`: `TRANSFORMS`, `targets`: [{`id`: `d`, `transform_space`: `TRANSFORM_SPACE`}]}]}]";

/* The same for both characters, whose joints are a, b, c and d, from the top down. */
#define CHARACTER(walk, run)                                                                                           \
    "`apply_root_motion`: true, `players`: ["                                                                          \
    " {`clip`: `" walk "`, `loop`: true, `sync_group`: `a`, `weight`: 0.25, `fade_from`: 1, `fade_duration`: 0.2},"    \
    " {`clip`: `" run "`, `loop`: true, `sync_group`: `a`, `weight`: 0.5},"                                            \
    " {`clip`: `" run "`, `layer`: 1, `mask`: `b`, `mask_weights`: {`c`: 0.5}, `fade_out`: 0.2},"                      \
    " {`clip`: `" walk "`, `layer`: 2, `blend_type`: `ADD`, `loop`: true, `weight`: 0.75}],"                           \
    "`solvers`: [{`name`: `a`, `type`: `AIM`, `joints`: {`a`: 1, `b`: 0.5}, `target`: `t`, `limit`: 1},"               \
    " {`name`: `b`, `type`: `TWO_BONE_IK`, `root`: `b`, `middle`: `c`, `tip`: `d`, `target`: `u`, `pole_target`: `t`," \
    "  `rotation_weight`: 0.5},"                                                                                       \
    " {`name`: `c`, `type`: `RAGDOLL`, `bodies`: {`c`: `t`, `d`: `v`}, `fade_duration`: 0.3, `weight`: 0.5}]"
#define TURN(where, turn) "{" where "rotation_quaternion`, `times`: [0, 0.2], `values`: [1,0,0,0, " turn "]}"
#define MOTION(turn) "`root_motion`: [[0,0,0,0,0], [0.1,1,0,0,0], [0.2,1,1,0," turn "]],"

/* The formatter would indent this further after each macro. */
/* clang-format off */
const char solved_scene[] =
    "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]],"
    "  `joint_indices`: [0,1,2], `joint_weights`: [1,1,1]}],"
    "`armatures`: [{`name`: `e`, `bones`: [{`name`: `a`, `tail`: [0,1,0]},"
    "  {`name`: `b`, `parent`: `a`, `head`: [0,1,0], `tail`: [1,2,0], `inherit_scale`: `NONE`},"
    "  {`name`: `c`, `parent`: `b`, `use_connect`: true, `tail`: [1,2,2]},"
    "  {`name`: `d`, `parent`: `c`, `head`: [1,2,2], `tail`: [1,3,2]}]}],"
    "`clips`: [{`name`: `a`, `duration`: 0.2, " MOTION("0") "`markers`: [{`label`: `a`, `time`: 0.1}], `tracks`: ["
        TURN("`role`: `a`, `path`: `", "1,1,0,0") "," TURN("`role`: `b`, `path`: `", "1,0,1,0") ","
    "  {`role`: `c`, `path`: `location[0]`, `keys`: [{`co`: [0,1]}, {`co`: [4,2]}]}]},"
    " {`name`: `b`, `duration`: 0.3, " MOTION("1") "`tracks`: ["
        TURN("`role`: `b`, `path`: `", "0,1,0,1") "," TURN("`role`: `c`, `path`: `", "1,0,0,1") "]},"
    " {`name`: `c`, `duration`: 0.2, " MOTION("0.5") "`tracks`: ["
        TURN("`path`: `pose.bones['a'].", "1,1,0,0") "," TURN("`path`: `pose.bones['c'].", "1,0,1,0") "]},"
    " {`name`: `d`, `duration`: 0.3, `tracks`: ["
        TURN("`path`: `pose.bones['b'].", "0,1,0,1") "," TURN("`path`: `pose.bones['c'].", "1,0,0,1") "]}],"
    "`objects`: [{`name`: `p`, `roles`: {`a`: `a`, `b`: `b`, `c`: `c`, `d`: `d`}, " CHARACTER("a", "b") "},"
    " {`name`: `q`, `data`: `e`, `roles`: {`e`: `q`}, `update_rate`: 8, " CHARACTER("c", "d") "},"
    " {`name`: `r`, `parent`: `p`, `scale`: [2,2,2]}, {`name`: `a`, `parent`: `r`, `rotation_mode`: `QUATERNION`},"
    " {`name`: `b`, `parent`: `a`, `location`: [0,1,0], `rotation_mode`: `QUATERNION`},"
    " {`name`: `c`, `parent`: `b`, `location`: [1,1,0], `rotation_mode`: `QUATERNION`},"
    " {`name`: `d`, `parent`: `c`, `location`: [0,0,2]},"
    " {`name`: `s`, `parent`: `p`, `data`: `a`, `modifiers`: [{`name`: `a`, `type`: `SKIN`,"
    "   `joints`: [{`object`: `b`}, {`object`: `c`}, {`object`: `d`}], `defer_to_renderer`: true}]},"
    " {`name`: `t`, `location`: [3,1,2]}, {`name`: `v`, `parent`: `p`, `location`: [1,2,1]},"
    " {`name`: `u`, `parent`: `q`, `parent_type`: `BONE`, `parent_bone`: `a`, `location`: [1,1,1]}]";
/* clang-format on */
