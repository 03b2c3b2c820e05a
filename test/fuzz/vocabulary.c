/* The words of the formats. Those of scenes come from the property tables, so a new type needs nothing here. */
#include "fuzz/fuzz.h"

static const char *const other_words[] = {
    /* Scripts and scenes */
    "set", "to", "add", "value", "remove", "move", "frame", "use_negative_frames", "id", "children", "index", "stale",
    /* glTF */
    "glTF", "JSON", "BIN", "sparse", "normalized", "byteStride", "byteOffset", "matrix", "mode", "weights", "skin",
    "mesh", "camera", "SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "STEP", "CUBICSPLINE", "translation", "rotation",
    /* Paths, expressions and the rest */
    "['", "']", "[0]", "node_tree", " if ", " else ", " and ", " or ", "not ", "<=", "==", "!=", "**", "1e308", "pi",
    "True", "min(", "round(", "int(", "pow(", "fmod(", "log(", "atan2(", "lerp(", "clamp(", "smoothstep(", "<frame>"};

static json_t *values_of(json_t *words, const char *key)
{
    if (json_object_get(words, key) == NULL)
        json_object_set_new(words, key, json_array());
    return json_object_get(words, key);
}

static void add_property(json_t *words, const dg_property_info *row)
{
    json_t *values = values_of(words, row->name);
    for (size_t i = 0; row->type == DG_ENUM && row->options[i] != NULL; i++)
        json_array_append_new(values, json_string(row->options[i]));
    for (const dg_property_info *field = row->fields; field != NULL && field->name != NULL; field++)
        add_property(words, field);
}

static void add_type(json_t *words, dg_scene *scene, const dg_list_info *list, const char *type, int depth)
{
    const dg_property_info *row;
    const dg_list_info *inner;
    if (type != NULL)
        json_array_append_new(values_of(words, "type"), json_string(type));
    for (uint32_t i = 0; (row = dg_type_property(scene, list, type, i, NULL)) != NULL; i++)
        add_property(words, row);
    for (uint32_t i = 0; depth > 0 && (inner = dg_type_list(scene, list, type, i)) != NULL; i++) {
        values_of(words, inner->name);
        for (uint32_t k = 0; k == 0 || dg_list_type(scene, inner, k) != NULL; k++)
            add_type(words, scene, inner, dg_list_type(scene, inner, k), depth - 1);
    }
}

json_t *vocabulary(void)
{
    enum { DEEPEST_LIST = 4 };
    static json_t *words;
    if (words == NULL) {
        trial self;
        open_trial(&self, NULL);
        add_type(words = json_object(), self.scene, NULL, NULL, DEEPEST_LIST);
        close_trial(&self);
        for (size_t i = 0; i < LENGTH(other_words); i++)
            values_of(words, other_words[i]);
    }
    return words;
}

void write_dictionary(const char *path)
{
    FILE *file = fopen(path, "w");
    const char *key;
    json_t *values;
    HOLDS(file != NULL, path);
    json_object_foreach (vocabulary(), key, values) {
        fprintf(file, "\"%s\"\n", key);
        for (size_t i = 0; i < json_array_size(values); i++)
            fprintf(file, "\"%s\"\n", json_string_value(json_array_get(values, i)));
    }
    HOLDS(fclose(file) == 0, path);
}
