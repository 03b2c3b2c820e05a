/* What the objects of a curve show. */
#include "eval/curve.h"

dg_status dg__curve_run(dg_call *call, bool *changed)
{
    (void)call;
    *changed = false;
    return DG_OK;
}
