#include "builder.h"

static const dg_vec3 palette[MATERIALS] = {[ASPHALT] = {0.055F, 0.06F, 0.07F},
                                           [PAVING] = {0.5F, 0.49F, 0.46F},
                                           [MARKING] = {0.8F, 0.8F, 0.75F},
                                           [GRASS] = {0.16F, 0.36F, 0.08F},
                                           [LEAVES] = {0.07F, 0.3F, 0.07F},
                                           [BARK] = {0.15F, 0.08F, 0.04F},
                                           [WATER] = {0.04F, 0.3F, 0.6F},
                                           [GLASS] = {0.04F, 0.1F, 0.18F},
                                           [ROOF] = {0.24F, 0.25F, 0.28F},
                                           [YELLOW] = {1, 0.7F, 0.01F},
                                           [BEACON] = {1, 0.1F, 0.7F},
                                           [SKIN] = {0.75F, 0.45F, 0.3F},
                                           [DENIM] = {0.03F, 0.07F, 0.2F},
                                           [WALLS] = {0.85F, 0.72F, 0.5F},
                                           {0.65F, 0.22F, 0.13F},
                                           {0.85F, 0.85F, 0.82F},
                                           {0.25F, 0.48F, 0.55F},
                                           {0.85F, 0.48F, 0.25F},
                                           [PAINTS] = {0.8F, 0.03F, 0.02F},
                                           {0.03F, 0.2F, 0.9F},
                                           {0.9F, 0.9F, 0.9F},
                                           {0.02F, 0.55F, 0.35F}};

static void make_material(builder *b, size_t index)
{
    dg_item node = {0};
    dg_vec3 color = palette[index];
    STEP(b, dg_material_create, NULL, &b->materials[index]);
    STEP(b, dg_item_add, dg_material_item(b->materials[index]), "nodes", "ShaderNodeBsdfPrincipled", "BSDF", &node);
    STEP(b, dg_item_set_floats, node, "inputs['Base Color'].default_value", (float[]){color.x, color.y, color.z, 1}, 4);
}

dg_mesh make_mesh(builder *b, dg_mesh_data data)
{
    dg_mesh mesh = {0};
    STEP(b, dg_mesh_create, NULL, &mesh);
    STEP(b, dg_mesh_set_geometry, mesh, &data);
    STEP(b, dg_mesh_add_material, mesh, b->materials[PAVING]);
    return mesh;
}

static dg_mesh make_cube(builder *b)
{
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 4};
    static const uint32_t corners[] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
    dg_vec3 positions[8];
    for (int i = 0; i < 8; i++)
        positions[i] = (dg_vec3){i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    return make_mesh(b, (dg_mesh_data){sizeof(dg_mesh_data), 8, 6, positions, sizes, corners});
}

dg_object make_empty(builder *b, dg_object parent, dg_vec3 location)
{
    dg_object object = {0};
    STEP(b, dg_object_create, NULL, &object);
    STEP(b, dg_object_set_parent, object, parent);
    STEP(b, dg_object_set_location, object, location);
    return object;
}

dg_object make_box(builder *b, dg_object parent, dg_vec3 center, dg_vec3 size, uint32_t material)
{
    dg_item slot = {0};
    dg_object box = make_empty(b, parent, center);
    STEP(b, dg_object_set_scale, box, size);
    STEP(b, dg_object_set_mesh, box, b->cube);
    STEP(b, dg_item_add, dg_object_item(box), "material_slots", NULL, NULL, &slot);
    STEP(b, dg_item_set_reference, slot, "material", dg_material_item(b->materials[material]));
    return box;
}

/* A pool copies its template, which is then hidden with all that lies below it. */
dg_pool make_pool(builder *b, dg_object template, uint32_t count)
{
    dg_pool pool = {0};
    STEP(b, dg_pool_create, template,
         &(dg_pool_options){.size = sizeof(dg_pool_options), .prewarm = count, .cap = count}, &pool);
    STEP(b, dg_item_set_float, dg_object_item(template), "visibility", 0);
    return pool;
}

builder builder_start(dg_scene *scene)
{
    builder b = {.scene = scene, .random = 7};
    for (size_t i = 0; i < MATERIALS; i++)
        make_material(&b, i);
    b.cube = make_cube(&b);
    return b;
}
