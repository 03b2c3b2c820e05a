/* Random edits of every registered type, and the means to compare their result with a fresh scene's. */
#ifndef DG_TEST_RANDOM_H
#define DG_TEST_RANDOM_H

#include "support.h"

/* editor.c. Makes one edit, which the scene may refuse, and gives its status. */
dg_status edit_randomly(dg_scene *scene, uint64_t *state);
/* The same, or else a call on players and solvers. */
dg_status edit_character_randomly(dg_scene *scene, uint64_t *state);

/* random_test.c. The variable DG_TEST_SEEDS, as "first count", asks for a longer search than the usual. */
void seed_range(uint32_t usual, uint32_t *first, uint32_t *end);
/* The seeds go through 1 to 8 workers, with vector kernels on and off. */
dg_scene_options options_for(uint32_t seed);
/* If the variable DG_TEST_CASES is a pattern of conformance cases' files, hands over a stage with each one's scene. */
void play_cases(uint32_t seed, void (*play_case)(stage s, const char *title, uint32_t seed));
/* Gives random objects and trees one in `shares` of the types, with random settings. All shares together have each. */
void add_share_of_types(dg_scene *scene, uint32_t share, uint32_t shares);

/* clone.c. Builds in `copy` what `scene` holds, from its visible properties and the order of its lists. */
void clone_scene(dg_scene *scene, dg_scene *copy);

/* mesh_digest.c. Replaces a reader, which may be NULL, by one that has everything computed. */
void ask_for_all_mesh_data(dg_scene *scene, dg_reader **reader);
void mix_attributes(uint64_t *hash, const dg_attributes *attributes);
/* Triangles, normals, tangents and the indexed mesh. */
void mix_drawing(uint64_t *hash, const dg_mesh_view *view);

/* What a renderer holds under the versions that it has seen. Start from zero. */
typedef struct uploads {
    struct upload {
        uint64_t key, content;
    } entries[512];
} uploads;

/* Asserts that arrays with a known version are as they were. */
void upload_mesh(uploads *self, const dg_mesh_view *view, const char *context);

/* digest.c */
enum { TRANSFORM, POSITIONS, TOPOLOGY, MATERIALS, POSE, INSTANCES, CAMERA, LIGHT, ATTRIBUTES, DRAWING, ASPECTS };

typedef struct digest {
    uint64_t aspects[ASPECTS];
} digest;

/* Hashes of what the snapshot holds. They go by names, so they compare between scenes. */
digest digest_object(dg_scene *scene, const dg_snapshot *snapshot, dg_object object);
/* One hash of all that the stage's snapshot holds. It goes by handles. */
uint64_t digest_results(const stage *s);
void mix_bytes(uint64_t *hash, const void *data, size_t bytes);
/* Asserts that two stages' snapshots hold the same, bit for bit. `context` goes in the message. */
void expect_same_results(const stage *found, const stage *expected, const char *context);

/* What a renderer knows from change lists alone. Start from zero. */
typedef struct follower {
    struct known {
        uint32_t serial;
        digest results;
    } * objects;
    uint32_t capacity;
    uploads uploaded;
} follower;

/* Applies the snapshot's changes, and asserts that they leave nothing out. */
void follow(follower *self, dg_scene *scene, const dg_snapshot *snapshot, const char *context);

/* start.c. A scene with something of every family, for open_stage. */
extern const char starting_scene[];
/* Characters of objects and of bones, with all that they can have. */
extern const char solved_scene[];

#endif
