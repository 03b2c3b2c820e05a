#include "eval/mesh_users.h"

#include "eval/object.h"

static dg__evaluated *mesh_at(const dg__eval *eval, uint32_t item)
{
    dg__evaluated *evaluated = item != 0 ? dg__evaluated_at(eval, item) : NULL;
    return dg__mesh_source(evaluated).node != 0 ? evaluated : NULL;
}

dg__evaluated *dg__object_plain_mesh(const dg__eval *eval, uint32_t object)
{
    return mesh_at(eval, eval->results.current->shows[object]);
}

static void count_shown(dg__eval *eval, const dg__evaluated *mesh, bool is_more)
{
    dg__mesh_state *state = dg__evaluated_state(mesh);
    state->shown_users += is_more ? 1 : UINT32_MAX;
    if (state->shown_users != (uint32_t)is_more)
        return;
    dg__node_set_wanted(eval->graph, mesh->node, is_more);
    dg__index_set_add(&eval->stale_meshes, mesh->index);
}

void dg__object_set_shows(dg__eval *eval, uint32_t object, uint32_t item)
{
    uint32_t *shows = &eval->results.current->shows[object];
    if (*shows == item)
        return;
    const dg__evaluated *old = mesh_at(eval, *shows), *mesh = mesh_at(eval, item);
    bool is_shown = dg__object_is_wanted(eval->object_flags[object]);
    dg__mesh_user *users = eval->mesh_users;
    *shows = item;
    dg__results_note_alone(&eval->results, DG__OBJECT_TABLE, object, DG__CHANGE_RECORD);
    if (old != NULL) {
        dg__mesh_state *state = dg__evaluated_state(old);
        *(users[object].previous != 0 ? &users[users[object].previous].next : &state->first_user) = users[object].next;
        users[users[object].next].previous = users[object].previous;
        if (is_shown)
            count_shown(eval, old, false);
    }
    if (mesh != NULL) {
        dg__mesh_state *state = dg__evaluated_state(mesh);
        users[object] = (dg__mesh_user){state->first_user, 0};
        users[state->first_user].previous = object;
        state->first_user = object;
        if (is_shown)
            count_shown(eval, mesh, true);
    }
}

void dg__object_set_flags(dg__eval *eval, uint32_t object, uint16_t flags)
{
    const dg__evaluated *mesh = dg__object_is_wanted(eval->object_flags[object]) != dg__object_is_wanted(flags)
                                    ? dg__object_plain_mesh(eval, object)
                                    : NULL;
    eval->object_flags[object] = flags;
    if (mesh != NULL)
        count_shown(eval, mesh, dg__object_is_wanted(flags));
}
