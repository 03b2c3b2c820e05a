#include "io/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct dg_io_error {
    dg_io_error_info info;
    const char *text; /* this and the strings of `info` follow the struct, in the same allocation */
};

/* Stands in when the real error cannot be allocated. */
static const dg_io_error no_memory = {
    .info = {.status = DG_ENOMEM, .file = "", .place = "", .cause = "out of memory"},
    .text = "out of memory",
};

/* Closes a stream of open_memstream, and gives its text or NULL. */
static char *finish(FILE *stream, char **text)
{
    bool failed = ferror(stream) != 0;
    if (fclose(stream) == 0 && !failed)
        return *text;
    free(*text);
    return NULL;
}

static void print_name(FILE *stream, const char *name)
{
    char quote = strchr(name, '\'') != NULL && strchr(name, '"') == NULL ? '"' : '\'';
    fprintf(stream, "[%c", quote);
    for (; *name != '\0'; name++)
        fprintf(stream, *name == quote || *name == '\\' ? "\\%c" : "%c", *name);
    fprintf(stream, "%c]", quote);
}

static void print_place(FILE *stream, const dg__io_at *at)
{
    if (at == NULL)
        return;
    print_place(stream, at->outer);
    if (at->key != NULL)
        fprintf(stream, "%s%s", at->outer != NULL && at->key[0] != '\0' ? "." : "", at->key);
    else if (at->name != NULL)
        print_name(stream, at->name);
    else
        fprintf(stream, "[%zu]", at->index);
}

static char *spell_place(const dg__io_at *at)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream == NULL)
        return NULL;
    print_place(stream, at);
    return finish(stream, &text);
}

DG__PRINTF(1, 0) static char *format_list(const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length >= 0 ? malloc((size_t)length + 1) : NULL;
    if (text != NULL)
        vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    return text;
}

char *dg__io_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

/* Names come from the file, and must neither break the line nor steer a terminal. */
static void print_visibly(FILE *stream, const char *text)
{
    fputs(": ", stream);
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++)
        fprintf(stream, *c < ' ' || *c == 0x7F ? "\\u%04x" : "%c", *c);
}

static const char *string_after(const char *string)
{
    return string + strlen(string) + 1;
}

/* Gives NULL for want of memory, which a NULL `place` or `cause` also means. */
static dg_io_error *make_error(const dg__io *io, dg_status status, const char *place, const char *cause)
{
    char *bytes = NULL;
    size_t size;
    FILE *stream = place != NULL && cause != NULL ? open_memstream(&bytes, &size) : NULL;
    if (stream == NULL)
        return NULL;
    /* Padding that leaves room for the struct, the three strings of `info`, and then the whole text. */
    fprintf(stream, "%*s%s%c%s%c%s%c", (int)sizeof(dg_io_error), "", io->file, '\0', place, '\0', cause, '\0');
    fputs(io->file, stream);
    if (io->line > 0)
        fprintf(stream, ":%u:%u", io->line, io->column);
    if (io->step > 0)
        fprintf(stream, ": step %u", io->step);
    if (io->edit > 0)
        fprintf(stream, ", edit %u", io->edit);
    if (place[0] != '\0')
        print_visibly(stream, place);
    print_visibly(stream, cause);
    dg_io_error *error = (dg_io_error *)finish(stream, &bytes);
    if (error == NULL)
        return NULL;
    error->info = (dg_io_error_info){.status = status,
                                     .file = bytes + sizeof *error,
                                     .line = io->line,
                                     .column = io->column,
                                     .step = io->step,
                                     .edit = io->edit};
    error->info.place = string_after(error->info.file);
    error->info.cause = string_after(error->info.place);
    error->text = string_after(error->info.cause);
    return error;
}

DG__PRINTF(4, 0)
static dg_io_error *format_error(const dg__io *io, dg_status status, const dg__io_at *at, const char *format,
                                 va_list arguments)
{
    char *place = spell_place(at), *cause = format_list(format, arguments);
    dg_io_error *error = make_error(io, status, place, cause);
    free(place);
    free(cause);
    return error;
}

static void hand_over(dg__io *io, dg_io_error *error)
{
    dg_io_error_destroy(*io->error);
    *io->error = error != NULL ? error : (dg_io_error *)&no_memory;
}

dg__io dg__io_start(dg_scene *scene, const char *file, dg_io_error **error)
{
    if (error != NULL)
        *error = NULL;
    return (dg__io){.scene = scene, .file = file != NULL ? file : "(memory)", .error = error};
}

void dg__io_set_error(dg__io *io, dg_status status, const dg__io_at *at, const char *format, ...)
{
    if (io->error == NULL)
        return;
    va_list arguments;
    va_start(arguments, format);
    hand_over(io, format_error(io, status, at, format, arguments));
    va_end(arguments);
}

/*
 * The scene's errors read "path: cause". Gives the length of that path if it is a prefix of `place`, or `place` is a
 * prefix of it, and otherwise 0.
 */
static size_t shared_path_length(const char *text, const char *place)
{
    size_t same = 0;
    while (place[same] != '\0' && place[same] == text[same])
        same++;
    const char *end = strstr(text + same, ": ");
    if (same == 0 || end == NULL)
        return 0;
    bool on_the_way = end == text + same && strchr(".[", place[same]) != NULL;
    bool past = place[same] == '\0' && (text[same] == '.' || text[same] == '[');
    return on_the_way || past ? (size_t)(end - text) : 0;
}

void dg__io_set_scene_error(dg__io *io, dg_status status, const dg__io_at *at)
{
    if (io->error == NULL)
        return;
    const char *text = dg_scene_error(io->scene);
    char *place = spell_place(at);
    size_t length = place != NULL ? shared_path_length(text, place) : 0;
    if (length > 0 && length > strlen(place)) {
        free(place);
        place = strndup(text, length);
    }
    hand_over(io, make_error(io, status, place, length > 0 ? text + length + strlen(": ") : text));
    free(place);
}

dg_status dg__io_warn(dg__io *io, dg_status status, const dg__io_at *at, const char *format, ...)
{
    if (io->options.warn == NULL)
        return DG_OK;
    va_list arguments;
    va_start(arguments, format);
    dg_io_error *warning = format_error(io, status, at, format, arguments);
    va_end(arguments);
    if (warning == NULL)
        return DG__IO_NO_MEMORY(io);
    io->options.warn(io->options.user, warning);
    dg_io_error_destroy(warning);
    return DG_OK;
}

const char *dg_io_error_text(const dg_io_error *error)
{
    return error != NULL ? error->text : "";
}

dg_status dg_io_error_get_info(const dg_io_error *error, dg_io_error_info *info)
{
    if (error == NULL)
        return DG_EINVAL;
    return dg__write_sized(info, &error->info, sizeof error->info, DG__FIRST_SIZE(dg_io_error_info, edit));
}

void dg_io_error_destroy(dg_io_error *error)
{
    if (error != &no_memory)
        free(error);
}
