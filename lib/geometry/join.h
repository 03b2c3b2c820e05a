/* Puts attributes together by name, for geometry that is made of several pieces. */
#ifndef DG_GEOMETRY_JOIN_H
#define DG_GEOMETRY_JOIN_H

#include "geometry/attributes.h"

/* How the attributes of an instance go to what it shows. */
enum {
    DG__PASS_TO_POINTS = 1, /* on curves too, and not to each curve */
    DG__PASS_AS_DEFAULT = 2 /* a namesake that the pieces have keeps its domain and type */
};

/* What one piece contributes. */
typedef struct dg__join_span {
    const dg_attributes *set;
    /*
     * If set, the span covers a piece with this topology, which has a place in `at` for each domain. `set` is the
     * piece's own, or with `repeats` that of its instance, whose values at `first` fill the piece.
     *
     * If NULL, it covers `count` instances from the place for points on. They take attributes of points or instances:
     * the values from `first` on, or with `repeats` the value at `first`.
     */
    const dg__topology *topology;
    uint32_t at[DG__DOMAINS], first, count;
    bool repeats;
    uint8_t passing; /* DG__PASS_ bits */
} dg__join_span;

/*
 * Replaces the set at `made`. `topology` is the joined one, or NULL for `instance_count` instances. Later spans
 * overwrite earlier ones, and elements that no span reaches get dg__attribute_reset. Namesakes take the widest type
 * and the finest domain among them. An instance's attribute counts as one of points, or of curves if there are those.
 * The edges of a piece must be numbered in `topology` as they are in its own.
 */
dg_status dg__attributes_join(const dg__context *context, const dg__join_span *spans, size_t span_count,
                              const dg__topology *topology, uint32_t instance_count, const dg_attributes **made);

#endif
