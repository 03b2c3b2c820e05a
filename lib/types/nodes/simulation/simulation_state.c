/*
 * The property "simulation_state": a simulation as the editing side reads, sets, copies and rolls it back.
 *
 * Its words are a version, the name of the node group, and the states. Materials go by name. An import puts one prefix
 * before all names, which the group's present name shows.
 */
#include "geometry/packing.h"
#include "types/nodes/simulation/simulation.h"

#include <float.h>

enum { EMPTY, LAYOUT_VERSION };

typedef struct writer {
    dg__packer packer; /* first */
    dg_scene *scene;
} writer;

typedef struct reader {
    dg__unpacker unpacker; /* first */
    dg_scene *scene;
    const char *group; /* its present name, */
    int prefix_length; /* and how much of that an import added */
    uint32_t values;   /* of the zone that is being read */
} reader;

static const dg__nodes_settings *settings_of(const dg_scene *scene, uint32_t modifier)
{
    return dg__own_settings(dg__entry_of(scene, modifier)->type, dg__settings_of(scene, modifier));
}

static const char *group_name(const dg_scene *scene, uint32_t modifier)
{
    uint32_t group = settings_of(scene, modifier)->node_group.index;
    const char *name = group != 0 ? dg__entry_of(scene, group)->name : NULL;
    return name != NULL ? name : "";
}

/* Its name; or if it has none, its place from 1. */
static void put_material(dg__packer *out, dg_material material)
{
    dg_scene *scene = ((writer *)out)->scene;
    const dg__entry *entry = dg__entry_of(scene, material.index);
    bool is_there = material.index != 0 && entry->serial == material.serial;
    dg__pack_text(out, is_there ? entry->name : NULL);
    dg__pack_word(out, is_there && entry->name == NULL
                           ? 1 + dg__children_before(scene->directory, DG__ROOT, &dg__material_list, material.index)
                           : 0);
}

static void put_double(dg__packer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    dg__pack_words(out, (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)}, 2);
}

static void put_bundle(dg__packer *out, const dg__bundle *bundle)
{
    dg__pack_word(out, bundle != NULL ? bundle->count : 0);
    for (uint32_t i = 0; bundle != NULL && i < bundle->count; i++) {
        const dg__value *value = &bundle->items[i].value;
        dg__pack_text(out, bundle->items[i].name);
        dg__pack_words(out, (uint32_t[]){value->type, value->output}, 2);
        if (value->type == DG_SOCKET_GEOMETRY)
            dg__pack_shape(out, &value->as.shape);
        else if (value->type == DG_SOCKET_STRING)
            dg__pack_text(out, value->as.text);
        else if (value->type == DG__SOCKET_BUNDLE)
            put_bundle(out, value->as.bundle);
        else if (dg__is_numeric(value->type))
            dg__pack_words(out, &value->as, dg__socket_width(value->type));
    }
}

static void put_state(dg__packer *out, const dg__state *state)
{
    put_double(out, state->frame);
    dg__pack_word(out, state->count);
    for (const dg__zone_state *zone = state->zones; zone < state->zones + state->count; zone++) {
        dg__pack_words(out, (uint32_t[]){zone->id.place, zone->id.use, zone->is_first}, 3);
        put_double(out, zone->frame);
        put_bundle(out, zone->items);
    }
}

uint64_t dg__state_bytes(const dg__state *state)
{
    dg__packer counter = {0};
    put_state(&counter, state);
    return counter.count * sizeof(uint32_t);
}

static void put_timeline(dg__packer *out, const char *group, const dg__timeline *timeline, uint32_t count)
{
    dg__pack_word(out, LAYOUT_VERSION);
    dg__pack_text(out, group);
    dg__pack_word(out, count);
    for (uint32_t i = timeline->count - count; i < timeline->count; i++)
        put_state(out, timeline->states[i]);
}

