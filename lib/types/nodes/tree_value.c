/* The references that values and fields hold. */
#include "base/table.h"
#include "types/nodes/value.h"

int32_t dg__menu_key(const char *name)
{
    return name != NULL ? (int32_t)dg__hash_string(name, 0) : 0;
}

static bool holds_buffer(uint32_t type)
{
    return type == DG_SOCKET_STRING || type == DG__SOCKET_BUNDLE || type == DG__SETTINGS_VALUE;
}

bool dg__value_assign(dg__value *holder, const dg__value *value)
{
    if (value->type == DG_SOCKET_GEOMETRY)
        return dg__shape_assign(&holder->as.shape, value->as.shape);
    if (holds_buffer(value->type)) {
        if (value->type == DG_SOCKET_STRING ? dg__buffer_equal(holder->as.text, value->as.text)
                                            : holder->as.buffer == value->as.buffer)
            return false;
        dg__buffer_assign(&holder->as.buffer, value->as.buffer);
        return true;
    }
    uint32_t *words = (uint32_t *)&holder->as, differences = holder->output != value->output;
    for (uint32_t i = 0, width = dg__socket_width(value->type), word; i < width; i++) {
        memcpy(&word, &value->as.numbers[i], sizeof word);
        differences |= !dg__same_bits(&words[i], &word, sizeof word);
        memcpy(&words[i], &word, sizeof word);
    }
    holder->output = value->output;
    if (holder->field == value->field)
        return differences != 0;
    dg__buffer_assign(&holder->field, value->field);
    return true;
}

void dg__value_clear(dg__value *value)
{
    if (value->type == DG_SOCKET_GEOMETRY)
        dg__shape_clear(&value->as.shape);
    else if (holds_buffer(value->type))
        dg__buffer_assign(&value->as.buffer, NULL);
    dg__buffer_assign(&value->field, NULL);
}

static void finish_bundle(void *data)
{
    dg__bundle *bundle = data;
    for (uint32_t i = 0; i < bundle->count; i++) {
        dg__buffer_release(bundle->items[i].name);
        dg__value_clear(&bundle->items[i].value);
    }
}

dg__bundle *dg__bundle_new(dg__heap *heap, size_t capacity)
{
    return dg__buffer_new_record(heap, sizeof(dg__bundle) + capacity * sizeof(struct dg__bundle_item), finish_bundle);
}

/* A chain of fields can be as long as a tree, so those that die with this one are listed and not recursed into. */
static void finish_field(void *data)
{
    dg__field *first = data;
    first->next = NULL;
    for (dg__field *field = first, *rest; field != NULL; field = rest) {
        rest = field->next;
        for (dg__value *input = field->inputs; input < field->inputs + field->data.input_count; input++) {
            if (input->field != NULL && !dg__buffer_is_shared(input->field)) {
                input->field->next = rest;
                rest = input->field;
                input->field = NULL;
            }
            dg__value_clear(input);
        }
        if (field != first)
            dg__buffer_release(field);
    }
    for (uint32_t i = 0; i < first->data.output_count; i++) {
        dg__buffer_release(dg__field_outputs(first)[i].mesh);
        dg__buffer_release(dg__field_outputs(first)[i].values);
    }
    dg__buffer_release(first->data.cache);
}

dg__field *dg__field_new(dg__heap *heap, const dg__node_spec *spec, const dg__function_data *data)
{
    dg__field *field = dg__buffer_new_record(
        heap, sizeof *field + data->input_count * sizeof(dg__value) + data->output_count * sizeof(dg__field_output),
        finish_field);
    if (field != NULL) {
        field->spec = spec;
        field->data = *data;
        dg__buffer_retain(data->cache);
    }
    return field;
}
