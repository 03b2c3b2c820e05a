/* What a snapshot holds of materials' shading, of cameras and of lights. */
#include "snapshot/reader.h"
#include "types/shading/object_data.h"
#include "types/shading/shading.h"

static void finish_material(void *data)
{
    dg__buffer_release(((dg__shown_material *)data)->shading);
}

const void *dg__material_record(dg__heap *heap, const dg__evaluated *material)
{
    dg__shown_material *record = dg__buffer_copy(heap, material->state, sizeof *record);
    if (record != NULL && dg__buffer_retain(record->shading) != NULL)
        dg__buffer_header_of(record)->finish = finish_material;
    return record;
}

static const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

/* `*shading` is NULL for the default. */
static dg_status find_shading(const dg_snapshot *snapshot, dg_material material, const dg__shading **shading)
{
    dg_material_values nothing = {.size = sizeof nothing.size};
    DG__TRY(dg_snapshot_get_material(snapshot, material, &nothing));
    *shading = ((const dg__shown_material *)snapshot->results->records[material.index])->shading;
    return DG_OK;
}

static dg_status find_texture(const dg_snapshot *snapshot, dg_material material, uint32_t index,
                              const dg__texture **texture)
{
    const dg__shading *shading;
    DG__TRY(find_shading(snapshot, material, &shading));
    if (shading == NULL || index >= shading->view.texture_count)
        return DG_ERANGE;
    *texture = shading->textures[index];
    return DG_OK;
}

dg_status dg_snapshot_get_shading(const dg_snapshot *snapshot, dg_material material, dg_shading_view *view)
{
    const dg__shading *shading;
    DG__TRY(find_shading(snapshot, material, &shading));
    dg_shading_view found = shading != NULL ? shading->view : dg__default_shading;
    found.extensions = or_empty(found.extensions);
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_shading_view, extensions));
}

dg_status dg_snapshot_get_texture(const dg_snapshot *snapshot, dg_material material, uint32_t index,
                                  dg_texture_view *view)
{
    const dg__texture *texture;
    DG__TRY(find_texture(snapshot, material, index, &texture));
    dg_texture_view found = texture->view;
    found.name = or_empty(found.name);
    found.uv_map = or_empty(found.uv_map);
    found.extensions = or_empty(found.extensions);
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_texture_view, extensions));
}

dg_status dg_snapshot_get_image(const dg_snapshot *snapshot, dg_material material, uint32_t texture, uint32_t index,
                                dg_image_view *view)
{
    const dg__texture *holder;
    DG__TRY(find_texture(snapshot, material, texture, &holder));
    if (index >= holder->view.image_count)
        return DG_ERANGE;
    dg_image_view found = holder->images[index]->view;
    found.mime_type = or_empty(found.mime_type);
    found.uri = or_empty(found.uri);
    found.filepath = or_empty(found.filepath);
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_image_view, filepath));
}

/* `change` says which sort of data is wanted. */
static dg_status find_data(const dg_snapshot *snapshot, dg_object object, uint32_t change, const dg__shown_data **data)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    *data = record != NULL ? record->shown[DG__DATA_EXTENSION] : NULL;
    return dg__data_change(*data) == change ? DG_OK : DG_ENOTFOUND;
}

dg_status dg_snapshot_get_camera(const dg_snapshot *snapshot, dg_object object, float viewport_aspect,
                                 dg_camera_view *view)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__shown_data *data;
    if (!isfinite(viewport_aspect) || viewport_aspect <= 0)
        return DG_EINVAL;
    DG__TRY(find_data(snapshot, object, DG_CHANGE_CAMERA, &data));
    dg_camera_view found = dg__camera_view(data, viewport_aspect);
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_camera_view, projection));
}

dg_status dg_snapshot_get_light(const dg_snapshot *snapshot, dg_object object, dg_light_view *view)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__shown_data *data;
    DG__TRY(find_data(snapshot, object, DG_CHANGE_LIGHT, &data));
    dg_light_view found = dg__light_view(data);
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_light_view, area_size));
}
