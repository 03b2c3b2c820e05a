#include "builtin.h"

dg_status dg__add_deformers(dg_scene *scene)
{
    (void)scene;
    return DG_OK;
}
