/*
 * Bones name their parents and handles by text, and may name a bone that is not there yet. This index goes the other
 * way, from a name to the bones that mention it, so that an edit of one bone need not search the armature. It is a
 * chained hash table, whose chains are a relation index from bones to buckets.
 */
#include "types/armature/armature.h"
#include "types/armature/skeleton.h"

enum { TEXTS = 3 };

static const uint32_t offsets[TEXTS] = {offsetof(dg__bone_settings, parent),
                                        offsetof(dg__bone_settings, custom_handles[DG__START]),
                                        offsetof(dg__bone_settings, custom_handles[DG__END])};

typedef struct mentions {
    dg__relation_index chains; /* tagged with the place in `offsets` */
    uint32_t buckets;          /* also the bound on the index of a bone; 0 while the table is out of date */
} mentions;

static void finish(dg_scene *scene, void *state)
{
    dg__relations_free(scene->heap, &((mentions *)state)->chains);
}

static const dg__attachment_kind kind = {.size = sizeof(mentions), .finish = finish};

static uint32_t bucket_of(const mentions *table, uint32_t armature, const char *name)
{
    return dg__hash_string(name, armature) % table->buckets;
}

/* A rollback calls this, so it cannot fail: without memory, it leaves the table to be rebuilt. */
void dg__update_mentions(dg_scene *scene, uint32_t bone, const void *before, const void *after)
{
    (void)before;
    mentions *table = dg__attached(scene, &kind);
    if (table == NULL)
        return;
    if (bone >= table->buckets ||
        dg__relations_reserve_many(scene->heap, &table->chains, table->buckets, TEXTS) != DG_OK) {
        table->buckets = 0;
        return;
    }
    dg__relations_remove_all(&table->chains, bone);
    for (uint32_t i = 0; after != NULL && i < TEXTS; i++) {
        const char *name = dg__buffer_at(after, offsets[i]);
        if (name != NULL)
            dg__relations_add(&table->chains, bone, bucket_of(table, dg__entry_of(scene, bone)->owner, name), i);
    }
}

static mentions *current_table(dg_scene *scene)
{
    mentions *table = dg__attach(scene, &kind);
    if (table == NULL || table->buckets != 0)
        return table;
    finish(scene, table);
    *table = (mentions){.buckets = 2 * scene->item_slots};
    for (uint32_t item = DG__ROOT; item < scene->item_slots; item++)
        if (dg__entry_of(scene, item)->list == &dg__bones_list && (dg__entry_of(scene, item)->serial & 1))
            dg__update_mentions(scene, item, NULL, dg__settings_of(scene, item));
    return table->buckets != 0 ? table : NULL;
}

dg_status dg__find_mention(dg_scene *scene, uint32_t armature, const char *name, uint32_t *bone, uint32_t *offset)
{
    const mentions *table = current_table(scene);
    if (table == NULL)
        return DG_ENOMEM;
    DG__EACH_RELATION (mention, &table->chains, bucket_of(table, armature, name)) {
        *bone = mention->holder;
        *offset = offsets[mention->tag];
        if (dg__entry_of(scene, *bone)->owner == armature &&
            dg__buffer_equal(dg__buffer_at(dg__settings_of(scene, *bone), *offset), name))
            return DG_OK;
    }
    *bone = 0;
    return DG_OK;
}
