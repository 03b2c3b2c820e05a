/* What an editor's calls share. */
#ifndef DG_EDITOR_EDITING_H
#define DG_EDITOR_EDITING_H

#include "scene/objects.h"

/*
 * free_name.c. A variant of `name`, such as "Car.001", that is unused in one of the scene's lists. A buffer, or NULL.
 */
char *dg__free_name(const dg_scene *scene, const dg__list *list, const char *name);

/* Called while a scene is made. */
dg_status dg__add_placeholders(dg_scene *scene);

#endif
