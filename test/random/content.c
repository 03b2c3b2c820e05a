#include "random/content.h"

#include <stdlib.h>

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    mix_bytes(&hash, text, text != NULL ? strlen(text) + 1 : 0);
    return hash;
}

static uint64_t hash_property(dg_scene *scene, dg_item item, const dg_property_info *row)
{
    const char *text;
    dg_place place = {.size = sizeof place};
    if (row->type == DG_TEXT || row->type == DG_ENUM) {
        OK(dg_item_get_text(scene, item, row->name, &text));
        return hash_text(text);
    }
    OK(dg_item_get_place(scene, item, row->name, &place));
    size_t each = row->type == DG_RECORD ? row->record_size : sizeof(dg_item);
    void *values = calloc(place.count + 1, each);
    cr_assert_not_null(values);
    if (row->type == DG_REFERENCE)
        OK(dg_item_get_reference(scene, item, row->name, values));
    else if (row->type == DG_RECORD)
        OK(dg_item_get_records(scene, item, row->name, values, place.count, row->record_size));
    else if (row->type == DG_INT || row->type == DG_BOOL)
        OK(dg_item_get_ints(scene, item, row->name, values, place.count));
    else
        OK(dg_item_get_floats(scene, item, row->name, values, place.count));
    uint64_t hash = 0;
    mix_bytes(&hash, values, place.count * each);
    free(values);
    return hash;
}

static void read_object(dg_scene *scene, dg_object object, authored *record)
{
    uint64_t id;
    dg_object parent, next = {0};
    OK(dg_object_id(scene, object, &id));
    mix_bytes(&record->label, &id, sizeof id);
    OK(dg_object_parent(scene, object, &parent));
    if (parent.index != 0)
        OK(dg_object_next_child(scene, parent, object, &next));
    record->parent = dg_object_item(parent);
    record->next_sibling = dg_object_item(next);
}

static void read_item(dg_scene *scene, dg_item item, content *all)
{
    const dg_property_info *row;
    const dg_list_info *list;
    dg_item_info info = {.size = sizeof info};
    OK(dg_item_get_info(scene, item, &info));
    if ((all->count & (all->count + 1)) == 0) {
        authored *larger = realloc(all->items, 2 * ((size_t)all->count + 1) * sizeof *larger);
        cr_assert_not_null(larger);
        all->items = larger;
    }
    authored *record = &all->items[all->count++];
    *record =
        (authored){.item = item, .owner = info.owner, .list = hash_text(info.list), .label = hash_text(info.name)};
    if (dg_item_object(item).index != 0)
        read_object(scene, dg_item_object(item), record);
    for (uint32_t i = 0; (row = dg_item_property(scene, item, i)) != NULL; i++) {
        cr_assert_lt(i, MOST_PROPERTIES);
        record->values[i] = row->flags & DG_PROPERTY_ALIAS ? 0 : hash_property(scene, item, row);
    }
    /* Channels are read with their owners. */
    for (uint32_t i = 0; (list = dg_item_list(scene, item, i)) != NULL; i++)
        for (dg_item inner = SCENE; (item.index != 0 || !(list->flags & DG_LIST_CHANNELS)) &&
                                    dg_item_next(scene, item, list->name, inner, &inner) == DG_OK && inner.index != 0;)
            read_item(scene, inner, all);
}

content read_content(dg_scene *scene)
{
    content all = {0};
    read_item(scene, SCENE, &all);
    return all;
}

uint64_t digest_content(dg_scene *scene)
{
    uint64_t hash = 0;
    content all = read_content(scene);
    for (uint32_t i = 0; i < all.count; i++) {
        size_t used = MOST_PROPERTIES;
        while (used > 0 && all.items[i].values[used - 1] == 0)
            used--;
        mix_bytes(&hash, &all.items[i], offsetof(authored, values) + used * sizeof(uint64_t));
    }
    free(all.items);
    return hash;
}

static bool is_same(dg_item a, dg_item b)
{
    return a.index == b.index && a.serial == b.serial;
}

static const authored *find(const content *all, dg_item item)
{
    for (uint32_t i = 0; i < all->count; i++)
        if (is_same(all->items[i].item, item))
            return &all->items[i];
    return NULL;
}

typedef struct audit {
    dg_scene *scene;
    const content *was, *now;
    dg_edit *edits;
    bool *is_explained; /* by place in the feed, from 1 */
    uint32_t count;
    const char *context;
} audit;

/* Its place in the feed, from 1; or 0. */
static uint32_t listed(const audit *self, uint32_t kind, dg_item item, const dg_property_info *row)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (self->edits[i].kind == kind && is_same(self->edits[i].item, item) && self->edits[i].property == row)
            return i + 1;
    return 0;
}

