/* Polylines as the curves of a geometry set. */
#include "geometry/attributes.h"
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
