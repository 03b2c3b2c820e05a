/* What the objects of a curve show: its faces as a mesh, or if it has none, its polylines. */
#include "eval/curve.h"
#include "geometry/curve_mesh.h"
#include "geometry/evaluated_curves.h"

/* In a curve's settings: "extrude" and "bevel_depth". In an object's: its scale in X and Y. */
enum { THICKNESS = offsetof(dg__curve_settings, extrude), SCALE = offsetof(dg__object_settings, transform.scale) };

static const dg__curve_settings *settings_of(const dg__eval *eval, const dg__evaluated *holder)
{
    return dg__curve_of(eval, holder)->settings;
}

/* For a bevel or a taper object. False if it is no curve. */
static bool declare_shape(dg_reads *reads, const dg__evaluated *object)
{
    const dg__evaluated *holder = dg__reads_curve_of(reads, object);
    if (holder == NULL)
        return false;
    const dg__evaluated *curve = dg__curve_of(reads->eval, holder);
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, curve));
    /* An edit of floats alone builds an object's relations anew, but not a curve's. */
    if (reads->evaluated->entry.object == 0)
        dg__reads_check(reads, dg__watch_values(reads->eval, reads->evaluated, curve, reads->evaluated->node));
    dg__reads_firm(reads, dg__curve_state_of(holder)->splines_node);
    dg__reads_floats(reads, curve, THICKNESS, 2);
    return true;
}

void dg__curve_declare_shapes(dg_reads *reads)
{
    const dg__curve_settings *settings = settings_of(reads->eval, reads->evaluated);
    dg__evaluated *bevel = dg__evaluated_of(reads->eval, settings->bevel_object);
    (void)declare_shape(reads, dg__evaluated_of(reads->eval, settings->taper_object));
    if (settings->bevel_mode != DG__OBJECT_BEVEL || !declare_shape(reads, bevel))
        return;
    dg__reads_check(reads, dg__evaluated_expose(reads->eval, bevel));
    dg__reads_check(reads, reads->node == reads->evaluated->node
                               ? dg__watch_values(reads->eval, reads->evaluated, bevel, reads->evaluated->node)
                               : dg__watch_object(reads->eval, reads->evaluated, bevel->entry.object, reads->node));
    dg__reads_floats(reads, bevel, SCALE, 2);
}

/* The polylines of a bevel or a taper object, or NULL. As in Blender, a curve that has a thickness cannot be either. */
static const dg__polylines *shape_of(dg_call *call, const dg__evaluated *object, const char *property)
{
    if (object == NULL)
        return NULL;
    const dg__evaluated *holder = dg__curve_holder(call->eval, object);
    if (holder == NULL) {
        dg__call_report(call, "its %s is not a curve, so it is ignored", property);
        return NULL;
    }
    if (!dg__call_can_read_floats(call, dg__curve_of(call->eval, holder), THICKNESS, 2))
        return NULL;
    const dg__curve_settings *settings = settings_of(call->eval, holder);
    if (settings->extrude == 0 && settings->bevel_depth == 0)
        return dg__curve_state_of(holder)->polylines;
    dg__call_report(call, "its %s has an extrusion or a bevel depth, so it is ignored", property);
    return NULL;
}

static dg__sweep sweep_of(dg_call *call)
{
    static const uint8_t sides[] = {
        0, DG__FILL_BACK, DG__FILL_FRONT, DG__FILL_BACK | DG__FILL_FRONT, 0, DG__FILL_BACK | DG__FILL_FRONT};
    const dg__curve_settings *s = settings_of(call->eval, call->evaluated);
    const dg__evaluated *bevel = dg__evaluated_of(call->eval, s->bevel_object);
    const dg__polylines *taper = shape_of(call, dg__evaluated_of(call->eval, s->taper_object), "taper_object");
    dg__sweep sweep = {.framing = dg__framing_of(s),
                       .rings = {{s->bevel_factor_start, s->bevel_factor_end},
                                 {s->bevel_factor_mapping_start, s->bevel_factor_mapping_end},
                                 .has_taper = !dg__is_none(s->taper_object),
                                 .maps_taper = s->use_map_taper,
                                 .taper_mode = s->taper_radius_mode,
                                 .taper = taper != NULL && taper->count != 0 ? taper->lines : NULL},
                       .profile_scale = {1, 1},
                       .offset = s->offset,
                       .sides = sides[s->fill_mode],
                       .has_caps = s->use_fill_caps};
    if (s->bevel_mode == DG__OBJECT_BEVEL && (sweep.profile = shape_of(call, bevel, "bevel_object")) != NULL &&
        dg__call_can_read_floats(call, bevel, SCALE, 2))
        memcpy(sweep.profile_scale, (const char *)bevel->settings + SCALE, sizeof sweep.profile_scale);
    return sweep;
}

