/* Nodes on strings, which are UTF-8 and never fields. A string may have as many bytes as a mesh may have vertices. */
#include "types/nodes/function/function.h"

#include <stdio.h>

/* Makes the first output a string of that length, and gives its bytes to fill. They stay NULL if there are none. */
static dg_status new_string(dg_call *call, void *const *outputs, uint64_t length, char **text)
{
    *text = NULL;
    if (length > dg__modifier_context(call)->limit)
        dg__call_report(call, "its string would be past the limit of %u bytes, so it is empty",
                        dg__modifier_context(call)->limit);
    if (length == 0 || length > dg__modifier_context(call)->limit)
        return DG_OK;
    if ((DG__OUTPUT(char *, 0) = *text = dg__buffer_new(call->eval->heap, (size_t)length + 1)) == NULL)
        return DG_ENOMEM;
    (*text)[length] = '\0';
    return DG_OK;
}

static char *append(char *to, const char *text)
{
    while (*text != '\0')
        *to++ = *text++;
    return to;
}

/* As in a join of geometry, the last link comes first. */
DG__TREE_KERNEL(join)
{
    const char *delimiter = dg__text_in(inputs[0]);
    uint64_t length = 0, between = strlen(delimiter);
    char *to;
    for (uint32_t i = 1; i < dg__input_count(call); i++)
        length += strlen(dg__text_in(inputs[i])) + (i > 1 ? between : 0);
    DG__TRY(new_string(call, outputs, length, &to));
    for (uint32_t i = 1; to != NULL && i < dg__input_count(call); i++)
        to = append(append(to, i > 1 ? delimiter : ""), dg__text_in(inputs[i]));
    return DG_OK;
}

DG__TREE_KERNEL(count_characters)
{
    for (const char *at = dg__text_in(inputs[0]); *at != '\0'; at++)
        DG__OUTPUT(int32_t, 0) += ((unsigned char)*at & 0xC0) != 0x80;
    return DG_OK;
}

DG__TREE_KERNEL(float_to_string)
{
    /* A float has at most 39 digits before its point and 149 after it. Any further decimals are zeros. */
    enum { MOST_DECIMALS = 149 };
    char digits[256], *to;
    int32_t decimals = DG__MAX(DG__INPUT(int32_t, 1), 0), printed = DG__MIN(decimals, MOST_DECIMALS);
    size_t length = (size_t)snprintf(digits, sizeof digits, "%.*f", printed, (double)DG__INPUT(float, 0));
    /* The point between the whole part and the decimals is that of the locale, so it is left behind. */
    size_t whole = strspn(digits, "-0123456789");
    DG__TRY(new_string(call, outputs, (uint64_t)whole + (decimals > 0) + (uint64_t)decimals, &to));
    if (to != NULL)
        memcpy(to, digits, whole);
    if (to != NULL && decimals > 0) {
        to[whole] = '.';
        memset(append(to + whole + 1, digits + length - printed), '0', (size_t)(decimals - printed));
    }
    return DG_OK;
}

DG__TREE_KERNEL(integer_to_string)
{
    int64_t value = DG__INPUT(int32_t, 0), base = DG__INPUT(int32_t, 1), width = 1;
    bool is_negative = value < 0;
    char *to;
    if (base < 2 || base > 36)
        return DG_OK;
    value = is_negative ? -value : value;
    for (int64_t rest = value / base; rest != 0; rest /= base)
        width++;
    width = DG__MAX(width + is_negative, DG__INPUT(int32_t, 2));
    DG__TRY(new_string(call, outputs, (uint64_t)width, &to));
    for (; to != NULL && width-- > 0; value /= base)
        to[width] = "0123456789abcdefghijklmnopqrstuvwxyz-"[is_negative && width == 0 ? 36 : value % base];
    return DG_OK;
}

static const dg_property_info number_properties[] = {
    {.name = "data_type", .type = DG_ENUM, .options = DG__OPTIONS("FLOAT", "INT")}, {0}};

static const dg__node_spec number_variants[] = {
    {.sockets = DG__SOCKETS(DG__IN("Value", FLOAT), DG__IN("Decimals", INT), DG__OUT("String", STRING)),
     .kernel = float_to_string},
    {.sockets = DG__SOCKETS(DG__IN("Value", INT), DG__IN("Base", INT, .value = {10}), DG__IN("Padding", INT),
                            DG__OUT("String", STRING)),
     .kernel = integer_to_string},
};

const dg__node_spec dg__string_nodes[] = {
    {.info.name = "GeometryNodeStringJoin",
     .sockets = DG__SOCKETS(DG__IN("Delimiter", STRING), DG__IN("Strings", STRING, .flags = DG__SOCKET_MANY),
                            DG__OUT("String", STRING)),
     .kernel = join,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "FunctionNodeStringLength",
     .sockets = DG__SOCKETS(DG__IN("String", STRING), DG__OUT("Length", INT)),
     .kernel = count_characters,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "FunctionNodeValueToString", DG__NODE_SETTINGS(int32_t, number_properties, 0)},
     .variants = number_variants,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
