/* Trees of every shape, larger than a page of rows, under churn. */
#include "support.h"

enum { OBJECTS = 3000, FRAMES = 60, NONE = OBJECTS };

/* Whole numbers, so that the sums are exact. */
typedef struct forest {
    stage s;
    dg_object objects[OBJECTS];
    uint32_t parents[OBJECTS];
    float offsets[OBJECTS];
    bool follows[OBJECTS]; /* a constraint gives it the X of object 0 */
} forest;

static void hang(forest *f, uint32_t child, uint32_t parent)
{
    if (child != 0 && dg_object_set_parent(f->s.scene, f->objects[child], f->objects[parent]) == DG_OK)
        f->parents[child] = parent;
}

static void move(forest *f, uint32_t i, uint64_t *state)
{
    f->offsets[i] = (float)random_below(state, 9);
    OK(dg_object_set_location(f->s.scene, f->objects[i], (dg_vec3){f->offsets[i], 0, 0}));
}

static void plant(forest *f, uint32_t i, uint64_t *state)
{
    OK(dg_object_create(f->s.scene, NULL, &f->objects[i]));
    f->parents[i] = NONE;
    f->follows[i] = i != 0 && random_below(state, 100) == 0;
    move(f, i, state);
    if (f->follows[i]) {
        dg_item constraint;
        OK(dg_item_add(f->s.scene, dg_object_item(f->objects[i]), "constraints", "COPY_LOCATION", NULL, &constraint));
        OK(dg_item_set_reference(f->s.scene, constraint, "target", dg_object_item(f->objects[0])));
    }
}

static void replant(forest *f, uint32_t i, uint64_t *state)
{
    OK(dg_object_destroy(f->s.scene, f->objects[i]));
    for (uint32_t child = 0; child < OBJECTS; child++)
        if (f->parents[child] == i)
            f->parents[child] = NONE;
    plant(f, i, state);
}

static void expect_places(const forest *f, uint32_t frame)
{
    for (uint32_t i = 0; i < OBJECTS; i++) {
        float x = 0, matrix[16];
        for (uint32_t at = i; at != NONE; at = f->follows[at] ? 0 : f->parents[at])
            x += f->follows[at] ? 0 : f->offsets[at];
        if (dg_snapshot_world_matrix(f->s.snapshot, f->objects[i], matrix) != DG_OK || matrix[12] != x)
            cr_assert(false, "frame %u, object %u", frame, i);
    }
}

/* `reach` is how far back a parent may lie: 1 makes chains, and a large one wide trees. */
static void grow_and_churn(uint32_t reach, uint32_t workers)
{
    static forest f;
    uint64_t state = reach;
    f.s = open_stage(NULL, &(dg_scene_options){.workers = workers});
    for (uint32_t i = 0; i < OBJECTS; i++) {
        plant(&f, i, &state);
        if (i % 500 != 0)
            hang(&f, i, i - 1 - random_below(&state, reach < i ? reach : i));
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t edits = random_below(&state, frame % 8 == 7 ? 600 : 10); edits > 0; edits--) {
            uint32_t i = random_below(&state, OBJECTS), choice = random_below(&state, 4);
            if (choice == 0 && i != 0)
                replant(&f, i, &state);
            if (choice <= 1)
                hang(&f, i, random_below(&state, OBJECTS));
            else
                move(&f, choice == 2 ? i : i % 4, &state);
        }
        step(&f.s);
        if (frame % 3 != 1)
            expect_places(&f, frame);
    }
    close_stage(&f.s);
}

Test(hierarchy, chains_follow_churn)
{
    grow_and_churn(1, 1);
}

Test(hierarchy, uneven_trees_follow_churn)
{
    grow_and_churn(12, 2);
}

Test(hierarchy, wide_trees_follow_churn)
{
    grow_and_churn(OBJECTS, 3);
}

/* The object returns to its first row, which still holds its matrix. The reader last saw it in another. */
Test(hierarchy, a_reader_that_skips_frames_learns_of_an_undone_move)
{
    stage s = open_stage("`objects`: [{`name`: `Crate`, `location`: [1,0,0]}, {`name`: `Truck`, `location`: [5,0,0]},"
                         "{`name`: `Eye`, `constraints`: [{`type`: `COPY_LOCATION`, `target`: `Crate`}]}]",
                         NULL);
    dg_object crate = object_named(&s, "Crate");
    OK(dg_history_start(s.scene, NULL));
    OK(dg_object_set_parent(s.scene, crate, object_named(&s, "Truck")));
    step(&s);
    OK(dg_object_destroy(s.scene, crate));
    OK(dg_scene_evaluate(s.scene));
    OK(dg_history_cancel(s.scene));
    step(&s);
    AT(place_of(&s, crate), 1, 0, 0);
    cr_assert(changes_of(&s, crate) & DG_CHANGE_TRANSFORM);
    close_stage(&s);
}
