/* The readers of text and of models. */
#include "fuzz/fuzz.h"

enum { MOST_STEPS = 16 };

static void open_sample_scene(trial *self)
{
    static bytes json;
    if (json.data == NULL)
        json = read_sample("scene.json");
    open_trial(self, &json);
}

static void read_error(void *user, const dg_io_error *error)
{
    (void)user;
    HOLDS(dg_io_error_text(error)[0] != '\0', "an error has no words");
    HOLDS(strchr(dg_io_error_text(error), '\n') == NULL, dg_io_error_text(error));
}

/* Frees the error. */
static bool was_taken(dg_status status, dg_io_error **error)
{
    HOLDS((status == DG_OK) == (*error == NULL), dg_status_string(status));
    if (status != DG_OK)
        read_error(NULL, *error);
    dg_io_error_destroy(*error);
    return status == DG_OK;
}

static void expect_unchanged(trial *self, const bytes *before)
{
    bytes after = save(self);
    HOLDS(strcmp(before->data, after.data) == 0 || self->ran_out, after.data);
    free(after.data);
}

bool fuzz_scene(const char *data, size_t size)
{
    trial self;
    dg_model *model = NULL;
    dg_io_error *error;
    dg_load_options options = {.size = sizeof options, .warn = read_error, .model = &model};
    open_trial(&self, NULL);
    bytes empty = save(&self);
    bool is_taken = was_taken(dg_scene_load_memory(self.scene, data, size, NULL, &options, &error), &error);
    if (is_taken) {
        for (uint32_t i = 0; model != NULL && i < model->clip_count; i++)
            (void)dg_object_play(self.scene, model->root, model->clips[i], DG_PLAY_LOOP, NULL);
        read_frame(&self);
        (void)dg_scene_set_frame(self.scene, dg_scene_frame(self.scene) + 2.5);
        check_round_trip(&self);
    } else {
        expect_unchanged(&self, &empty);
    }
    free(empty.data);
    dg_model_destroy(model);
    close_trial(&self);
    return is_taken;
}

/* A length of 0 in the header stands for the right one, which a change of the input's size would spoil. */
bool fuzz_glb(const char *data, size_t size)
{
    enum { LENGTH_AT = 8, WORD = 4 };
    char *copy = malloc(size + (size == 0));
    HOLDS(copy != NULL, "out of memory");
    memcpy(copy, data, size);
    if (size >= LENGTH_AT + WORD && memcmp(data + LENGTH_AT, "\0\0\0", WORD) == 0)
        for (size_t i = 0; i < WORD; i++)
            copy[LENGTH_AT + i] = (char)(size >> 8 * i);
    bool is_taken = fuzz_scene(copy, size);
    free(copy);
    return is_taken;
}

bool fuzz_script(const char *data, size_t size)
{
    trial self;
    dg_script *script;
    dg_io_error *error;
    bool is_taken = true;
    if (!was_taken(dg_script_load_memory(data, size, NULL, &script, &error), &error))
        return false;
    open_sample_scene(&self);
    for (uint32_t i = 0; i < dg_script_step_count(script) && i < MOST_STEPS; i++) {
        read_frame(&self);
        bytes before = save(&self);
        if (!was_taken(dg_script_apply(script, i, self.scene, &(dg_load_options){.warn = read_error}, &error),
                       &error)) {
            expect_unchanged(&self, &before);
            is_taken = false;
        }
        free(before.data);
    }
    check_round_trip(&self);
    dg_script_destroy(script);
    close_trial(&self);
    return is_taken;
}

static dg_status drop_text(void *user, const char *text, size_t length)
{
    (void)user;
    HOLDS(memchr(text, '\0', length) == NULL, text);
    return DG_OK;
}

