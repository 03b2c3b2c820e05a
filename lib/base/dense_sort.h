/* Sorts indices that lie close together, in linear time. */
#ifndef DG_BASE_DENSE_SORT_H
#define DG_BASE_DENSE_SORT_H

#include "base/common.h"

/*
 * Needs at least four indices, all different. Leaves them unsorted if they lie so far apart that sorting would cost
 * more than it saves, or if `room` lacks a byte for each number in their range.
 */
void dg__sort_dense(uint32_t *indices, uint32_t count, void *room, size_t room_bytes);

#endif
