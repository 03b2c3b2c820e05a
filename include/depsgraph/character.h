/**
 * @file
 * Characters: root motion, solvers, level of detail, and clips from other skeletons (doc/types/characters.md). Calls
 * are for the editing thread.
 *
 * A character is an object that plays clips. A joint is known by a name: one of the character's roles; or else a bone
 * of the character, or of an armature object that fills one of its roles.
 */
#ifndef DEPSGRAPH_CHARACTER_H
#define DEPSGRAPH_CHARACTER_H

#include <depsgraph/clip.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Has the character take `rate` new poses a second, and hold each until the next; 0 gives one in every frame. `phase`,
 * from 0 to 1, delays them by that part of the time between two, which spreads a crowd's work over the frames. The
 * character itself still moves in every frame. DG_ERANGE: either is out of range. DG_EINVAL: NaN or infinity.
 */
DG_API dg_status dg_object_set_update_rate(dg_scene *scene, dg_object character, float rate, float phase);

/**
 * A joint's exact world matrix, whether it is an object or a bone. It waits and evaluates as dg_object_world_matrix
 * does. DG_ENOTFOUND: the character has no such joint.
 */
DG_API dg_status dg_object_joint_matrix(dg_scene *scene, dg_object character, const char *joint,
                                        float column_major[16]);

/**
 * As dg_player_fade, for an item of an object's list "solvers": TWO_BONE_IK, AIM or RAGDOLL. DG_EINVAL: it is another
 * sort of item.
 */
DG_API dg_status dg_solver_fade(dg_scene *scene, dg_item solver, float weight, float seconds);

/**
 * Sets the "offset" of a TWO_BONE_IK or an AIM, as a game does in every frame for a foot on uneven ground. DG_EINVAL:
 * NaN or infinity, or another sort of item.
 */
DG_API dg_status dg_solver_set_offset(dg_scene *scene, dg_item solver, dg_vec3 offset);

/**
 * How the character's players move it from one frame to another: by `translation`, along its own axes as they are at
 * `from`, and then by `rotation`. Either may be NULL. It goes by the players as they are now, so ask before changing
 * them. It never waits or evaluates. DG_EINVAL: a frame is not finite.
 */
DG_API dg_status dg_object_root_motion(dg_scene *scene, dg_object character, double from, double to,
                                       dg_vec3 *translation, dg_quat *rotation);

/**
 * Says whether root motion moves the character, from the present frame on and with no jump. Motion so far is added to
 * its location and rotation. So call it again with true before you steer or place a character that it moves.
 */
DG_API dg_status dg_object_apply_root_motion(dg_scene *scene, dg_object character, bool apply);

enum {
    DG_MOTION_TURN = 1 << 0,    /**< Also take the joint's turning about `up`. */
    DG_MOTION_VERTICAL = 1 << 1 /**< Also take its movement along `up`. */
};

typedef struct dg_motion_options {
    uint32_t size;
    uint32_t flags;
    const char *joint; /**< The one that carries the character along, such as its hips. */
    const char *name;  /**< Of the new clip, or NULL. */
    dg_vec3 up;        /**< In the character's space: Y for glTF, Z for Blender. It must be given. */
} dg_motion_options;

/**
 * Makes a clip that plays on the spot, and that has the joint's movement over the ground as its "root_motion". The
 * scene owns it, and it serves every copy of the character. It waits for a running evaluator. DG_ENOTFOUND: there is no
 * such joint. DG_EEXIST: the name is taken, or the clip has root motion already. DG_EINVAL: `up` is zero or not finite.
 * DG_EUNSUPPORTED: an unknown flag.
 */
DG_API dg_status dg_clip_extract_root_motion(dg_scene *scene, dg_clip clip, dg_object character,
                                             const dg_motion_options *options, dg_clip *result);

enum {
    /** Leave out the joints that the clip moves and the target lacks, which are otherwise an error. */
    DG_RETARGET_PARTIAL = 1 << 0,
    /**
     * Limbs point as the source's do, as is needed between a T-pose and an A-pose. Otherwise each joint turns from its
     * own rest pose as far as the source's turns from its own.
     */
    DG_RETARGET_ALIGN_LIMBS = 1 << 1
};

/** Zero means the default in every field. */
typedef struct dg_retarget_options {
    uint32_t size;
    uint32_t flags;
    const char *name; /**< Of the new clip, or NULL. */
    /**
     * `map_count` pairs of names: a joint of the source, and the target's for it, or NULL to leave it out. Other joints
     * pair up by name; failing that, by name without its case and without any prefix that ends in a colon.
     */
    const char *const *map;
    uint32_t map_count;
    float scale;      /**< The target's size over the source's. 0: it is measured between the paired joints. */
    dg_quat rotation; /**< From the source's space to the target's, if they differ in which way is up or forward. */
} dg_retarget_options;

/**
 * Makes a clip that moves `target` as `clip` moves `source`, whatever the axes, rest poses and sizes of their joints.
 * The scene owns it, and it serves every copy of the target. `options` may be NULL. It waits for a running evaluator.
 * DG_ENOTFOUND: the skeletons do not fit; the error names the joints. DG_EEXIST: the name is taken. DG_EINVAL: two
 * joints are mapped to one, or a number is not finite. DG_EUNSUPPORTED: an unknown flag.
 */
DG_API dg_status dg_clip_retarget(dg_scene *scene, dg_clip clip, dg_object source, dg_object target,
                                  const dg_retarget_options *options, dg_clip *result);

/**
 * Samples one property with no player: writes the `count` floats, up to 4, that the tracks with this role and path
 * give at `seconds`. `role` may be NULL. Tracks of single floats, such as `location[2]`, count for `location` too, and
 * floats that no track moves keep what `values` held. It waits for a running evaluator. DG_ENOTFOUND: no track matches.
 * DG_ERANGE: a track does not fit `count`. DG_EINVAL: `seconds` is not finite.
 */
DG_API dg_status dg_clip_sample(dg_scene *scene, dg_clip clip, const char *role, const char *path, float seconds,
                                float *values, uint32_t count);

/**
 * Where the clip alone would put a joint at `seconds`, in the character's space, with no player. It waits for a running
 * evaluator. DG_ENOTFOUND: the character has no such joint. DG_EINVAL: `seconds` is not finite.
 */
DG_API dg_status dg_clip_sample_joint(dg_scene *scene, dg_clip clip, dg_object character, const char *joint,
                                      float seconds, float column_major[16]);

#ifdef __cplusplus
}
#endif

#endif
