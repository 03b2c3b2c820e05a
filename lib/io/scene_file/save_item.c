/* Prints items and their lists, leaving out what a load would give anyway. */
#include "io/scene_file/identity.h"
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
    const uint32_t *face_starts; /* of a mesh, whose corners come next */
} entry;

static dg_status save_list(dg__saver *self, dg_item owner, const dg_list_info *list);

static bool is_in(const entry *e, const char *scene_list)
{
    return e->list != NULL && dg__io_is_none(e->info.owner) && strcmp(e->list->name, scene_list) == 0;
}

/* Whether a property is written even at its default. Other readers of the format expect the keys listed here. */
static bool is_always_given(const entry *e, const dg_property_info *property)
{
    static const char *const expected[][2] = {{"bones", "head"},
                                              {"bones", "tail"},
                                              {"lattices", "positions"},
                                              {"targets", "id"},
                                              {"vertex_groups", "weights"}};
    for (uint32_t i = 0; e->list != NULL && i < DG__LENGTH(expected); i++)
        if (e->list->name[0] == expected[i][0][0] && strcmp(e->list->name, expected[i][0]) == 0 &&
            strcmp(property->name, expected[i][1]) == 0)
            return true;
    return (property->flags & DG_PROPERTY_REQUIRED) ||
           (e->kept.settings != NULL && DG__JSON_IS(dg__json_get(e->kept.settings, property->name), NULL));
}

/* A visit of the members whose names start with a prefix. A file goes one object deeper at each dot of a name. */
typedef struct key_walk {
    entry *e;
    const char *first; /* the name that opened this object; its first `length` characters are the prefix */
    size_t length;
    bool has_begun, is_repeat;
} key_walk;

static bool is_saved(const entry *e, const dg_member *member)
{
    if (member->property == NULL) /* A file gives curves and drivers in the scene's lists alone. */
        return e->list == NULL || (!(member->list->flags & DG_LIST_CHANNELS) && e->kept.settings == NULL);
    return (!member->is_default || is_always_given(e, member->property)) &&
           (!(member->property->flags & DG_PROPERTY_READ_ONLY) || is_in(e, "meshes"));
}

static dg_status save_member(void *user, const dg_member *member)
{
    key_walk *walk = user;
    entry *e = walk->e;
    dg__printer *out = &e->saver->out;
    const char *name = member->property != NULL ? member->property->name : member->list->name;
    if (!is_saved(e, member) || (walk->length != 0 && strncmp(name, walk->first, walk->length) != 0))
        return DG_OK;
    /* Every member under a prefix starts a walk for that prefix. Only the first one's walk prints the object. */
    walk->is_repeat |= !walk->has_begun && walk->length != 0 && name != walk->first;
    walk->has_begun = true;
    if (walk->is_repeat)
        return DG_OK;
    size_t end = walk->length + strcspn(name + walk->length, ".");
    dg__print_key_span(out, name + walk->length, end - walk->length);
    if (name[end] == '.') {
        dg__level level;
        dg__print_open(out, &level, DG__PRINT_OPTIONAL);
        DG__TRY(dg_item_visit(e->saver->scene, e->item, save_member, &(key_walk){e, name, end + 1, false, false}));
        dg__print_close(out);
    } else if (member->property == NULL) {
        return save_list(e->saver, e->item, member->list);
    } else if (!(member->property->flags & DG_PROPERTY_READ_ONLY)) {
        return dg__save_value(e->saver, e->item, member);
    } else if (e->face_starts == NULL) {
        e->face_starts = member->values;
    } else {
        dg__save_faces(out, e->face_starts, member);
    }
    return DG_OK;
}

static dg_status save_keys(entry *e)
{
    return dg_item_visit(e->saver->scene, e->item, save_member, &(key_walk){.e = e});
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

/* A vertex group or a shape key keeps its length when its mesh is resized. A load refuses that unless it is marked. */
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
    bool fits = !(e->list->flags & (DG_LIST_NAMED | DG_LIST_CHANNELS));
    for (uint32_t i = 0; fits && (property = dg_item_property(e->saver->scene, e->item, i)) != NULL; i++)
        fits = !(property->flags & DG_PROPERTY_ARRAY);
    return fits;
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
    DG__TRY(save_keys(e));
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
    entry e = {self, item, list, dg__io_describe(self->scene, item), position, path, {0}, NULL};
    if (e.info.type != NULL)
        DG__TRY(dg__save_open_kept(self, item, &e.kept));
    dg_status status = print_entry(&e);
    free(e.kept.settings);
    return status;
}

/* For an item of a list of values. */
static dg_status save_bare_value(void *user, const dg_member *member)
{
    const entry *e = user;
    if (member->property == NULL || strcmp(member->property->name, e->list->value) != 0 ||
        (member->is_default && (e->list->flags & DG_LIST_MANAGED)))
        return DG_OK;
    if (e->list->flags & DG_LIST_NAMED)
        dg__print_key(&e->saver->out, dg__io_describe(e->saver->scene, e->item).name);
    return dg__save_value(e->saver, e->item, member);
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
    uint32_t count = dg__io_count(self->scene, DG__IO_SCENE, list->name), spelled = 0;
    dg_status status = DG_OK;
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

static dg_status refuse_more_than_value(void *list, const dg_member *member)
{
    const dg_property_info *property = member->property;
    bool is_more =
        property != NULL && !member->is_default && strcmp(property->name, ((const dg_list_info *)list)->value) != 0;
    return is_more ? DG_EINVAL : DG_OK;
}

/* A map from names to values cannot hold an unnamed item, nor a custom property that is more than a number. */
static bool fits_a_map(dg_scene *scene, dg_item owner, const dg_list_info *list)
{
    DG__IO_EACH (item, scene, owner, list->name)
        if (dg__io_describe(scene, item).name == NULL ||
            (!(list->flags & DG_LIST_MANAGED) &&
             dg_item_visit(scene, item, refuse_more_than_value, (void *)list) != DG_OK))
            return false;
    return true;
}

static dg_status save_list(dg__saver *self, dg_item owner, const dg_list_info *list)
{
    dg__level level;
    uint32_t position = 0;
    bool is_named = (list->flags & DG_LIST_NAMED) != 0;
    bool is_map = list->value != NULL && is_named && fits_a_map(self->scene, owner, list);
    dg__print_open(&self->out, &level, DG__PRINT_OPTIONAL | (is_map ? 0 : DG__PRINT_ARRAY));
    if (list->flags & DG_LIST_CHANNELS)
        DG__TRY(save_channels(self, list));
    else
        DG__IO_EACH (item, self->scene, owner, list->name)
            DG__TRY(is_map || (list->value != NULL && !is_named)
                        ? dg_item_visit(self->scene, item, save_bare_value,
                                        &(entry){.saver = self, .item = item, .list = list})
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
    DG__TRY(save_keys(&(entry){.saver = self}));
    dg__print_close(&self->out);
    return DG_OK;
}
