/* One small character, made of objects or of bones, so that a test can ask the same of both. */
#ifndef DG_TEST_FIGURE_H
#define DG_TEST_FIGURE_H

#include "support.h"

#include <math.h>

#define PI 3.14159265F
#define NEAR(found, expected)                                                                                          \
    cr_assert_float_eq(found, expected, 2e-4, "%f, not %f", (double)(found), (double)(expected))
#define EACH_BUILD(has_bones) for (int(has_bones) = 0; (has_bones) < 2; (has_bones)++)

/*
 * At rest no joint is turned, and the frames are tenths of a second. The joints, and where they are:
 *   hips 0,0,2 > spine 0,0,3 > head 0,0,4
 *   spine > arm 1,0,3 > hand 2,0,3
 *   hips > thigh 1,0,2 > shin 1,0,1 > foot 1,0,0
 */
typedef struct figure {
    stage s;
    dg_scene *scene;
    dg_object root;
    bool has_bones;
} figure;

/* `options` may be NULL. */
figure open_figure(bool has_bones, const dg_scene_options *options);
/* A clip with no tracks. */
dg_clip new_clip(const figure *f, float duration);
/* Adds a track that turns a joint evenly about a unit axis, from one angle to another, over the whole clip. */
void add_turn(const figure *f, dg_clip clip, const char *joint, dg_vec3 axis, float from, float to);
/* The same for a move along Y, from its place at rest. */
void add_slide(const figure *f, dg_clip clip, const char *joint, float from, float to);
/* Plays it at once, and sets its weight without a fade. */
dg_player play_at(const figure *f, dg_clip clip, dg_play_options options, float weight);
/* Sets the frame and does `step`. */
void go_to(figure *f, double frame);
/* These read the snapshot. Column 3 is the joint's place in the world. */
dg_vec3 joint_column(const figure *f, const char *joint, int column);
#define JOINT_AT(f, joint, x, y, z) AT(joint_column(f, joint, 3), x, y, z)
/* How far a joint has slid along Y beside its parent, if nothing has turned. */
float slid(const figure *f, const char *joint);

#endif
