/* Changes to JSON that leave it well formed, so that they reach the code behind the parser. */
#include "fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* A value in its array or object. `key` is that of the nearest object above it. */
typedef struct spot {
    json_t *holder, *value;
    const char *key;
    size_t index;
} spot;

/* Picks one value, each as likely as any other. */
typedef struct search {
    unsigned *seed;
    const spot *like; /* if set, only values of its key and sort count */
    size_t seen;
    spot found;
} search;

static size_t below(unsigned *seed, size_t bound)
{
    return (size_t)rand_r(seed) % bound;
}

static void visit(search *self, spot at)
{
    const spot *like = self->like;
    bool counts = like == NULL || (json_typeof(at.value) == json_typeof(like->value) &&
                                   (json_is_string(at.value) || strcmp(at.key, like->key) == 0));
    if (at.holder != NULL && counts && below(self->seed, ++self->seen) == 0)
        self->found = at;
    const char *key;
    json_t *value;
    json_object_foreach (at.value, key, value)
        visit(self, (spot){at.value, value, key, 0});
    for (size_t i = 0; i < json_array_size(at.value); i++)
        visit(self, (spot){at.value, json_array_get(at.value, i), at.key, i});
}

static spot pick(json_t *root, const spot *like, unsigned *seed)
{
    search self = {.like = like};
    self.seed = seed;
    visit(&self, (spot){.value = root, .key = ""});
    return self.found;
}

/* Takes `value`, which may be NULL. */
static void replace(const spot *at, json_t *value)
{
    if (json_is_array(at->holder))
        json_array_set_new(at->holder, at->index, value);
    else
        json_object_set_new(at->holder, at->key, value);
}

static json_t *odd_number(unsigned *seed, double old)
{
    static const double odd[] = {
        0,    1,     -1,    2,          3,   4,    0.5,    32,      255,   5121,       5123,         32767,     65536,
        1e-7, 1e-20, 1e-44, 3.14159265, 1e7, 1e19, 3.4e38, -3.4e38, 1e300, 2147483647, -2147483648., 4294967294};
    return json_real(below(seed, 4) == 0 ? old + (double)below(seed, 3) - 1 : odd[below(seed, LENGTH(odd))]);
}

static json_t *word_for(const char *key, unsigned *seed)
{
    const json_t *words = json_object_get(vocabulary(), key);
    return json_array_size(words) != 0 ? json_copy(json_array_get(words, below(seed, json_array_size(words)))) : NULL;
}

static json_t *other_text(json_t *root, const spot *at, unsigned *seed)
{
    char text[2048];
    size_t length = json_string_length(at->value);
    json_t *word = below(seed, 4) != 0 ? word_for(at->key, seed) : NULL;
    if (word != NULL)
        return word;
    if (below(seed, 2) == 0 || length >= sizeof text)
        return json_copy(pick(root, at, seed).value);
    memcpy(text, json_string_value(at->value), length);
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, length, sizeof text));
}

static void add_key(json_t *root, json_t *object, unsigned *seed)
{
    void *entry = json_object_iter(vocabulary());
    for (size_t left = below(seed, json_object_size(vocabulary())); left > 0; left--)
        entry = json_object_iter_next(vocabulary(), entry);
    const char *key = json_object_iter_key(entry);
    json_t *word = word_for(key, seed);
    json_object_set_new(object, key, word != NULL ? word : json_deep_copy(pick(root, NULL, seed).value));
}

/* Puts in something that has a like place in `donor`: beside the value in an array, under a name of its own. */
static void graft(const spot *at, json_t *donor, unsigned *seed)
{
    json_t *copy = json_deep_copy(pick(donor, at, seed).value);
    if (!json_is_array(at->holder) || below(seed, 4) == 0) {
        replace(at, copy);
        return;
    }
    if (json_object_get(copy, "name") != NULL)
        json_object_set_new(copy, "name", json_sprintf("%c", (int)('A' + below(seed, 26))));
    json_array_insert_new(at->holder, at->index, copy);
}

static void change(json_t *root, const spot *at, unsigned *seed)
{
    size_t way = below(seed, 16);
    if (way == 0 && json_is_array(at->holder))
        json_array_remove(at->holder, at->index);
    else if (way == 0)
        json_object_del(at->holder, at->key);
    else if (way == 1)
        replace(at, below(seed, 2) == 0 ? json_null() : json_deep_copy(pick(root, NULL, seed).value));
    else if (json_is_number(at->value))
        replace(at, odd_number(seed, json_number_value(at->value)));
    else if (json_is_boolean(at->value))
        replace(at, json_boolean(json_is_false(at->value)));
    else if (json_is_string(at->value))
        replace(at, other_text(root, at, seed));
    else if (json_is_object(at->value) && way < 6)
        add_key(root, at->value, seed);
    else
        graft(at, root, seed);
}

size_t mutate_json(const bytes *text, const bytes *donor, char *out, size_t room, unsigned seed)
{
    json_t *root = json_loadb(text->data, text->size, 0, NULL);
    json_t *other = donor != NULL ? json_loadb(donor->data, donor->size, 0, NULL) : NULL;
    spot at = pick(root, NULL, &seed);
    for (int tries = 0; other != NULL && tries < 8 && !json_is_object(at.value); tries++)
        at = pick(root, NULL, &seed);
    if (at.value != NULL && other != NULL)
        graft(&at, other, &seed);
    else if (at.value != NULL)
        change(root, &at, &seed);
    char *made = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(10));
    size_t size = made != NULL && strlen(made) < room ? strlen(made) : 0;
    if (size != 0)
        memcpy(out, made, size + 1);
    free(made);
    json_decref(root);
    json_decref(other);
    return size;
}
