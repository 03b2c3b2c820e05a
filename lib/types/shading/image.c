/*
 * Images. An embedded file is a text property, in base64: so scene files, undo, recordings and programs that walk the
 * property tables need no new type of property, and store four bytes for every three.
 */
#include "types/shading/shading.h"

#include "base/base64.h"
#include "scene/objects.h"

enum { MOST_BYTES = 1 << 30 };

typedef struct image_settings {
    const char *mime_type, *uri, *filepath, *base64;
} image_settings;

typedef struct image_state {
    const dg__image *shown; /* first: see dg__image_of */
    const char *base64;     /* the text that its bytes were decoded from */
} image_state;

static const dg_property_info properties[] = {
    DG__PROPERTY(image_settings, mime_type, DG_TEXT),
    DG__PROPERTY(image_settings, uri, DG_TEXT),
    DG__PROPERTY(image_settings, filepath, DG_TEXT),
    DG__PROPERTY(image_settings, base64, DG_TEXT),
    {0},
};

/* False if the text, which may be NULL, is not base64. */
static bool count_bytes(const char *base64, size_t *count)
{
    return dg__base64_decode(base64, base64 != NULL ? strlen(base64) : 0, NULL, count);
}

static dg_status refuse_size(dg_scene *scene, dg_item image)
{
    return DG__FAIL(scene, DG_ELIMIT, image, "base64", "an image has at most 1 GiB");
}

static dg_status check(dg_scene *scene, uint32_t item, const void *settings)
{
    const image_settings *image = settings, *old = dg__settings_of(scene, item);
    size_t count = 0;
    if (image->base64 != old->base64 && !count_bytes(image->base64, &count))
        return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "base64", "the text is not base64");
    return count > MOST_BYTES ? refuse_size(scene, dg__handle_of(scene, item)) : DG_OK;
}

static void finish_image(void *data)
{
    const dg_image_view *view = &((dg__image *)data)->view;
    const void *buffers[] = {view->bytes, view->mime_type, view->uri, view->filepath};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

static dg_status decode(dg__heap *heap, const char *base64, dg_image_view *view)
{
    if (!count_bytes(base64, &view->byte_count) || view->byte_count == 0)
        return DG_OK;
    char *bytes = dg__buffer_new(heap, view->byte_count);
    if ((view->bytes = bytes) == NULL)
        return DG_ENOMEM;
    (void)dg__base64_decode(base64, strlen(base64), bytes, &view->byte_count);
    return DG_OK;
}

static bool is_current(const image_state *state, const image_settings *settings)
{
    const dg_image_view *view = state->shown != NULL ? &state->shown->view : NULL;
    return view != NULL && dg__buffer_equal(state->base64, settings->base64) &&
           dg__buffer_equal(view->mime_type, settings->mime_type) && dg__buffer_equal(view->uri, settings->uri) &&
           dg__buffer_equal(view->filepath, settings->filepath);
}

static dg_status run(dg_call *call, bool *changed)
{
    const image_settings *settings = call->evaluated->settings;
    image_state *state = dg__evaluated_state(call->evaluated);
    if (!(*changed = !is_current(state, settings)))
        return DG_OK;
    dg__context context = dg__call_context(call);
    dg__image *made = dg__buffer_new_record(context.heap, sizeof *made, finish_image);
    if (made == NULL)
        return DG_ENOMEM;
    made->view = (dg_image_view){.image = {call->evaluated->index, call->evaluated->entry.serial},
                                 .version = dg__next_version(&context),
                                 .mime_type = dg__buffer_retain(settings->mime_type),
                                 .uri = dg__buffer_retain(settings->uri),
                                 .filepath = dg__buffer_retain(settings->filepath)};
    dg_status status = decode(context.heap, settings->base64, &made->view);
    if (status == DG_OK) {
        dg__buffer_assign(&state->shown, made);
        dg__buffer_assign(&state->base64, settings->base64);
    }
    dg__buffer_release(made);
    return status;
}

/* Its node has no inputs, and is tagged whenever this is called. */
static dg_status build_relations(dg__eval *eval, dg__evaluated *image, uint32_t reasons)
{
    (void)eval;
    (void)image;
    (void)reasons;
    return DG_OK;
}

static void release(dg__eval *eval, dg__evaluated *image)
{
    (void)eval;
    const image_state *state = dg__evaluated_state(image);
    dg__buffer_release(state->shown);
    dg__buffer_release(state->base64);
}

static const dg__class image_class = {
    .noun = "image",
    .settings_size = sizeof(image_settings),
    .properties = properties,
    .check = check,
    .state_size = sizeof(image_state),
    .kernel = {.name = "image", .tally = DG__TALLY_MATERIALS, .cost_ns = 100000, .run = run},
    .build_relations = build_relations,
    .release = release};

const dg__list dg__images_list = {
    .info = {"images", "images", NULL, DG_LIST_NAMED}, .owner = &dg__scene_class, .items = &image_class, .rank = 35};

static dg_status set_bytes(dg_scene *scene, uint32_t item, const void *bytes, size_t count)
{
    image_settings *draft = dg__item_draft(scene, item);
    size_t room = count != 0 ? dg__base64_room(count) : 0;
    if (draft == NULL || dg__buffer_replace(scene->heap, &draft->base64, NULL, room) != DG_OK) {
        dg__buffer_release(draft);
        return dg__explain(scene, DG_ENOMEM);
    }
    if (count != 0)
        dg__base64_encode(bytes, count, (char *)draft->base64);
    return dg__item_write(scene, item, draft);
}

dg_status dg_image_set_bytes(dg_scene *scene, dg_item image, const void *bytes, size_t count)
{
    DG__TRY(dg__check_item_in(scene, image, &dg__images_list));
    if (count != 0)
        DG__REQUIRE(scene, bytes);
    if (count > MOST_BYTES)
        return refuse_size(scene, image);
    DG__RETURN_ATOMICALLY(scene, set_bytes(scene, image.index, bytes, count));
}
