/* covers KEPT NEW: whether each line of JSON in NEW has all of KEPT's. It may have more keys, and round differently. */
#include <jansson.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

static const double TOLERANCE = 1e-4;

/* Prints the place of a difference, from the inside out. */
static bool covers(json_t *found, json_t *kept)
{
    const char *key;
    size_t index;
    json_t *part;
    if (json_is_number(kept) && json_is_number(found))
        return fabs(json_number_value(found) - json_number_value(kept)) <= TOLERANCE;
    if (json_is_object(kept) && json_is_object(found)) {
        json_object_foreach (kept, key, part) {
            if (!covers(json_object_get(found, key), part)) {
                printf("\"%s\" of ", key);
                return false;
            }
        }
        return true;
    }
    if (!json_is_array(kept) || !json_is_array(found) || json_array_size(found) != json_array_size(kept))
        return json_equal(found, kept);
    json_array_foreach (kept, index, part) {
        if (!covers(json_array_get(found, index), part)) {
            printf("[%zu] of ", index);
            return false;
        }
    }
    return true;
}

static json_t *read_lines(const char *path)
{
    json_t *lines = json_array(), *line;
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return lines;
    while ((line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)) != NULL)
        json_array_append_new(lines, line);
    (void)fclose(file);
    return lines;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    json_t *kept = read_lines(arguments[1]), *found = read_lines(arguments[2]);
    bool is_covered = json_array_size(kept) != 0 && covers(found, kept);
    if (!is_covered)
        printf("%s differs from %s\n", arguments[2], arguments[1]);
    json_decref(kept);
    json_decref(found);
    return !is_covered;
}
