/* What the tests of armatures share. */
#ifndef DG_TEST_RIG_SUPPORT_H
#define DG_TEST_RIG_SUPPORT_H

#include "support.h"

/* An arm along +Y with two fingers, listed children first, and a bone apart from it. */
#define ARM                                                                                                            \
    "`armatures`: [{`name`: `Arm`, `bones`: ["                                                                         \
    "{`name`: `Thumb`, `head`: [1, 2, 0], `tail`: [1, 3, 0], `parent`: `Lower`},"                                      \
    "{`name`: `Finger`, `head`: [0, 2, 0], `tail`: [0, 3, 0], `parent`: `Lower`},"                                     \
    "{`name`: `Lower`, `head`: [0, 1, 0], `tail`: [0, 2, 0], `parent`: `Upper`, `use_connect`: true},"                 \
    "{`name`: `Upper`, `tail`: [0, 1, 0]},"                                                                            \
    "{`name`: `Apart`, `head`: [5, 0, 0], `tail`: [5, 1, 0]}]}], "
#define RIG "{`name`: `Rig`, `data`: `Arm`}"

#define POSED(bone) "objects['Rig'].pose.bones['" bone "']"
#define RESTING(bone) "armatures['Arm'].bones['" bone "']"
#define SET(path, value) "{`set`: `" path "`, `to`: " value "}"
#define ADD(path, keys) "{`add`: `" path "`, `value`: {" keys "}}"
#define REMOVE(path) "{`remove`: `" path "`}"
/* About Z, which takes +Y to -X. */
#define QUARTER_TURN(bone) SET(POSED(bone) ".rotation_quaternion", "[1, 0, 0, 1]")

/* These read the object "Rig" in the snapshot. */
dg_bone_pose bone_named(const stage *s, const char *name);
dg_vec3 head_of(const stage *s, const char *name);
dg_vec3 tail_of(const stage *s, const char *name);

#endif
