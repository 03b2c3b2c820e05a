/* Skinned characters, as a glTF model loads or as Blender rigs them, for the workloads and the demo. */
#ifndef DG_BENCH_CHARACTER_H
#define DG_BENCH_CHARACTER_H

#include <depsgraph/depsgraph.h>

enum { MAX_JOINTS = 64, NO_PARENT = -1, WALKER_JOINTS = 21, WALKER_OBJECTS = WALKER_JOINTS + 2 };

/* At rest a joint is not turned. It comes after its parent. */
typedef struct joint_design {
    int parent;
    dg_vec3 offset;   /* from the parent */
    dg_vec3 bound_at; /* where the mesh was bound to it, in the character's space */
    dg_vec3 box;      /* from there to the far corner of the box that it carries */
} joint_design;

typedef struct character_design {
    const joint_design *joints;
    int joint_count;
    bool is_armature; /* its joints are bones, which are bound where they rest; otherwise objects */
} character_design;

/* Two looping players, whose weights change in each frame. */
typedef struct cross_fade {
    dg_player players[2];
} cross_fade;

/* character.c */
/* A pool of a root, its joints and a body that the renderer skins. The joints that are objects are named by number. */
dg_status make_character_pool(dg_scene *scene, const character_design *design, dg_pool *pool);
/* Fills in the role and the path of a track for the `property` of a joint, and adds it. */
dg_status add_joint_track(dg_scene *scene, const character_design *design, dg_clip clip, int joint,
                          const char *property, dg_track_data track);
/* `number` is the character's place in its crowd, which sets it apart in time. */
dg_status cross_fade_start(dg_scene *scene, dg_object root, const dg_clip clips[2], uint32_t number, cross_fade *fade);
dg_status cross_fades_advance(dg_scene *scene, const cross_fade *fades, uint32_t count, int64_t frame);

/* characters.c */
enum { CROWD_JOINTS = 64, CROWD_CLIPS = 2, CROWD_FPS = 60 };
/* Also sets the scene's rate, and its frame to 0. Each clip turns every joint. */
dg_status make_crowd_pool(dg_scene *scene, bool is_armature, dg_pool *pool, dg_clip *clips, int clip_count);
dg_vec3 place_in_crowd(uint32_t character, float ahead);
/* Spawns a character that blends the first CROWD_CLIPS clips. */
dg_status join_crowd(dg_scene *scene, dg_pool pool, const dg_clip *clips, uint32_t number, dg_object *root);

/* walker.c */
/* A human who faces +X, with clips that walk and run on the spot. Each track has key times of its own. */
dg_status make_walkers(dg_scene *scene, dg_pool *pool, dg_clip clips[2]);

#endif
