/* A modifier type of the program's own: FLOOD raises every vertex that is below another object to its height. */
#include <depsgraph/depsgraph.h>

#include <stdio.h>

typedef struct flood {
    dg_item water;
    float margin;
} flood;

/* With this table, paths, scene files, curves and drivers all know the settings. */
static const dg_property_info properties[] = {
    {.name = "water",
     .type = DG_REFERENCE,
     .offset = offsetof(flood, water),
     .options = (const char *const[]){"objects", NULL}},
    {.name = "margin", .type = DG_FLOAT, .offset = offsetof(flood, margin), .min = 0, .max = 10},
    {0}};

/* The kernel runs again when what it declares here changes. */
static void declare(void *user, const void *settings, dg_reads *reads)
{
    (void)user;
    dg_reads_matrix(reads, ((const flood *)settings)->water);
}

/* For brevity it takes its own object to be at the origin. */
static dg_status run(void *user, const void *settings, dg_call *call)
{
    (void)user;
    const flood *self = settings;
    const dg_matrix *water = dg_call_matrix(call, self->water);
    if (water == NULL)
        return DG_OK; /* the input passes through */
    const dg_mesh_view *input = dg_call_input(call);
    float level = water->rows[2][3] + self->margin;
    dg_vec3 *positions;
    dg_status status = dg_call_deform(call, &positions);
    for (uint32_t i = 0; status == DG_OK && i < input->vertex_count; i++) {
        positions[i] = input->positions[i];
        if (positions[i].z < level)
            positions[i].z = level;
    }
    return status;
}

static dg_status build(dg_scene *scene, dg_object *slope, dg_object *water)
{
    static const dg_vec3 positions[] = {{0, 0, 0}, {1, 0, 2}, {0, 1, 4}};
    static const uint32_t corners[] = {0, 1, 2};
    const dg_mesh_data triangle = {sizeof triangle, 3, 1, positions, NULL, corners};
    const dg_type_info type = {.size = sizeof type,
                               .name = "FLOOD",
                               .settings_size = sizeof(flood),
                               .property_size = sizeof(dg_property_info),
                               .properties = properties,
                               .declare = declare};
    dg_mesh mesh;
    dg_item modifier;
    dg_status status;
    if ((status = dg_scene_add_modifier_type(scene, &type, run)) || (status = dg_mesh_create(scene, NULL, &mesh)) ||
        (status = dg_mesh_set_geometry(scene, mesh, &triangle)) || (status = dg_object_create(scene, "Slope", slope)) ||
        (status = dg_object_set_mesh(scene, *slope, mesh)) || (status = dg_object_create(scene, "Water", water)) ||
        (status = dg_item_add(scene, dg_object_item(*slope), "modifiers", "FLOOD", "Tide", &modifier)) ||
        (status = dg_item_set_float(scene, modifier, "margin", 0.5F)))
        return status;
    return dg_item_set_reference(scene, modifier, "water", dg_object_item(*water));
}

static bool has_heights(dg_scene *scene, dg_reader *reader, dg_object slope, dg_vec3 expected)
{
    dg_mesh_view view = {.size = sizeof view};
    if (dg_scene_evaluate(scene) != DG_OK || dg_snapshot_get_mesh(dg_reader_acquire(reader), slope, &view) != DG_OK)
        return false;
    const dg_vec3 *at = view.positions;
    printf("the heights are %g, %g and %g\n", at[0].z, at[1].z, at[2].z);
    return at[0].z == expected.x && at[1].z == expected.y && at[2].z == expected.z;
}

int main(void)
{
    dg_scene *scene;
    dg_reader *reader = NULL;
    dg_object slope, water;
    if (dg_scene_create(NULL, &scene) != DG_OK)
        return 1;
    bool ok = dg_reader_create(scene, &reader) == DG_OK && build(scene, &slope, &water) == DG_OK;
    ok = ok && has_heights(scene, reader, slope, (dg_vec3){0.5F, 2, 4});
    ok = ok && dg_object_set_location(scene, water, (dg_vec3){0, 0, 3}) == DG_OK;
    ok = ok && has_heights(scene, reader, slope, (dg_vec3){3.5F, 3.5F, 4});
    if (!ok)
        fprintf(stderr, "failed: %s\n", dg_scene_error(scene));
    dg_reader_destroy(reader);
    dg_scene_destroy(scene);
    return !ok;
}
