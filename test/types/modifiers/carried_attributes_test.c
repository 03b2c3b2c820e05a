/* Attributes and corner normals after each modifier and geometry node, against Blender's. */
#include "geometry/attribute_support.h"
#include "types/modifiers/carried_attributes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DOMAINS = DG_DOMAIN_INSTANCE + 1, MOST_ELEMENTS = 1024, MOST_ROWS = 160 };

/* Rows that are known not to be Blender's. */
static const struct {
    const char *title, *data, *name;
} differences[] = {
    {"join", "Plain", "material_index"}, /* Blender drops it if no piece has a material */
    {"join of namesakes", "A", "ad"},    /* a colour and a quaternion make a colour in Blender */
    {"realize onto other domains", "A", "ad"},
};

/* The kind is three letters: for the component, the domain, and the type or else # for a count of elements. */
typedef struct row {
    char kind[4], name[32];
    double value;
} row;

typedef struct summary {
    row rows[MOST_ROWS];
    uint32_t row_count;
    char component;
    uint32_t counts[DOMAINS];
    dg_vec3 places[DOMAINS][MOST_ELEMENTS]; /* where the elements of the current component lie */
} summary;

static void add_row(summary *found, uint32_t domain, uint32_t type, const char *name, double value)
{
    cr_assert_lt(found->row_count, MOST_ROWS);
    row *added = &found->rows[found->row_count++];
    *added = (row){{found->component, "PEFCKI"[domain], "#bif2v4cqm"[type]}, .value = value};
    snprintf(added->name, sizeof added->name, "%s", name);
}

static void add_place(summary *found, uint32_t domain, dg_vec3 place)
{
    cr_assert_lt(found->counts[domain], MOST_ELEMENTS);
    found->places[domain][found->counts[domain]++] = place;
}

static dg_vec3 mix(dg_vec3 a, dg_vec3 b, float share)
{
    return (dg_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/* `indices` may be NULL. */
static dg_vec3 middle(const dg_vec3 *points, const uint32_t *indices, uint32_t first, uint32_t end)
{
    dg_vec3 mean = {0, 0, 0};
    for (uint32_t i = first; i < end; i++)
        mean = mix(mean, points[indices != NULL ? indices[i] : i], 1.0F / (float)(i - first + 1));
    return mean;
}

/* One value's share of the checksum. It depends on where the element lies, and so not on the elements' order. */
static double term(const dg_attribute *attribute, size_t index, dg_vec3 place)
{
    static const size_t widths[] = {0, 1, 1, 1, 2, 3, 4, 4, 4, 16};
    double sum = 0;
    for (size_t k = 0, width = widths[attribute->type]; k < width; k++) {
        double number = attribute->type == DG_ATTRIBUTE_BOOLEAN ? ((const bool *)attribute->values)[index]
                        : attribute->type == DG_ATTRIBUTE_INT   ? (double)((const int32_t *)attribute->values)[index]
                                                                : ((const float *)attribute->values)[index * width + k];
        sum += number * sin(place.x + 2.0 * place.y + 3.0 * place.z + (double)k);
    }
    /* A quaternion's negative is the same rotation. */
    return attribute->type == DG_ATTRIBUTE_QUATERNION && ((const float *)attribute->values)[4 * index] < 0 ? -sum : sum;
}

static void add_attribute(summary *found, const dg_attribute *attribute)
{
    double sum = 0;
    for (uint32_t i = 0; i < attribute->count; i++)
        sum += term(attribute, i, found->places[attribute->domain][attribute->indices ? attribute->indices[i] : i]);
    if (sum != 0)
        add_row(found, attribute->domain, attribute->type, attribute->name, sum);
}

/* The places of the component's domains other than points are there already. */
static void add_component(summary *found, const dg_vec3 *points, uint32_t count, const dg_attributes *attributes)
{
    dg_attribute each = {.size = sizeof each};
    for (uint32_t i = 0; i < count; i++)
        add_place(found, DG_DOMAIN_POINT, points[i]);
    for (uint32_t domain = 0; domain < DOMAINS; domain++)
        if (found->counts[domain] != 0)
            add_row(found, domain, 0, "count", found->counts[domain]);
    for (uint32_t i = 0; dg_attributes_get(attributes, i, &each) == DG_OK; i++)
        if (strcmp(each.name, "custom_normal") != 0)
            add_attribute(found, &each);
    memset(found->counts, 0, sizeof found->counts);
}

static void add_mesh(summary *found, const dg_mesh_view *mesh)
{
    found->component = 'm';
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++)
        add_place(found, DG_DOMAIN_EDGE, middle(mesh->positions, mesh->edges, 2 * edge, 2 * edge + 2));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        dg_vec3 centre = middle(mesh->positions, mesh->corners, mesh->face_starts[face], mesh->face_starts[face + 1]);
        add_place(found, DG_DOMAIN_FACE, centre);
        for (uint32_t corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++)
            add_place(found, DG_DOMAIN_CORNER, mix(mesh->positions[mesh->corners[corner]], centre, 0.25F));
    }
    add_attribute(found, &(dg_attribute){.domain = DG_DOMAIN_CORNER,
                                         .type = DG_ATTRIBUTE_FLOAT_VECTOR,
                                         .name = "normals",
                                         .values = mesh->normals,
                                         .count = mesh->corner_count});
    add_component(found, mesh->positions, mesh->vertex_count, mesh->attributes);
}

