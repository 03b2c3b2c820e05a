/* A renderer that keeps a buffer of matrices from spans alone. */
#include "support.h"

enum { OBJECTS = 700, MAX_SLOTS = 8192 };

typedef struct renderer {
    dg_reader *reader;
    const dg_snapshot *snapshot;
    dg_matrix buffer[MAX_SLOTS];
    uint32_t slots[MAX_SLOTS]; /* by the object's index */
    uint32_t copied, spans;    /* in the last frame */
} renderer;

static uint32_t entries(const dg_snapshot *snapshot)
{
    return change_count(&(stage){.snapshot = snapshot});
}

static void attach(renderer *r, dg_scene *scene)
{
    OK(dg_reader_create_with(scene, &(dg_reader_options){.size = sizeof(dg_reader_options), .flags = DG_READER_SPANS},
                             &r->reader));
}

static void upload(renderer *r)
{
    static bool is_copied[MAX_SLOTS];
    dg_matrix_span span = {.size = sizeof span};
    r->snapshot = dg_reader_acquire(r->reader);
    cr_assert_leq(dg_snapshot_slot_count(r->snapshot), MAX_SLOTS);
    for (uint32_t i = 0; i < entries(r->snapshot); i++) {
        dg_change change = {.size = sizeof change};
        OK(dg_snapshot_get_change(r->snapshot, i, &change));
        if (change.flags & DG_CHANGE_SLOT)
            OK(dg_snapshot_slot(r->snapshot, change.object, &r->slots[change.object.index]));
    }
    memset(is_copied, 0, sizeof is_copied);
    r->copied = r->spans = 0;
    for (uint32_t cursor = 0; dg_snapshot_next_matrices(r->snapshot, &cursor, &span) == DG_OK; r->spans++) {
        cr_assert_leq(span.first_slot + span.count, dg_snapshot_slot_count(r->snapshot));
        cr_assert_null(memchr(is_copied + span.first_slot, true, span.count));
        memset(is_copied + span.first_slot, true, span.count);
        memcpy(r->buffer + span.first_slot, span.matrices, span.count * sizeof *span.matrices);
        r->copied += span.count;
    }
}

static void expect_buffer_current(const renderer *r, uint32_t frame)
{
    dg_object object = NO_OBJECT;
    while ((object = dg_snapshot_next_object(r->snapshot, object)).index != 0) {
        float matrix[16], rows[12];
        OK(dg_snapshot_world_matrix(r->snapshot, object, matrix));
        memcpy(rows, &r->buffer[r->slots[object.index]], sizeof rows);
        bool is_equal = true;
        for (int i = 0; i < 12; i++)
            is_equal = is_equal && rows[i] == matrix[i % 4 * 4 + i / 4];
        if (!is_equal)
            cr_assert(false, "frame %u, object %u", frame, object.index);
    }
}

static void churn(dg_scene *scene, dg_object *objects, uint64_t *state)
{
    dg_object *object = &objects[random_below(state, OBJECTS)], other = objects[random_below(state, OBJECTS)];
    switch (random_below(state, 6)) {
    case 0:
        if (object->index != 0)
            OK(dg_object_destroy(scene, *object));
        OK(dg_object_create(scene, NULL, object));
        break;
    case 1:
    case 2:
        (void)dg_object_set_parent(scene, *object, other);
        break;
    case 3:
        OK(dg_item_set_int(scene, dg_object_item(*object), "hide_viewport", random_below(state, 4) == 0));
        break;
    default:
        OK(dg_object_set_location(scene, *object, (dg_vec3){random_between(state, -1, 1), 1, 2}));
    }
}

Test(spans, keep_a_buffer_current_through_churn_and_skipped_frames)
{
    static renderer prompt, late;
    dg_object objects[OBJECTS];
    dg_scene *scene;
    uint64_t state = 7;
    OK(dg_scene_create(NULL, &scene));
    for (uint32_t i = 0; i < OBJECTS; i++)
        OK(dg_object_create(scene, NULL, &objects[i]));
    attach(&prompt, scene);
    for (uint32_t frame = 0; frame < 200; frame++) {
        for (uint32_t edits = random_below(&state, frame % 10 == 0 ? 400 : 12); edits > 0; edits--)
            churn(scene, objects, &state);
        if (frame == 50)
            attach(&late, scene);
        OK(dg_scene_evaluate(scene));
        upload(&prompt);
        expect_buffer_current(&prompt, frame);
        if (frame >= 50 && random_below(&state, 4) == 0) {
            upload(&late);
            expect_buffer_current(&late, frame);
        }
    }
    dg_reader_destroy(prompt.reader);
    dg_reader_destroy(late.reader);
    dg_scene_destroy(scene);
}

