/* The state that higher layers keep with a scene. */
#include "scene/objects.h"

void *dg__attach(dg_scene *scene, const dg__attachment_kind *kind)
{
    dg__attachment *attachment = scene->attachments, **link = &scene->first_attachment;
    while (attachment->kind != NULL && attachment->kind != kind)
        attachment++;
    if (attachment->state == NULL && (attachment->state = dg__block_new(scene->heap, kind->size)) == NULL)
        (void)dg__explain(scene, DG_ENOMEM);
    if (attachment->kind == NULL) {
        while (*link != NULL && (*link)->kind->order < kind->order)
            link = &(*link)->next;
        attachment->kind = kind;
        attachment->next = *link;
        *link = attachment;
        scene->hears_ends |= kind->object_ended != NULL;
    }
    return attachment->state;
}

void dg__detach(dg_scene *scene, const dg__attachment_kind *kind)
{
    for (dg__attachment *attachment = scene->first_attachment; attachment != NULL; attachment = attachment->next) {
        if (attachment->state == NULL || (kind != NULL && attachment->kind != kind))
            continue;
        attachment->kind->finish(scene, attachment->state);
        dg__block_free(scene->heap, attachment->state, attachment->kind->size);
        attachment->state = NULL;
    }
}

void dg__object_ended(dg_scene *scene, dg_object object)
{
    for (const dg__attachment *attachment = scene->first_attachment; attachment != NULL; attachment = attachment->next)
        if (attachment->state != NULL && attachment->kind->object_ended != NULL)
            attachment->kind->object_ended(scene, attachment->state, object);
}
