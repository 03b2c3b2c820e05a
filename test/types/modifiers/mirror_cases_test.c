/* MIRROR on random meshes and settings, against Blender's results, without regard to the order of the elements. */
#include "types/modifiers/generator_support.h"
#include "types/modifiers/mirror_cases.h"

#include <math.h>

enum { MOST_ELEMENTS = 1024 };

/* A mesh, and one of its attributes. */
typedef struct column {
    const dg_mesh_view *mesh;
    dg_attribute attribute;
} column;

static uint32_t width_of(uint32_t type)
{
    return type == DG_ATTRIBUTE_FLOAT_COLOR    ? 4
           : type == DG_ATTRIBUTE_FLOAT_VECTOR ? 3
           : type == DG_ATTRIBUTE_FLOAT2       ? 2
                                               : 1;
}

static double number_at(const dg_attribute *attribute, size_t index)
{
    const float *floats = attribute->values;
    if (attribute->type == DG_ATTRIBUTE_BOOLEAN)
        return ((const bool *)attribute->values)[index];
    if (attribute->type == DG_ATTRIBUTE_INT)
        return ((const int32_t *)attribute->values)[index];
    if (attribute->indices == NULL)
        return index < (size_t)attribute->count * width_of(attribute->type) ? floats[index] : 0;
    for (uint32_t i = 0; i < attribute->count; i++)
        if (attribute->indices[i] == index)
            return floats[i];
    return 0;
}

static uint32_t element_count(const column *c)
{
    uint32_t domain = c->attribute.domain;
    return domain == DG_DOMAIN_POINT  ? c->mesh->vertex_count
           : domain == DG_DOMAIN_EDGE ? c->mesh->edge_count
                                      : c->mesh->face_count;
}

/* An element is a vertex, an edge or a face. */
static uint32_t size_of(const column *c, uint32_t element)
{
    if (c->attribute.domain <= DG_DOMAIN_EDGE)
        return c->attribute.domain == DG_DOMAIN_POINT ? 1 : 2;
    return c->mesh->face_starts[element + 1] - c->mesh->face_starts[element];
}

/* Writes the position and the value at one of an element's vertices. */
static void read_row(const column *c, uint32_t element, uint32_t i, double row[7])
{
    uint32_t domain = c->attribute.domain, width = width_of(c->attribute.type);
    uint32_t corner = domain > DG_DOMAIN_EDGE ? c->mesh->face_starts[element] + i : 0;
    dg_vec3 at = c->mesh->positions[domain == DG_DOMAIN_POINT  ? element
                                    : domain == DG_DOMAIN_EDGE ? c->mesh->edges[2 * element + i]
                                                               : c->mesh->corners[corner]];
    memcpy(row, (double[7]){at.x, at.y, at.z}, sizeof(double[7]));
    for (uint32_t k = 0; k < width; k++)
        row[3 + k] = number_at(&c->attribute, (size_t)(domain == DG_DOMAIN_CORNER ? corner : element) * width + k);
}

/* An element may start at any of its vertices. */
static bool is_same_element(const column *a, uint32_t in_a, const column *b, uint32_t in_b, double tolerance)
{
    uint32_t size = size_of(a, in_a);
    for (uint32_t start = 0; size == size_of(b, in_b) && start < size; start++) {
        bool is_same = true;
        for (uint32_t i = 0; is_same && i < size; i++) {
            double ours[7], theirs[7];
            read_row(a, in_a, (start + i) % size, ours);
            read_row(b, in_b, i, theirs);
            for (size_t k = 0; k < LENGTH(ours); k++)
                is_same &= fabs(ours[k] - theirs[k]) < (k < 3 ? 3e-4 : tolerance);
        }
        if (is_same)
            return true;
    }
    return false;
}

static void expect_same_column(size_t index, column ours, column theirs, double tolerance)
{
    bool is_taken[MOST_ELEMENTS] = {false};
    uint32_t count = element_count(&theirs);
    cr_assert_leq(count, MOST_ELEMENTS);
    for (uint32_t wanted = 0; wanted < count; wanted++) {
        uint32_t i = 0;
        while (i < count && (is_taken[i] || !is_same_element(&ours, i, &theirs, wanted, tolerance)))
            i++;
        cr_assert_lt(i, count, "case %zu: nothing matches element %u of %s", index, wanted, theirs.attribute.name);
        is_taken[i] = true;
    }
}

static dg_mesh_view open_case(stage *s, const char *scene)
{
    *s = load_stage(scene, NULL);
    dg_reader_destroy(s->reader);
    dg_reader_options options = {.size = sizeof options,
                                 .mesh_data = DG_MESH_NORMALS | DG_MESH_EDGES | DG_MESH_ATTRIBUTES};
    OK(dg_reader_create_with(s->scene, &options, &s->reader));
    step(s);
    return stack_result(s);
}

static dg_attribute normals_of(const dg_mesh_view *mesh)
{
    return (dg_attribute){.domain = DG_DOMAIN_CORNER,
                          .type = DG_ATTRIBUTE_FLOAT_VECTOR,
                          .name = "the normals",
                          .values = mesh->normals,
                          .count = mesh->corner_count};
}

Test(mirror_cases, match_blenders)
{
    for (size_t index = 0; index < LENGTH(mirror_cases); index++) {
        stage a, b;
        dg_mesh_view found = open_case(&a, mirror_cases[index].scene),
                     expected = open_case(&b, mirror_cases[index].expected);
        cr_assert(found.vertex_count == expected.vertex_count && found.edge_count == expected.edge_count &&
                      found.face_count == expected.face_count,
                  "case %zu: %u vertices, %u edges, %u faces", index, found.vertex_count, found.edge_count,
                  found.face_count);
        /* The table has Blender's normals as custom ones. */
        expect_same_column(index, (column){&found, normals_of(&found)}, (column){&expected, normals_of(&expected)},
                           1e-2);
        column ours = {&found, {.size = sizeof(dg_attribute)}}, theirs = {&expected, {.size = sizeof(dg_attribute)}};
        for (uint32_t i = 0; dg_attributes_get(expected.attributes, i, &theirs.attribute) == DG_OK; i++) {
            if (strcmp(theirs.attribute.name, "custom_normal") == 0)
                continue;
            OK(dg_attributes_find(found.attributes, theirs.attribute.name, &ours.attribute));
            expect_same_column(index, ours, theirs, 3e-4);
        }
        close_stage(&a);
        close_stage(&b);
    }
}
