/* A driver's variables and their targets. They have no nodes: the driver builds their relations and reads them. */
#ifndef DG_TYPES_ANIMATION_DRIVER_H
#define DG_TYPES_ANIMATION_DRIVER_H

#include "types/animation/curves.h"

/* driver.c */
extern const dg__list dg__driver_list;
extern const dg__class dg__driver_class;

/* driver_variable.c */
extern const dg__list dg__variable_list, dg__target_list;

/* The transform types of the two targets of a distance, and of an angle. Any other target has its own. */
enum { DG__WHOLE_LOCATION = -1, DG__WHOLE_ROTATION = -2, DG__OWN_TRANSFORM_TYPE = 0 };

/* A target, as resolved when relations were built. */
typedef struct dg__driver_target {
    const dg__evaluated *evaluated; /* the object or the pose bone that it names; NULL if there is none */
    int32_t transform_type, transform_space, rotation_mode;
    uint16_t own, delta; /* offsets in its settings of the floats to read and of their deltas; 0 for no deltas */
    uint16_t width;
} dg__driver_target;

/* A variable, as resolved when relations were built. */
typedef struct dg__variable {
    const dg__evaluated *evaluated;
    const char *fault; /* why it cannot be read, or NULL */
    union {
        const dg__evaluated *source;
        dg__driver_target targets[2];
    };
} dg__variable;

/* Adds the reads of the variable whose `evaluated` is set, and fills in the rest. */
void dg__variable_build_relations(dg_reads *reads, dg__variable *variable);
/* Always finite. One that cannot be read gives a report and 0. */
double dg__variable_read(dg_call *call, const dg__variable *variable);

/* driver_target.c */
extern const dg__class dg__target_class;

/* Resolves a target and adds its reads. `type` is one of the three above. */
dg__driver_target dg__target_build_relations(dg_reads *reads, const dg__evaluated *evaluated, int32_t type);
/* A matrix that holds what the target measures. False if a read was left out to break a cycle. */
bool dg__target_matrix(const dg_call *call, const dg__driver_target *target, dg_matrix *matrix);
double dg__target_measure(const dg__driver_target *target, const dg_matrix *matrix);

/* Makes a driver depend on some floats of an item, whether an edit or a channel writes them. */
static inline void dg__reads_property(dg_reads *reads, const dg__evaluated *evaluated, uint32_t offset, uint32_t width)
{
    dg__reads_check(reads, dg__watch_values(reads->eval, reads->evaluated, evaluated, reads->evaluated->node));
    dg__reads_floats(reads, evaluated, offset, width);
}

static inline const float *dg__floats_at(const dg__evaluated *evaluated, uint32_t offset)
{
    return (const float *)((const char *)evaluated->settings + offset);
}

#endif
