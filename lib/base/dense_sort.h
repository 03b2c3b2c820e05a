/* Sorts indices that lie close together, in linear time. */
#ifndef DG_BASE_DENSE_SORT_H
#define DG_BASE_DENSE_SORT_H

#include "base/common.h"

/* There are at least four indices, which all differ. If they lie so far apart that sorting would cost more than it
 * saves, or that `room` has no byte for each between them, they are left as they are. */
void dg__sort_dense(uint32_t *indices, uint32_t count, void *room, size_t room_bytes);

#endif