static uint32_t expect_listed(audit *self, uint32_t kind, const authored *record, const dg_property_info *row)
{
    uint32_t place = listed(self, kind, record->item, row);
    cr_assert_neq(place, 0, "%s: the feed lacks an edit of kind %u of item %x %s", self->context, kind,
                  record->item.index, row != NULL ? row->name : "");
    const dg_edit *edit = &self->edits[place - 1];
    cr_assert(is_same(edit->owner, record->owner), "%s", self->context);
    cr_assert_eq(hash_text(edit->list != NULL ? edit->list->name : ""), record->list, "%s", self->context);
    self->is_explained[place] = true;
    return place;
}

/* NULL unless the item was there before and is not listed as moved. */
static const authored *unmoved(const audit *self, dg_item item)
{
    return listed(self, DG_EDIT_MOVED, item, NULL) == 0 ? find(self->was, item) : NULL;
}

/* What is not listed as moved keeps its order. */
static void check_order(const audit *self, const authored *was, const authored *now)
{
    if (dg_item_object(now->item).index != 0) {
        dg_item next = now->next_sibling, old = was->next_sibling;
        while (next.index != 0 && unmoved(self, next) == NULL)
            next = find(self->now, next)->next_sibling;
        while (old.index != 0 && (find(self->now, old) == NULL || unmoved(self, old) == NULL))
            old = find(self->was, old)->next_sibling;
        cr_assert(is_same(was->parent, now->parent) && is_same(next, old), "%s: an object moved", self->context);
        return;
    }
    for (const authored *later = now + 1; later < self->now->items + self->now->count; later++) {
        if (later->list == now->list && is_same(later->owner, now->owner) && unmoved(self, later->item) != NULL) {
            cr_assert(unmoved(self, later->item) > was, "%s: an item moved", self->context);
            return;
        }
    }
}

static void check_survivor(audit *self, const authored *was, const authored *now)
{
    const dg_property_info *row;
    if (was->label != now->label)
        (void)expect_listed(self, DG_EDIT_RENAMED, now, NULL);
    if (unmoved(self, now->item) != NULL)
        check_order(self, was, now);
    else
        (void)expect_listed(self, DG_EDIT_MOVED, now, NULL);
    for (uint32_t i = 0; (row = dg_item_property(self->scene, now->item, i)) != NULL; i++) {
        /* A driver variable's path is spelled by today's names, so it can change without being set. */
        if (now->list == hash_text("variables") && strcmp(row->name, "path") == 0)
            self->is_explained[listed(self, DG_EDIT_SET, now->item, row)] = true;
        else if (was->values[i] != now->values[i])
            (void)expect_listed(self, DG_EDIT_SET, now, row);
    }
}

void follow_feed(content *known, dg_scene *scene, dg_feed feed, const char *context)
{
    content now = read_content(scene);
    audit self = {scene, known, &now, .context = context};
    OK(dg_feed_poll(scene, feed, &self.count));
    self.edits = calloc(self.count + 1, sizeof *self.edits);
    self.is_explained = calloc(self.count + 1, sizeof *self.is_explained);
    cr_assert(self.edits != NULL && self.is_explained != NULL);
    for (uint32_t i = 0; i < self.count; i++) {
        OK(dg_feed_get_edit(scene, feed, i, &self.edits[i]));
        cr_assert(i == 0 || self.edits[i].kind > DG_EDIT_ADDED || self.edits[i].kind >= self.edits[i - 1].kind);
    }
    for (uint32_t i = 0; i < known->count; i++)
        if (find(&now, known->items[i].item) == NULL)
            (void)expect_listed(&self, DG_EDIT_REMOVED, &known->items[i], NULL);
    for (const authored *record = now.items; record < now.items + now.count; record++) {
        const authored *was = find(known, record->item);
        if (was != NULL) {
            check_survivor(&self, was, record);
            continue;
        }
        uint32_t place = expect_listed(&self, DG_EDIT_ADDED, record, NULL);
        cr_assert_gt(place, listed(&self, DG_EDIT_ADDED, record->owner, NULL), "%s", context);
    }
    for (const dg_edit *edit = self.edits; edit < self.edits + self.count; edit++)
        cr_assert(self.is_explained[edit - self.edits + 1], "%s: item %x had no edit of kind %u %s", context,
                  edit->item.index, edit->kind, edit->property != NULL ? edit->property->name : "");
    free(self.is_explained);
    free(self.edits);
    free(known->items);
    *known = now;
}
