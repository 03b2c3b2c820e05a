/* A curve object's polylines, and its splines, as the curves of a geometry set. */
#include "geometry/curves.h"
#include "geometry/polylines.h"

/* Gives values that are yet to be written, or NULL. */
static void *add_attribute(const dg__context *context, dg_attributes *set, const char *name, uint8_t domain,
                           uint8_t type, uint32_t count)
{
    dg__attribute_kind kind = {dg__buffer_copy(context->heap, name, strlen(name) + 1), domain, type, 0};
    dg__attribute *made = kind.name != NULL ? dg__attribute_new(context, kind, count, NULL) : NULL;
    dg__buffer_release(kind.name);
    void *values = made != NULL ? (void *)made->values : NULL;
    return dg__attributes_add(set, made) == DG_OK ? values : NULL;
}

static dg_status fill(const dg__context *context, const dg__polylines *polylines, uint32_t count, dg__mesh *curves)
{
    dg__topology *topology = (dg__topology *)curves->topology;
    topology->component = DG_COMPONENT_CURVES;
    DG__TRY(dg__buffer_replace(context->heap, &topology->curve_starts, NULL, (count + 1) * sizeof(uint32_t)));
    dg_attributes *set = dg__attributes_new(context, 3);
    if (set == NULL)
        return DG_ENOMEM;
    float *radii = add_attribute(context, set, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, topology->vertex_count);
    float *tilts = add_attribute(context, set, "tilt", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, topology->vertex_count);
    bool *cyclic = add_attribute(context, set, "cyclic", DG_DOMAIN_CURVE, DG_ATTRIBUTE_BOOLEAN, count);
    if (radii == NULL || tilts == NULL || cyclic == NULL)
        return dg__attributes_end(set, &curves->attributes, DG_ENOMEM);
    uint32_t *starts = (uint32_t *)topology->curve_starts, at = 0;
    for (const dg__polyline *line = polylines->lines; line < polylines->lines + polylines->count; line++) {
        if (line->count == 0)
            continue;
        for (uint32_t i = 0; i < line->count; i++, at++) {
            ((dg_vec3 *)curves->positions)[at] = line->points[i].position;
            radii[at] = line->points[i].radius;
            tilts[at] = line->points[i].tilt;
        }
        *cyclic++ = line->settings.use_cyclic_u;
        *++starts = at;
    }
    return dg__attributes_end(set, &curves->attributes, DG_OK);
}

dg_status dg__curves_of_polylines(const dg__context *context, const dg__polylines *polylines, dg__mesh **curves)
{
    uint32_t count = 0, points = 0;
    for (uint32_t i = 0; i < polylines->count; i++) {
        count += polylines->lines[i].count != 0;
        points += polylines->lines[i].count;
    }
    *curves = NULL;
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__blank_mesh(context, NULL, (dg__mesh_size){.vertices = points}, curves));
    dg_status status = fill(context, polylines, count, *curves);
    if (status != DG_OK)
        dg__buffer_assign(curves, NULL);
    return status;
}

typedef struct spline_arrays {
    dg_vec3 *handles[2];
    int32_t *handle_types[2], *types, *resolutions, *orders, *knots_modes, *materials;
    float *radii, *tilts, *weights;
    bool *cyclic;
} spline_arrays;

