/* Triangles of faces that are not convex, on a mesh and on its instances. */
#include "base/rotation.h"
#include "geometry/triangles.h"
#include "support.h"

#include <stdlib.h>

/* Twice their area; fails if any is wound backward. */
static float covered(const dg_mesh_view *view)
{
    float sum = 0;
    for (size_t i = 0; i < view->triangle_count; i++) {
        const uint32_t *corners = view->triangles + 3 * i;
        dg_vec3 a = view->positions[view->corners[corners[0]]], b = view->positions[view->corners[corners[1]]];
        dg_vec3 c = view->positions[view->corners[corners[2]]];
        float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        cr_assert_geq(area, 0);
        sum += area;
    }
    return sum;
}

Test(triangles, cover_a_concave_face_exactly_for_objects_and_instances)
{
    stage s = open_stage("`meshes`: [{`name`: `U`, `faces`: [[0,1,2,3,4,5,6,7]],"
                         " `positions`: [[0,0,0], [3,0,0], [3,2,0], [2,2,0], [2,1,0], [1,1,0], [1,2,0], [0,2,0]]}],"
                         "`collections`: [{`name`: `C`, `objects`: [`O`]}],"
                         "`objects`: [{`name`: `O`, `data`: `U`},"
                         " {`name`: `I`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}]",
                         NULL);
    dg_instance instance = {.size = sizeof instance};
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(s.scene, &(dg_reader_options){.mesh_data = DG_MESH_TRIANGLES}, &s.reader));
    step(&s);
    dg_mesh_view view = mesh_of(&s, object_named(&s, "O"));
    cr_assert_eq(view.triangle_count, 6);
    cr_assert_eq(covered(&view), 10);
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "I"), 0, &instance, &view));
    cr_assert_eq(covered(&view), 10);
    close_stage(&s);
}

enum { GRID = 7, MOST_CORNERS = 80 };

typedef struct polygon {
    uint32_t count;
    int points[MOST_CORNERS][2];
} polygon;

static int turn(const int *a, const int *b, const int *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static void insert(polygon *shape, uint32_t place, int x, int y)
{
    memmove(shape->points + place + 1, shape->points + place, (shape->count++ - place) * sizeof *shape->points);
    shape->points[place][0] = x;
    shape->points[place][1] = y;
}

/*
 * The outline of a random tree of a grid's triangles. Where two of them meet without being joined, it runs along their
 * edge twice, so it has keyholes, slits and corners that touch.
 */
static polygon grow_polygon(uint64_t *seed)
{
    static const int steps[6][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}};
    bool is_taken[3 * GRID][3 * GRID] = {{false}}; /* by three times a triangle's centre */
    polygon shape = {3, {{3, 3}, {4, 3}, {4, 4}}};
    is_taken[11][10] = true;
    for (uint32_t tries = 4 + random_below(seed, 300); tries > 0 && shape.count < MOST_CORNERS - 10; tries--) {
        uint32_t edge = random_below(seed, shape.count), way = 0;
        const int *a = shape.points[edge], *b = shape.points[(edge + 1) % shape.count];
        while (steps[way][0] != b[0] - a[0] || steps[way][1] != b[1] - a[1])
            way++;
        int x = a[0] + steps[(way + 5) % 6][0], y = a[1] + steps[(way + 5) % 6][1];
        if (x < 0 || y < 0 || x >= GRID || y >= GRID || is_taken[a[0] + b[0] + x][a[1] + b[1] + y])
            continue;
        is_taken[a[0] + b[0] + x][a[1] + b[1] + y] = true;
        insert(&shape, edge + 1, x, y);
    }
    return shape;
}

/* Drops some corners that lie on a straight line, and repeats some others. */
static void vary_corners(polygon *shape, uint64_t *seed)
{
    for (uint32_t i = shape->count, drops = random_below(seed, 3); i-- > 0 && shape->count > 5;) {
        const int *a = shape->points[(i + shape->count - 1) % shape->count], *c = shape->points[(i + 1) % shape->count];
        if (turn(a, shape->points[i], c) == 0 && random_below(seed, 2) < drops)
            memmove(shape->points + i, shape->points + i + 1, (--shape->count - i) * sizeof *shape->points);
    }
    for (uint32_t repeats = random_below(seed, 3) * random_below(seed, 4); repeats > 0; repeats--) {
        uint32_t i = random_below(seed, shape->count);
        insert(shape, i, shape->points[i][0], shape->points[i][1]);
    }
}

