/* A tricubic tensor product: Horner's rule along U, and then weighted sums along V and W. */
#include "types/modifiers/deform_lanes.h"

enum { TAPS = DG__LATTICE_TAPS, MOST_CHANNELS = 4 };

/* Where the cubics of a cell lie: each of its rows along U starts at the sum of one of `v` and one of `w`. */
typedef struct cell_rows {
    const float *w[TAPS];
    size_t v[TAPS];
} cell_rows;

DG__INLINE cell_rows rows_of(const dg__lattice_job *job, const dg__int_lanes cells[3], int lane)
{
    size_t cell_size = (size_t)job->channels * TAPS, row_size = cell_size * (size_t)dg__lattice_cells(job->counts[0]);
    const float *first = job->cubics + (size_t)cells[0][lane] * cell_size;
    cell_rows rows;
#pragma GCC unroll 4
    for (int tap = 0; tap < TAPS; tap++) {
        rows.v[tap] = (size_t)dg__lattice_point(job->counts[1], cells[1][lane], tap) * row_size;
        rows.w[tap] =
            first + (size_t)dg__lattice_point(job->counts[2], cells[2][lane], tap) * (size_t)job->counts[1] * row_size;
    }
    return rows;
}

DG__INLINE dg__lanes4 in_all_lanes(const float *cubic)
{
    return (dg__lanes4){dg__lanes_all(cubic[0]), dg__lanes_all(cubic[1]), dg__lanes_all(cubic[2]),
                        dg__lanes_all(cubic[3])};
}

DG__INLINE dg__lanes horner(dg__lanes4 cubic, dg__lanes t)
{
    return dg__lanes_fma(dg__lanes_fma(dg__lanes_fma(cubic.x, t, cubic.y), t, cubic.z), t, cubic.w);
}

/* The cubics of one cell with each coefficient in all lanes, so that a multiply-add can take it from memory. */
typedef struct spread_cell {
    int32_t key;
    dg__lanes4 cubics[TAPS][MOST_CHANNELS][TAPS];
} spread_cell;

/* The job of one range of vertices, and the cell that it used last. */
typedef struct walk {
    dg__lattice_job job;
    spread_cell *last;
} walk;

/* Gives the cubics of the cell of one lane, which has that key. */
DG__INLINE const spread_cell *spread(const walk *own, const dg__int_lanes cells[3], int lane, int32_t key)
{
    if (DG__LIKELY(own->last->key == key))
        return own->last;
    cell_rows rows = rows_of(&own->job, cells, lane);
    for (int w = 0; w < TAPS; w++)
        for (uint32_t channel = 0; channel < own->job.channels; channel++)
#pragma GCC unroll 4
            for (int v = 0; v < TAPS; v++)
                own->last->cubics[w][channel][v] = in_all_lanes(rows.w[w] + rows.v[v] + (size_t)channel * TAPS);
    own->last->key = key;
    return own->last;
}

/* From `rows`, which has an element for each lane; or from `cell` if that is NULL. */
DG__INLINE dg__lanes4 cubic_at(const spread_cell *cell, const cell_rows *rows, int v, int w, uint32_t channel)
{
    if (rows == NULL)
        return cell->cubics[w][channel][v];
    const float *cubics[DG__LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < DG__LANES; lane++)
        cubics[lane] = rows[lane].w[w] + rows[lane].v[v];
    return dg__lanes_gather(cubics, (size_t)channel * TAPS);
}

typedef struct place_in_cell {
    dg__lanes u, v_weights[TAPS], w_weights[TAPS];
} place_in_cell;

DG__INLINE void interpolate(const spread_cell *cell, const cell_rows *rows, const place_in_cell *at, uint32_t channels,
                            dg__lanes *values)
{
    for (int w = 0; w < TAPS; w++) {
#pragma GCC unroll 4
        for (uint32_t channel = 0; channel < channels; channel++) {
            dg__lanes sum = horner(cubic_at(cell, rows, 0, w, channel), at->u) * at->v_weights[0];
#pragma GCC unroll 3
            for (int v = 1; v < TAPS; v++)
                sum = dg__lanes_fma(horner(cubic_at(cell, rows, v, w, channel), at->u), at->v_weights[v], sum);
            values[channel] = dg__lanes_fma(sum, at->w_weights[w], values[channel]);
        }
    }
}