static dg_status add_arrays(const dg__context *context, dg__mesh *curves, bool has_materials, spline_arrays *arrays)
{
    const struct {
        const char *name;
        void *values;
    } rows[] = {{"curve_type", &arrays->types},
                {"cyclic", &arrays->cyclic},
                {"tilt", &arrays->tilts},
                {"resolution", &arrays->resolutions},
                {dg__handle_names[DG__LEFT], &arrays->handles[DG__LEFT]},
                {dg__handle_names[DG__RIGHT], &arrays->handles[DG__RIGHT]},
                {dg__handle_type_names[DG__LEFT], &arrays->handle_types[DG__LEFT]},
                {dg__handle_type_names[DG__RIGHT], &arrays->handle_types[DG__RIGHT]},
                {"nurbs_weight", &arrays->weights},
                {"nurbs_order", &arrays->orders},
                {"knots_mode", &arrays->knots_modes}};
    DG__TRY(dg__attribute_add(context, curves, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, &arrays->radii));
    for (uint32_t i = 0; i < DG__LENGTH(rows); i++)
        DG__TRY(dg__curves_edit(context, curves, rows[i].name, rows[i].values));
    return has_materials ? dg__attribute_add(context, curves, "material_index", DG_DOMAIN_CURVE, DG_ATTRIBUTE_INT,
                                             &arrays->materials)
                         : DG_OK;
}

static void write_spline(const dg__control_spline *spline, uint32_t index, const dg__mesh *curves,
                         const spline_arrays *to)
{
    static const int32_t types[] = {DG__CURVE_POLY, DG__CURVE_BEZIER, DG__CURVE_NURBS};
    static const int32_t handle_types[] = {DG__HANDLE_FREE, DG__HANDLE_VECTOR, DG__HANDLE_ALIGN, DG__HANDLE_AUTO};
    const dg__spline_settings *s = &spline->settings;
    uint32_t *starts = (uint32_t *)curves->topology->curve_starts, at = starts[index];
    starts[index + 1] = at + spline->count;
    to->types[index] = types[s->type];
    to->cyclic[index] = s->use_cyclic_u;
    if (to->materials != NULL)
        to->materials[index] = s->material_index;
    if (s->type != DG__POLY_SPLINE)
        to->resolutions[index] = s->resolution_u;
    if (s->type == DG__NURBS_SPLINE) {
        to->orders[index] = s->order_u;
        to->knots_modes[index] = s->use_endpoint_u * DG__KNOTS_ENDPOINT + s->use_bezier_u * DG__KNOTS_BEZIER;
    }
    for (const dg__control_point *point = spline->points; point < spline->points + spline->count; point++, at++) {
        ((dg_vec3 *)curves->positions)[at] = dg__vec3(point->co);
        to->radii[at] = point->radius;
        to->tilts[at] = point->tilt;
        to->weights[at] = s->type == DG__NURBS_SPLINE ? point->co[3] : 1;
        if (s->type != DG__BEZIER_SPLINE)
            continue;
        to->handles[DG__LEFT][at] = dg__vec3(point->handle_left);
        to->handles[DG__RIGHT][at] = dg__vec3(point->handle_right);
        to->handle_types[DG__LEFT][at] = handle_types[point->handle_left_type];
        to->handle_types[DG__RIGHT][at] = handle_types[point->handle_right_type];
    }
}

static dg_status write_splines(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                               int32_t normal_mode, dg__shape *shape)
{
    spline_arrays arrays = {0};
    dg__mesh *curves;
    uint64_t points = 0;
    uint32_t used = 0;
    bool has_materials = false;
    for (uint32_t i = 0; i < count; i++) {
        used += splines[i].count != 0;
        points += splines[i].count;
        has_materials |= splines[i].settings.material_index != 0;
    }
    DG__TRY(dg__shape_build_curves(context, shape, points, used, &curves));
    DG__TRY(add_arrays(context, curves, has_materials, &arrays));
    for (uint32_t i = 0, index = 0; i < count; i++)
        if (splines[i].count != 0)
            write_spline(&splines[i], index++, curves, &arrays);
    DG__TRY(dg__curves_set(context, curves, "normal_mode", NULL, normal_mode));
    return dg__curves_drop_unused(context, curves);
}

dg_status dg__curves_of_splines(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                                int32_t normal_mode, dg__mesh **curves)
{
    dg__shape shape = {0};
    dg_status status = write_splines(context, splines, count, normal_mode, &shape);
    if (status != DG_OK)
        dg__shape_clear(&shape);
    *curves = (dg__mesh *)shape.curves;
    return status;
}
