/* Prints items and their lists, leaving out what a load would give anyway. */
#include "io/scene_file/identity.h"
#include "io/scene_file/kept.h"
#include "io/scene_file/saver.h"

#include <depsgraph/save.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* An item that is being printed. */
typedef struct entry {
    dg__saver *saver;
    dg_item item;
    const dg_list_info *list; /* the one it is in; NULL for the scene */
    dg_item_info info;
    uint32_t position;
    const char *path; /* of a curve or a driver */
    dg__kept kept;
} entry;

static dg_status save_list(dg__saver *self, dg_item owner, const dg_list_info *list);

static bool is_in(const entry *e, const char *scene_list)
{
    return e->list != NULL && dg__io_is_none(e->info.owner) && strcmp(e->list->name, scene_list) == 0;
}

/* An item's keys are its properties and then its lists. NULL past the last. */
static const char *key_at(const entry *e, uint32_t property_count, uint32_t index)
{
    if (index < property_count)
        return dg_item_property(e->saver->scene, e->item, index)->name;
    const dg_list_info *list = dg_item_list(e->saver->scene, e->item, index - property_count);
    return list != NULL ? list->name : NULL;
}

static dg_status is_default(dg__saver *self, dg_item item, const dg_property_info *property, bool *answer)
{
    const char *text;
    if (property->type != DG_TEXT)
        return dg__io_check(self->io, NULL, dg_item_is_default(self->scene, item, property->name, answer));
    DG__ASK(self, dg_item_get_text(self->scene, item, property->name, &text));
    *answer = text[0] == '\0';
    return DG_OK;
}

/* Even at its default. Other readers of the format expect the keys in the table. */
static bool is_always_given(const entry *e, const dg_property_info *property)
{
    static const char *const expected[][2] = {
        {"bones", "head"}, {"bones", "tail"}, {"targets", "id"}, {"vertex_groups", "weights"}};
    for (uint32_t i = 0; e->list != NULL && i < DG__LENGTH(expected); i++)
        if (strcmp(e->list->name, expected[i][0]) == 0 && strcmp(property->name, expected[i][1]) == 0)
            return true;
    return (property->flags & DG_PROPERTY_REQUIRED) || json_is_null(json_object_get(e->kept.settings, property->name));
}

static dg_status save_property(const entry *e, const dg_property_info *property, const char *key)
{
    bool is_implied = false;
    if (strcmp(property->name, "face_starts") == 0 && is_in(e, "meshes"))
        return dg__save_faces(e->saver, e->item);
    if (property->flags & (DG_PROPERTY_READ_ONLY | DG_PROPERTY_ALIAS))
        return DG_OK;
    if (!is_always_given(e, property))
        DG__TRY(is_default(e->saver, e->item, property, &is_implied));
    dg__print_key(&e->saver->out, key);
    return is_implied ? DG_OK : dg__save_value(e->saver, e->item, property);
}

static dg_status save_key(const entry *e, uint32_t property_count, uint32_t index, const char *key)
{
    dg_scene *scene = e->saver->scene;
    if (index < property_count)
        return save_property(e, dg_item_property(scene, e->item, index), key);
    const dg_list_info *list = dg_item_list(scene, e->item, index - property_count);
    /* A file gives curves and drivers in the scene's lists alone. */
    if (e->list != NULL && ((list->flags & DG_LIST_CHANNELS) || e->kept.settings != NULL))
        return DG_OK;
    dg__print_key(&e->saver->out, key);
    return save_list(e->saver, e->item, list);
}

/* Prints the keys that start with the first `length` characters of `prefix`. It goes one object deeper at each dot. */
static dg_status save_keys(const entry *e, uint32_t property_count, const char *prefix, size_t length)
{
    const char *name;
    for (uint32_t i = 0; (name = key_at(e, property_count, i)) != NULL; i++) {
        if (strncmp(name, prefix, length) != 0)
            continue;
        size_t end = length + strcspn(name + length, ".");
        if (name[end] == '\0') {
            DG__TRY(save_key(e, property_count, i, name + length));
            continue;
        }
        uint32_t first = 0;
        while (strncmp(key_at(e, property_count, first), name, end + 1) != 0)
            first++;
        if (first == i) {
            dg__level level;
            dg__print_key_part(&e->saver->out, name + length, end - length);
            dg__print_open(&e->saver->out, &level, DG__PRINT_OPTIONAL);
            DG__TRY(save_keys(e, property_count, name, end + 1));
            dg__print_close(&e->saver->out);
        }
    }
    return DG_OK;
}

