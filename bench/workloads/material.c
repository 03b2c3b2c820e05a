/* The material workload: a city of cubes in a hundred materials, of which one changes colour. */
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { MATERIALS = 100 };

typedef struct palette {
    dg_item materials[MATERIALS], colors[MATERIALS];
} palette;

static dg_status make_material(dg_scene *scene, dg_item *material, dg_item *color)
{
    dg_item surface, output;
    DG__TRY(dg_item_add(scene, (dg_item){0}, "materials", NULL, NULL, material));
    DG__TRY(dg_tree_add_node(scene, *material, "ShaderNodeBsdfPrincipled", NULL, &surface));
    DG__TRY(dg_tree_add_node(scene, *material, "ShaderNodeOutputMaterial", NULL, &output));
    DG__TRY(dg_tree_link(scene, surface, "BSDF", output, "Surface"));
    return dg_item_find(scene, surface, "inputs", "Base Color", color);
}

static dg_status dress(dg_scene *scene, dg_object object, dg_item material)
{
    dg_item slot;
    DG__TRY(dg_item_add(scene, dg_object_item(object), "material_slots", NULL, NULL, &slot));
    return dg_item_set_reference(scene, slot, "material", material);
}

static dg_status build(bench *self)
{
    palette *paints = self->data = malloc(sizeof *paints);
    dg_mesh cube;
    if (paints == NULL)
        return DG_ENOMEM;
    for (int i = 0; i < MATERIALS; i++)
        DG__TRY(make_material(self->scene, &paints->materials[i], &paints->colors[i]));
    self->lasting_frames = MATERIALS;
    DG__TRY(make_cube(self->scene, NULL, &cube));
    for (uint32_t group = 0; group < self->size / GROUP_SIZE; group++) {
        dg_object objects[GROUP_SIZE];
        DG__TRY(make_group(self->scene, group, cube, objects));
        for (uint32_t i = 0; i < GROUP_SIZE; i++)
            DG__TRY(dress(self->scene, objects[i], paints->materials[(group * GROUP_SIZE + i) % MATERIALS]));
    }
    return DG_OK;
}

static dg_status recolor(bench *self, int64_t frame)
{
    const float color[4] = {frame_value(frame), 0.5F, 0.5F, 1};
    return dg_item_set_floats(self->scene, ((const palette *)self->data)->colors[frame % MATERIALS], "", color, 4);
}

/* Each colour counts by its material's place, so that one on the wrong material shows too. */
static double color_checksum(const bench *self, const dg_snapshot *snapshot)
{
    const palette *paints = self->data;
    double sum = 0;
    for (int i = 0; i < MATERIALS; i++) {
        dg_material_values values = {.size = sizeof values};
        if (dg_snapshot_get_material(snapshot, dg_item_material(paints->materials[i]), &values) == DG_OK)
            sum += (i + 1) * (values.base_color[0] + 2.0 * values.base_color[1] + 3.0 * values.base_color[2]);
    }
    return sum;
}

const workload material_workload = {.name = "material",
                                    .default_size = 10000,
                                    .smallest_size = GROUP_SIZE,
                                    .build = build,
                                    .edit = recolor,
                                    .further_checksum = color_checksum};
