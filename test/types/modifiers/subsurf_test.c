/* What SUBSURF keeps from frame to frame, and odd input. subsurf_cases_test.c has the figures. */
#include "geometry/attribute_support.h"
#include "types/modifiers/generator_support.h"

#include <math.h>

#define VALUES(name) "meshes['M'].attributes['" name "'].values"
#define SET(path, to) "{`set`: `" path "`, `to`: " to "}"
#define SETTING(name, to) SET("objects['O'].modifiers[0]." name, to)
#define ADD(name, type, domain, values)                                                                                \
    "{`add`: `meshes['M'].attributes`, `value`: {`name`: `" name "`, `type`: `" type "`, `domain`: `" domain           \
    "`, `values`: " values "}}"

/* Three quads and a triangle round vertex 4, and a loose edge. */
#define PATCH                                                                                                          \
    "`positions`: [[0,0,0], [1,0,0.25], [2,0,0], [0,1,0.5], [1,1,1], [2,1,0], [0,2,0], [1,2,0.25], [2,2,0]], "         \
    "`faces`: [[0,1,4,3], [1,2,5,4], [3,4,7,6], [4,5,7]], `edges`: [[1,4], [4,7], [7,8]], "                            \
    "`uvs`: [[0,0], [1,0], [1,1.25], [0,1], [1,0], [2,0], [2,1], [1,1.25], [0,1], [1,1.25], [1,2], [0,2], "            \
    "[1,1.25], [2,1], [1,2]], `vertex_groups`: [{`name`: `G`, `indices`: [0, 4], `weights`: [1, 0.5]}]"
#define ADD_CREASES ADD("crease_edge", "FLOAT", "EDGE", "[0.5, 0.25, 0]")

static stage open_subdivided(const char *mesh, const dg_scene_options *options)
{
    stage s = open_stack(mesh, "{`type`: `SUBSURF`, `levels`: 2}", options);
    dg_reader_destroy(s.reader);
    const dg_reader_options wanted = {.size = sizeof wanted, .mesh_data = DG_MESH_ATTRIBUTES};
    OK(dg_reader_create_with(s.scene, &wanted, &s.reader));
    step(&s);
    return s;
}

static bool are_same_attributes(const dg_attributes *a, const dg_attributes *b)
{
    static const size_t bytes[] = {0, 1, 4, 4, 8, 12, 16, 16, 16, 64};
    for (uint32_t i = 0;; i++) {
        dg_attribute p = {.size = sizeof p}, q = p;
        dg_status status = dg_attributes_get(a, i, &p);
        if (dg_attributes_get(b, i, &q) != status)
            return false;
        if (status != DG_OK)
            return true;
        if (p.type != q.type || p.count != q.count ||
            (p.count > 0 && memcmp(p.values, q.values, p.count * bytes[p.type]) != 0))
            return false;
    }
}

static bool are_same_results(const stage *s, const stage *t)
{
    dg_mesh_view a = stack_result(s), b = stack_result(t);
    return a.vertex_count == b.vertex_count && are_same_attributes(a.attributes, b.attributes) &&
           memcmp((const void *)a.positions, b.positions, a.vertex_count * sizeof *a.positions) == 0;
}

/* Each of them changes the result. */
static const char *const edits[] = {
    ADD_CREASES,
    SET(VALUES("crease_edge") "[1]", "1"),
    ADD("crease_vert", "FLOAT", "POINT", "[0, 0, 0, 0, 0.5, 0, 0, 0, 0]"),
    ADD("Second", "FLOAT2", "CORNER",
        "[[0,0], [1,0], [1,1], [0,1], [1,0], [2,0], [2,1], [1,1], [0,1], [1,1], [1,2], [0,2], "
        "[3,3], [4,3], [3,4]]"),
    SET(VALUES("Second") "[2]", "[0.5, 1]"),
    SET(VALUES("crease_vert") "[4]", "0.25"),
    SET("meshes['M'].uvs[2]", "[1, 1]"),
    SETTING("uv_smooth", "`SMOOTH_ALL`"),
    SETTING("use_custom_normals", "true"),
    SET("meshes['M'].smooth", "[true, true, true, true]"),
    ADD("sharp_edge", "BOOLEAN", "EDGE", "[true, true, false]"),
    ADD("turn", "QUATERNION", "POINT", "[]"),
    SET("meshes['M'].positions[4][2]", "2"),
    SETTING("quality", "5"),
    SETTING("use_creases", "false"),
    SETTING("use_creases", "true"),
    "{`remove`: `meshes['M'].attributes['crease_edge']`}",
};

