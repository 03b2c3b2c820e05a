/* What pedestrians are made from: a skeleton that carries boxes, its solvers, and its clips. */
#ifndef VIEWER_FIGURE_H
#define VIEWER_FIGURE_H

#include "builder.h"

/* A figure faces along X. Its solver "Look" starts at weight 0. */
typedef struct figures {
    dg_pool pools[PAINT_COUNT]; /* one for each colour of shirt */
    dg_clip walk, run;          /* they have root motion, and the same foot down at the same phase */
    dg_clip wave;               /* with both arms, so that a mask can choose one */
} figures;

/* The pools hold `count` figures between them, who can look at `sight`. */
void make_figures(builder *b, dg_object sight, uint32_t count, figures *made);

#endif
