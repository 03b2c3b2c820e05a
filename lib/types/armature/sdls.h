/*
 * One step of selectively damped least squares: Buss and Kim, "Selectively Damped Least Squares for Inverse
 * Kinematics", 2005. It knows nothing of joints.
 */
#ifndef DG_TYPES_ARMATURE_SDLS_H
#define DG_TYPES_ARMATURE_SDLS_H

#include <stddef.h>

/* Each three rows are the place or the rotation of an end effector. A column is a degree of freedom. */
typedef struct dg__sdls {
    size_t rows, columns;
    double *jacobian; /* row by row, each column times its weight */
    double *errors;   /* one for each row */
    double *weights;  /* one for each column, from 0 to 1 */
    double *steps;    /* the result: one for each column */

    /* A row for each singular value: its right singular vector times that value, and then its left singular vector. */
    double *modes;
    double *column_sizes;
} dg__sdls;

/* How many doubles the arrays take. */
size_t dg__sdls_size(size_t rows, size_t columns);
dg__sdls dg__sdls_start(double *memory, size_t rows, size_t columns);
void dg__sdls_find_steps(const dg__sdls *s);

#endif
