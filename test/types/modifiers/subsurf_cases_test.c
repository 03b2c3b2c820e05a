/* SUBSURF against Blender's figures. The two number their elements differently, so each is found by its place. */
#include "geometry/attribute_support.h"

#include <math.h>
#include <stdio.h>

typedef struct blender_array {
    const char *name; /* of an attribute, or "positions" or "normals" */
    uint32_t domain, width, count;
    const double *rows; /* for some of the elements: x, y and z, and then `width` values */
} blender_array;

typedef struct blender_case {
    const char *mesh, *modifier;
    uint32_t vertex_count, edge_count;
    const blender_array *arrays;
} blender_case;

#include "types/modifiers/subsurf_cases.h"

static const double tolerance = 2e-4;

static double coordinate(const dg_mesh_view *mesh, uint32_t vertex, int axis)
{
    dg_vec3 at = mesh->positions[vertex];
    return axis == 0 ? at.x : axis == 1 ? at.y : at.z;
}

/* The mean of an element's vertices. A corner lies halfway from its vertex to its face. Every face is a quad. */
static double place_along(const dg_mesh_view *mesh, uint32_t domain, size_t index, int axis)
{
    if (domain == DG_DOMAIN_POINT)
        return coordinate(mesh, (uint32_t)index, axis);
    if (domain == DG_DOMAIN_EDGE)
        return (coordinate(mesh, mesh->edges[2 * index], axis) + coordinate(mesh, mesh->edges[2 * index + 1], axis)) /
               2;
    const uint32_t *quad = mesh->corners + 4 * (domain == DG_DOMAIN_FACE ? index : index / 4);
    double centre = 0;
    for (int i = 0; i < 4; i++)
        centre += coordinate(mesh, quad[i], axis) / 4;
    return domain == DG_DOMAIN_FACE ? centre : (centre + coordinate(mesh, mesh->corners[index], axis)) / 2;
}

/* SIZE_MAX if there is none. */
static size_t element_at(const dg_mesh_view *mesh, uint32_t domain, const double *place)
{
    const uint32_t counts[] = {mesh->vertex_count, mesh->edge_count, mesh->face_count, mesh->corner_count};
    for (size_t i = 0; i < counts[domain]; i++) {
        int axis = 0;
        while (axis < 3 && fabs(place_along(mesh, domain, i, axis) - place[axis]) < tolerance)
            axis++;
        if (axis == 3)
            return i;
    }
    return SIZE_MAX;
}

static double number_in(const dg_attribute *attribute, size_t index)
{
    if (attribute->type == DG_ATTRIBUTE_BOOLEAN)
        return ((const bool *)attribute->values)[index];
    if (attribute->type == DG_ATTRIBUTE_INT)
        return ((const int32_t *)attribute->values)[index];
    if ((attribute->flags & DG_ATTRIBUTE_VERTEX_GROUP) == 0)
        return ((const float *)attribute->values)[index];
    for (size_t i = 0; i < attribute->count; i++)
        if ((attribute->indices != NULL ? attribute->indices[i] : i) == index)
            return ((const float *)attribute->values)[i];
    return 0;
}

static void check_array(size_t number, const dg_mesh_view *mesh, const blender_array *expected)
{
    bool is_normals = strcmp(expected->name, "normals") == 0;
    dg_attribute found = {.domain = expected->domain, .type = DG_ATTRIBUTE_FLOAT_VECTOR, .values = mesh->normals};
    if (expected->width > 0 && !is_normals)
        found = attribute_in(mesh->attributes, expected->name);
    cr_assert_eq(found.domain, expected->domain);
    const double *row = expected->rows;
    for (uint32_t i = 0; i < expected->count; i++, row += 3 + expected->width) {
        size_t element = element_at(mesh, expected->domain, row);
        cr_assert_neq(element, SIZE_MAX, "case %zu: nothing is at %g, %g, %g", number, row[0], row[1], row[2]);
        for (size_t k = 0; k < expected->width; k++) {
            double value = number_in(&found, element * expected->width + k);
            /* Blender stores a normal in 32 bits. */
            cr_assert(fabs(value - row[3 + k]) < (is_normals ? 2e-3 : tolerance), "case %zu, %s, row %u: %g, not %g",
                      number, expected->name, i, value, row[3 + k]);
        }
    }
}

Test(subsurf, matches_blender)
{
    for (size_t i = 0; i < LENGTH(blender_cases); i++) {
        const blender_case *given = &blender_cases[i];
        char json[8192];
        int length =
            snprintf(json, sizeof json,
                     "`meshes`: [{`name`: `M`, %s}], `objects`: [{`name`: `O`, `data`: `M`, `modifiers`: [{%s}]}]",
                     given->mesh, given->modifier);
        cr_assert_lt(length, (int)sizeof json);
        stage s = open_drawn(json, DG_MESH_ATTRIBUTES | DG_MESH_EDGES | DG_MESH_NORMALS);
        dg_mesh_view mesh = view_named(&s, "O");
        cr_assert(mesh.vertex_count == given->vertex_count && mesh.edge_count == given->edge_count,
                  "case %zu: %u vertices, %u edges", i, mesh.vertex_count, mesh.edge_count);
        for (const blender_array *array = given->arrays; array->name != NULL; array++)
            check_array(i, &mesh, array);
        close_stage(&s);
    }
}
