/*
 * Checks that the exporter's schema.json has every built-in type's properties and lists, and every node's sockets, as
 * they are today, and that the manual's table of nodes does. With "print" or "table", prints one of those instead.
 */
#include "scene/scene.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void require(bool holds)
{
    if (!holds) {
        (void)fputs("cannot describe the types\n", stderr);
        exit(EXIT_FAILURE);
    }
}

static void put(json_t *object, const char *key, json_t *value)
{
    require(json_object_set_new(object, key, value) == 0);
}

static json_t *member(json_t *object, const char *key)
{
    if (json_object_get(object, key) == NULL)
        put(object, key, json_object());
    return json_object_get(object, key);
}

static json_t *describe_default(const dg_property_info *row, const char *settings)
{
    json_t *values = json_array();
    uint32_t count = row->type == DG_MATRIX ? 12 : DG__MAX(row->width, 1U);
    for (uint32_t i = 0; i < count; i++) {
        char held[sizeof(int32_t)] = {0};
        size_t bytes = row->type == DG_BOOL ? sizeof(bool) : sizeof held;
        if (settings != NULL)
            memcpy(held, settings + row->offset + i * bytes, bytes);
        int32_t whole;
        float real;
        memcpy(&whole, held, sizeof whole);
        memcpy(&real, held, sizeof real);
        require(json_array_append_new(values, row->type == DG_BOOL   ? json_boolean(held[0])
                                              : row->type == DG_ENUM ? json_string(row->options[whole])
                                              : row->type == DG_INT  ? json_integer(whole)
                                                                     : json_real(real)) == 0);
    }
    return values;
}

static json_t *describe_rows(const dg_property_info *rows, const void *defaults);

static json_t *describe_row(const dg_property_info *row, const void *defaults)
{
    static const char *const types[] = {"FLOAT", "INT", "BOOL", "ENUM", "TEXT", "REFERENCE", "MATRIX", "RECORD"};
    static const struct {
        uint32_t bit;
        const char *key;
    } flags[] = {{DG_PROPERTY_ARRAY, "array"},
                 {DG_PROPERTY_ALIAS, "alias"},
                 {DG_PROPERTY_FIXED, "fixed"},
                 {DG_PROPERTY_REQUIRED, "required"},
                 {DG_PROPERTY_SWITCH, "switch"}};
    json_t *json = json_pack("{ss}", "type", types[row->type - DG_FLOAT]);
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (row->flags & flags[i].bit)
            put(json, flags[i].key, json_true());
    if (!(row->flags & DG_PROPERTY_ARRAY) && row->type != DG_TEXT && row->type != DG_REFERENCE)
        put(json, "default", describe_default(row, defaults));
    if (row->min != 0 || row->max != 0)
        put(json, "range", json_pack("[ff]", (double)row->min, (double)row->max));
    if (row->options != NULL) {
        put(json, "options", json_array());
        for (const char *const *option = row->options; *option != NULL; option++)
            require(json_array_append_new(json_object_get(json, "options"), json_string(*option)) == 0);
    }
    if (row->type == DG_RECORD)
        put(json, "fields", describe_rows(row->fields, row->record_defaults));
    return json;
}

static json_t *describe_rows(const dg_property_info *rows, const void *defaults)
{
    json_t *json = json_object();
    for (; rows->name != NULL; rows++)
        if (!(rows->flags & (DG__PROPERTY_HIDDEN | DG_PROPERTY_READ_ONLY)))
            put(json, rows->name, describe_row(rows, defaults));
    return json;
}

static void describe_type(const dg__type *type, json_t *schema)
{
    json_t *json = member(member(schema, type->class_->noun), type->info.name != NULL ? type->info.name : "");
    put(json, "properties", describe_rows(type->properties, type->defaults));
    for (uint32_t i = 0; i < type->list_count; i++)
        if (type->lists[i]->owner != NULL)
            put(member(json, "lists"), type->lists[i]->info.name, json_string(type->lists[i]->items->noun));
}

static void note_sockets(dg_scene *scene, dg_item node, const char *side, json_t *json)
{
    dg_item socket = {0};
    while (dg_item_next(scene, node, side, socket, &socket) == DG_OK && !dg__is_none(socket)) {
        dg_item_info info = {.size = sizeof info};
        require(dg_item_get_info(scene, socket, &info) == DG_OK);
        put(member(member(json, side), info.name), info.type, json_true());
    }
}

/* Tries each choice of the settings from `first` on. From 0, it tries each pair of choices. */
static void try_choices(dg_scene *scene, dg_item node, uint32_t first, json_t *json)
{
    const dg_property_info *row;
    for (uint32_t i = first; (row = dg_item_property(scene, node, i)) != NULL; i++)
        for (uint32_t k = 0; row->type == DG_ENUM && row->options[k] != NULL; k++) {
            require(dg_item_set_text(scene, node, row->name, row->options[k]) == DG_OK);
            note_sockets(scene, node, "inputs", json);
            note_sockets(scene, node, "outputs", json);
            if (first == 0)
                try_choices(scene, node, i + 1, json);
        }
}

/* Notes whether the tree takes this type of node, and the sockets that it can have. */
static void try_node(dg_scene *scene, dg_item tree, const char *sort, const char *type, json_t *json)
{
    dg_item node;
    if (dg_item_add(scene, tree, "nodes", type, NULL, &node) != DG_OK)
        return;
    put(member(json, "trees"), sort, json_true());
    note_sockets(scene, node, "inputs", json);
    note_sockets(scene, node, "outputs", json);
    try_choices(scene, node, 0, json);
}

