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
    bool prints;                 /* otherwise the references are only passed over */
} cursor;

/* Each reference in the text stands for the next of the original's, whose target may have been renamed or removed. */
static bool print_reference(void *user, const dg__json *json)
{
    cursor *c = user;
    dg_item target = {0};
    if (!dg__io_is_explicit_reference(c->saver->scene, json))
        return false;
    if (!dg__io_is_none(c->reference)) {
        (void)dg_item_get_reference(c->saver->scene, c->reference, "target", &target);
        c->reference = dg__io_next(c->saver->scene, c->original, "references", c->reference);
    }
    if (c->prints)
        dg__save_target(c->saver, target, NULL);
    return true;
}

dg_status dg__save_kept(dg__saver *self, dg_item item, const dg__kept *kept)
{
    cursor c = {self, kept->original, dg__io_next(self->scene, kept->original, "references", (dg_item){0}), true};
    dg__printer nowhere = {.status = DG_EIO}; /* a printer that has failed writes nothing */
    DG__JSON_EACH (member, OBJECT, kept->settings) {
        c.prints = strcmp(member.key, "name") != 0 && strcmp(member.key, "type") != 0;
        if (dg__io_own_property(self->scene, item, member.key) != NULL) {
            DG__ASK(self, dg_item_is_default(self->scene, item, member.key, &c.prints));
            c.prints &= !DG__JSON_IS(member.value, NULL);
        }
        dg__print_key(&self->out, member.key);
        dg__print_json(c.prints ? &self->out : &nowhere, member.value, print_reference, &c);
    }
    return DG_OK;
}
