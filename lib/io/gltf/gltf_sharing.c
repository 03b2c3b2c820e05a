/* Lets a load use the meshes, clips and other data of an earlier load of the same file. */
#include "io/gltf/gltf.h"

const char *const dg__gltf_data_keys[DG__GLTF_DATA_SORTS] = {"images", "cameras",
                                                             "extensions.KHR_lights_punctual.lights"};

/* FNV-1a over words, with a shift that brings the high bits down. It tells files apart, and is no defence. */
uint64_t dg__gltf_hash_file(dg__gltf_bytes file)
{
    uint64_t hash = file.size;
    for (size_t at = 0; at < file.size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (file.size - at >= sizeof word)
            memcpy(&word, file.data + at, sizeof word);
        else
            memcpy(&word, file.data + at, file.size - at);
        hash = (hash ^ word) * UINT64_C(0x100000001b3);
        hash ^= hash >> 29;
    }
    return hash;
}

/* Copies `count` handles of items that must still be in the scene. `array` is where the file has them. */
static dg_status take_items(dg__gltf *gltf, const char *array, void *ours, const void *theirs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        dg_item_info info = {.size = sizeof info};
        dg_item item;
        memcpy(&item, (const char *)theirs + i * sizeof item, sizeof item);
        if (item.serial != 0 && dg_item_get_info(gltf->scene, item, &info) != DG_OK)
            return DG__IO_FAIL(gltf->io, DG_ESTALE, DG__AT_INDEX(DG__AT_KEY(NULL, array), i),
                               "it cannot be shared: the earlier load's item has been removed");
    }
    memcpy(ours, theirs, count * sizeof(dg_item));
    return DG_OK;
}

dg_status dg__gltf_share(dg__gltf *gltf, dg__gltf_record *record)
{
    const dg_model *ours = &record->model, *theirs = gltf->io->options.share;
    if (theirs == NULL)
        return DG_OK;
    const dg__gltf_record *earlier = dg__gltf_record_of(theirs);
    if (earlier->file_hash != record->file_hash || theirs->mesh_count != ours->mesh_count ||
        theirs->material_count != ours->material_count || theirs->clip_count != ours->clip_count ||
        memcmp(earlier->data_counts, record->data_counts, sizeof record->data_counts) != 0)
        return DG__IO_FAIL(gltf->io, DG_EINVAL, NULL,
                           "the model to share was loaded from another file, or this one has changed since");
    if (earlier->scene != gltf->scene)
        return DG__IO_FAIL(gltf->io, DG_EINVAL, NULL, "the model to share was loaded into another scene");
    DG__TRY(take_items(gltf, "meshes", gltf->meshes, theirs->meshes, ours->mesh_count));
    DG__TRY(take_items(gltf, "materials", gltf->materials, theirs->materials, ours->material_count));
    for (int sort = 0; sort < DG__GLTF_DATA_SORTS; sort++)
        DG__TRY(take_items(gltf, dg__gltf_data_keys[sort], record->data[sort], earlier->data[sort],
                           record->data_counts[sort]));
    memcpy(gltf->mesh_needs, earlier->mesh_needs, ours->mesh_count * sizeof *gltf->mesh_needs);
    /* A clip has tracks only for the nodes that were loaded with it. */
    gltf->shares_clips = earlier->file_scene == gltf->file_scene;
    return gltf->shares_clips ? take_items(gltf, "animations", gltf->clips, theirs->clips, ours->clip_count) : DG_OK;
}
