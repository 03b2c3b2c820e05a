#include "types/armature/sdls.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

enum { MAX_SWEEPS = 30 };

/* The paper's bound on the change of one angle. */
static const double max_step = 0.78539816339744831;
/* Blender, as measured, takes this part of each step. */
static const double step_part = 0.8;
/* A smaller singular value is only rounding. */
static const double least_value = 1e-10;

size_t dg__sdls_size(size_t rows, size_t columns)
{
    return rows * (2 * columns + rows + 1) + 3 * columns;
}

static double *mode_at(const dg__sdls *s, size_t index)
{
    return s->modes + index * (s->columns + s->rows);
}

dg__sdls dg__sdls_start(double *memory, size_t rows, size_t columns)
{
    dg__sdls s = {.rows = rows, .columns = columns, .jacobian = memory};
    memset(memory, 0, dg__sdls_size(rows, columns) * sizeof *memory);
    s.errors = s.jacobian + rows * columns;
    s.weights = s.errors + rows;
    s.steps = s.weights + columns;
    s.column_sizes = s.steps + columns;
    s.modes = s.column_sizes + columns;
    for (size_t i = 0; i < rows; i++)
        mode_at(&s, i)[columns + i] = 1;
    return s;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* A Jacobi rotation of two modes. False if their right vectors were at right angles already. */
static bool separate(const dg__sdls *s, double *a, double *b)
{
    double aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < s->columns; i++) {
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }
    if (!(ab * ab > 1e-16 * aa * bb) || DG__MIN(aa, bb) < 1e-4 * least_value * least_value)
        return false;
    double half = (bb - aa) / 2, tangent = ab / (half + copysign(sqrt(half * half + ab * ab), half));
    double cosine = 1 / sqrt(1 + tangent * tangent), sine = cosine * tangent;
    for (size_t i = 0; i < s->columns + s->rows; i++) {
        double first = a[i];
        a[i] = cosine * first - sine * b[i];
        b[i] = sine * first + cosine * b[i];
    }
    return true;
}

/* Hestenes' one-sided Jacobi method. It starts from the last step's left vectors, which are nearly right. */
static void decompose(const dg__sdls *s)
{
    for (size_t i = 0; i < s->rows; i++) {
        double *mode = mode_at(s, i);
        for (size_t column = 0; column < s->columns; column++) {
            double sum = 0;
            for (size_t row = 0; row < s->rows; row++)
                sum += mode[s->columns + row] * s->jacobian[row * s->columns + column];
            mode[column] = sum;
        }
    }
    bool has_turned = true;
    for (int sweep = 0; has_turned && sweep < MAX_SWEEPS; sweep++) {
        has_turned = false;
        for (size_t i = 0; i < s->rows; i++)
            for (size_t k = i + 1; k < s->rows; k++)
                has_turned |= separate(s, mode_at(s, i), mode_at(s, k));
    }
}

/* The lengths of each three numbers, added up. */
static double sum_of_lengths(const double *first, size_t stride, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i += 3) {
        double x = first[i * stride], y = first[(i + 1) * stride], z = first[(i + 2) * stride];
        sum += sqrt(x * x + y * y + z * z);
    }
    return sum;
}

/*
 * A mode is damped by how far the joints would move the effectors one by one (the paper's M), against how far they
 * move them together (N). The paper has no weights: as measured, Blender takes the lesser of a column's squared weight
 * and the damping.
 */
static void add_mode(const dg__sdls *s, const double *mode)
{
    const double *left = mode + s->columns;
    double squared_value = dot(mode, mode, s->columns), apart = 0, largest = 0;
    if (!(squared_value > least_value * least_value))
        return;
    for (size_t i = 0; i < s->columns; i++) {
        apart += fabs(mode[i]) * s->column_sizes[i];
        largest = DG__MAX(largest, fabs(mode[i]) * s->weights[i]);
    }
    double amount = dot(left, s->errors, s->rows) / squared_value;
    double bound = max_step * DG__MIN(1.0, sum_of_lengths(left, 1, s->rows) * squared_value / apart);
    double damping = largest * fabs(amount) > bound ? bound / (largest * fabs(amount)) : 1;
    for (size_t i = 0; i < s->columns; i++)
        s->steps[i] += step_part * amount * mode[i] * DG__MIN(s->weights[i] * s->weights[i], damping);
}

void dg__sdls_find_steps(const dg__sdls *s)
{
    double largest = 0;
    decompose(s);
    for (size_t i = 0; i < s->columns; i++) {
        s->column_sizes[i] = sum_of_lengths(s->jacobian + i, s->columns, s->rows);
        s->steps[i] = 0;
    }
    for (size_t i = 0; i < s->rows; i++)
        add_mode(s, mode_at(s, i));
    for (size_t i = 0; i < s->columns; i++)
        largest = DG__MAX(largest, fabs(s->steps[i]));
    /* The paper scales a step that is too large down to the bound. Blender, as measured, takes about half of it. */
    for (size_t i = 0; largest > max_step && i < s->columns; i++)
        s->steps[i] *= max_step / (max_step + largest);
}