/* Gives NULL if nothing can be made. */
static dg_status make_mesh(dg_call *call, const dg__context *context, dg__mesh **mesh)
{
    const dg__curve_settings *s = settings_of(call->eval, call->evaluated);
    const dg__polylines *polylines = dg__curve_state_of(call->evaluated)->polylines;
    dg__polylines *round = NULL;
    if (polylines == NULL)
        return DG_OK;
    dg__sweep sweep = sweep_of(call);
    dg_status status = DG_OK;
    if (s->bevel_mode == DG__ROUND_BEVEL) {
        status =
            dg__round_profile(context, s->extrude, s->bevel_depth, (uint32_t)s->bevel_resolution, sweep.sides, &round);
        sweep.profile = round;
    }
    if (status == DG_OK)
        status = dg__mesh_of_polylines(context, polylines, &sweep, mesh);
    dg__buffer_release(round);
    if (status == DG_ELIMIT)
        dg__call_report(call, "its mesh would be past the limit of %u vertices or faces, so it has none",
                        context->limit);
    else if (status == DG_ERANGE)
        dg__call_report(call, "its mesh reaches too far for floats, so it has none");
    else
        return status;
    return DG_OK;
}

/* Takes over `made`, which may be NULL, and says whether that is a change. */
static bool keep(dg_call *call, const dg__context *context, const dg__mesh **held, dg__mesh *made,
                 const dg_material *materials)
{
    if (made == NULL) {
        bool had_one = *held != NULL;
        dg__buffer_assign(held, NULL);
        return had_one;
    }
    made->id = dg__call_mesh_id(call);
    made->materials = dg__buffer_retain(materials);
    return dg__mesh_replace(context, held, made);
}

/* Makes new polylines stand for the control points, which is what node trees get. */
static dg_status attach_splines(dg_call *call, const dg__context *context, dg__mesh *curves,
                                const dg_material *materials)
{
    const dg__curve_state *state = dg__curve_state_of(call->evaluated);
    bool twists_least = settings_of(call->eval, call->evaluated)->twist_mode == DG__TWIST_MINIMUM;
    dg__scratch scratch = {.heap = context->heap};
    dg__mesh *made = NULL;
    uint32_t count;
    const dg__control_spline *splines = dg__gather_splines(call, &scratch, &count);
    if (splines == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    dg__apply_curve_hooks(state, splines, count);
    dg_status status = dg__scratch_end(
        &scratch, dg__curves_of_splines(context, splines, count,
                                        twists_least ? DG__NORMALS_MINIMUM_TWIST : DG__NORMALS_Z_UP, &made));
    if (status != DG_OK)
        return status == DG_ELIMIT ? DG_OK : status; /* a tree then gets the polylines, which do fit */
    const dg__mesh *controls =
        dg__buffer_retain(dg__curves_behind(*dg__component_in(&state->shown.result, DG_COMPONENT_CURVES)));
    (void)keep(call, context, &controls, made, materials);
    status = dg__curves_stand_for(context, curves, controls);
    dg__buffer_release(controls);
    return status;
}

dg_status dg__curve_run(dg_call *call, bool *changed)
{
    dg__curve_state *state = dg__curve_state_of(call->evaluated);
    dg__context context = dg__call_context(call);
    dg__mesh *mesh = NULL, *curves = NULL;
    const dg_material *materials = NULL;
    dg_status status = make_mesh(call, &context, &mesh);
    bool has_faces = mesh != NULL && mesh->topology->face_count != 0;
    if (status == DG_OK && !has_faces && state->polylines != NULL)
        status = dg__curves_of_polylines(&context, state->polylines, &curves);
    if (status == DG_OK)
        status = dg__gather_materials(call->eval, dg__curve_of(call->eval, call->evaluated), NULL, &materials);
    if (status == DG_OK && curves != NULL)
        status = attach_splines(call, &context, curves, materials);
    if (status != DG_OK) {
        dg__buffer_release(materials);
        dg__buffer_release(mesh);
        dg__buffer_release(curves);
        return status;
    }
    const dg__mesh **shown_curves = dg__component_in(&state->shown.result, DG_COMPONENT_CURVES);
    *changed = keep(call, &context, &state->shown.rest, mesh, materials);
    /* Modifiers see only the curves pass through the stack, so new ones must tell them of a new wire. */
    if (*changed)
        dg__buffer_assign(shown_curves, NULL);
    *changed |= keep(call, &context, shown_curves, curves, materials);
    dg__buffer_assign(&state->shown.result.mesh, has_faces ? state->shown.rest : NULL);
    dg__buffer_release(materials);
    uint32_t index = call->evaluated->index;
    if (*changed && call->evaluated->entry.object == 0)
        dg__index_set_share_mask(&call->eval->stale_meshes, index / DG__PAGE_SIZE, dg__bit_of(index));
    return DG_OK;
}

const dg__mesh *dg__curve_wire(const dg__eval *eval, const dg__evaluated *object, const dg__geometry *geometry)
{
    const dg__evaluated *holder = dg__curve_holder(eval, object);
    const dg__mesh *curves = *dg__component_in(geometry, DG_COMPONENT_CURVES);
    if (holder == NULL || geometry->mesh != NULL || curves == NULL)
        return NULL;
    const dg__mesh_state *shown = &dg__curve_state_of(holder)->shown;
    return curves == *dg__component_in(&shown->result, DG_COMPONENT_CURVES) ? shown->rest : NULL;
}
