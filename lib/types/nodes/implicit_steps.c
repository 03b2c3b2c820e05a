/* The steps that no node stands for, which the compiler adds. */
#include "types/nodes/compiler.h"

DG__TREE_FUNCTION(convert)
{
    const dg__function_data *data = user;
    dg__convert_values(dg__array_type(data->input_type), dg__array_type(data->output_type), count, inputs[0],
                       outputs[0]);
}

const dg__node_spec dg__conversion_step = {.function = convert};

DG__TREE_KERNEL(keep_single)
{
    if (DG__VALUE(0)->field != NULL)
        dg__call_report(call, "a field is linked to an input that takes one value, and is left out");
    (void)dg__value_assign(outputs[0], DG__VALUE(DG__VALUE(0)->field != NULL));
    return DG_OK;
}

const dg__node_spec dg__single_step = {.kernel = keep_single};

/* From 1; or 0 for an unknown choice. */
static uint32_t place_of(const int32_t *keys, int32_t key)
{
    uint32_t place = DG__BUFFER_COUNT(keys) - 1;
    while (place != 0 && keys[place] != key)
        place--;
    return place;
}

DG__TREE_KERNEL(check_choice)
{
    const dg__node_run *run = dg__node_run_of(call);
    uint32_t item = dg__step_input(run->program, run->step, 0)->item;
    const dg__evaluated *socket = item != 0 ? dg__evaluated_at(call->eval, item) : NULL;
    if (DG__VALUE(0)->field != NULL || DG__INPUT(int32_t, 0) == dg__menu_key(NULL) ||
        place_of(settings, DG__INPUT(int32_t, 0)) != 0)
        return DG_OK;
    if (socket != NULL)
        dg__call_report(call, "its menu has no choice '%s'",
                        (const char *)dg__buffer_at(socket->settings, socket->entry.type->own_offset));
    else
        dg__call_report(call, "its menu lacks the choice that is linked to it");
    return DG_OK;
}

DG__TREE_FUNCTION(look_up_choice)
{
    const int32_t *keys = settings, *given = inputs[0];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = place_of(keys, given[i]);
        ((int32_t *)outputs[0])[i] = place != 0 ? (int32_t)place - 1 : keys[0];
    }
}

const dg__node_spec dg__menu_step = {.function = look_up_choice, .kernel = check_choice};

const dg__node_spec dg__named_step = {.source = dg__read_named};

DG__TREE_KERNEL(store_outputs)
{
    for (uint32_t i = 1; i < dg__input_count(call); i += 2)
        for (uint32_t k = 0; DG__INPUT(char *, i) != NULL && k < DG__SHAPE_COMPONENTS; k++) {
            dg__domain domain;
            DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, 0).components[k], ((const uint32_t *)settings)[i / 2],
                                  &domain));
            DG__TRY(dg__store_field(call, outputs[0], domain, DG__INPUT(char *, i), NULL, DG__VALUE(i + 1)));
        }
    return DG_OK;
}

const dg__node_spec dg__storing_step = {.kernel = store_outputs};

#define READER(name, type)                                                                                             \
    {                                                                                                                  \
        .sockets = DG__SOCKETS(DG__OUT(name, type)), .source = dg__read_built_in, .attribute = (name)                  \
    }

static const dg__node_spec readers[] = {READER("instance_transform", MATRIX), READER("handle_left", VECTOR),
                                        READER("handle_right", VECTOR)};

const dg__node_spec *dg__implicit_step(uint32_t implicit)
{
    static const dg__node_spec *const steps[] = {[DG__IMPLICIT_INDEX] = &dg__index_node,
                                                 [DG__IMPLICIT_ID] = &dg__id_node,
                                                 [DG__IMPLICIT_NORMAL] = &dg__normal_node,
                                                 [DG__IMPLICIT_POSITION] = &dg__position_node};
    return implicit < DG__IMPLICIT_TRANSFORM ? steps[implicit] : &readers[implicit - DG__IMPLICIT_TRANSFORM];
}
