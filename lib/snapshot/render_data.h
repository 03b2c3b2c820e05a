/* Prepares the triangles and normals that readers asked for, before a frame is published. */
#ifndef DG_SNAPSHOT_RENDER_DATA_H
#define DG_SNAPSHOT_RENDER_DATA_H

#include "snapshot/publisher.h"

/* For every mesh in `record`, which may be NULL and is about to replace the one that the frame has for `holder`. */
dg_status dg__prepare_record(const dg__publisher *publisher, dg__eval *eval, const dg__evaluated *holder,
                             const dg__object_record *record);

/* For the records that did not change, once a reader wants more than was wanted before. */
dg_status dg__prepare_old_records(dg__publisher *publisher, dg__eval *eval);

#endif
