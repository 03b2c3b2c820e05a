#include "eval/shape_keys.h"

#include "base/matrix.h"
#include "eval/mesh.h"

#define ROW(...) DG__PROPERTY(dg__shape_key_settings, __VA_ARGS__)

static const dg_property_info properties[] = {
    ROW(positions, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY),
    ROW(slider_min, DG_FLOAT, .min = -10, .max = 10),
    ROW(slider_max, DG_FLOAT, .min = -10, .max = 10),
    ROW(value, DG_FLOAT),
    ROW(relative_key, DG_TEXT),
    ROW(vertex_group, DG_TEXT),
    ROW(mute, DG_BOOL),
    {0},
};

/* With a `build_relations` of its own, a key's edits do not count as its mesh's. */
static dg_status relate_key(dg__eval *eval, dg__evaluated *key, uint32_t reasons)
{
    dg__evaluated *mesh = dg__evaluated_owner(eval, key);
    if (reasons & DG__RESHAPED)
        dg__evaluated_tag_relations(eval, mesh, DG__WATCHED);
    dg__node_tag(eval->graph, mesh->node);
    return DG_OK;
}

const dg__class dg__shape_key_class = {.noun = "shape key",
                                       .settings_size = sizeof(dg__shape_key_settings),
                                       .defaults = &(const dg__shape_key_settings){.slider_max = 1},
                                       .properties = properties,
                                       .build_relations = relate_key};

/* A key without positions that fit has those of its mesh. */
static const dg_vec3 *positions_of(dg_call *call, const dg__evaluated *key, const dg__mesh *rest)
{
    const dg_vec3 *positions = ((const dg__shape_key_settings *)key->settings)->positions;
    if (DG__BUFFER_COUNT(positions) == rest->topology->vertex_count)
        return positions;
    if (positions != NULL)
        dg__call_report(call, "the shape key '%s' has %u positions for %u vertices, so it has the mesh's own shape",
                        key->entry.name != NULL ? key->entry.name : "", DG__BUFFER_COUNT(positions),
                        rest->topology->vertex_count);
    return rest->positions;
}

static dg__morph_source source_of(dg_call *call, const dg__evaluated *key, const dg__mesh *rest)
{
    const dg__shape_key_settings *settings = key->settings;
    if (settings->mute)
        return (dg__morph_source){0};
    const dg__evaluated *relative =
        dg__evaluated_find(call->eval, call->evaluated, key->entry.list, settings->relative_key);
    if (relative == NULL && settings->relative_key != NULL && strcmp(settings->relative_key, "Basis") != 0)
        dg__call_report(call, "there is no shape key '%s' to be relative to, so Basis stands in",
                        settings->relative_key);
    const dg_vec3 *from = relative != NULL ? positions_of(call, relative, rest) : rest->positions;
    return (dg__morph_source){from, positions_of(call, key, rest), dg__mesh_weights(rest, settings->vertex_group)};
}

static dg_status blend(const dg__context *context, dg__mesh_state *state, const float *weights, bool *changed)
{
    const dg__mesh *rest = state->rest;
    uint32_t vertex_count = rest->topology->vertex_count;
    dg__mesh *made = dg__mesh_new(context, rest);
    if (made == NULL)
        return DG_ENOMEM;
    if (dg__morph_moves_any(state->targets, weights)) {
        dg_vec3 *positions = dg__buffer_new(context->heap, vertex_count * sizeof *positions);
        dg__buffer_release(made->positions);
        if ((made->positions = positions) == NULL) {
            dg__buffer_release(made);
            return DG_ENOMEM;
        }
        dg__morph(context, (dg__morph_job){state->targets, weights, rest->positions, positions}, vertex_count);
    }
    *changed = dg__mesh_replace(context, &state->result.mesh, made);
    return DG_OK;
}

dg_status dg__blend_shape_keys(dg_call *call, bool *changed)
{
    dg__mesh_state *state = dg__evaluated_state(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__morph_source *sources = dg__buffer_new(context.heap, state->key_count * (sizeof *sources + sizeof(float)));
    if (sources == NULL)
        return DG_ENOMEM;
    float *weights = (float *)(sources + state->key_count);
    uint32_t count = 0;
    DG__EACH_EVALUATED (key, call->eval, call->evaluated, NULL) {
        if (dg__evaluated_class(key) != &dg__shape_key_class)
            continue;
        const dg__shape_key_settings *settings = key->settings;
        weights[count] = dg__clamp(settings->value, settings->slider_min, settings->slider_max);
        sources[count++] = source_of(call, key, state->rest);
    }
    dg_status status = dg__morph_targets_update(&context, &state->targets, sources, count);
    if (status == DG_OK)
        status = blend(&context, state, weights, changed);
    dg__buffer_release(sources);
    return status;
}