Test(spans, follow_the_change)
{
    static renderer r;
    dg_object objects[OBJECTS];
    dg_scene *scene;
    OK(dg_scene_create(NULL, &scene));
    for (uint32_t i = 0; i < OBJECTS; i++)
        OK(dg_object_create(scene, NULL, &objects[i]));
    attach(&r, scene);
    OK(dg_scene_evaluate(scene));
    upload(&r);
    OK(dg_object_set_location(scene, objects[300], (dg_vec3){1, 2, 3}));
    OK(dg_scene_evaluate(scene));
    upload(&r);
    cr_assert(r.spans == 1 && r.copied == 1);
    cr_assert_eq(entries(r.snapshot), 0);
    upload(&r);
    cr_assert_eq(r.spans, 0);
    for (uint32_t i = 0; i < OBJECTS; i++)
        OK(dg_object_set_location(scene, objects[i], (dg_vec3){4, 5, 6}));
    OK(dg_scene_evaluate(scene));
    upload(&r);
    cr_assert_leq(r.spans, 2);
    expect_buffer_current(&r, 0);
    dg_reader_destroy(r.reader);
    dg_scene_destroy(scene);
}

Test(spans, a_posed_character_is_one_entry_and_one_palette)
{
    static renderer r;
    stage s =
        open_stage("`meshes`: [{`name`: `M`, `positions`: [[0,0,0]], `joint_indices`: [1], `joint_weights`: [1]}],"
                   "`objects`: [{`name`: `Hip`}, {`name`: `Knee`, `parent`: `Hip`, `location`: [0,0,1]},"
                   "{`name`: `Body`, `data`: `M`, `modifiers`: [{`name`: `Skin`, `type`: `SKIN`,"
                   "`defer_to_renderer`: true, `joints`: [{`object`: `Hip`}, {`object`: `Knee`}]}]}]",
                   NULL);
    dg_palette_span palette = {.size = sizeof palette};
    dg_skin_view skin = {.size = sizeof skin};
    uint32_t cursor = 0;
    attach(&r, s.scene);
    step(&s);
    upload(&r);
    OK(dg_snapshot_next_palette(r.snapshot, &(uint32_t){0}, &palette));
    edit(&s, "{`set`: `objects['Hip'].location[0]`, `to`: 5}");
    upload(&r);
    cr_assert_eq(change_count(&s), 3);
    cr_assert_eq(entries(r.snapshot), 1);
    OK(dg_snapshot_next_palette(r.snapshot, &cursor, &palette));
    OK(dg_snapshot_get_skin(r.snapshot, palette.object, &skin));
    cr_assert(palette.object.index == object_named(&s, "Body").index && palette.joint_count == skin.joint_count);
    const float *knee = palette.joint_matrices + (size_t)16 * skin.joint_indices[0];
    cr_assert(knee[12] == 5 && knee[14] == 1);
    GIVES(DG_ERANGE, dg_snapshot_next_palette(r.snapshot, &cursor, &palette));

    for (int is_hidden = 1; is_hidden >= 0; is_hidden--) {
        OK(dg_item_set_int(s.scene, dg_object_item(palette.object), "hide_viewport", is_hidden));
        step(&s);
        upload(&r);
        GIVES(is_hidden ? DG_ERANGE : DG_OK, dg_snapshot_next_palette(r.snapshot, &(uint32_t){0}, &palette));
    }
    cursor = 0;
    GIVES(DG_EINVAL, dg_snapshot_next_palette(s.snapshot, &cursor, &palette));
    GIVES(DG_EINVAL, dg_snapshot_next_matrices(r.snapshot, NULL, &(dg_matrix_span){0}));
    GIVES(DG_EINVAL, dg_snapshot_slot(s.snapshot, palette.object, &cursor));
    dg_reader_destroy(r.reader);
    close_stage(&s);
}