/* Gives the path to every sort of call that takes one. Most refuse it. */
static void use_path(dg_scene *scene, const char *path, const dg_place *place)
{
    float floats[16] = {0.5F};
    int32_t ints[LENGTH(floats)] = {1};
    uint32_t count = place->count < LENGTH(floats) ? place->count : LENGTH(floats);
    const char *text;
    dg_item item;
    bool is_default;
    (void)dg_scene_explain(scene, path, drop_text, NULL);
    (void)dg_scene_affects(scene, path, drop_text, NULL);
    (void)dg_item_is_default(scene, SCENE, path, &is_default);
    (void)dg_item_get_text(scene, SCENE, path, &text);
    (void)dg_item_get_reference(scene, SCENE, path, &item);
    (void)dg_item_set_floats(scene, SCENE, path, floats, count);
    (void)dg_item_set_ints(scene, SCENE, path, ints, count);
    (void)dg_item_set_text(scene, SCENE, path, "B");
    (void)dg_item_set_reference(scene, SCENE, path, SCENE);
    (void)dg_item_get_ints(scene, SCENE, path, ints, count);
    (void)dg_item_get_evaluated(scene, SCENE, path, floats, count);
    if (dg_item_drive(scene, SCENE, path, "v + frame", &item) == DG_OK)
        (void)dg_driver_add_variable(scene, item, "v", SCENE, path, NULL);
}

bool fuzz_path(const char *data, size_t size)
{
    /* Most inputs lead nowhere, and those need no scene of their own. */
    static trial unchanged;
    trial self;
    bytes path = {0};
    dg_place place = {.size = sizeof place}, again = place;
    const char *spelled;
    if (unchanged.scene == NULL)
        open_sample_scene(&unchanged);
    append(&path, data, size);
    bool is_taken = dg_item_get_place(unchanged.scene, SCENE, path.data, &place) == DG_OK;
    if (is_taken) {
        HOLDS(dg_item_path(unchanged.scene, place.item, &spelled) == DG_OK, path.data);
        HOLDS(dg_item_get_place(unchanged.scene, SCENE, spelled, &again) == DG_OK, spelled);
        HOLDS(again.item.index == place.item.index, spelled);
        open_sample_scene(&self);
        read_frame(&self);
        use_path(self.scene, path.data, &place);
        check_round_trip(&self);
        close_trial(&self);
    }
    free(path.data);
    return is_taken;
}

bool fuzz_expression(const char *data, size_t size)
{
    trial self;
    bytes text = {0};
    dg_item object, driver;
    append(&text, data, size);
    open_trial(&self, NULL);
    HOLDS(dg_item_add(self.scene, SCENE, "objects", NULL, "A", &object) == DG_OK, "");
    bool is_taken = dg_item_drive(self.scene, object, "location[0]", text.data, &driver) == DG_OK;
    if (is_taken) {
        HOLDS(dg_driver_add_variable(self.scene, driver, "a", object, "scale[0]", NULL) == DG_OK, "");
        HOLDS(dg_driver_add_variable(self.scene, driver, "b", object, "location[1]", NULL) == DG_OK, "");
        read_frame(&self);
        HOLDS(dg_scene_set_frame(self.scene, -2.5) == DG_OK, "");
        check_round_trip(&self);
    }
    close_trial(&self);
    free(text.data);
    return is_taken;
}

static bytes save_budget(const trial *self)
{
    bytes copy = {0};
    const char *text;
    HOLDS(dg_budget_save(self->scene, &text) == DG_OK, "");
    append(&copy, text, strlen(text));
    return copy;
}

bool fuzz_budget(const char *data, size_t size)
{
    trial self;
    dg_verdict verdict;
    open_trial(&self, NULL);
    bool is_taken = dg_budget_load(self.scene, data, size) == DG_OK;
    bytes saved = save_budget(&self);
    HOLDS(is_taken || strcmp(saved.data, "depsgraph-budget 1\nend\n") == 0, saved.data);
    HOLDS(dg_budget_load(self.scene, saved.data, saved.size) == DG_OK, dg_scene_error(self.scene));
    (void)dg_budget_ask(self.scene, "spawn", &verdict);
    read_frame(&self);
    HOLDS(dg_budget_end_frame(self.scene) == DG_OK, "");
    free(saved.data);
    close_trial(&self);
    return is_taken;
}
