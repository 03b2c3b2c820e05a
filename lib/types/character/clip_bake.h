/*
 * Bakes a function of a clip's pose into LINEAR tracks of a new clip. A *row* is all the function's floats at one time,
 * and a *column* is those of one track. There is a row at each of the clip's keys, two at a jump, and more wherever a
 * line from row to row would stray from the function.
 */
#ifndef DG_TYPES_CHARACTER_CLIP_BAKE_H
#define DG_TYPES_CHARACTER_CLIP_BAKE_H

#include "types/character/clip_pose.h"

typedef struct dg__bake_column {
    const dg__posed_joint *joint; /* NULL if the floats are no part of a transform */
    uint32_t part;
    uint32_t first, width; /* in a row */
    float tolerance;
} dg__bake_column;

/* Start with the first four members, and close it whatever fails. */
typedef struct dg__bake {
    dg__clip_pose *source;
    dg_clip clip;
    /* Fills a row from the source as it is posed. `previous` is the row before, or NULL. */
    void (*fill)(void *user, const float *previous, float *row);
    void *user;

    dg__bake_column *columns; /* buffers, all three */
    float *times, *rows;
    uint32_t column_count, width, count;
} dg__bake;

/* Adds `width` floats to each row. Between rows they may be off by `tolerance`. */
dg_status dg__bake_add_floats(dg__bake *bake, uint32_t width, float tolerance);
/* The same for a part of a placed joint. The tolerance is in radians, or a share of its scale, or of `size`. */
dg_status dg__bake_add_part(dg__bake *bake, const dg__clip_pose *pose, const dg__posed_joint *joint, uint32_t part,
                            float tolerance, float size);
/* Makes the rows. DG_ELIMIT, with the error set, if they would be too many. */
dg_status dg__bake_run(dg__bake *bake);
/* For `fill`: writes a rotation in the column's mode, with the floats that lie nearest to the previous row's. */
void dg__bake_rotation(const dg__bake_column *column, dg_quat rotation, const float *previous, float *row);
void dg__bake_close(dg__bake *bake);

/* These are for inside a group. This makes a clip that has all of the original but its tracks and its root motion. */
dg_status dg__bake_create_clip(const dg__bake *bake, const char *name, dg_clip *made);
/* Adds a track for each column that is a part of a joint. */
dg_status dg__bake_add_tracks(const dg__bake *bake, dg_clip made);
dg_status dg__set_root_motion(dg_scene *scene, dg_clip clip, const dg__motion_key *keys, uint32_t count, dg_vec3 axis);

#endif
