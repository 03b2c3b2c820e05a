#include "memory_cap.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MIB = 1 << 20, LEAST_BYTES = 1024 * MIB, FOR_EACH_BYTE = 100 };

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    memory_cap *cap = user;
    if (new_size == 0) {
        cap->held -= old_size;
        free(block);
        return NULL;
    }
    if (new_size > cap->limit - (cap->held - old_size)) {
        if (!cap->has_complained)
            complain("%s: the scene needs more than %" PRIu64 " MiB; allow that with --memory", cap->file,
                     cap->limit / MIB);
        cap->has_complained = true;
        return NULL;
    }
    void *moved = realloc(block, new_size);
    if (moved != NULL)
        cap->held = cap->held - old_size + new_size;
    return moved;
}

static uint64_t size_of(const char *file)
{
    struct stat status;
    return file != NULL && stat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

dg_status create_capped_scene(const options *given, memory_cap *cap, dg_scene **scene)
{
    *cap = (memory_cap){.limit = (uint64_t)given->memory * MIB, .file = given->arguments[0]};
    if (cap->limit == 0)
        cap->limit = LEAST_BYTES + FOR_EACH_BYTE * (size_of(cap->file) + size_of(given->script));
    dg_allocator allocator = {.size = sizeof allocator, .reallocate = reallocate, .user = cap};
    dg_scene_options chosen = options_for_scene(given);
    chosen.allocator = &allocator;
    return dg_scene_create(&chosen, scene);
}
