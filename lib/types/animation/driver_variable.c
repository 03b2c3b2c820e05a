/* A driver's variable: one float of any item, or a measure of one or two targets. */
#include "types/animation/driver.h"

#include "base/rotation.h"

#include <depsgraph/animation.h>

enum { SINGLE_PROP, TRANSFORMS, LOC_DIFF, ROTATION_DIFF };

/* The path is stored resolved, as an item and an offset, and is formatted when read, so it survives renames. */
typedef struct variable_settings {
    const char *path; /* always NULL */
    dg_item source;   /* none for the scene, and once the item is removed */
    uint32_t offset, is_on_scene;
    int32_t type;
    uint32_t is_switch;
} variable_settings;

static const dg_property_info variable_properties[] = {
    DG__PROPERTY(variable_settings, type, DG_ENUM,
                 .options = DG__OPTIONS("SINGLE_PROP", "TRANSFORMS", "LOC_DIFF", "ROTATION_DIFF")),
    DG__PROPERTY(variable_settings, path, DG_TEXT),
    DG__PROPERTY(variable_settings, source, DG_REFERENCE, .flags = DG__PROPERTY_HIDDEN),
    {0},
};

static dg_status resolve_source(dg_scene *scene, dg_item start, const char *path, variable_settings *draft)
{
    dg__place place;
    DG__TRY(dg__resolve_float(scene, start, path, &place, &draft->offset));
    draft->source = place.item;
    draft->is_switch = place.property->type == DG_BOOL;
    draft->is_on_scene = dg__is_none(place.item);
    return DG_OK;
}

static dg_status parse_path(dg_scene *scene, uint32_t item, const char *text, void *draft)
{
    variable_settings *settings = draft;
    settings->source = DG__SCENE;
    settings->offset = 0;
    settings->is_on_scene = false;
    settings->is_switch = false;
    dg_status status = text[0] == '\0' ? DG_OK : resolve_source(scene, DG__SCENE, text, settings);
    return status == DG_OK ? DG_OK
                           : DG__FAIL(scene, status, dg__handle_of(scene, item), "path", "%s", dg_scene_error(scene));
}

static void spell_path(dg__text *text, const dg_scene *scene, const void *settings)
{
    const variable_settings *variable = settings;
    if (variable->is_on_scene || !dg__is_none(variable->source))
        dg__add_float_path(text, scene->directory, dg__index_of(scene, variable->source), variable->offset);
}

static const dg__class variable_class = {.noun = "variable",
                                         .settings_size = sizeof(variable_settings),
                                         .properties = variable_properties,
                                         .parse_text = parse_path,
                                         .spell_text = spell_path};

const dg__list dg__variable_list = {
    .info = {"variables", "variables", NULL, DG_LIST_NAMED}, .owner = &dg__driver_class, .items = &variable_class};

const dg__list dg__target_list = {
    .info = {"targets", "targets", NULL, 0}, .owner = &variable_class, .items = &dg__target_class};

static const char *build_source_relations(dg_reads *reads, dg__variable *variable)
{
    const variable_settings *settings = variable->evaluated->settings;
    variable->source = settings->is_on_scene ? dg__evaluated_at(reads->eval, DG__ROOT)
                                             : dg__evaluated_of(reads->eval, settings->source);
    if (variable->source == NULL)
        return "has no source";
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, variable->source));
    if (settings->offset < sizeof(dg__transform))
        dg__reads_check(reads, dg__evaluated_expose(reads->eval, (dg__evaluated *)variable->source));
    dg__reads_property(reads, variable->source, settings->offset, 1);
    return NULL;
}

static const char *build_targets_relations(dg_reads *reads, dg__variable *variable, int32_t type)
{
    uint32_t needed = type == DG__OWN_TRANSFORM_TYPE ? 1 : 2;
    const char *fault = NULL;
    uint32_t count = dg__count_children(reads->eval, variable->evaluated, &dg__target_class);
    if (count != needed)
        return needed == 1 ? "needs exactly one target" : "needs exactly two targets";
    DG__EACH_EVALUATED (target, reads->eval, variable->evaluated, &dg__target_list) {
        variable->targets[--count] = dg__target_build_relations(reads, target, type);
        if (variable->targets[count].evaluated == NULL)
            fault = "has a target whose object or bone is missing";
    }
    return fault;
}