static dg_status save_all_keys(const entry *e)
{
    uint32_t property_count = 0;
    while (dg_item_property(e->saver->scene, e->item, property_count) != NULL)
        property_count++;
    return save_keys(e, property_count, "", 0);
}

static void print_member(dg__printer *out, const char *key, const char *text)
{
    dg__print_key(out, key);
    if (text != NULL)
        dg__print_text(out, text);
}

static void introduce(void *user)
{
    const entry *e = user;
    dg__printer *out = &e->saver->out;
    print_member(out, e->path != NULL ? "path" : "name", e->path != NULL ? e->path : e->info.name);
    if (!(e->list->flags & DG_LIST_MANAGED)) {
        print_member(out, "type", e->kept.settings != NULL ? e->kept.type : e->info.type);
    } else if (e->info.name == NULL) {
        dg__print_key(out, DG__INDEX_KEY);
        dg__print_int(out, e->position);
    }
}

static dg_status save_id(const entry *e)
{
    dg__saver *self = e->saver;
    uint64_t id;
    char digits[sizeof "18446744073709551615"];
    DG__ASK(self, dg_object_id(self->scene, dg_item_object(e->item), &id));
    if (id == dg__io_implied_id(e->position) || (self->flags & DG_SAVE_WITHOUT_IDS))
        return DG_OK;
    snprintf(digits, sizeof digits, "%" PRIu64, id);
    dg__print_key(&self->out, "id");
    (id <= DG__LARGEST_PLAIN_ID ? dg__print_word : dg__print_text)(&self->out, digits);
    return DG_OK;
}

static dg_object next_child(dg_scene *scene, dg_object parent, dg_object after)
{
    dg_object next = {0};
    (void)dg_object_next_child(scene, parent, after, &next);
    return next;
}

/* A load parents objects in the order of the file, which is that of their indices. */
static void save_child_order(const entry *e)
{
    static const char *const objects[] = {"objects", NULL};
    dg_scene *scene = e->saver->scene;
    dg_object parent = dg_item_object(e->item), first = next_child(scene, parent, (dg_object){0}), child = first;
    dg__level level;
    for (uint32_t last = 0; child.index > last; child = next_child(scene, parent, child))
        last = child.index;
    if (child.index == 0)
        return;
    dg__print_key(&e->saver->out, "children");
    dg__print_open(&e->saver->out, &level, DG__PRINT_ARRAY);
    for (child = first; child.index != 0; child = next_child(scene, parent, child))
        dg__save_target(e->saver, dg_object_item(child), objects);
    dg__print_close(&e->saver->out);
}

/* A vertex group or a shape key keeps its length when its mesh is given another, but a load would refuse that. */
static dg_status mark_if_stale(const entry *e)
{
    dg_scene *scene = e->saver->scene;
    const dg_property_info *array = dg__io_vertex_array(scene, e->info.owner, e->item);
    dg_place own = {.size = sizeof own}, mesh = {.size = sizeof mesh};
    if (array == NULL)
        return DG_OK;
    DG__ASK(e->saver, dg_item_get_place(scene, e->item, array->name, &own));
    DG__ASK(e->saver, dg_item_get_place(scene, e->info.owner, "positions", &mesh));
    dg__print_key(&e->saver->out, DG__STALE_KEY);
    if (own.count != 0 && own.count / array->width != mesh.count / 3)
        dg__print_word(&e->saver->out, "true");
    return DG_OK;
}

/* A link, a joint or a driver's target. */
static bool fits_a_line(const entry *e)
{
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(e->saver->scene, e->item, i)) != NULL; i++)
        if (property->flags & DG_PROPERTY_ARRAY)
            return false;
    return !(e->list->flags & (DG_LIST_NAMED | DG_LIST_CHANNELS));
}

static dg_status print_entry(entry *e)
{
    dg__level level;
    bool is_managed = (e->list->flags & DG_LIST_MANAGED) != 0, is_object = is_in(e, "objects");
    dg__print_open(&e->saver->out, &level,
                   (is_managed ? DG__PRINT_OPTIONAL : 0) | (fits_a_line(e) ? DG__PRINT_INLINE : 0));
    level.introduce = introduce;
    level.user = e;
    if (!is_managed)
        introduce(e);
    DG__TRY(is_object ? save_id(e) : mark_if_stale(e));
    DG__TRY(save_all_keys(e));
    if (is_object)
        save_child_order(e);
    if (e->kept.settings != NULL)
        DG__TRY(dg__save_kept(e->saver, e->item, &e->kept));
    dg__print_close(&e->saver->out);
    return e->saver->out.status;
}

