#ifndef DG_TYPES_CHARACTER_CHARACTER_H
#define DG_TYPES_CHARACTER_CHARACTER_H

#include "eval/class.h"

extern const dg__list dg__solvers_list;

/* Called while a scene is made. */
dg_status dg__add_solvers(dg_scene *scene);

#endif
