/* Follows the renaming of a driver's variable in its expression. */
#include "editor/rename.h"
#include "types/animation/expression_tokens.h"

static const char *const keywords[] = {"and", "or", "not", "if", "else", NULL};
static const char *const constants[] = {"frame", "pi", "True", "False", NULL};

static bool is_among(const char *name, const char *const *words)
{
    while (*words != NULL && strcmp(*words, name) != 0)
        words++;
    return *words != NULL;
}

/* Where the expression next reads `name`, which is not to call a function of that name; or NULL. */
static const char *find_use(const char *at, const char *name)
{
    for (dg__token token; (token = dg__read_token(at)).sort != DG__END_TOKEN;) {
        at = token.start + token.length;
        if (token.sort == DG__WORD_TOKEN && token.length == strlen(name) &&
            memcmp(token.start, name, token.length) == 0 && dg__read_token(at).start[0] != '(')
            return token.start;
    }
    return NULL;
}

static bool can_be_spelled(const char *name)
{
    dg__token token = dg__read_token(name);
    return token.sort == DG__WORD_TOKEN && token.length == strlen(name) && !is_among(name, keywords);
}

dg_status dg__rename_in_expression(const dg__renaming *r, uint32_t driver)
{
    dg_scene *scene = r->scene;
    dg_item handle = dg__handle_of(scene, driver);
    const char *at;
    DG__TRY(dg_item_get_text(scene, handle, "expression", &at));
    if (r->name != NULL && is_among(r->name, constants) && find_use(at, r->name) != NULL)
        return DG__FAIL(scene, DG_EEXIST, handle, "expression", "uses '%s' already", r->name);
    if (!can_be_spelled(r->old) || find_use(at, r->old) == NULL)
        return DG_OK;
    if (r->name == NULL)
        return dg__check_follower(r, driver);
    if (!can_be_spelled(r->name))
        return DG__FAIL(scene, DG_EINVAL, handle, "expression", "uses '%s', and cannot spell '%s'", r->old, r->name);
    dg__text text = {.heap = scene->heap};
    for (const char *use; (use = find_use(at, r->old)) != NULL; at = use + strlen(r->old))
        dg__text_add(&text, "%.*s%s", (int)(use - at), at, r->name);
    dg__text_add(&text, "%s", at);
    dg_status status = text.failed ? DG_ENOMEM : dg_item_set_text(scene, handle, "expression", text.data);
    dg__text_free(&text);
    return status;
}