/* The object lies at the origin, so its instances' world matrices are their own. */
static void add_instances(summary *found, const stage *s, dg_object object)
{
    dg_instance instance = {.size = sizeof instance};
    const dg_attributes *attributes = NULL;
    found->component = 'i';
    for (uint32_t i = 0; dg_snapshot_get_instance(s->snapshot, object, i, &instance, NULL) == DG_OK; i++) {
        cr_assert(instance.attributes == NULL || instance.attribute_index == i);
        add_place(found, DG_DOMAIN_INSTANCE,
                  (dg_vec3){instance.world_matrix[12], instance.world_matrix[13], instance.world_matrix[14]});
        attributes = instance.attributes;
    }
    add_component(found, NULL, 0, attributes);
}

static void summarise(summary *found, const stage *s, dg_object object)
{
    dg_mesh_view mesh = {.size = sizeof mesh};
    dg_component_view view = {.size = sizeof view};
    if (dg_snapshot_get_mesh(s->snapshot, object, &mesh) == DG_OK)
        add_mesh(found, &mesh);
    for (uint32_t component = DG_COMPONENT_CURVES; component <= DG_COMPONENT_POINTS; component++) {
        if (dg_snapshot_get_component(s->snapshot, object, component, &view) != DG_OK)
            continue;
        found->component = "mcp"[component];
        for (uint32_t i = 0; i < view.curve_count; i++)
            add_place(found, DG_DOMAIN_CURVE,
                      middle(view.positions, NULL, view.curve_starts[i], view.curve_starts[i + 1]));
        add_component(found, view.positions, view.point_count, view.attributes);
    }
    add_instances(found, s, object);
}

static bool is_known_to_differ(const struct carried_case *given, const char *name)
{
    for (size_t i = 0; i < LENGTH(differences); i++)
        if (strcmp(differences[i].title, given->title) == 0 && strcmp(differences[i].data, given->data) == 0 &&
            strcmp(differences[i].name, name) == 0)
            return true;
    return false;
}

/* Subtracts Blender's rows from ours, where a missing row stands for 0. */
static void subtract(summary *found, const char *rows)
{
    row expected;
    for (int used; sscanf(rows, "%3s %31s%n", expected.kind, expected.name, &used) == 2;) {
        char *end;
        expected.value = -strtod(rows + used, &end);
        rows = end;
        uint32_t i = 0;
        while (i < found->row_count &&
               (strcmp(found->rows[i].kind, expected.kind) != 0 || strcmp(found->rows[i].name, expected.name) != 0))
            i++;
        cr_assert_lt(i, MOST_ROWS);
        if (i == found->row_count)
            found->rows[found->row_count++] = expected;
        else
            found->rows[i].value += expected.value;
    }
}

/* Prints the rows that are not as they should be, and counts them. */
static uint32_t count_faults(const stage *s, const struct carried_case *given)
{
    uint32_t faults = 0;
    summary *found = calloc(1, sizeof *found);
    cr_assert_not_null(found);
    summarise(found, s, object_named(s, "O"));
    subtract(found, given->rows);
    for (const row *each = found->rows; each < found->rows + found->row_count; each++)
        if ((fabs(each->value) < 3e-3) == is_known_to_differ(given, each->name)) {
            fprintf(stderr, "%s of %s: %s %s is off by %.4f\n", given->title, given->data, each->kind, each->name,
                    each->value);
            faults++;
        }
    free(found);
    return faults;
}