static dg_status pack(dg_scene *scene, uint32_t modifier, bool with_cache, const int32_t **words)
{
    enum { MOST_WORDS = 1 << 29 };
    const dg__timeline *timeline = (*settings_of(scene, modifier)->simulation_state)->timeline;
    writer w = {{.put_material = put_material}, scene};
    *words = NULL;
    if (timeline == NULL)
        return DG_OK;
    uint32_t count = with_cache ? timeline->count : 1;
    put_timeline(&w.packer, group_name(scene, modifier), timeline, count);
    if (w.packer.count >= MOST_WORDS)
        return DG__FAIL(scene, DG_ELIMIT, dg__handle_of(scene, modifier), "simulation_state",
                        "is past the limit of %d integers", MOST_WORDS);
    if ((w.packer.words = dg__buffer_new(scene->heap, w.packer.count * sizeof(uint32_t))) == NULL)
        return DG_ENOMEM;
    w.packer.count = 0;
    put_timeline(&w.packer, group_name(scene, modifier), timeline, count);
    *words = (const int32_t *)w.packer.words;
    return DG_OK;
}

/* One that the scene lacks becomes none. */
static dg_status take_material(dg__unpacker *in, dg_material *material)
{
    const reader *r = (reader *)in;
    dg_scene *scene = r->scene;
    const char *name = NULL;
    dg__text whole = {.heap = scene->heap};
    uint32_t place = 0, item = 0;
    dg_status status = dg__unpack_text(in, &name);
    if (status == DG_OK)
        status = dg__unpack_words(in, &place, 1);
    if (status == DG_OK && name != NULL) {
        dg__text_add(&whole, "%.*s%s", r->prefix_length, r->group, name);
        item = dg__item_find(scene, DG__ROOT, &dg__material_list, dg__text_string(&whole));
        item = item != 0 ? item : dg__item_find(scene, DG__ROOT, &dg__material_list, name);
        status = whole.failed ? DG_ENOMEM : DG_OK;
    } else if (status == DG_OK && place != 0) {
        item = dg__child_at(scene->directory, DG__ROOT, &dg__material_list, place - 1);
    }
    *material = dg_item_material(dg__handle_of(scene, item));
    dg__text_free(&whole);
    dg__buffer_release(name);
    return status;
}

static dg_status take_frame(dg__unpacker *in, double least, double most, double *frame)
{
    uint32_t halves[2];
    DG__TRY(dg__unpack_words(in, halves, 2));
    memcpy(frame, &(uint64_t){(uint64_t)halves[1] << 32 | halves[0]}, sizeof *frame);
    return dg__unpack_expect(in, *frame >= least && *frame <= most, "a frame is out of range or of order");
}

static dg_status take_bundle(reader *r, const dg__bundle **holder, uint32_t level);

/* Level 0 is a zone's own items, which have no names and may be fields. */
static dg_status take_item(reader *r, struct dg__bundle_item *item, uint32_t level)
{
    dg__unpacker *in = &r->unpacker;
    dg__value *value = &item->value;
    uint32_t type, is_field;
    DG__TRY(dg__unpack_text(in, &item->name));
    DG__TRY(dg__unpack_words(in, &type, 1));
    DG__TRY(dg__unpack_words(in, &is_field, 1));
    DG__TRY(dg__unpack_expect(in,
                              type != 0 && type < DG__SOCKET_TYPES && (item->name == NULL) == (level == 0) &&
                                  is_field <= (level == 0 && dg__is_numeric(type)),
                              "an item has a wrong name or type"));
    *value = (dg__value){.type = (uint8_t)type, .output = (uint8_t)is_field};
    if (type == DG_SOCKET_GEOMETRY)
        return dg__unpack_shape(in, &value->as.shape);
    if (type == DG__SOCKET_BUNDLE)
        return take_bundle(r, &value->as.bundle, level + 1);
    if (type == DG_SOCKET_STRING) {
        DG__TRY(dg__unpack_text(in, &value->as.text));
        return dg__unpack_expect(in, value->as.text == NULL || dg__is_utf8(value->as.text), "a text is not UTF-8");
    }
    DG__TRY(dg__unpack_words(in, &value->as, dg__is_numeric(type) ? dg__socket_width(type) : 0));
    if (type == DG_SOCKET_BOOL)
        value->as.integer = value->as.integer != 0;
    if (dg__holds_floats(type))
        dg__make_finite(value->as.numbers, dg__socket_width(type));
    return DG_OK;
}

