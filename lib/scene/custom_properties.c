/* Custom properties: named values that an application, or a model's "extras", attaches to an item. */
#include "scene/objects.h"

#include <float.h>
#include <math.h>

typedef struct custom_settings {
    float value; /* first, since curves, drivers and placeholders know only this */
    int32_t value_type;
    const char *text;
    const float *values;
    float min, max;
    bool is_whole;
} custom_settings;

static const dg_property_info rows[] = {
    DG__PROPERTY(custom_settings, value, DG_FLOAT),
    DG__PROPERTY(custom_settings, value_type, DG_ENUM,
                 .options = DG__OPTIONS("NUMBER", "BOOLEAN", "TEXT", "NUMBERS", "JSON")),
    DG__PROPERTY(custom_settings, text, DG_TEXT),
    DG__PROPERTY(custom_settings, values, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(custom_settings, min, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    DG__PROPERTY(custom_settings, max, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    DG__PROPERTY(custom_settings, is_whole, DG_BOOL),
    {0},
};

static float limit(const void *settings, float value)
{
    const custom_settings *s = settings;
    value = s->is_whole ? truncf(value) : value;
    return value < s->min ? s->min : value > s->max ? s->max : value;
}

/* Only drivers read a custom property, and they watch it, so its owner need not hear of edits. */
static dg_status relate_nothing(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    (void)eval;
    (void)evaluated;
    (void)reasons;
    return DG_OK;
}

const dg__class dg__custom_property_class = {.noun = "custom property",
                                             .ignores_name = true,
                                             .settings_size = sizeof(custom_settings),
                                             .defaults = &(const custom_settings){.min = -FLT_MAX, .max = FLT_MAX},
                                             .properties = rows,
                                             .limit = limit,
                                             .build_relations = relate_nothing};

const dg__list dg__object_properties_list = {.info = {"properties", "", "value", DG_LIST_NAMED},
                                             .owner = &dg__object_class,
                                             .items = &dg__custom_property_class};

/* No type is of the owner's class: a type gets this list by dg__takes_data_properties. It comes after the others. */
const dg__list dg__data_properties_list = {.info = {"properties", "", "value", DG_LIST_NAMED},
                                           .owner = &(const dg__class){.noun = "data"},
                                           .items = &dg__custom_property_class,
                                           .rank = UINT8_MAX};

bool dg__takes_data_properties(const dg__type *type, const dg__list *list)
{
    return list->owner == &dg__scene_class && list->items == type->class_ && list != &dg__objects_list;
}