/* Adds the case's object O, but does not evaluate it. A case without edits has those of the one before. */
static stage load_case(const struct carried_case *given, counter *count)
{
    const dg_reader_options options = {.size = sizeof options,
                                       .mesh_data = DG_MESH_NORMALS | DG_MESH_EDGES | DG_MESH_ATTRIBUTES};
    char choice[128];
    stage s =
        load_stage(carried_scene, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(count)});
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(s.scene, &options, &s.reader));
    step(&s);
    snprintf(choice, sizeof choice, "{`set`: `objects['O'].data`, `to`: `%s`}", given->data);
    while (given->edits == NULL)
        given--;
    OK(try_edit(&s, given->edits));
    OK(try_edit(&s, choice));
    return s;
}

static void move_vertex(stage *s, const char *data, int z)
{
    char edits[128];
    const char *list = strcmp(data, "Cloud") == 0  ? "pointclouds"
                       : strcmp(data, "Hair") == 0 ? "hair_curves"
                                                   : "meshes";
    snprintf(edits, sizeof edits, "{`set`: `%s['%s'].positions[2][2]`, `to`: %d}", list, data, z);
    OK(try_edit(s, edits));
}

Test(carried_attributes, match_blenders)
{
    uint32_t faults = 0;
    for (const struct carried_case *each = carried_cases; each < carried_cases + LENGTH(carried_cases); each++) {
        counter count = {0};
        stage s = load_case(each, &count);
        step(&s);
        faults += count_faults(&s, each);
        close_stage(&s);
    }
    cr_assert_eq(faults, 0);
}

static bool is_sample(const struct carried_case *given)
{
    static const char *const titles[] = {"triangulate", "normal", "instance"};
    bool is_listed = false;
    for (size_t i = 0; i < LENGTH(titles); i++)
        is_listed |= strcmp(titles[i], given->title) == 0;
    return is_listed && strcmp(given->data, "Custom") == 0;
}

Test(carried_attributes, survive_each_refused_allocation)
{
    uint32_t refusals = 0;
    for (const struct carried_case *each = carried_cases; each < carried_cases + LENGTH(carried_cases); each++)
        for (size_t call = 1, has_refused = is_sample(each); has_refused; call++) {
            counter count = {0};
            stage s = load_case(each, &count);
            count.refuse_at = count.calls + call;
            refusals += dg_scene_evaluate(s.scene) == DG_ENOMEM;
            has_refused = count.calls >= count.refuse_at;
            count.refuse_at = 0;
            step(&s);
            cr_assert_eq(count_faults(&s, each), 0);
            close_stage(&s);
            cr_assert_eq(count.bytes, 0);
        }
    cr_assert_gt(refusals, 0);
}

Test(carried_attributes, allocate_nothing_while_vertices_only_move)
{
    for (const struct carried_case *each = carried_cases; each < carried_cases + LENGTH(carried_cases); each++) {
        counter count = {0};
        stage s = load_case(each, &count);
        for (int frame = 0; frame < 16; frame++) {
            move_vertex(&s, each->data, frame % 2);
            size_t before = count.calls;
            step(&s);
            cr_assert(frame < 12 || count.calls == before, "%s of %s", each->title, each->data);
        }
        close_stage(&s);
    }
}

/* Blender would have made the edge between the two quads sharp. */
Test(carried_attributes, keep_normals_that_differ_within_a_fan)
{
    stage s =
        open_drawn(TWO_QUADS(", `smooth`: [true, true], `attributes`: [{`name`: `custom_normal`, `domain`: `FACE`,"
                             "`type`: `FLOAT_VECTOR`, `values`: [[-0.6, 0, 0.8], [0.6, 0, 0.8]]}]"),
                   DG_MESH_NORMALS);
    edit(&s, "{`add`: `objects['A'].modifiers`, `value`: {`type`: `TRIANGULATE`}}");
    dg_mesh_view mesh = view_named(&s, "A");
    uint32_t seen = 0;
    for (uint32_t i = 0; i < mesh.corner_count; i++)
        if (mesh.positions[mesh.corners[i]].x == 1) {
            AT(mesh.normals[i], i < 6 ? -0.6F : 0.6F, 0, 0.8F);
            seen++;
        }
    cr_assert_eq(seen, 6);
    close_stage(&s);
}
