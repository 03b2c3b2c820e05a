/* Registers the modifiers that only move vertices. */
#include "types/modifiers/deform.h"

dg_status dg__add_deformers(dg_scene *scene)
{
    DG__TRY(dg__add_cast(scene));
    DG__TRY(dg__add_displace(scene));
    DG__TRY(dg__add_hook(scene));
    DG__TRY(dg__add_shrinkwrap_modifier(scene));
    DG__TRY(dg__add_simple_deform(scene));
    DG__TRY(dg__add_smooth(scene));
    return dg__add_wave(scene);
}