static dg_status take_bundle(reader *r, const dg__bundle **holder, uint32_t level)
{
    uint32_t count;
    DG__TRY(dg__unpack_count(&r->unpacker, &count));
    if (count == 0 && level != 0)
        return DG_OK;
    r->values += count;
    DG__TRY(dg__unpack_expect(&r->unpacker, r->values <= DG__MAX_STATE_VALUES && level <= DG__MAX_BUNDLE_DEPTH + 1,
                              "bundles hold too much, or nest too deeply"));
    dg__bundle *made = dg__bundle_new(r->scene->heap, count);
    if ((*holder = made) == NULL)
        return DG_ENOMEM;
    while (made->count < count) {
        const dg__value *value = &made->items[made->count].value;
        DG__TRY(take_item(r, &made->items[made->count++], level));
        if (value->type == DG__SOCKET_BUNDLE && value->as.bundle != NULL)
            made->depth = DG__MAX(made->depth, value->as.bundle->depth + 1);
    }
    return DG_OK;
}

static dg_status take_state(reader *r, dg__timeline *timeline)
{
    dg__unpacker *in = &r->unpacker;
    uint32_t count, head[3];
    double frame,
        least = timeline->count != 0 ? nextafter(timeline->states[timeline->count - 1]->frame, DBL_MAX) : -FLT_MAX;
    DG__TRY(take_frame(in, least, FLT_MAX, &frame));
    DG__TRY(dg__unpack_count(in, &count));
    DG__TRY(dg__unpack_expect(in, count <= DG__MAX_SIMULATION_ZONES, "it has too many zones"));
    dg__state *state = dg__state_new(r->scene->heap, count);
    if ((timeline->states[timeline->count++] = state) == NULL)
        return DG_ENOMEM;
    state->frame = frame;
    while (state->count < count) {
        dg__zone_state *zone = &state->zones[state->count++];
        DG__TRY(dg__unpack_words(in, head, DG__LENGTH(head)));
        *zone = (dg__zone_state){{head[0], head[1]}, .is_first = head[2] != 0};
        DG__TRY(take_frame(in, -FLT_MAX, frame, &zone->frame));
        r->values = 0;
        DG__TRY(take_bundle(r, &zone->items, 0));
    }
    state->bytes = dg__state_bytes(state);
    return DG_OK;
}

static dg_status take_prefix(reader *r)
{
    const char *former = NULL;
    dg_status status = dg__unpack_text(&r->unpacker, &former);
    size_t length = strlen(r->group), kept = status == DG_OK && former != NULL ? strlen(former) : 0;
    if (kept != 0 && kept < length && strcmp(r->group + length - kept, former) == 0)
        r->prefix_length = (int)(length - kept);
    dg__buffer_release(former);
    return status;
}

static dg_status take_timeline(reader *r, dg__timeline **timeline)
{
    dg__unpacker *in = &r->unpacker;
    uint32_t version, count;
    DG__TRY(dg__unpack_words(in, &version, 1));
    if (version == EMPTY && in->at == in->end)
        return DG_OK;
    DG__TRY(dg__unpack_expect(in, version == LAYOUT_VERSION, "it does not start with the version 1"));
    DG__TRY(take_prefix(r));
    DG__TRY(dg__unpack_count(in, &count));
    DG__TRY(dg__unpack_expect(in, count != 0 && count <= DG__MAX_CACHED_FRAMES + 1, "it has no frames, or too many"));
    if ((*timeline = dg__timeline_new(r->scene->heap, count)) == NULL)
        return DG_ENOMEM;
    while ((*timeline)->count < count)
        DG__TRY(take_state(r, *timeline));
    return dg__unpack_expect(in, in->at == in->end, "it goes on past its end");
}

/* False also if that cannot be told without waiting for an evaluator. */
static bool is_known_empty(const dg_scene *scene, dg__simulation *const *handle)
{
    return handle != NULL && (!scene->has_simulations || scene->wait_until_idle == NULL) && (*handle)->timeline == NULL;
}

/* Gives a reference to a handle for an item that has `own`, and is to have that timeline. */
static dg_status handle_for(dg_scene *scene, const void *own, const dg__timeline *timeline, const void **handle)
{
    if (timeline != NULL || !is_known_empty(scene, own))
        return dg__simulation_new(scene->heap, timeline, handle);
    *handle = dg__buffer_retain(own);
    return DG_OK;
}

