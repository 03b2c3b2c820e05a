/* The binary container: a header, and then chunks that each have a length and a type. */
#include "io/gltf/gltf.h"

enum { WORD = 4, HEADER = 3 * WORD, CHUNK_HEADER = 2 * WORD };

dg_status dg__glb_split(dg__io *io, dg__gltf_bytes file, dg__gltf_bytes *text, dg__gltf_bytes *binary)
{
    if (file.size < HEADER)
        return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "the file is cut off inside its GLB header");
    uint32_t version = dg__gltf_little_endian(file.data + WORD, WORD);
    size_t end = dg__gltf_little_endian(file.data + HEADER - WORD, WORD);
    if (version != 2)
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL, "this release reads GLB version 2, not %u", version);
    if (end > file.size)
        return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "the file is cut off: it has %zu of its %zu bytes", file.size, end);
    *text = *binary = (dg__gltf_bytes){0};
    for (size_t at = HEADER; at < end;) {
        if (end - at < CHUNK_HEADER || dg__gltf_little_endian(file.data + at, WORD) > end - at - CHUNK_HEADER)
            return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "the GLB chunk at byte %zu is cut off", at);
        const char *type = file.data + at + WORD;
        dg__gltf_bytes chunk = {type + WORD, dg__gltf_little_endian(file.data + at, WORD)};
        if (at == HEADER && memcmp(type, "JSON", WORD) == 0)
            *text = chunk;
        else if (binary->data == NULL && memcmp(type, "BIN", WORD) == 0)
            *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    if (text->data == NULL)
        return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "a GLB must start with a JSON chunk");
    /* Some writers pad the text with zeros in place of spaces. */
    while (text->size != 0 && text->data[text->size - 1] == '\0')
        text->size--;
    return DG_OK;
}
