/*
 * libFuzzer's entry points. DG_FUZZ_TARGET names the reader, and DG_FUZZ_SAMPLES the folder `samples`. With
 * DG_FUZZ_SEEDS, it only fills that folder.
 */
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const struct target {
    const char *name;
    bool (*run)(const char *data, size_t size);
    bool is_json;
} targets[] =
    {
        {"scene", fuzz_scene, true},
        {"script", fuzz_script, true},
        {"gltf", fuzz_scene, true},
        {"glb", fuzz_glb, false},
        {"recording", fuzz_recording, false},
        {"path", fuzz_path, false},
        {"expression", fuzz_expression, false},
        {"budget", fuzz_budget, false},
},
  *chosen;

void fail(const char *file, int line, const char *condition, const char *detail)
{
    fprintf(stderr, "%s:%d: %s does not hold: %s\n", file, line, condition, detail);
    abort();
}

void append(bytes *to, const void *data, size_t size)
{
    char *larger = realloc(to->data, to->size + size + 1);
    HOLDS(larger != NULL, "out of memory");
    memcpy(larger + to->size, data, size);
    *to = (bytes){larger, to->size + size};
    larger[to->size] = '\0';
}

bytes read_file(const char *path)
{
    bytes all = {0};
    char piece[4096];
    FILE *file = fopen(path, "rb");
    HOLDS(file != NULL, path);
    do
        append(&all, piece, fread(piece, 1, sizeof piece, file));
    while (!feof(file) && !ferror(file));
    fclose(file);
    return all;
}

bytes read_sample(const char *name)
{
    char path[4096];
    const char *folder = getenv("DG_FUZZ_SAMPLES");
    snprintf(path, sizeof path, "%s/%s", folder != NULL ? folder : "test/fuzz/samples", name);
    return read_file(path);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    const char *name = getenv("DG_FUZZ_TARGET"), *seeds = getenv("DG_FUZZ_SEEDS");
    if (seeds != NULL) {
        write_seeds(seeds);
        exit(0);
    }
    for (size_t i = 0; name != NULL && i < LENGTH(targets); i++)
        if (strcmp(name, targets[i].name) == 0)
            chosen = &targets[i];
    HOLDS(chosen != NULL, "DG_FUZZ_TARGET names no target");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->run((const char *)data, size);
    return 0;
}

/* Most changes of bytes only break JSON's syntax, so few are spent on that. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    size_t made = 0;
    if (chosen->is_json && seed % 8 != 0)
        made = mutate_json(&(bytes){(char *)data, size}, NULL, (char *)data, room, seed);
    return made != 0 ? made : LLVMFuzzerMutate(data, size, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second, size_t second_size,
                                 uint8_t *out, size_t room, unsigned seed)
{
    if (chosen->is_json)
        return mutate_json(&(bytes){(char *)first, first_size}, &(bytes){(char *)second, second_size}, (char *)out,
                           room, seed);
    size_t head = seed % (first_size + 1), tail = seed / 65536 % (second_size + 1);
    if (head + tail > room)
        return 0;
    memcpy(out, first, head);
    memcpy(out + head, second + second_size - tail, tail);
    return head + tail;
}