void dg__variable_build_relations(dg_reads *reads, dg__variable *variable)
{
    static const int32_t measured[] = {
        [TRANSFORMS] = DG__OWN_TRANSFORM_TYPE, [LOC_DIFF] = DG__WHOLE_LOCATION, [ROTATION_DIFF] = DG__WHOLE_ROTATION};
    int32_t type = ((const variable_settings *)variable->evaluated->settings)->type;
    variable->fault = type == SINGLE_PROP ? build_source_relations(reads, variable)
                                          : build_targets_relations(reads, variable, measured[type]);
}

/* From 0 to half a turn. */
static double angle_between(const dg_matrix *a, const dg_matrix *b)
{
    dg_quat turn = dg__quat_multiply(dg__quat_conjugate(dg__quat_of_matrix(a)), dg__quat_of_matrix(b));
    return 2 * atan2f(dg__length((dg_vec3){turn.x, turn.y, turn.z}), fabsf(turn.w));
}

static bool measure(const dg_call *call, const dg__variable *variable, double *value)
{
    const variable_settings *settings = variable->evaluated->settings;
    dg_matrix first, second;
    if (settings->type == SINGLE_PROP) {
        if (!dg__call_can_read_floats(call, variable->source, settings->offset, 1))
            return false;
        const bool *flag = (const bool *)((const char *)variable->source->settings + settings->offset);
        *value = settings->is_switch ? (float)*flag : *dg__floats_at(variable->source, settings->offset);
        return true;
    }
    if (!dg__target_matrix(call, &variable->targets[0], &first) ||
        (settings->type != TRANSFORMS && !dg__target_matrix(call, &variable->targets[1], &second)))
        return false;
    if (settings->type == TRANSFORMS)
        *value = dg__target_measure(&variable->targets[0], &first);
    else if (settings->type == LOC_DIFF)
        *value = dg__length(dg__subtract(dg__column(&first, 3), dg__column(&second, 3)));
    else
        *value = angle_between(&first, &second);
    return true;
}

double dg__variable_read(dg_call *call, const dg__variable *variable)
{
    const char *fault = variable->fault, *name = variable->evaluated->entry.name;
    double value = 0;
    if (fault == NULL && !measure(call, variable, &value))
        fault = "is left out to break a cycle";
    if (fault == NULL && isfinite(value))
        return value;
    dg__call_report(call, "its variable '%s' %s, so it reads 0", name != NULL ? name : "",
                    fault != NULL ? fault : "overflows");
    return 0;
}

static dg_status add_variable(dg_scene *scene, dg_item driver, const char *name, dg_item source, const char *path,
                              dg_item *variable)
{
    variable_settings resolved = {0};
    uint32_t item;
    DG__TRY(resolve_source(scene, source, path, &resolved));
    DG__TRY(dg__item_create(scene, driver.index, &dg__variable_list, NULL, name, &item));
    variable_settings *draft = dg__item_draft(scene, item);
    if (draft != NULL)
        *draft = resolved;
    DG__TRY(dg__item_write(scene, item, draft));
    if (variable != NULL)
        *variable = dg__handle_of(scene, item);
    return DG_OK;
}

dg_status dg_driver_add_variable(dg_scene *scene, dg_item driver, const char *name, dg_item source, const char *path,
                                 dg_item *variable)
{
    DG__REQUIRE(scene, name);
    DG__REQUIRE(scene, path);
    DG__TRY(dg__check_item_in(scene, driver, &dg__driver_list));
    DG__TRY(dg__check_item(scene, source));
    DG__RETURN_ATOMICALLY(scene, add_variable(scene, driver, name, source, path, variable));
}
