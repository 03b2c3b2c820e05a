/* The first inputs: the samples, and a scene, a script and a recording for each registered type. */
#include "fuzz/fuzz.h"

#include <sys/stat.h>

static const char *top;

/* A seed that the reader refuses would leave the fuzzer at its door. Frees the bytes. */
static void keep(const char *target, bool (*run)(const char *, size_t), const char *name, bytes seed)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", top, target);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%s/%s", top, target, name);
    FILE *file = fopen(path, "wb");
    HOLDS(file != NULL && fwrite(seed.data, 1, seed.size, file) == seed.size && fclose(file) == 0, path);
    HOLDS(run == NULL || run(seed.data, seed.size), path);
    free(seed.data);
}

static bytes text_of(const json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(9));
    HOLDS(text != NULL, "out of memory");
    return (bytes){text, strlen(text)};
}

static json_t *parse(bytes text)
{
    json_t *json = json_loadb(text.data, text.size, 0, NULL);
    HOLDS(json != NULL, text.data);
    free(text.data);
    return json;
}

static dg_item item_at(dg_scene *scene, const char *path)
{
    dg_place place = {.size = sizeof place};
    HOLDS(dg_item_get_place(scene, SCENE, path, &place) == DG_OK, path);
    return place.item;
}

/* Moves settings off their defaults, so that the saved file spells them. What is refused stays. */
static void unsettle(dg_scene *scene, dg_item item)
{
    const dg_property_info *row;
    for (uint32_t i = 0; (row = dg_item_property(scene, item, i)) != NULL; i++) {
        float floats[4] = {0.75F, 0.25F, 0.5F, 1};
        int32_t number = 0;
        if (row->type == DG_FLOAT && row->width <= LENGTH(floats))
            (void)dg_item_set_floats(scene, item, row->name, floats, row->width != 0 ? row->width : 1);
        if (row->type == DG_INT && dg_item_get_ints(scene, item, row->name, &number, 1) == DG_OK)
            (void)dg_item_set_int(scene, item, row->name, number + 1);
        if (row->type == DG_BOOL && strcmp(row->name, "mute") != 0)
            (void)dg_item_set_int(scene, item, row->name, true);
        if (row->type == DG_ENUM && row->options[1] != NULL)
            (void)dg_item_set_text(scene, item, row->name, row->options[1]);
        if (row->type == DG_TEXT)
            (void)dg_item_set_text(scene, item, row->name, "B");
        if (row->type == DG_REFERENCE &&
            dg_item_set_reference(scene, item, row->name, item_at(scene, "objects['B']")) != DG_OK)
            (void)dg_item_set_reference(scene, item, row->name, item_at(scene, "collections['A']"));
    }
}

/* Links the node's first output to the first input of the tree's result that takes it, and feeds it geometry. */
static void link_node(dg_scene *scene, dg_item node)
{
    dg_item from = item_at(scene, "node_groups['A'].nodes['In']"), to = item_at(scene, "node_groups['A'].nodes['Set']");
    dg_item_info socket = {.size = sizeof socket};
    dg_item first;
    if (dg_item_next(scene, node, "inputs", SCENE, &first) == DG_OK && first.index != 0 &&
        dg_item_get_info(scene, first, &socket) == DG_OK)
        (void)dg_tree_link(scene, from, "A", node, socket.name);
    if (dg_item_next(scene, node, "outputs", SCENE, &first) == DG_OK && first.index != 0 &&
        dg_item_get_info(scene, first, &socket) == DG_OK &&
        dg_tree_link(scene, node, socket.name, to, "Geometry") != DG_OK)
        (void)dg_tree_link(scene, node, socket.name, to, "Offset");
}

static void finish_recording(trial *self, const char *name)
{
    HOLDS(dg_recording_stop(self->scene) == DG_OK, name);
    bytes file = read_file(memory_file());
    keep("recording", fuzz_recording, name, unwrap_recording(&file));
    keep("recording", fuzz_recording, "whole", file);
}