/* Gives the fraction of the way through the cell. */
DG__INLINE dg__lanes find_cell(const dg__lattice_job *job, int axis, dg__lanes3 points, dg__int_lanes *cell)
{
    const float *row = job->to_cells.rows[axis];
    dg__lanes place = dg__lanes_fma(points.x, dg__lanes_all(row[0]), dg__lanes_all(row[3]));
    place = dg__lanes_fma(points.z, dg__lanes_all(row[2]), dg__lanes_fma(points.y, dg__lanes_all(row[1]), place));
    place = dg__lanes_clamp(place, 0, (float)(dg__lattice_cells(job->counts[axis]) - 1));
    *cell = __builtin_convertvector(place, dg__int_lanes);
    return place - __builtin_convertvector(*cell, dg__lanes);
}

DG__INLINE dg__lanes3 displace(const walk *own, dg__lanes3 points, uint32_t channels)
{
    const dg__lattice_job *job = &own->job;
    dg__int_lanes cells[3];
    dg__lanes v = find_cell(job, 1, points, &cells[1]), w = find_cell(job, 2, points, &cells[2]),
              values[MOST_CHANNELS] = {{0}};
    place_in_cell at;
    at.u = find_cell(job, 0, points, &cells[0]);
#pragma GCC unroll 4
    for (int tap = 0; tap < TAPS; tap++) {
        at.v_weights[tap] = horner(in_all_lanes(job->bases[0][tap]), v);
        at.w_weights[tap] = horner(in_all_lanes(job->bases[1][tap]), w);
    }
    /* Neighbouring vertices mostly lie in one cell or two, and then need no gathering. Both ways give the same bits. */
    dg__int_lanes keys = cells[0] | cells[1] << 8 | cells[2] << 16, is_elsewhere = keys != keys[0];
    if (DG__LIKELY(dg__lanes_mask(is_elsewhere & (keys != keys[DG__LANES - 1])) == 0)) {
        interpolate(spread(own, cells, 0, keys[0]), NULL, &at, channels, values);
        if (DG__UNLIKELY(dg__lanes_mask(is_elsewhere) != 0)) {
            dg__lanes others[MOST_CHANNELS] = {{0}};
            interpolate(spread(own, cells, DG__LANES - 1, keys[DG__LANES - 1]), NULL, &at, channels, others);
#pragma GCC unroll 4
            for (uint32_t i = 0; i < channels; i++)
                values[i] = dg__lanes_select(is_elsewhere, others[i], values[i]);
        }
    } else {
        cell_rows rows[DG__LANES];
        for (int lane = 0; lane < DG__LANES; lane++)
            rows[lane] = lane != 0 && keys[lane] == keys[lane - 1] ? rows[lane - 1] : rows_of(job, cells, lane);
        interpolate(NULL, rows, &at, channels, values);
    }
    dg__lanes3 move = {values[0], values[1], values[2]};
    return channels == 4 ? dg__lanes3_add_scaled(points, move, values[3]) : dg__lanes3_add(points, move);
}

DG__INLINE dg__lanes3 displace_fully(const void *job, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    return displace(job, points, 3);
}

DG__INLINE dg__lanes3 displace_by_weight(const void *job, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    return displace(job, points, 4);
}

dg_bounds DG__KERNEL(dg__lattice_vertices)(const dg__deform_pass *pass, const void *job, uint32_t begin, uint32_t end)
{
    spread_cell last;
    last.key = -1;
    const walk own = {*(const dg__lattice_job *)job, &last};
    if (own.job.channels == MOST_CHANNELS)
        return dg__deform_range(pass, &own, begin, end, displace_by_weight);
    return dg__deform_range(pass, &own, begin, end, displace_fully);
}
