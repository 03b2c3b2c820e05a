/* What the manual's C blocks take for granted: the variables and functions of the application around them. */
#ifndef DG_TEST_MANUAL_CONTEXT_H
#define DG_TEST_MANUAL_CONTEXT_H

#include <depsgraph/depsgraph.h>
#include <depsgraph/import.h>
#include <depsgraph/io.h>
#include <depsgraph/lua.h>
#include <depsgraph/save.h>

#include <stdio.h>

extern dg_scene *scene;
extern dg_evaluator *evaluator;
extern dg_reader *reader;
extern dg_object object, anchor, body, camera, car, character, fence, knight, spot, sword, trunk, wheel;
extern dg_item hip, mesh;
extern dg_material material;
extern const dg_snapshot *snapshot;
extern dg_feed feed;
extern dg_clip punch;
extern const dg_event *events;
extern struct lua_State *L;

extern bool running;
extern double seconds, fps, logic_seconds, draw_seconds, frame, last_frame;
extern dg_vec3 start;
extern dg_quat rotation;
extern uint32_t vertex_count, event_count, number;
extern const int32_t *indices;
extern const float *weights, *rows;
enum { NUDGE_KEY = 1 };

void edit(dg_scene *);
void draw(const dg_snapshot *);
void draw_triangles(uint32_t material_index, const uint32_t *corners, uint32_t count);
void upload_matrices(uint32_t first_slot, const dg_matrix *, uint32_t count);
void upload_joints(dg_object, const float *matrices, uint32_t count);
void refresh_field(dg_item, const char *name);
void spawn_car(void);
void choose_level_of_detail(dg_object, dg_bounds);
void warn(const char *);
void lua_setglobal(struct lua_State *, const char *name);

void stop_physics(void *user, dg_scene *, dg_object root);
void toggle_lamp(void *user, dg_scene *, dg_timer, uint32_t periods);
void startle(void *user, dg_scene *, const char *event, const dg_event *batch, uint32_t count);
dg_status cull(void *user, dg_scene *, dg_query, void *answer);
dg_status write_to_file(void *file, const char *text, size_t length);

#endif
