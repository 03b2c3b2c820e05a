/* Between the curves of node trees and the polylines that readers get. */
#include "geometry/evaluated_curves.h"
#include "geometry/nesting.h"

static bool has_control_points(const dg__mesh *mesh)
{
    if (mesh == NULL || mesh->attributes == NULL)
        return false;
    const dg__curves curves = dg__curves_of(mesh);
    return curves.normals != NULL || dg__curve_types(&curves) != 1U << DG__CURVE_POLY;
}

const dg__mesh *dg__curves_behind(const dg__mesh *polylines)
{
    return polylines != NULL && polylines->references != NULL ? polylines->references->shape.curves : NULL;
}

static bool stands_for_others(const dg__mesh *mesh)
{
    return dg__curves_behind(mesh) != NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): instances nest at most DG__MAX_NESTING deep */
static bool holds_anywhere(const dg__shape *shape, bool (*test)(const dg__mesh *curves))
{
    const dg__reference *references = shape->instances != NULL ? shape->instances->references : NULL;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(references); i++)
        if (holds_anywhere(&references[i].shape, test))
            return true;
    return test(shape->curves);
}

bool dg__shape_has_control_points(const dg__shape *shape)
{
    return holds_anywhere(shape, has_control_points);
}

dg_status dg__curves_stand_for(const dg__context *context, dg__mesh *polylines, const dg__mesh *controls)
{
    dg__reference *reference = dg__references_new(context, 1);
    if ((polylines->references = reference) == NULL)
        return DG_ENOMEM;
    return dg__reference_set(reference, (dg__shape){.curves = controls}, (dg_object){0});
}

static bool is_hidden(const void *user, const dg__attribute *attribute)
{
    (void)user;
    return dg__is_hidden_name(attribute->kind.name);
}

dg_status dg__shape_show_curves(const dg__context *context, dg__shape *shape)
{
    const dg__evaluated_curves *evaluated;
    dg__mesh *made = NULL;
    if (!has_control_points(shape->curves))
        return DG_OK;
    DG__TRY(dg__curves_evaluate(context, shape->curves, NULL, 0, &evaluated));
    dg_status status = dg__evaluated_polylines(context, evaluated, &made);
    if (status == DG_OK)
        status = dg__curves_stand_for(context, made, shape->curves);
    dg__buffer_release(evaluated);
    dg__shape_take(shape, DG_COMPONENT_CURVES, made);
    DG__TRY(status);
    DG__TRY(dg__curves_drop_unused(context, made));
    return dg__attributes_drop(context, &made->attributes, is_hidden, NULL);
}

static dg_status restore(void *user, dg__shape *shape)
{
    (void)user;
    if (stands_for_others(shape->curves))
        dg__shape_take(shape, DG_COMPONENT_CURVES, dg__buffer_retain(dg__curves_behind(shape->curves)));
    return DG_OK;
}

dg_status dg__shape_restore_curves(const dg__context *context, dg__shape *shape)
{
    if (!holds_anywhere(shape, stands_for_others))
        return DG_OK;
    return dg__shape_change_all(context, shape, &(dg__shape){0}, shape->instances != NULL ? shape->instances->id : 0,
                                &(dg__shape_change){restore, NULL, true});
}
