/* Sums over a snapshot, which show whether two runs have the same results. */
#include "workload.h"

#include <math.h>

static dg_object next_counted(const bench *self, const dg_snapshot *snapshot, dg_object after)
{
    dg_object next = dg_snapshot_next_object(snapshot, after);
    return next.index != 0 && next.index == self->passenger.index ? dg_snapshot_next_object(snapshot, next) : next;
}

/* |x| + |y| + |z| of the point (1, 2, 3), carried by a column-major matrix. */
static double carried_point(const float *m)
{
    double sum = 0;
    for (int row = 0; row < 3; row++)
        sum += fabs(m[row] + 2.0 * m[4 + row] + 3.0 * m[8 + row] + m[12 + row]);
    return sum;
}

static double sum_of(const dg_vec3 *positions, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = count; i-- > 0;)
        sum += (double)fabsf(positions[i].x) + fabsf(positions[i].y) + fabsf(positions[i].z);
    return sum;
}

double vertex_checksum(const bench *self, const dg_snapshot *snapshot)
{
    double sum = 0;
    for (dg_object object = {0}; (object = next_counted(self, snapshot, object)).index != 0;) {
        dg_mesh_view view = {.size = sizeof view};
        if (dg_snapshot_get_mesh(snapshot, object, &view) == DG_OK)
            sum += sum_of(view.positions, view.vertex_count);
    }
    return sum;
}

double point_checksum(const bench *self, const dg_snapshot *snapshot)
{
    double sum = 0;
    for (dg_object object = {0}; (object = next_counted(self, snapshot, object)).index != 0;) {
        dg_component_view view = {.size = sizeof view};
        if (dg_snapshot_get_component(snapshot, object, DG_COMPONENT_POINTS, &view) == DG_OK)
            sum += sum_of(view.positions, view.point_count);
    }
    return sum;
}

double instance_checksum(const bench *self, const dg_snapshot *snapshot)
{
    double sum = 0;
    dg_instance instance = {.size = sizeof instance};
    for (dg_object object = {0}; (object = next_counted(self, snapshot, object)).index != 0;)
        for (uint32_t i = 0; dg_snapshot_get_instance(snapshot, object, i, &instance, NULL) == DG_OK; i++)
            sum += carried_point(instance.world_matrix);
    return sum;
}

double matrix_checksum(const bench *self, const dg_snapshot *snapshot)
{
    double sum = 0;
    float matrix[16];
    for (dg_object object = {0}; (object = next_counted(self, snapshot, object)).index != 0;)
        if (dg_snapshot_world_matrix(snapshot, object, matrix) == DG_OK)
            sum += carried_point(matrix);
    return sum;
}

double palette_checksum(const bench *self, const dg_snapshot *snapshot)
{
    double sum = 0;
    for (dg_object object = {0}; (object = next_counted(self, snapshot, object)).index != 0;) {
        dg_skin_view view = {.size = sizeof view};
        uint32_t count = dg_snapshot_get_skin(snapshot, object, &view) == DG_OK ? view.joint_count : 0;
        for (size_t joint = 1; joint < count; joint++)
            sum += carried_point(view.joint_matrices + 16 * joint);
    }
    return sum;
}
