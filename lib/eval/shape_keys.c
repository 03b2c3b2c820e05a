#include "eval/shape_keys.h"

#include "base/matrix.h"
#include "eval/mesh.h"
#include "geometry/directions.h"

#define ROW(...) DG__PROPERTY(dg__shape_key_settings, __VA_ARGS__)

static const dg_property_info properties[] = {
    ROW(positions, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY),
    ROW(normal_offsets, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY),
    ROW(tangent_offsets, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY),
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

static const dg_vec3 *offsets_of(dg_call *call, const dg__evaluated *key, const dg_vec3 *offsets, const dg__mesh *rest)
{
    if (offsets == NULL || DG__BUFFER_COUNT(offsets) == rest->topology->vertex_count)
        return offsets;
    dg__call_report(call, "the shape key '%s' has %u offsets of directions for %u vertices, so they are ignored",
                    key->entry.name != NULL ? key->entry.name : "", DG__BUFFER_COUNT(offsets),
                    rest->topology->vertex_count);
    return NULL;
}

static dg_status find_source(dg_call *call, const dg__evaluated *key, const dg__mesh *rest, dg__morph_source *source)
{
    const dg__shape_key_settings *settings = key->settings;
    *source = (dg__morph_source){0};
    if (settings->mute)
        return DG_OK;
    const dg__evaluated *relative =
        dg__evaluated_find(call->eval, call->evaluated, key->entry.list, settings->relative_key);
    if (relative == NULL && settings->relative_key != NULL && strcmp(settings->relative_key, "Basis") != 0)
        dg__call_report(call, "there is no shape key '%s' to be relative to, so Basis stands in",
                        settings->relative_key);
    source->from = relative != NULL ? positions_of(call, relative, rest) : rest->positions;
    source->to = positions_of(call, key, rest);
    source->direction_offsets[0] = offsets_of(call, key, settings->normal_offsets, rest);
    source->direction_offsets[1] = offsets_of(call, key, settings->tangent_offsets, rest);
    return dg__mesh_weights(call->eval->heap, rest, settings->vertex_group, &source->mask);
}

static dg_status blend(const dg__context *context, dg__mesh_state *state, float *weights, bool *changed)
{
    const dg__mesh *rest = state->rest;
    uint32_t vertex_count = rest->topology->vertex_count;
    bool moves = dg__morph_moves_any(state->targets, weights);
    dg__mesh *made = moves ? dg__mesh_with_positions(context, rest, vertex_count) : dg__mesh_new(context, rest);
    if (made == NULL)
        return DG_ENOMEM;
    if (moves)
        dg__morph(context, (dg__morph_job){state->targets, weights, rest->positions, (dg_vec3 *)made->positions},
                  vertex_count);
    /* Without offsets of their own, authored normals follow the surface, as in Blender. */
    if (moves && dg__morph_has_directions(state->targets) &&
        dg__directions_deform(context, made, rest, &(dg__deformation){.targets = state->targets, .weights = weights}) !=
            DG_OK) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    *changed = dg__mesh_replace(context, &state->result.mesh, made);
    return DG_OK;
}

dg_status dg__blend_shape_keys(dg_call *call, bool *changed)
{
    dg__mesh_state *state = dg__evaluated_state(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__scratch scratch = {.heap = context.heap};
    dg__morph_source *sources = dg__scratch_take(&scratch, state->key_count, sizeof *sources);
    float *weights = dg__scratch_take(&scratch, state->key_count, sizeof *weights);
    dg_status status = DG_OK;
    uint32_t count = 0;
    if (sources == NULL || weights == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    DG__EACH_EVALUATED (key, call->eval, call->evaluated, NULL) {
        if (dg__evaluated_class(key) != &dg__shape_key_class || status != DG_OK)
            continue;
        const dg__shape_key_settings *settings = key->settings;
        weights[count] = dg__clamp(settings->value, settings->slider_min, settings->slider_max);
        status = find_source(call, key, state->rest, &sources[count++]);
    }
    if (status == DG_OK)
        status = dg__morph_targets_update(&context, &state->targets, sources, count);
    return dg__scratch_end(&scratch, status == DG_OK ? blend(&context, state, weights, changed) : status);
}
