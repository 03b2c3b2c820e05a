/* The vector kernels of the deformers, and the job that each takes. */
#ifndef DG_TYPES_MODIFIERS_DEFORM_KERNELS_H
#define DG_TYPES_MODIFIERS_DEFORM_KERNELS_H

#include "base/lanes.h"

/* Arrays with an element for each vertex. */
typedef struct dg__deform_pass {
    const dg_vec3 *from;
    dg_vec3 *to;            /* NULL to find only the bounds */
    const float *weights;   /* or NULL for all 1 */
    const dg_vec3 *vectors; /* for the kernel's use, or NULL; may be `to` */
} dg__deform_pass;

/* Deforms a range of vertices, and returns the bounds of the results. */
typedef dg_bounds (*dg__deform_kernel)(const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end);

#define DG__DECLARE_DEFORM_KERNEL(name)                                                                                \
    DG__DECLARE_KERNEL(dg_bounds, name, (const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end))

/* The job is a dg_matrix to apply. */
DG__DECLARE_DEFORM_KERNEL(dg__transform_vertices);
/* The job is a dg_vec3: the factor, on each axis, by which to interpolate towards the vectors. */
DG__DECLARE_DEFORM_KERNEL(dg__approach_vertices);
/* The job is a dg_vec3 to add, which the vectors multiply if there are any. */
DG__DECLARE_DEFORM_KERNEL(dg__shift_vertices);

typedef struct dg__wave_job {
    float start_x, start_y;
    bool use_x, use_y, is_cyclic;
    float travelled, width, narrowness;
    float last_crest; /* how far out the newest crest is, which stays small and exact however long the wave has run */
    float rim;        /* the bell curve's value at `width`, which is taken off so that the wave ends at 0 */
    float fading;     /* the share of the height lost in a unit of distance */
    dg_vec3 crest;    /* the move at full height, which the vectors multiply if there are any */
} dg__wave_job;

DG__DECLARE_DEFORM_KERNEL(dg__wave_vertices);

enum { DG__TWIST, DG__BEND, DG__TAPER, DG__STRETCH };

typedef struct dg__simple_deform_job {
    int32_t method;
    int axes[3];       /* the two across the deformation, and then the one along it */
    bool is_locked[2]; /* of the two across */
    bool has_origin;
    dg_matrix to_origin, from_origin;
    float low, high; /* the interval of the axis that deforms */
    float rate;      /* the angle or factor per unit of length */
} dg__simple_deform_job;

DG__DECLARE_DEFORM_KERNEL(dg__simple_deform_vertices);

enum { DG__CAST_SPHERE, DG__CAST_CYLINDER, DG__CAST_CUBOID };

typedef struct dg__cast_job {
    int32_t shape;
    dg_vec3 centre, factors;
    dg_vec3 size; /* from the centre to the surface, on each axis */
    float reach;
} dg__cast_job;

DG__DECLARE_DEFORM_KERNEL(dg__cast_vertices);

enum {
    DG__FALLOFF_NONE,
    DG__FALLOFF_SMOOTH,
    DG__FALLOFF_SPHERE,
    DG__FALLOFF_ROOT,
    DG__FALLOFF_INVERSE_SQUARE,
    DG__FALLOFF_SHARP,
    DG__FALLOFF_LINEAR,
    DG__FALLOFF_CONSTANT,
    DG__FALLOFF_CURVE
};

typedef struct dg__hook_job {
    dg_matrix matrix;
    dg_vec3 centre;
    const dg_matrix *metric; /* into the space in which distances count, or NULL */
    const float *samples;    /* see falloff.h */
    float strength, radius;
    int32_t falloff;
} dg__hook_job;

DG__DECLARE_DEFORM_KERNEL(dg__hook_vertices);

/* The control points that shape one cell, along one axis; and the coefficients of a cubic. */
enum { DG__LATTICE_TAPS = 4 };
/* The cells before a lattice's first point in which its effect still varies. */
enum { DG__LATTICE_MARGIN = 2 };

typedef struct dg__lattice_job {
    dg_matrix to_cells; /* gives 0 at the start of the margin, and 1 more at each point */
    int32_t counts[3];
    /* Along V and along W: the weight of each tap, as a cubic with its highest power first. */
    float bases[2][DG__LATTICE_TAPS][DG__LATTICE_TAPS];
    uint32_t channels; /* the displacement's three, and a factor for it if there are four */
    /* Cubics along U: by point along W, by point along V, by cell along U, and by channel. */
    const float *cubics;
} dg__lattice_job;

/* Of the cells along an axis, the first and the last go on for ever. */
static inline int32_t dg__lattice_cells(int32_t points)
{
    return DG__LATTICE_MARGIN + points + 1;
}

/* The point that is a tap of a cell. Those on the border repeat outward. */
static inline int32_t dg__lattice_point(int32_t points, int32_t cell, int32_t tap)
{
    return DG__MIN(DG__MAX(cell - DG__LATTICE_MARGIN - 1 + tap, 0), points - 1);
}

DG__DECLARE_DEFORM_KERNEL(dg__lattice_vertices);

/* A segment of a path, in groups of four floats for dg__lanes_gather. The rotations are as in dg__framed_line. */
typedef struct dg__curve_segment {
    float start, per_length; /* a distance along the path, and the reciprocal of its own length */
    float radius, widening;
    dg_vec3 position;
    float arc;
    dg_vec3 step;
    float end; /* the next one's `start`; infinite for the last */
    dg_quat frame, turn;
} dg__curve_segment;

typedef struct dg__curve_job {
    dg_matrix to_path;    /* gives the distance along the path, and the offsets to its left and above it */
    dg_matrix from_curve; /* from the space of the curve's object to the mesh's */
    const dg__curve_segment *segments;
    const uint32_t *shortcuts; /* as in dg__framed_line, like the next three */
    uint32_t segment_count;
    float length;
    bool is_cyclic;
} dg__curve_job;

DG__DECLARE_DEFORM_KERNEL(dg__curve_vertices);

#endif