static dg_status set_timeline(dg_scene *scene, uint32_t modifier, const dg__timeline *timeline)
{
    const void *own = settings_of(scene, modifier)->simulation_state, *handle;
    DG__TRY(handle_for(scene, own, timeline, &handle));
    uint32_t offset = dg__handle_offset(dg__entry_of(scene, modifier)->type);
    dg_status status = handle != own ? dg__store_text(scene, modifier, offset, handle) : DG_OK;
    dg__buffer_release(handle);
    return status;
}

dg_status dg__simulation_added(dg_scene *scene, uint32_t modifier)
{
    return set_timeline(scene, modifier, NULL);
}

static dg_status unpack(dg_scene *scene, uint32_t modifier, const int32_t *words, uint32_t count)
{
    if (count == 0)
        return set_timeline(scene, modifier, NULL);
    const dg__context context = {scene->heap, NULL, &scene->eval->versions, scene->eval->geometry_limit, false};
    reader r = {{&context, (const uint32_t *)words, (const uint32_t *)words + count, NULL, take_material},
                scene,
                .group = group_name(scene, modifier)};
    dg__timeline *timeline = NULL;
    dg_status status = take_timeline(&r, &timeline);
    if (status == DG_EINVAL)
        dg__set_error(scene, status, dg__handle_of(scene, modifier), "simulation_state",
                      "is no state of a simulation: %s, at integer %td", r.unpacker.fault,
                      r.unpacker.at - (const uint32_t *)words);
    else if (status == DG_ELIMIT)
        dg__set_error(scene, status, dg__handle_of(scene, modifier), "simulation_state",
                      "holds geometry past the limit of %u vertices, faces or instances", context.limit);
    else if (status == DG_OK)
        status = set_timeline(scene, modifier, timeline);
    dg__buffer_release(timeline);
    return status;
}

static dg_status copy(dg_scene *scene, const void *original, const void *own, const void **handle)
{
    return handle_for(scene, own, (*(dg__simulation *const *)original)->timeline, handle);
}

static void swap_timeline(dg_scene *scene, dg__step *step)
{
    dg__simulation *simulation = (dg__simulation *)step->was.buffers[0];
    const dg__eval *eval = scene->eval;
    dg__scene_quiesce(scene);
    const dg__timeline *newer = simulation->timeline;
    if (newer == step->was.buffers[1])
        return;
    simulation->timeline = step->was.buffers[1];
    step->was.buffers[1] = newer;
    dg__simulation_drop_draft(simulation);
    scene->items[step->index].was_rewound = true;
    const dg__evaluated *modifier = dg__evaluated_at(eval, step->index);
    if (modifier != NULL && modifier->node != 0)
        dg__node_tag(eval->graph, modifier->node);
}

static void release_timeline(DG__SPARE dg_scene *scene, const dg__step *step)
{
    dg__buffer_release(step->was.buffers[0]);
    dg__buffer_release(step->was.buffers[1]);
}

static dg_status checkpoint(dg_scene *scene, uint32_t modifier)
{
    static const dg__step_kind kind = {DG__OF_ITEM, DG__LIVE_STATE, .swap = swap_timeline, .release = release_timeline};
    dg__simulation *simulation = *settings_of(scene, modifier)->simulation_state;
    const dg__journal *journal = &scene->journal;
    uint32_t last = simulation->checkpoint;
    if (last >= journal->groups[journal->group_count - 1].mark && last < journal->count &&
        journal->steps[last].kind == &kind && journal->steps[last].was.buffers[0] == simulation)
        return DG_OK;
    simulation->checkpoint = journal->count;
    DG__TRY(dg__journal_add(scene, (dg__step){&kind, modifier, .was.buffers = {simulation, simulation->timeline}}));
    dg__buffer_retain(simulation);
    dg__buffer_retain(simulation->timeline);
    return DG_OK;
}

const dg__live_state dg__simulation_state = {offsetof(dg__nodes_settings, simulation_state), pack, unpack, copy,
                                             checkpoint};
