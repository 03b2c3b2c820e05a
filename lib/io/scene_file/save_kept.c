/* Prints a placeholder as the item that it stands for. */
#include "io/scene_file/kept.h"
#include "io/scene_file/saver.h"

dg_status dg__save_open_kept(dg__saver *self, dg_item item, dg__kept *kept)
{
    *kept = (dg__kept){.original = dg__io_original(self->scene, item)};
    if (dg__io_is_none(kept->original) ||
        !dg__io_is_none(dg__io_next(self->scene, item, DG__ORIGINALS, kept->original)))
        return DG_OK;
    kept->type = dg__io_describe(self->scene, kept->original).name;
    if (kept->type == NULL || strcmp(kept->type, DG__PLACEHOLDER) == 0)
        return DG_OK;
    return dg__io_kept_settings(self->io, kept->original, &kept->settings);
}

typedef struct cursor {
    dg__saver *saver;
    dg_item original, reference; /* the next one */
} cursor;

static dg_status next_target(cursor *c, dg_item *target)
{
    *target = (dg_item){0};
    if (dg__io_is_none(c->reference))
        return DG_OK;
    DG__ASK(c->saver, dg_item_get_reference(c->saver->scene, c->reference, "target", target));
    c->reference = dg__io_next(c->saver->scene, c->original, "references", c->reference);
    return DG_OK;
}

static bool is_flat(const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_array(json_array_get(array, i)) || json_is_object(json_array_get(array, i)))
            return false;
    return true;
}

/* The parser has limited the depth. Unless `prints`, it only goes past the references. */
static dg_status walk(cursor *c, const json_t *json, bool prints)
{
    dg__printer *out = &c->saver->out;
    dg__level level;
    dg_item target;
    const char *key;
    json_t *value;
    if (dg__io_is_explicit_reference(c->saver->scene, json)) {
        DG__TRY(next_target(c, &target));
        if (prints)
            dg__save_target(c->saver, target, NULL);
        return DG_OK;
    }
    if (json_is_object(json) || json_is_array(json)) {
        uint32_t style = json_is_array(json) ? DG__PRINT_ARRAY | (is_flat(json) ? DG__PRINT_INLINE : 0) : 0;
        dg__print_open(out, &level, style | (prints ? 0 : DG__PRINT_OPTIONAL));
        for (size_t i = 0; i < json_array_size(json); i++)
            DG__TRY(walk(c, json_array_get(json, i), prints));
        json_object_foreach ((json_t *)json, key, value) {
            dg__print_key(out, key);
            DG__TRY(walk(c, value, prints));
        }
        dg__print_close(out);
    } else if (prints && json_is_string(json)) {
        dg__print_text(out, json_string_value(json));
    } else if (prints && json_is_number(json)) {
        dg__print_double(out, json_number_value(json));
    } else if (prints) {
        dg__print_word(out, dg__io_sort(json));
    }
    return DG_OK;
}

dg_status dg__save_kept(dg__saver *self, dg_item item, const dg__kept *kept)
{
    cursor c = {self, kept->original, dg__io_next(self->scene, kept->original, "references", (dg_item){0})};
    const char *key;
    json_t *value;
    json_object_foreach (kept->settings, key, value) {
        bool is_free = strcmp(key, "name") != 0 && strcmp(key, "type") != 0;
        if (dg__io_own_property(self->scene, item, key) != NULL) {
            DG__ASK(self, dg_item_is_default(self->scene, item, key, &is_free));
            is_free &= !json_is_null(value);
        }
        dg__print_key(&self->out, key);
        DG__TRY(walk(&c, value, is_free));
    }
    return DG_OK;
}
