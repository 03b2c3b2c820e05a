#include "io/gltf/gltf_model.h"

#include <stdio.h>

static void append(char *list, size_t room, const char *before, const char *text, const char *after)
{
    size_t used = strlen(list);
    snprintf(list + used, room - used, "%s%s%s%s", used != 0 ? ", " : "", before, text, after);
}

void add_view(sample *m, const void *bytes, size_t size)
{
    char text[64];
    snprintf(text, sizeof text, "`byteOffset`: %zu, `byteLength`: %zu", m->data_size, size);
    append(m->views, sizeof m->views, "{`buffer`: 0, ", text, "}");
    memcpy(m->data + m->data_size, bytes, size);
    m->data_size += (size + 3) / 4 * 4;
    m->view_count++;
}

void add_accessor(sample *m, const char *members)
{
    append(m->accessors, sizeof m->accessors, "{", members, "}");
}

void add_array(sample *m, const char *type, int component_type, const void *values, size_t size)
{
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    char text[128];
    snprintf(text, sizeof text, "`bufferView`: %u, `type`: `%s`, `componentType`: %d, `count`: %zu", m->view_count,
             type, component_type, size / width / (component_type == 5126 ? sizeof(float) : 1));
    add_view(m, values, size);
    add_accessor(m, text);
}

static void put(sample *m, const void *bytes, size_t size)
{
    memcpy(m->file + m->file_size, bytes, size);
    m->file_size += size;
}

static void put_word(sample *m, size_t word)
{
    put(m, (const uint8_t[]){(uint8_t)word, (uint8_t)(word >> 8), 0, 0}, 4);
}

void pack(sample *m, const char *members)
{
    char text[3 * MODEL_ROOM];
    size_t size =
        (size_t)snprintf(text, sizeof text,
                         "{`asset`: {`version`: `2.0`}, `buffers`: [{%s%s%s`byteLength`: %zu}%s], "
                         "`bufferViews`: [%s], `accessors`: [%s], %s}   ",
                         m->uri != NULL ? "`uri`: `" : "", m->uri != NULL ? m->uri : "", m->uri != NULL ? "`, " : "",
                         m->data_size, m->more_buffers != NULL ? m->more_buffers : "", m->views, m->accessors, members);
    size -= size % 4;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)(text[i] == '`' ? '"' : text[i]);
    m->file_size = 0;
    if (m->uri != NULL) {
        put(m, text, size);
        return;
    }
    put(m, "glTF", 4);
    put_word(m, 2);
    put_word(m, 28 + size + m->data_size);
    put_word(m, size);
    put(m, "JSON", 4);
    put(m, text, size);
    put_word(m, m->data_size);
    put(m, "BIN", 4);
    put(m, m->data, m->data_size);
}

static void note_warning(void *user, const dg_io_error *warning)
{
    sample *m = user;
    append(m->warnings, sizeof m->warnings, "", dg_io_error_text(warning), "");
}

dg_status load_packed(sample *m)
{
    dg_io_error *error;
    if (m->s.scene == NULL)
        m->s = open_stage("`fps`: 1, `frame`: 0", NULL);
    dg_model_destroy(m->model);
    m->options.size = sizeof m->options;
    m->options.warn = note_warning;
    m->options.user = m;
    m->options.model = &m->model;
    dg_status status = dg_scene_load_memory(m->s.scene, m->file, m->file_size, "sample", &m->options, &error);
    snprintf(m->error, sizeof m->error, "%s", dg_io_error_text(error));
    dg_io_error_destroy(error);
    return status;
}

void load_sample(sample *m, const char *members)
{
    pack(m, members);
    dg_status status = load_packed(m);
    cr_assert_eq(status, DG_OK, "%s", m->error);
    step(&m->s);
}

void refuse_sample(sample *m, const char *members, dg_status expected, const char *words)
{
    pack(m, members);
    dg_status status = load_packed(m);
    cr_assert_eq(status, expected, "%s: %s", words, m->error);
    expect_words(m->error, "sample", __FILE__, __LINE__);
    expect_words(m->error, words, __FILE__, __LINE__);
    cr_assert_null(m->model);
    uint64_t nodes = m->s.stats.nodes;
    step(&m->s);
    cr_assert_eq(m->s.stats.nodes, nodes);
    cr_assert_eq(change_count(&m->s), 0);
}

void close_sample(sample *m)
{
    dg_model_destroy(m->model);
    close_stage(&m->s);
}
