#include "geometry/point_grid.h"

#include "base/matrix.h"

/* A cell is several search radii wide, so that most searches touch only one or two cells. */
enum { REACHES_PER_CELL = 6 };

dg__point_grid dg__point_grid_new(dg__scratch *scratch, uint32_t capacity, float reach)
{
    dg__point_grid grid = {.reach = reach, .cells_per_unit = 1 / DG__MAX((double)reach * REACHES_PER_CELL, 1e-30)};
    grid.heads = dg__slots_new(scratch, capacity);
    grid.next = dg__scratch_take(scratch, capacity, sizeof *grid.next);
    return grid;
}

void dg__point_grid_reset(dg__point_grid *grid, const dg_vec3 *points)
{
    grid->points = points;
    memset(grid->heads.indices, 0xFF, dg__buffer_bytes(grid->heads.indices));
}

/* A cell's coordinate, as the bits of a double so that it cannot overflow. Zero lies in the middle of a cell. */
static uint64_t cell_of(const dg__point_grid *grid, double coordinate)
{
    double cell = floor(coordinate * grid->cells_per_unit + 0.5);
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static uint32_t *head_of(const dg__point_grid *grid, uint64_t x, uint64_t y, uint64_t z)
{
    return dg__slot_at(&grid->heads, dg__scramble(dg__scramble(dg__scramble(x) + y) + z));
}

void dg__point_grid_add(dg__point_grid *grid, uint32_t index)
{
    dg_vec3 point = grid->points[index];
    uint32_t *head = head_of(grid, cell_of(grid, point.x), cell_of(grid, point.y), cell_of(grid, point.z));
    grid->next[index] = *head;
    *head = index;
}

static double squared_distance(dg_vec3 a, dg_vec3 b)
{
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return x * x + y * y + z * z;
}

uint32_t dg__point_grid_nearest(dg__point_grid *grid, dg_vec3 point)
{
    uint64_t cells[3][2];
    uint32_t straddled = 0, nearest = DG__NO_INDEX;
    double least = grid->reach * grid->reach;
    for (int axis = 0; axis < 3; axis++) {
        cells[axis][0] = cell_of(grid, dg__component(point, axis) - grid->reach);
        cells[axis][1] = cell_of(grid, dg__component(point, axis) + grid->reach);
        straddled |= (uint32_t)(cells[axis][0] != cells[axis][1]) << axis;
    }
    for (uint32_t sides = 0; sides <= straddled; sides++) {
        if (sides & ~straddled)
            continue;
        uint32_t index = *head_of(grid, cells[0][sides & 1], cells[1][sides >> 1 & 1], cells[2][sides >> 2 & 1]);
        for (; index != DG__NO_INDEX; index = grid->next[index]) {
            grid->visits++;
            double distance = squared_distance(grid->points[index], point);
            if (grid->takes_first)
                distance = DG__MAX(distance, least);
            if (distance < least || (distance == least && index < nearest)) {
                least = distance;
                nearest = index;
            }
        }
    }
    return nearest;
}
