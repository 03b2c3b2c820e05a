#include "geometry/side_names.h"

#include "geometry/slots.h"

/* Not <ctype.h>, whose answers depend on the locale. */
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* The length without a number such as ".001". */
static size_t stem_length(const char *name, size_t length)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && is_digit(dot[1]) && is_digit(name[length - 1]) ? (size_t)(dot - name) : length;
}

static bool flip_letter(char *letter, char separator)
{
    static const char letters[] = "LRlr";
    const char *found = strchr(letters, *letter);
    if (found == NULL || strchr("._- ", separator) == NULL)
        return false;
    *letter = letters[(found - letters) ^ 1];
    return true;
}

/* Where a word of small letters first occurs in the stem, in any case; or `stem` if it does not. */
static size_t find_word(const char *name, size_t stem, const char *word)
{
    for (size_t at = 0, length = strlen(word); at + length <= stem; at++) {
        size_t same = 0;
        while (same < length && (name[at + same] | 0x20) == word[same])
            same++;
        if (same == length)
            return at;
    }
    return stem;
}

/* The first two letters of the old word decide between "left", "Left" and "LEFT". */
static bool flip_word(char *name, size_t stem, const char *word, const char *other)
{
    size_t at = find_word(name, stem, word), length = strlen(word), other_length = strlen(other);
    if (at != 0 && at + length != stem)
        return false;
    size_t capitals = !is_capital(name[at]) ? 0 : is_capital(name[at + 1]) ? other_length : 1;
    memmove(name + at + other_length, name + at + length, strlen(name + at + length) + 1);
    for (size_t i = 0; i < other_length; i++)
        name[at + i] = (char)(i < capitals ? other[i] - 'a' + 'A' : other[i]);
    return true;
}

/* In place, with room for one more character. False if the name has no side. */
static bool flip_name(char *name)
{
    size_t length = strlen(name);
    if (length < 3)
        return false;
    size_t stem = stem_length(name, length);
    if (stem > 1 && (flip_letter(name + stem - 1, name[stem - 2]) || flip_letter(name, name[1])))
        return true;
    return stem > 5 && (flip_word(name, stem, "right", "left") || flip_word(name, stem, "left", "right"));
}

static bool is_named_group(const dg__attribute *attribute)
{
    return dg__is_group(attribute) && attribute->kind.name != NULL;
}

/* The slot that has the group, or the empty one where it belongs. */
static uint32_t *slot_of(const dg__slots *slots, const dg_attributes *set, const char *name)
{
    for (uint64_t place = dg__hash_string(name, 0);; place++) {
        uint32_t *slot = dg__slot_at(slots, place);
        if (*slot == DG__NO_INDEX || strcmp(set->items[*slot]->kind.name, name) == 0)
            return slot;
    }
}

const uint32_t *dg__pair_groups(dg__scratch *scratch, const dg_attributes *set)
{
    uint32_t count = dg__attribute_count(set);
    size_t longest = 0;
    for (uint32_t i = 0; i < count; i++)
        if (is_named_group(set->items[i]))
            longest = DG__MAX(longest, strlen(set->items[i]->kind.name));
    uint32_t *partners = dg__scratch_take(scratch, count, sizeof *partners);
    char *name = dg__scratch_take(scratch, longest + 2, 1);
    dg__slots slots = dg__slots_new(scratch, count);
    if (scratch->failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        partners[i] = i;
        if (is_named_group(set->items[i]))
            *slot_of(&slots, set, set->items[i]->kind.name) = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!is_named_group(set->items[i]) || partners[i] != i)
            continue;
        memcpy(name, set->items[i]->kind.name, strlen(set->items[i]->kind.name) + 1);
        uint32_t other = flip_name(name) ? *slot_of(&slots, set, name) : DG__NO_INDEX;
        if (other != DG__NO_INDEX && partners[other] == other) {
            partners[i] = other;
            partners[other] = i;
        }
    }
    return partners;
}
