#include "types/modifiers/deferrable.h"

#include "geometry/directions.h"
#include "geometry/layout.h"
#include "types/modifiers/deform.h"

const dg_property_info dg__deferrable_properties[] = {DG__DEFERRABLE_PROPERTY, {0}};

static bool is_shown_modifier(const dg__evaluated *evaluated)
{
    return dg__evaluated_class(evaluated) == &dg__modifier_class &&
           ((const dg__modifier_settings *)evaluated->settings)->show_viewport;
}

static bool asks_to_defer(const dg__evaluated *evaluated)
{
    const dg__modifier_hooks *hooks = evaluated->entry.type->extra;
    if (!is_shown_modifier(evaluated) || hooks == NULL || hooks->build_relations != dg__deferrable_build_relations)
        return false;
    return ((const dg__deferrable_settings *)dg__own_settings(evaluated->entry.type, evaluated->settings))
        ->defer_to_renderer;
}

bool dg__find_deferred(const dg__eval *eval, const dg__evaluated *object,
                       const dg__evaluated *modifiers[DG__DEFERRED_STEPS])
{
    const dg__evaluated *morph = NULL, *skin = NULL;
    DG__EACH_EVALUATED (child, eval, object, NULL) {
        if (!is_shown_modifier(child))
            continue;
        const dg__deferrable *type = asks_to_defer(child) ? dg__deferrable_of(child) : NULL;
        bool can_defer = type != NULL && (type->must_run_here == NULL || !type->must_run_here(child));
        bool morphs = can_defer && type->step == DG__MORPH_STEP, skins = can_defer && type->step == DG__SKIN_STEP;
        morph = morphs ? child : skins && skin == NULL ? morph : NULL;
        skin = skins ? child : NULL;
    }
    modifiers[DG__MORPH_STEP] = morph;
    modifiers[DG__SKIN_STEP] = skin;
    return morph != NULL || skin != NULL;
}

dg_status dg__watch_deferred(dg__eval *eval, dg__evaluated *watcher, const dg__evaluated *object)
{
    bool is_concerned = false;
    DG__EACH_EVALUATED (child, eval, object, NULL) {
        is_concerned |= asks_to_defer(child) && (watcher == object || watcher == child);
        if (is_concerned && child != watcher && dg__evaluated_class(child) == &dg__modifier_class)
            DG__TRY(dg__watch(eval, watcher, child));
    }
    return is_concerned && watcher != object ? dg__watch(eval, watcher, object) : DG_OK;
}

static bool is_deferred(const dg__eval *eval, const dg__evaluated *modifier)
{
    const dg__evaluated *deferred[DG__DEFERRED_STEPS];
    return asks_to_defer(modifier) && dg__find_deferred(eval, dg__evaluated_owner(eval, modifier), deferred) &&
           deferred[dg__deferrable_of(modifier)->step] == modifier;
}

void dg__deferrable_build_relations(dg_reads *reads, uint32_t reasons)
{
    dg__evaluated *modifier = reads->evaluated, *object = dg__evaluated_owner(reads->eval, modifier);
    if (asks_to_defer(modifier)) {
        dg__reads_check(reads, dg__watch_deferred(reads->eval, modifier, object));
        if (reasons & DG__EDITED)
            dg__evaluated_tag_relations(reads->eval, object, DG__WATCHED);
    }
    if (!is_deferred(reads->eval, modifier)) {
        dg__deferrable_of(modifier)->declare(reads, modifier);
        return;
    }
    /* A deferred modifier only passes its input on, so it drops all reads so far, even those of its channels. */
    reads->eval->input_count = reads->first;
    dg__reads_firm(reads, ((const dg__modifier_state *)dg__evaluated_state(modifier))->stage.before.node);
}

/*
 * A renderer treats the object as mirrored and reverses its winding, so the faces are flipped here to keep them facing
 * outward. The flipped topology is the modifier's cache.
 */
