/* What an editor's calls share. */
#ifndef DG_EDITOR_EDITING_H
#define DG_EDITOR_EDITING_H

#include "scene/objects.h"

/*
 * free_name.c. A variant of `name`, such as "Car.001", that is unused in one of the scene's lists. A buffer, or NULL.
 */
char *dg__free_name(const dg_scene *scene, const dg__list *list, const char *name);

static inline uint32_t dg__first_relation_to(const dg_scene *scene, uint32_t target)
{
    const dg__relation *relation = dg__relations_to(&scene->references, target);
    return relation != NULL ? (uint32_t)(relation - scene->references.relations) : 0;
}

/* Visits the items that refer to `target`. The body may edit, so long as it adds and removes no reference to that. */
#define DG__EACH_USER(user, scene, target)                                                                             \
    for (uint32_t relation_##user = dg__first_relation_to(scene, target), (user) = 0;                                  \
         relation_##user != 0 && ((user) = (scene)->references.relations[relation_##user].holder) != 0;                \
         relation_##user = (scene)->references.relations[relation_##user].next_of_target)

/* Called while a scene is made. */
dg_status dg__add_placeholders(dg_scene *scene);

#endif
