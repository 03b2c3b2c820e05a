/* The stack of constraints, and what built-in types may use beyond <depsgraph/constraint.h>. */
#ifndef DG_TYPES_CONSTRAINTS_CONSTRAINT_H
#define DG_TYPES_CONSTRAINTS_CONSTRAINT_H

#include "eval/object.h"

#include <depsgraph/constraint.h>

/* Spaces that only constraints have. The second is only for a target. */
enum { DG__CUSTOM_SPACE = DG__LOCAL_WITH_PARENT_SPACE + 1, DG__LOCAL_OWNER_ORIENT_SPACE };

/* What every constraint has. Only targeted types show what concerns the target. */
typedef struct dg__constraint_settings {
    float influence;
    bool mute, use_bbone_shape;
    int32_t owner_space, target_space;
    float head_tail;
    dg_item target, space_object;
    const char *subtarget, *space_subtarget;
} dg__constraint_settings;

typedef struct dg__constraint_state {
    dg__matrix_stage stage;
    dg__evaluated *target; /* the object or the bone; NULL if there is none */
    uint32_t plain_target; /* the index of that object, if its world matrix is what is read; else 0 */
    bool is_idle;          /* it passes its input on */
    bool lacks_bone, lacks_space_bone;
    bool follows_bend;    /* its target is a point along a bendy bone */
    dg__evaluated *space; /* the object or the bone that is its custom space, if it uses one */
    const void *bindings; /* a buffer that its type's `build_relations` may make */
} dg__constraint_state;

/* A built-in type's own hooks, as in dg__class. Each is optional. */
typedef struct dg__constraint_hooks {
    /* The class neither links its target nor runs its kernel, which may be NULL: its owner does the work. */
    bool passes_through;
    /* Along a bendy bone its target turns and scales as the segments do. Others only take the place. */
    bool takes_whole_bend;
    bool runs_without_target; /* its kernel then gets the identity */
    dg_status (*check)(dg_scene *scene, uint32_t item, const void *settings);
    dg_status (*edited)(dg_scene *scene, uint32_t item, const void *before);
    /* Runs in place of the type's `declare`, unless the constraint is idle; always if it passes through. */
    void (*build_relations)(dg_reads *reads, uint32_t reasons);
    void (*tag_values)(dg__eval *eval, dg__evaluated *evaluated);
} dg__constraint_hooks;

/* An owner of these has `spaces`, and settings that start with a dg__transform. It chains them: see dg__chain. */
extern const dg__class dg__constraint_class;

/* In the order of DG__WORLD_SPACE and the rest. */
extern const char *const dg__space_names[];

/* As dg_scene_add_constraint_type. `hooks` may be NULL. */
dg_status dg__add_constraint_type(dg_scene *scene, const dg_type_info *info, dg_constraint_kernel kernel,
                                  const dg__constraint_hooks *hooks);

/* For `build_relations`: the named bone, or else the object, or NULL. Sets `*lacks_bone` if no bone has that name. */
dg__evaluated *dg__reads_object_or_bone(dg_reads *reads, dg_item object, const char *bone, bool *lacks_bone);

/* constraint_spaces.c */
/* Adds the reads for the spaces of the owner, and of the target if there is one. */
void dg__constraint_declare_spaces(dg_reads *reads);
/* These two are false if a read was left out to break a cycle. */
bool dg__constraint_target_matrix(dg_call *call, dg_matrix *matrix);
bool dg__constraint_enter_space(dg_call *call, dg_matrix *owner);
void dg__constraint_leave_space(dg_call *call, dg_matrix *owner);

/* group_target.c */
/* Replaces an object's world matrix with the frame of its vertex group. False, and no change, if it has none such. */
bool dg__move_to_group(dg_call *call, dg_item object, const char *group, dg_matrix *world);

/* constraint_batch.c */
dg_status dg__run_constraints(void *user, const dg_batch *batch);

static inline dg__constraint_state *dg__constraint_state_of(const dg__evaluated *constraint)
{
    return dg__evaluated_state(constraint);
}

static inline const dg__constraint_settings *dg__constraint_settings_of(const dg__evaluated *constraint)
{
    return constraint->settings;
}

/* For `build_relations`: whether it is not muted, or a channel decides that. Its kernel must then look at `mute`. */
static inline bool dg__constraint_may_run(const dg__evaluated *constraint)
{
    for (const dg__channel *channel = constraint->channels; channel != NULL; channel = channel->next)
        if (channel->offset == offsetof(dg__constraint_settings, mute))
            return true;
    return !dg__constraint_settings_of(constraint)->mute;
}

/* Called while a scene is made. */
dg_status dg__add_constraints(dg_scene *scene);

#endif
