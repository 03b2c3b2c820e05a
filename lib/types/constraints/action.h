/* What other layers need of the ACTION constraint. */
#ifndef DG_TYPES_CONSTRAINTS_ACTION_H
#define DG_TYPES_CONSTRAINTS_ACTION_H

#include "eval/class.h"

/* Its own settings start with a dg__action_use. */
bool dg__is_action_constraint(const dg__type *type);

/* Called while a scene is made. */
dg_status dg__add_action_constraint(dg_scene *scene);

#endif
