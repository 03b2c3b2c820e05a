#include "builtin.h"

dg_status dg__add_armatures(dg_scene *scene)
{
    (void)scene;
    return DG_OK;
}
