/* The top of a glTF file, and the order in which it is read. */
#include "io/gltf/gltf.h"

#include <stdio.h>
#include <stdlib.h>

static dg_status check_version(dg__gltf *gltf)
{
    dg__gltf_value asset = {dg__json_get(gltf->root, "asset"), {.key = "asset"}};
    dg__gltf_value version = dg__gltf_key(&asset, "version"), least = dg__gltf_key(&asset, "minVersion");
    DG__TRY(dg__io_expect_object(gltf->io, &asset.at, asset.json));
    DG__TRY(dg__io_expect(gltf->io, &version.at, version.json, DG__JSON_IS(version.json, TEXT), "text"));
    if (strncmp(dg__json_text(version.json), "2.", 2) != 0)
        return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, &version, "this release reads glTF 2, not %s",
                             dg__json_text(version.json));
    if (DG__JSON_IS(least.json, TEXT) && strcmp(dg__json_text(least.json), "2.0") != 0)
        return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, &least, "the model needs glTF %s, and this release reads 2.0",
                             dg__json_text(least.json));
    return DG_OK;
}

static dg_status find_arrays(dg__gltf *gltf)
{
    static const char *const keys[DG__GLTF_LIGHTS] = {"accessors", "animations", "buffers", "bufferViews", "images",
                                                      "materials", "meshes",     "nodes",   "scenes",      "skins",
                                                      "textures",  "cameras",    "samplers"};
    for (int which = 0; which < DG__GLTF_LIGHTS; which++) {
        gltf->arrays[which] = (dg__gltf_value){dg__json_get(gltf->root, keys[which]), {.key = keys[which]}};
        DG__TRY(dg__gltf_expect_objects(gltf, &gltf->arrays[which]));
    }
    return DG_OK;
}

/* One block: the record, and then its arrays. */
static dg_status make_model(dg__gltf *gltf, dg_model **model)
{
    uint32_t nodes = dg__gltf_count(gltf, DG__GLTF_NODES), meshes = dg__gltf_count(gltf, DG__GLTF_MESHES);
    uint32_t materials = dg__gltf_count(gltf, DG__GLTF_MATERIALS), clips = dg__gltf_count(gltf, DG__GLTF_ANIMATIONS);
    size_t handles = (size_t)nodes + meshes + materials + clips;
    uint32_t data_counts[DG__GLTF_DATA_SORTS];
    for (int sort = 0; sort < DG__GLTF_DATA_SORTS; sort++) {
        data_counts[sort] = dg__json_length(dg__io_member(gltf->root, dg__gltf_data_keys[sort]));
        handles += data_counts[sort];
    }
    dg__gltf_record *record =
        calloc(1, sizeof *record + meshes * sizeof(dg__gltf_mesh_needs) + handles * sizeof(dg_item));
    if (record == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    *model = &record->model;
    record->scene = gltf->scene;
    record->file_scene = gltf->file_scene;
    gltf->mesh_needs = record->mesh_needs = (dg__gltf_mesh_needs *)(record + 1);
    gltf->objects = (dg_object *)(gltf->mesh_needs + meshes);
    gltf->meshes = (dg_mesh *)(gltf->objects + nodes);
    gltf->materials = (dg_material *)(gltf->meshes + meshes);
    gltf->clips = (dg_clip *)(gltf->materials + materials);
    dg_item *data = (dg_item *)(gltf->clips + clips);
    for (int sort = 0; sort < DG__GLTF_DATA_SORTS; data += data_counts[sort++]) {
        record->data[sort] = data;
        record->data_counts[sort] = data_counts[sort];
    }
    gltf->images = record->data[DG__GLTF_IMAGE_DATA];
    gltf->cameras = record->data[DG__GLTF_CAMERA_DATA];
    gltf->lights = record->data[DG__GLTF_LIGHT_DATA];
    **model =
        (dg_model){{0}, nodes, meshes, materials, clips, gltf->objects, gltf->meshes, gltf->materials, gltf->clips};
    return DG_OK;
}

void dg_model_destroy(dg_model *model)
{
    free(model);
}

/* Runs after the file's own nodes are named, so that they keep their names in a clash. */
static dg_status name_holder(dg__gltf *gltf)
{
    char name[32] = "Model";
    dg_status status;
    for (uint32_t number = gltf->holder.index;
         (status = dg_item_rename(gltf->scene, dg_object_item(gltf->holder), name)) == DG_EEXIST; number++)
        snprintf(name, sizeof name, "Model.%u", number);
    return dg__io_check(gltf->io, NULL, status);
}

static dg_status read_model(dg__gltf *gltf, dg__gltf_bytes file, dg_model **model)
{
    DG__TRY(check_version(gltf));
    DG__TRY(dg__gltf_check_extensions(gltf));
    DG__TRY(find_arrays(gltf));
    DG__TRY(dg__gltf_find_lights(gltf));
    DG__TRY(dg__gltf_choose_scene(gltf));
    DG__TRY(dg__gltf_open_buffers(gltf));
    DG__TRY(make_model(gltf, model));
    dg__gltf_record_of(*model)->file_hash = dg__gltf_hash_file(file);
    DG__TRY(dg__gltf_share(gltf, dg__gltf_record_of(*model)));
    DG__TRY(dg__gltf_reserve_file_names(gltf));
    DG__TRY(dg__io_check(gltf->io, NULL, dg_object_create(gltf->scene, NULL, &gltf->holder)));
    if (gltf->io->options.share == NULL)
        DG__TRY(dg__gltf_add_materials(gltf));
    DG__TRY(dg__gltf_add_nodes(gltf));
    DG__TRY(name_holder(gltf));
    (*model)->root = gltf->holder;
    DG__TRY(dg__gltf_add_animations(gltf));
    return dg__gltf_add_extras(gltf, dg__gltf_record_of(*model));
}

dg_status dg__gltf_load(dg__io *io, const char *path, dg__gltf_bytes file, const dg__json *root, dg__gltf_bytes binary)
{
    dg__gltf gltf = {.io = io, .scene = io->scene, .path = path, .root = root, .binary = binary, .given = file.size};
    dg_model *model = NULL;
    dg_status status = read_model(&gltf, file, &model);
    if (status == DG_OK && io->options.model != NULL)
        *io->options.model = model;
    else
        dg_model_destroy(model);
    dg__gltf_close_buffers(&gltf);
    dg__gltf_release(&gltf, NULL);
    dg__gltf_forget_seen(&gltf);
    return status;
}
