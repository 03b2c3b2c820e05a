/* Saves and loads learned costs. The format (doc/formats.md) has only whole numbers, so no locale changes it. */
#include "runtime/budget.h"

#include <math.h>

#define MAGIC "depsgraph-budget "
enum { FORMAT_VERSION = 1, MAX_DIGITS = 18 };

dg_status dg_budget_save(dg_scene *scene, const char **text)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__budget *budget;
    DG__REQUIRE(scene, text);
    DG__TRY(dg__budget_of(scene, &budget));
    dg__text_free(&budget->saved);
    dg__text_add(&budget->saved, MAGIC "%d\n", FORMAT_VERSION);
    for (uint32_t i = 1; i <= budget->action_count; i++) {
        const dg__action *action = &budget->actions[i];
        for (uint32_t k = 0; action->is_known && k < budget->category_count; k++)
            dg__text_add(&budget->saved, "%lld\t%s\t%s\n", llround(fmin(action->cost.times[k], 1e8) * 1e9),
                         budget->categories[k], action->name);
    }
    dg__text_add(&budget->saved, "end\n");
    if (budget->saved.failed)
        return dg__explain(scene, DG_ENOMEM);
    *text = budget->saved.data;
    return DG_OK;
}

typedef struct span {
    const char *at;
    size_t length;
} span;

/* Takes what comes before the next `separator`, or everything if there is none. */
static span take(span *rest, char separator)
{
    const char *end = memchr(rest->at, separator, rest->length);
    span taken = {rest->at, end != NULL ? (size_t)(end - rest->at) : rest->length};
    size_t used = taken.length + (end != NULL);
    *rest = (span){rest->at + used, rest->length - used};
    return taken;
}

static span take_line(span *rest)
{
    span line = take(rest, '\n');
    line.length -= line.length != 0 && line.at[line.length - 1] == '\r';
    return line;
}

static bool skip(span *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || !dg__same_bits(text->at, prefix, length))
        return false;
    *text = (span){text->at + length, text->length - length};
    return true;
}

static span without_final(span text, const char *characters)
{
    while (text.length != 0 && text.at[text.length - 1] != '\0' && strchr(characters, text.at[text.length - 1]) != NULL)
        text.length--;
    return text;
}

/* A spreadsheet may have added ".0" or ".00". With three zeros it could be a thousand. */
static bool read_number(span text, uint64_t *number)
{
    span fraction = text;
    *number = 0;
    text = take(&fraction, '.');
    if (fraction.length > 2 || without_final(fraction, "0").length != 0)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (text.at[i] < '0' || text.at[i] > '9')
            return false;
        *number = *number * 10 + (uint64_t)(text.at[i] - '0');
    }
    return text.length != 0 && text.length <= MAX_DIGITS;
}

static dg_status refuse(dg_scene *scene, dg_status status, size_t line, const char *cause)
{
    return DG__FAIL(scene, status, DG__SCENE, NULL, "budget profile, line %zu: %s", line, cause);
}

/* Everything that can fail does so in the first pass, which changes no cost. */
typedef enum pass { CHECK, CLEAR, STORE, PASS_COUNT } pass;

static dg_status read_cost(dg_scene *scene, dg__budget *budget, span line, size_t number, pass now)
{
    uint64_t nanoseconds;
    uint32_t category, index;
    span time = take(&line, '\t'), name = take(&line, '\t');
    if (!read_number(time, &nanoseconds))
        return refuse(scene, DG_ESYNTAX, number, "expected a whole number of nanoseconds, of at most 18 digits");
    if (line.length == 0)
        return refuse(scene, DG_ESYNTAX, number, "expected a tab, a category, a tab and an action after the time");
    dg_status status = dg__budget_category(scene, budget, name.at, name.length, &category);
    if (status == DG_OK)
        status = dg__budget_action(scene, budget, line.at, line.length, &index);
    if (status == DG_EINVAL)
        return refuse(scene, DG_ESYNTAX, number, "a name is empty, is not UTF-8, or has a control character");
    if (status != DG_OK)
        return refuse(scene, status, number,
                      status == DG_ELIMIT ? "too many actions or categories" : dg_status_string(status));
    dg__action *action = &budget->actions[index];
    if (now == CLEAR) {
        action->cost = (dg__estimate){.variances = {DG__ROUGH, DG__ROUGH}};
        action->is_known = true;
    } else if (now == STORE) {
        action->cost.times[category] = (double)nanoseconds / 1e9;
    }
    return DG_OK;
}

static dg_status read_profile(dg_scene *scene, dg__budget *budget, span rest, pass now)
{
    uint64_t version;
    size_t number = 2;
    if (skip(&rest, "\xff\xfe") || skip(&rest, "\xfe\xff") ||
        memchr(rest.at, 0, DG__MIN(rest.length, (size_t)2)) != NULL)
        return refuse(scene, DG_ESYNTAX, 1, "it is in UTF-16; save it as UTF-8");
    (void)skip(&rest, "\xef\xbb\xbf");
    rest = without_final(rest, " \t\r\n");
    span line = without_final(take_line(&rest), " \t");
    if (!skip(&line, MAGIC) || !read_number(line, &version) || version == 0)
        return refuse(scene, DG_ESYNTAX, 1, "expected \"" MAGIC "\" and a version");
    if (version > FORMAT_VERSION)
        return refuse(scene, DG_EUNSUPPORTED, 1, "its version is of a later release");
    for (; rest.length != 0; number++) {
        span word = line = take_line(&rest);
        if (skip(&word, "end") && word.length == 0)
            return rest.length == 0 ? DG_OK : refuse(scene, DG_ESYNTAX, number + 1, "there is more after \"end\"");
        DG__TRY(read_cost(scene, budget, line, number, now));
    }
    return refuse(scene, DG_ESYNTAX, number, "it is cut off before \"end\"");
}

dg_status dg_budget_load(dg_scene *scene, const char *text, size_t size)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg__budget *budget;
    DG__REQUIRE(scene, text);
    DG__TRY(dg__budget_of(scene, &budget));
    uint32_t action_count = budget->action_count, category_count = budget->category_count;
    dg_status status = DG_OK;
    for (pass now = CHECK; now < PASS_COUNT && status == DG_OK; now++)
        status = read_profile(scene, budget, (span){text, size}, now);
    if (status != DG_OK)
        dg__budget_truncate(budget, action_count, category_count);
    return status;
}