static dg_status save_entry(dg__saver *self, const dg_list_info *list, dg_item item, uint32_t position,
                            const char *path)
{
    entry e = {self, item, list, dg__io_describe(self->scene, item), position, path, {0}};
    DG__TRY(dg__save_open_kept(self, item, &e.kept));
    dg_status status = print_entry(&e);
    json_decref(e.kept.settings);
    return status;
}

/* An item of a list of values. */
static dg_status save_bare_value(dg__saver *self, const dg_list_info *list, dg_item item)
{
    const dg_property_info *property = dg__io_own_property(self->scene, item, list->value);
    bool is_implied = property == NULL;
    if (property != NULL && (list->flags & DG_LIST_MANAGED))
        DG__TRY(is_default(self, item, property, &is_implied));
    if (list->flags & DG_LIST_NAMED)
        dg__print_key(&self->out, dg__io_describe(self->scene, item).name);
    return is_implied ? DG_OK : dg__save_value(self, item, property);
}

typedef struct channel {
    dg_item item;
    char *path;
} channel;

static int compare_channels(const void *a, const void *b)
{
    return strcmp(((const channel *)a)->path, ((const channel *)b)->path);
}

/* A channel's own path is that of what it drives, quoted, in brackets. */
static dg_status spell_driven_path(dg__saver *self, channel *found)
{
    const char *path;
    DG__ASK(self, dg_item_path(self->scene, found->item, &path));
    char *copy = strdup(path);
    if (copy == NULL)
        return DG__IO_NO_MEMORY(self->io);
    dg_status status = dg__save_spell_path(self, dg__io_cut_last_name(copy), &found->path);
    free(copy);
    return status;
}

/* Channels have no order in the scene, so they go by their paths. */
static dg_status save_channels(dg__saver *self, const dg_list_info *list)
{
    uint32_t count = 0, spelled = 0;
    dg_status status = DG_OK;
    DG__IO_EACH (item, self->scene, (dg_item){0}, list->name)
        count++;
    channel *channels = calloc((size_t)count + 1, sizeof *channels);
    if (channels == NULL)
        return DG__IO_NO_MEMORY(self->io);
    for (dg_item item = {0}; status == DG_OK && spelled < count; spelled++) {
        channels[spelled].item = item = dg__io_next(self->scene, (dg_item){0}, list->name, item);
        status = spell_driven_path(self, &channels[spelled]);
    }
    if (status == DG_OK)
        qsort(channels, count, sizeof *channels, compare_channels);
    for (uint32_t i = 0; i < count; i++) {
        if (status == DG_OK)
            status = save_entry(self, list, channels[i].item, i, channels[i].path);
        free(channels[i].path);
    }
    free(channels);
    return status;
}

static bool are_all_named(dg_scene *scene, dg_item owner, const dg_list_info *list)
{
    DG__IO_EACH (item, scene, owner, list->name)
        if (dg__io_describe(scene, item).name == NULL)
            return false;
    return true;
}

static dg_status save_list(dg__saver *self, dg_item owner, const dg_list_info *list)
{
    dg__level level;
    uint32_t position = 0;
    bool is_named = (list->flags & DG_LIST_NAMED) != 0;
    bool is_map = list->value != NULL && is_named && are_all_named(self->scene, owner, list);
    dg__print_open(&self->out, &level, DG__PRINT_OPTIONAL | (is_map ? 0 : DG__PRINT_ARRAY));
    if (list->flags & DG_LIST_CHANNELS)
        DG__TRY(save_channels(self, list));
    else
        DG__IO_EACH (item, self->scene, owner, list->name)
            DG__TRY(is_map || (list->value != NULL && !is_named) ? save_bare_value(self, list, item)
                                                                 : save_entry(self, list, item, position++, NULL));
    dg__print_close(&self->out);
    return DG_OK;
}

dg_status dg__save_scene(dg__saver *self)
{
    dg__level level;
    double frame = dg_scene_frame(self->scene);
    dg__print_open(&self->out, &level, 0);
    dg__print_key(&self->out, "depsgraph");
    dg__print_int(&self->out, 1);
    dg__print_key(&self->out, "frame");
    if (frame != 1)
        dg__print_double(&self->out, frame);
    dg__print_key(&self->out, DG__NEGATIVE_FRAMES);
    if (frame < 0)
        dg__print_word(&self->out, "true");
    DG__TRY(save_all_keys(&(entry){.saver = self}));
    dg__print_close(&self->out);
    return DG_OK;
}