/* A scene whose first subdivision comes after that many of the edits. */
static stage open_fresh(size_t count)
{
    stage s = open_subdivided(PATCH, NULL);
    edit(&s, SETTING("levels", "1"));
    for (size_t i = 0; i < count; i++)
        OK(try_edit(&s, edits[i]));
    edit(&s, SETTING("levels", "2"));
    return s;
}

Test(subsurf, equals_a_fresh_scene_after_each_edit)
{
    stage s = open_subdivided(PATCH, NULL), before = open_fresh(0);
    for (size_t i = 0; i < LENGTH(edits); i++) {
        edit(&s, edits[i]);
        stage fresh = open_fresh(i + 1);
        cr_assert(are_same_results(&s, &fresh), "%s", edits[i]);
        cr_assert_not(are_same_results(&s, &before), "%s changed nothing", edits[i]);
        close_stage(&before);
        before = fresh;
    }
    close_stage(&before);
    close_stage(&s);
}

Test(subsurf, recovers_from_any_refused_allocation_after_each_edit)
{
    size_t failures = 0;
    for (size_t i = 0; i < LENGTH(edits); i++) {
        stage expected = open_fresh(i + 1);
        bool has_failed = true;
        for (size_t refused = 1; has_failed; refused++, failures += has_failed) {
            counter count = {0};
            stage s = open_subdivided(
                PATCH, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
            for (size_t k = 0; k < i; k++)
                OK(try_edit(&s, edits[k]));
            step(&s);
            OK(try_edit(&s, edits[i]));
            count.refuse_at = count.calls + refused;
            dg_status status = dg_scene_evaluate(s.scene);
            cr_assert(status == DG_OK || status == DG_ENOMEM);
            has_failed = count.calls >= count.refuse_at;
            count.refuse_at = 0;
            step(&s);
            cr_assert(are_same_results(&s, &expected), "%s, allocation %zu", edits[i], refused);
            close_stage(&s);
            cr_assert_eq(count.bytes, 0);
        }
        close_stage(&expected);
    }
    cr_assert_gt(failures, 50);
}

static void set_crease(stage *s, int frame)
{
    OK(dg_item_set_float(s->scene, SCENE, VALUES("crease_edge") "[0]", (float)(frame % 9) / 8));
    step(s);
}

Test(subsurf, an_animated_crease_equals_a_fresh_scene_and_keeps_the_faces)
{
    counter count = {0};
    stage s =
        open_subdivided(PATCH, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    edit(&s, ADD_CREASES);
    const uint32_t *corners = stack_result(&s).corners;
    size_t calls = 0;
    for (int frame = 0; frame < 36; frame++) {
        calls = frame == 27 ? count.calls : calls;
        set_crease(&s, frame);
        stage fresh = open_subdivided(PATCH, NULL);
        OK(try_edit(&fresh, ADD_CREASES));
        set_crease(&fresh, frame);
        cr_assert(are_same_results(&s, &fresh), "frame %d", frame);
        cr_assert_eq(stack_result(&s).corners, corners);
        close_stage(&fresh);
    }
    cr_assert_eq(count.calls, calls);
    close_stage(&s);
}

Test(subsurf, moving_a_creased_cage_allocates_nothing_and_keeps_attributes)
{
    counter count = {0};
    stage s =
        open_subdivided(PATCH, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    edit(&s, ADD_CREASES "," SETTING("use_custom_normals", "true"));
    uint64_t version = attribute_of(&s, "O", "crease_edge").version;
    size_t calls = 0;
    for (int frame = 1; frame < 20; frame++) {
        calls = frame == 10 ? count.calls : calls;
        OK(dg_item_set_float(s.scene, SCENE, "meshes['M'].positions[4][2]", (float)frame));
        step(&s);
    }
    cr_assert_eq(count.calls, calls);
    cr_assert_eq(attribute_of(&s, "O", "crease_edge").version, version);
    close_stage(&s);
}

Test(subsurf, without_creases_a_smooth_corner_is_at_its_exact_limit)
{
    stage s = open_subdivided(UNIT_QUAD, NULL);
    AT(stack_result(&s).positions[0], 1.0F / 6, 1.0F / 6, 0);
    close_stage(&s);
}

/* Gives M a few faces of random vertices, each with an x from 1 to 2. Returns the number of corners. */
static uint32_t tangle(const stage *s, uint64_t *state)
{
    uint32_t corners[16], sizes[4], faces = 1 + random_below(state, 4), count = 0;
    dg_vec3 positions[5];
    for (uint32_t i = 0; i < faces; i++)
        count += sizes[i] = 3 + random_below(state, 2);
    for (uint32_t i = 0; i < count; i++)
        corners[i] = random_below(state, LENGTH(positions));
    for (size_t i = 0; i < LENGTH(positions); i++)
        positions[i] = (dg_vec3){random_between(state, 1, 2), (float)i, 0};
    const dg_mesh_data data = {sizeof data, LENGTH(positions), faces, positions, sizes, corners};
    OK(dg_mesh_set_geometry(s->scene, dg_item_mesh(item_at(s, "meshes['M']")), &data));
    return count;
}

static void set_at_random(const stage *s, uint64_t *state, dg_attribute attribute)
{
    float values[32];
    for (size_t i = 0; i < LENGTH(values); i++)
        values[i] = (float)random_below(state, 4) * 0.5F - 0.25F;
    attribute.size = sizeof attribute;
    attribute.values = values;
    cr_assert_eq(dg_attribute_set(s->scene, item_at(s, "meshes['M']"), &attribute), DG_OK, "%s",
                 dg_scene_error(s->scene));
}

/* Faces that repeat a vertex or share every edge, and creases outside 0 to 1. */
Test(subsurf, tangled_cages_stay_inside_their_bounds)
{
    uint64_t state = 1;
    for (int round = 0; round < 300; round++) {
        stage s = open_subdivided(UNIT_QUAD, NULL);
        uint32_t corners = tangle(&s, &state);
        OK(try_edit(&s, SET("meshes['M'].edges", "[[0,1], [1,2], [2,3], [0,2]]")));
        const dg_attribute attributes[] = {
            {0, DG_DOMAIN_EDGE, DG_ATTRIBUTE_FLOAT, .name = "crease_edge", .count = 4},
            {0, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, .name = "crease_vert", .count = 5},
            {0, DG_DOMAIN_CORNER, DG_ATTRIBUTE_FLOAT2, .name = "UVMap", .count = corners}};
        for (size_t i = 0; i < LENGTH(attributes); i++)
            set_at_random(&s, &state, attributes[i]);
        step(&s);
        dg_mesh_view made = stack_result(&s);
        cr_assert_eq(made.face_count, 4 * corners);
        for (uint32_t i = 0; i < made.vertex_count; i++)
            cr_assert(fabsf(made.positions[i].x - 1.5F) < 0.501F, "round %d", round);
        for (uint32_t i = 0; i < 2 * made.corner_count; i++)
            cr_assert(fabsf(made.uvs[i] - 0.5F) < 0.751F, "round %d", round);
        close_stage(&s);
    }
}