static dg_status flip_faces(dg__modifier_run *run)
{
    const dg__topology *from = run->made->topology;
    DG__TRY(dg__layout_find(run->context.heap, run->cache, (dg__layout_key){.from = from}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL) {
        dg__draft draft;
        DG__TRY(dg__draft_begin(&draft, &run->scratch, from, from->face_count, from->corner_count,
                                dg__loose_edge_count(from)));
        dg__draft_copy(&draft, 0, true);
        DG__TRY(dg__layout_finish(&run->context, layout, &draft, from->vertex_count));
    }
    dg__mesh *flipped;
    DG__TRY(dg__layout_mesh(&run->context, layout, run->made, run->made->positions, &flipped));
    dg__modifier_make(run->call, flipped);
    return DG_OK;
}

typedef struct skinning {
    dg__skin_job job;
    bool avx2;
} skinning;

static dg_bounds skin_vertices(const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end)
{
    const skinning *work = job;
    (void)pass;
    return DG__PICK_KERNEL(work->avx2, dg__skin_range)(&work->job, begin, end);
}

static dg_status apply(dg_call *call, const dg__deformation *deformation)
{
    const dg__mesh *mesh = dg__modifier_input(call);
    const dg__context *context = dg__modifier_context(call);
    uint32_t count = mesh->topology->vertex_count;
    dg_vec3 *out;
    if (deformation->influences != NULL) {
        DG__TRY(dg_call_deform(call, &out));
        skinning job = {{deformation->influences, deformation->matrices, mesh->positions, out}, context->avx2};
        dg__deform_run(call, NULL, skin_vertices, &job);
    } else if (dg__morph_moves_any(deformation->targets, deformation->weights)) {
        DG__TRY(dg_call_deform(call, &out));
        dg__morph(context, (dg__morph_job){deformation->targets, deformation->weights, mesh->positions, out}, count);
    } else {
        return DG_OK;
    }
    dg__modifier_run *run = dg__modifier_run_of(call);
    if (!dg__deferrable_of(call->evaluated)->follows_surface)
        DG__TRY(dg__directions_deform(context, run->made, mesh, deformation));
    return deformation->is_mirrored && mesh->topology->face_count != 0 ? flip_faces(run) : DG_OK;
}

dg_status dg__deferrable_apply(dg_call *call, const dg__deformation *deformation)
{
    return apply(call, deformation);
}

dg_status dg__deferrable_run(void *user, const void *settings, dg_call *call)
{
    (void)user;
    (void)settings;
    const dg__mesh *mesh = dg__modifier_input(call);
    const dg__deferrable *type = dg__deferrable_of(call->evaluated);
    if (is_deferred(call->eval, call->evaluated))
        return DG_OK;
    if (asks_to_defer(call->evaluated))
        dg__call_report(call, "it runs here, as a renderer takes only a last morph and a last linear skin after that");
    if (mesh->topology->vertex_count == 0)
        return DG_OK;
    if (type->must_run_here != NULL && type->must_run_here(call->evaluated))
        return type->run_here(call);
    dg__deformation deformation = {0};
    dg_status status = type->describe(call, call->evaluated, mesh, dg__modifier_cache(call), &deformation);
    if (status == DG_OK)
        status = apply(call, &deformation);
    dg__buffer_release(deformation.weights);
    dg__buffer_release(deformation.matrices);
    return status;
}

static const dg__evaluated *data_of(const dg__eval *eval, const dg__evaluated *modifier)
{
    return dg__evaluated_of(eval, ((const dg__object_settings *)dg__evaluated_owner(eval, modifier)->settings)->data);
}

void dg__reads_object_data(dg_reads *reads, const dg__evaluated *modifier)
{
    if (reads->evaluated == modifier)
        dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, dg__evaluated_owner(reads->eval, modifier)));
    dg__reads_firm(reads, dg__mesh_source(data_of(reads->eval, modifier)).node);
}

const dg__mesh_state *dg__call_object_data(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh)
{
    const dg__mesh_state *data = dg__evaluated_state(data_of(call->eval, modifier));
    if (data->rest != NULL && data->rest->topology->vertex_count == mesh->topology->vertex_count)
        return data;
    dg__call_report(call, "%s does nothing after a modifier that changes the number of vertices",
                    modifier->entry.type->info.name);
    return NULL;
}
