/* Buffers, from a GLB's chunk, a data URI or a file in the model's folder; and views of them. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for realpath */
#define _XOPEN_SOURCE 700

#include "base/base64.h"
#include "io/file.h"
#include "io/gltf/gltf_compression.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static int hex_digit(char c)
{
    int lower = c | 0x20;
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* `bytes` has room for `text`. A % that starts no escape stands for itself. Gives the length. */
static size_t unescape(const char *text, char *bytes)
{
    size_t length = 0;
    for (; *text != '\0'; length++) {
        bool is_escape = text[0] == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        bytes[length] = (char)(is_escape ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : text[0]);
        text += is_escape ? 3 : 1;
    }
    bytes[length] = '\0';
    return length;
}

bool dg__gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

dg_status dg__gltf_read_data_uri(dg__gltf *gltf, const dg__gltf_value *uri, char **bytes, size_t *size)
{
    static const char marker[] = ";base64";
    const char *text = dg__json_text(uri->json), *comma = strchr(text, ',');
    if (comma == NULL)
        return DG__GLTF_FAIL(gltf, DG_ESYNTAX, uri, "a data URI needs a comma before its data");
    if ((*bytes = malloc(strlen(comma))) == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    *size = unescape(comma + 1, *bytes);
    bool is_base64 =
        (size_t)(comma - text) >= strlen(marker) && strncasecmp(comma - strlen(marker), marker, strlen(marker)) == 0;
    if (is_base64 && !dg__base64_decode(*bytes, *size, *bytes, size))
        return DG__GLTF_FAIL(gltf, DG_ESYNTAX, uri, "the data is not base64");
    return DG_OK;
}

/* Judges by the text of the path; links are checked later. */
static bool leaves_folder(const char *name)
{
    size_t depth = 0;
    if (name[0] == '/')
        return true;
    while (*name != '\0') {
        size_t length = strcspn(name, "/");
        bool is_dots = strspn(name, ".") == length;
        if (is_dots && length == 2 && depth-- == 0)
            return true;
        depth += !is_dots || length > 2;
        name += length + (name[length] == '/');
    }
    return false;
}

static bool is_inside(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0' || strcmp(folder, "/") == 0);
}

static dg_status refuse_outside(dg__gltf *gltf, const dg__gltf_value *uri)
{
    return DG__GLTF_FAIL(
        gltf, DG_EIO, uri,
        "%s is outside the model's folder; move it there, or load with DG_LOAD_ANY_FOLDER (--any-folder)",
        dg__json_text(uri->json));
}

/* Gives the path of a plain file, which the caller frees; or NULL if there is none of that name. */
static dg_status locate(dg__gltf *gltf, const dg__gltf_value *uri, const char *folder, const char *name, char **found)
{
    bool is_confined = !(gltf->io->options.flags & DG_LOAD_ANY_FOLDER);
    size_t size = strlen(folder) + strlen(name) + 2;
    struct stat file;
    char *path;
    if (is_confined && leaves_folder(name))
        return refuse_outside(gltf, uri);
    DG__TRY(DG__GLTF_NEW(gltf, path, size));
    snprintf(path, size, "%s/%s", name[0] == '/' ? "" : folder, name + (name[0] == '/'));
    if ((*found = realpath(path, NULL)) == NULL)
        return DG_OK;

    /* A symbolic link can lead out too. */
    char *real_folder = realpath(folder, NULL);
    bool is_outside = real_folder == NULL || !is_inside(*found, real_folder);
    free(real_folder);
    if (is_confined && is_outside)
        return refuse_outside(gltf, uri);
    if (stat(*found, &file) != 0 || !S_ISREG(file.st_mode))
        return DG__GLTF_FAIL(gltf, DG_EIO, uri, "%s is not a plain file", path);
    return DG_OK;
}

static dg_status find_folder(dg__gltf *gltf, const dg__gltf_value *uri, const char **folder)
{
    char *copy;
    if ((*folder = gltf->io->options.folder) != NULL)
        return DG_OK;
    if (gltf->path == NULL)
        return DG__GLTF_FAIL(gltf, DG_EIO, uri, "a model in memory needs the option `folder` to find %s",
                             dg__json_text(uri->json));
    const char *slash = strrchr(gltf->path, '/');
    size_t length = slash == NULL ? 0 : (size_t)DG__MAX(slash - gltf->path, 1);
    DG__TRY(DG__GLTF_NEW(gltf, copy, length + 1));
    *folder = slash == NULL ? "." : memcpy(copy, gltf->path, length);
    return DG_OK;
}

static dg_status read_open_file(dg__gltf *gltf, const dg__gltf_value *uri, int descriptor, char **bytes, size_t *size)
{
    const char *name = dg__json_text(uri->json);
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return DG__GLTF_FAIL(gltf, DG_EIO, uri, "%s is not a plain file", name);
    size_t wanted = (size_t)DG__MIN((uint64_t)file.st_size, (uint64_t)*size);
    /* A file adds to the model's allowance once, under whatever names it is read. */
    char key[48];
    bool is_first;
    snprintf(key, sizeof key, "%jx:%jx", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino);
    DG__TRY(dg__gltf_first_time(gltf, key, &is_first));
    gltf->given += is_first ? (uint64_t)file.st_size : 0;
    DG__TRY(dg__gltf_spend(gltf, uri, wanted));
    if ((*bytes = malloc(DG__MAX(wanted, (size_t)1))) == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    ssize_t got = 1;
    for (*size = 0; *size < wanted && got != 0; *size += (size_t)DG__MAX(got, (ssize_t)0))
        if ((got = read(descriptor, *bytes + *size, wanted - *size)) < 0 && errno != EINTR)
            return dg__io_refuse_file(gltf->io, &uri->at, name, errno);
    return DG_OK;
}

/* The flags are for a link or a pipe that has taken the file's place since it was located. */
static dg_status read_located(dg__gltf *gltf, const dg__gltf_value *uri, const char *path, char **bytes, size_t *size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return dg__io_refuse_file(gltf->io, &uri->at, path, errno);
    dg_status status = read_open_file(gltf, uri, descriptor, bytes, size);
    close(descriptor);
    return status;
}

dg_status dg__gltf_find_file(dg__gltf *gltf, const dg__gltf_value *uri, char **found)
{
    const char *text = dg__json_text(uri->json), *folder;
    size_t scheme = strspn(text, LETTERS "0123456789+-.");
    char *name;
    if ((scheme != 0 && text[scheme] == ':') || strspn(text, "/\\") > 1)
        return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, uri, "%s is neither data nor a file's name, and is never fetched",
                             text);
    DG__TRY(find_folder(gltf, uri, &folder));
    DG__TRY(DG__GLTF_NEW(gltf, name, strlen(text) + 1));
    size_t length = unescape(text, name);
    if (length != strlen(name))
        return DG__GLTF_FAIL(gltf, DG_EINVAL, uri, "a file's name cannot hold %%00");
    for (char *backslash = strchr(name, '\\'); backslash != NULL; backslash = strchr(backslash, '\\'))
        *backslash = '/';
    DG__TRY(locate(gltf, uri, folder, name, found));
    /* Some writers escape nothing. */
    if (*found == NULL && strcmp(name, text) != 0)
        DG__TRY(locate(gltf, uri, folder, text, found));
    return *found != NULL ? DG_OK : DG__GLTF_FAIL(gltf, DG_EIO, uri, "cannot find %s in the folder %s", name, folder);
}

/* Reads no more than `*size` bytes. */
static dg_status read_file_uri(dg__gltf *gltf, const dg__gltf_value *uri, char **bytes, size_t *size)
{
    char *found = NULL;
    dg_status status = dg__gltf_find_file(gltf, uri, &found);
    if (status == DG_OK)
        status = read_located(gltf, uri, found, bytes, size);
    free(found);
    return status;
}

/* Whether it is a GLB's chunk or has an address. One that only reserves room for decoded views has neither. */
static bool has_data(const dg__gltf *gltf, const dg__gltf_value *buffer)
{
    return dg__json_get(buffer->json, "uri") != NULL || (buffer->at.index == 0 && gltf->binary.data != NULL);
}

static dg_status read_buffer(dg__gltf *gltf, const dg__gltf_value *buffer)
{
    size_t index = buffer->at.index;
    dg__gltf_value uri = dg__gltf_key(buffer, "uri");
    dg__gltf_bytes bytes = gltf->binary;
    uint32_t length;
    DG__TRY(dg__gltf_number(gltf, buffer, "byteLength", DG__GLTF_NONE, &length));
    if (uri.json != NULL || !has_data(gltf, buffer)) {
        DG__TRY(dg__io_expect(gltf->io, &uri.at, uri.json, DG__JSON_IS(uri.json, TEXT), "text"));
        bool is_data = dg__gltf_is_data_uri(dg__json_text(uri.json));
        bytes.size = length;
        DG__TRY(
            (is_data ? dg__gltf_read_data_uri : read_file_uri)(gltf, &uri, &gltf->buffer_memory[index], &bytes.size));
        bytes.data = gltf->buffer_memory[index];
    }
    if (bytes.size < length)
        return DG__GLTF_FAIL(gltf, DG_ESYNTAX, buffer, "the buffer is cut off: it has %zu of its %u bytes", bytes.size,
                             length);
    gltf->buffers[index] = (dg__gltf_bytes){bytes.data, length};
    return DG_OK;
}

dg_status dg__gltf_stored_bytes(dg__gltf *gltf, const dg__gltf_value *view, dg__gltf_bytes *bytes)
{
    dg__gltf_value buffer;
    uint32_t offset, length;
    DG__TRY(dg__gltf_follow(gltf, view, "buffer", DG__GLTF_BUFFERS, &buffer));
    DG__TRY(dg__gltf_number(gltf, view, "byteOffset", 0, &offset));
    DG__TRY(dg__gltf_number(gltf, view, "byteLength", DG__GLTF_NONE, &length));
    const dg__gltf_bytes *whole = &gltf->buffers[buffer.at.index];
    if (whole->data == NULL)
        DG__TRY(read_buffer(gltf, &buffer));
    if ((uint64_t)offset + length > whole->size)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, view, "%u bytes from %u on do not fit in the %zu of its buffer", length,
                             offset, whole->size);
    *bytes = (dg__gltf_bytes){whole->data + offset, length};
    return DG_OK;
}

dg_status dg__gltf_view(dg__gltf *gltf, const dg__gltf_value *view, dg__gltf_bytes *bytes)
{
    dg__gltf_value buffer;
    DG__TRY(dg__gltf_follow(gltf, view, "buffer", DG__GLTF_BUFFERS, &buffer));
    DG__TRY(dg__gltf_decode_meshopt(gltf, view, has_data(gltf, &buffer)));
    const dg__gltf_decoded *decoded = &gltf->decoded[view->at.index];
    *bytes = (dg__gltf_bytes){decoded->bytes, decoded->size};
    return decoded->bytes != NULL ? DG_OK : dg__gltf_stored_bytes(gltf, view, bytes);
}

dg_status dg__gltf_open_buffers(dg__gltf *gltf)
{
    DG__TRY(DG__GLTF_NEW(gltf, gltf->buffers, dg__gltf_count(gltf, DG__GLTF_BUFFERS)));
    DG__TRY(DG__GLTF_NEW(gltf, gltf->buffer_memory, dg__gltf_count(gltf, DG__GLTF_BUFFERS)));
    return DG__GLTF_NEW(gltf, gltf->decoded, dg__gltf_count(gltf, DG__GLTF_VIEWS));
}

void dg__gltf_close_buffers(dg__gltf *gltf)
{
    for (uint32_t i = 0; gltf->buffer_memory != NULL && i < dg__gltf_count(gltf, DG__GLTF_BUFFERS); i++)
        free(gltf->buffer_memory[i]);
    for (uint32_t i = 0; gltf->decoded != NULL && i < dg__gltf_count(gltf, DG__GLTF_VIEWS); i++) {
        free(gltf->decoded[i].bytes);
        free(gltf->decoded[i].mesh);
    }
}