static void seed_type(const bytes *base, const char *owner, const char *list, const char *type)
{
    trial self;
    dg_item item;
    char name[128];
    snprintf(name, sizeof name, "%s-%s", list, type);
    open_trial(&self, base);
    if (dg_item_add(self.scene, item_at(self.scene, owner), list, type, "New", &item) == DG_OK) {
        HOLDS(dg_recording_start(self.scene, memory_file(), NULL) == DG_OK, name);
        read_frame(&self);
        unsettle(self.scene, item);
        if (strcmp(list, "nodes") == 0)
            link_node(self.scene, item);
        read_frame(&self);
        finish_recording(&self, name);
        json_t *scene = parse(save(&self));
        keep("scene", fuzz_scene, name, text_of(scene));
        json_t *items = json_object_get(json_array_get(json_object_get(scene, "objects"), 0), list);
        json_t *script = json_pack("[[{s s++ sO}]]", "add", owner, ".", list, "value",
                                   json_array_get(items, json_array_size(items) - 1));
        if (script != NULL)
            keep("script", NULL, name, text_of(script));
        json_decref(script);
        json_decref(scene);
    }
    close_trial(&self);
}

static void seed_types(const char *owner, const char *list)
{
    trial self;
    bytes base = read_sample("small.json");
    const dg_list_info *info;
    open_trial(&self, &base);
    for (uint32_t i = 0; (info = dg_item_list(self.scene, item_at(self.scene, owner), i)) != NULL; i++)
        for (uint32_t k = 0; strcmp(info->name, list) == 0 && dg_list_type(self.scene, info, k) != NULL; k++)
            seed_type(&base, owner, list, dg_list_type(self.scene, info, k));
    close_trial(&self);
    free(base.data);
}

/* A seed for each line of a sample. */
static void seed_lines(const char *target, bool (*run)(const char *, size_t), const char *sample)
{
    bytes all = read_sample(sample);
    for (size_t at = 0, length; at < all.size; at += length + 1) {
        char name[32];
        bytes line = {0};
        append(&line, all.data + at, length = strcspn(all.data + at, "\n"));
        snprintf(name, sizeof name, "line-%zu", at);
        keep(target, run, name, line);
    }
    free(all.data);
}

static void seed_play(void)
{
    trial self;
    dg_script *script;
    bytes scene = read_sample("scene.json"), steps = read_sample("script.json");
    open_trial(&self, &scene);
    HOLDS(dg_script_load_memory(steps.data, steps.size, NULL, &script, NULL) == DG_OK, "");
    HOLDS(dg_recording_start(self.scene, memory_file(), NULL) == DG_OK, "");
    read_frame(&self);
    for (uint32_t i = 0; i < dg_script_step_count(script); i++) {
        dg_io_error *error;
        HOLDS(dg_script_apply(script, i, self.scene, NULL, &error) == DG_OK, dg_io_error_text(error));
        read_frame(&self);
    }
    finish_recording(&self, "play");
    dg_script_destroy(script);
    close_trial(&self);
    keep("scene", fuzz_scene, "sample", scene);
    keep("script", fuzz_script, "sample", steps);
}

static void append_chunk(bytes *file, const char *type, const void *data, size_t size)
{
    append(file, (const uint8_t[]){(uint8_t)size, (uint8_t)(size >> 8), 0, 0}, 4);
    append(file, type, 4);
    append(file, data, size);
}

/* The sample's buffer is all %-escapes. */
static void seed_model(const char *name)
{
    json_t *model = parse(read_sample(name)), *buffer = json_array_get(json_object_get(model, "buffers"), 0);
    bytes binary = {0}, file = {0};
    keep("gltf", fuzz_scene, name, text_of(model));
    for (const char *at = json_string_value(json_object_get(buffer, "uri")); (at = strchr(at, '%')) != NULL; at++)
        append(&binary, &(char){(char)strtol(at + 1, NULL, 16)}, 1);
    json_object_del(buffer, "uri");
    bytes text = text_of(model);
    append(&file, "glTF\2\0\0\0\0\0\0\0", 12);
    append_chunk(&file, "JSON", text.data, text.size);
    append_chunk(&file, "BIN", binary.data, binary.size);
    keep("glb", fuzz_glb, name, file);
    free(text.data);
    free(binary.data);
    json_decref(model);
}

void write_seeds(const char *folder)
{
    char path[4096];
    top = folder;
    snprintf(path, sizeof path, "%s/dictionary", folder);
    write_dictionary(path);
    seed_play();
    seed_model("model.gltf");
#ifdef DG_HAVE_MESHOPT
    seed_model("meshopt.gltf");
#endif
#ifdef DG_HAVE_DRACO
    seed_model("draco.gltf");
#endif
    seed_types("objects['A']", "constraints");
    seed_types("objects['A']", "modifiers");
    seed_types("node_groups['A']", "nodes");
    seed_lines("path", fuzz_path, "paths.txt");
    seed_lines("expression", fuzz_expression, "expressions.txt");
    keep("budget", fuzz_budget, "sample", read_sample("budget.txt"));
}