static void try_nodes(dg_scene *scene, const char *list, const char *tree_type, json_t *nodes)
{
    dg_item tree;
    require(dg_item_add(scene, DG__SCENE, list, tree_type, NULL, &tree) == DG_OK);
    const char *type;
    json_t *json;
    json_object_foreach (nodes, type, json)
        try_node(scene, tree, tree_type != NULL ? tree_type : "material", type, json);
}

/* A line for each property, so that a change reads well. */
static void print(FILE *stream, json_t *json, int depth, bool is_expanded)
{
    if (!is_expanded || json_object_size(json) == 0) {
        require(json_dumpf(json, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)) == 0);
        return;
    }
    const char *key, *separator = "{";
    json_t *value;
    json_object_foreach (json, key, value) {
        require(fprintf(stream, "%s\n%*s\"%s\": ", separator, depth + 1, "", key) > 0);
        print(stream, value, depth + 1, depth < 2 || (depth == 2 && strcmp(key, "properties") == 0));
        separator = ",";
    }
    require(fputs(depth == 0 ? "}\n" : "}", stream) >= 0);
}

static void print_keys(FILE *stream, json_t *json, const char *quote)
{
    const char *key, *separator = " ";
    json_t *value;
    json_object_foreach (json, key, value) {
        require(fprintf(stream, "%s%s%s%s", separator, quote, key, quote) > 0);
        separator = ", ";
    }
    require(fputs(" |", stream) >= 0);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The manual's page. */
static void print_node_table(FILE *stream, json_t *schema)
{
    json_t *nodes = member(schema, "node"), *node;
    const char **names = calloc(json_object_size(nodes), sizeof *names), *name;
    size_t count = 0;
    require(names != NULL);
    json_object_foreach (nodes, name, node)
        if (strcmp(name, "UNREGISTERED") != 0)
            names[count++] = name;
    qsort((void *)names, count, sizeof *names, by_name);
    require(
        fprintf(
            stream,
            "# The types of node\n\n`make blender-schema` writes this page from the library's registry of %zu types. A "
            "type can be in geometry\ngroups (G), shader groups (S) or materials (M). It has some of the sockets "
            "listed, as its settings decide, and one for\neach of its [items](nodes.md#items). They mean what "
            "they do in Blender 5.2, with [these differences](nodes.md#beside-blender).\n\n"
            "| Type | In | Settings and items | Inputs | Outputs |\n|---|---|---|---|---|\n",
            count) > 0);
    for (size_t i = 0; i < count; i++) {
        json_t *trees = member(node = member(nodes, names[i]), "trees"), *settings = member(node, "properties");
        require(json_object_update(settings, member(node, "lists")) == 0);
        for (const char *const *list = DG__OPTIONS("inputs", "outputs", "unregistered"); *list != NULL; list++)
            (void)json_object_del(settings, *list);
        require(fprintf(stream, "| `%s` | %s%s%s |", names[i], json_object_get(trees, "GeometryNodeTree") ? "G" : "",
                        json_object_get(trees, "ShaderNodeTree") ? "S" : "",
                        json_object_get(trees, "material") ? "M" : "") > 0);
        print_keys(stream, settings, "`");
        print_keys(stream, member(node, "inputs"), "");
        print_keys(stream, member(node, "outputs"), "");
        require(fputc('\n', stream) != EOF);
    }
    free((void *)names);
}

static void print_schema(FILE *stream, bool as_table)
{
    dg_scene *scene;
    json_t *schema = json_object();
    require(dg_scene_create(NULL, &scene) == DG_OK);
    for (uint32_t i = 0; i < scene->type_count; i++)
        describe_type(scene->types[i], schema);
    try_nodes(scene, "materials", NULL, member(schema, "node"));
    try_nodes(scene, "node_groups", "ShaderNodeTree", member(schema, "node"));
    try_nodes(scene, "node_groups", "GeometryNodeTree", member(schema, "node"));
    if (as_table)
        print_node_table(stream, schema);
    else
        print(stream, schema, 0, true);
    require(fflush(stream) == 0);
    json_decref(schema);
    dg_scene_destroy(scene);
}

static bool is_up_to_date(const char *path, bool as_table)
{
    FILE *kept = fopen(path, "rb"), *fresh = tmpfile();
    require(kept != NULL && fresh != NULL);
    print_schema(fresh, as_table);
    require(fseek(fresh, 0, SEEK_SET) == 0);
    int byte;
    bool is_same;
    do
        is_same = (byte = getc(fresh)) == getc(kept);
    while (is_same && byte != EOF);
    require(fclose(kept) == 0 && fclose(fresh) == 0);
    return is_same;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        print_schema(stdout, strcmp(argv[1], "table") == 0);
        return EXIT_SUCCESS;
    }
    const char *folder = getenv("srcdir");
    require(folder == NULL || chdir(folder) == 0);
    if (is_up_to_date("lib/blender/io_scene_depsgraph/schema.json", false) &&
        is_up_to_date("doc/types/node-table.md", true))
        return EXIT_SUCCESS;
    (void)fputs("The types have changed since schema.json and node-table.md were written: run make blender-schema.\n",
                stderr);
    return EXIT_FAILURE;
}