/* Squeezes one row and one column of the grid to nothing, which leaves spikes and strips of no width. */
static void squeeze(polygon *shape, uint64_t *seed)
{
    for (int axis = 0; axis < 2; axis++) {
        int line = (int)random_below(seed, GRID - 1);
        for (uint32_t i = 0; i < shape->count; i++)
            shape->points[i][axis] -= shape->points[i][axis] > line;
    }
}

/* Gives twice the area of the triangles, on the grid. The face starts at any corner, and lies in any plane. */
static int triangulated_area(const dg__context *context, const polygon *shape, uint64_t *seed)
{
    uint32_t starts[] = {0, shape->count}, corners[MOST_CORNERS], first = random_below(seed, shape->count), *triangles;
    dg_vec3 positions[MOST_CORNERS], place = {0, 0, 0}, scale = {random_below(seed, 2) ? 1.0F : -1.0F, 1, 1};
    float angles[3] = {0};
    if (random_below(seed, 3) != 0) {
        for (int i = 0; i < 3; i++)
            angles[i] = random_between(seed, -3, 3);
        place.x = random_between(seed, -300, 300) * (float)random_below(seed, 2);
        scale.y = random_between(seed, 0.3F, 3);
    }
    dg_matrix matrix = dg__matrix_compose(place, dg__quat_of_euler(angles, DG__XYZ), scale);
    for (uint32_t i = 0; i < shape->count; i++) {
        corners[i] = (first + i) % shape->count;
        positions[i] =
            dg__transform_point(&matrix, (dg_vec3){(float)shape->points[i][0], (float)shape->points[i][1], 0});
    }
    dg__topology topology = {.vertex_count = shape->count,
                             .face_count = 1,
                             .corner_count = shape->count,
                             .face_starts = starts,
                             .corners = corners};
    OK(dg__triangulate(context, &(dg__mesh){.topology = &topology, .positions = positions}, &triangles));
    int area = 0;
    for (const uint32_t *t = triangles; t < triangles + 3 * (size_t)(shape->count - 2); t += 3)
        area += abs(turn(shape->points[corners[t[0]]], shape->points[corners[t[1]]], shape->points[corners[t[2]]]));
    dg__buffer_release(triangles);
    return area;
}

Test(triangles, cover_random_faces_that_touch_themselves_exactly)
{
    dg__context context = {0};
    uint64_t seed = 1;
    OK(dg__heap_create(NULL, &context.heap));
    for (uint32_t trial = 0; trial < 4000; trial++) {
        polygon shape = grow_polygon(&seed);
        if (trial % 2 != 0)
            squeeze(&shape, &seed);
        vary_corners(&shape, &seed);
        int area = 0;
        for (uint32_t i = 2; i < shape.count; i++)
            area += turn(shape.points[0], shape.points[i - 1], shape.points[i]);
        if (area != 0)
            cr_assert_eq(triangulated_area(&context, &shape, &seed), area, "trial %u", trial);
    }
    dg__heap_release(context.heap);
}

Test(triangles, cover_squares_that_touch_at_a_corner_for_readers_and_the_modifier)
{
    stage s = open_stage("`meshes`: [{`name`: `M`, `faces`: [[0,1,2,3,4,5,6,7]],"
                         " `positions`: [[0,0,0], [2,0,0], [2,2,0], [4,2,0], [4,4,0], [2,4,0], [2,2,0], [0,2,0]]}],"
                         "`objects`: [{`name`: `O`, `data`: `M`},"
                         " {`name`: `T`, `data`: `M`, `modifiers`: [{`name`: `T`, `type`: `TRIANGULATE`}]}]",
                         NULL);
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(s.scene, &(dg_reader_options){.mesh_data = DG_MESH_TRIANGLES}, &s.reader));
    step(&s);
    dg_mesh_view whole = mesh_of(&s, object_named(&s, "O")), cut = mesh_of(&s, object_named(&s, "T"));
    cr_assert_eq(covered(&whole), 16);
    cr_assert_eq(covered(&cut), 16);
    close_stage(&s);
}
