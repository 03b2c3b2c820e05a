#include "types/instances/element_frames.h"

#include "geometry/normals.h"
#include "types/constraints/decompose.h"

/* Below this sine, a direction lies along an axis. */
static const float least_sine = 1e-6F;

static dg_matrix shortest_turn(int axis, dg_vec3 direction)
{
    dg_matrix turn = dg__identity;
    dg_vec3 from = dg__column(&turn, axis);
    if (dg__dot(from, direction) < 0 && dg__length(dg__cross(from, direction)) < least_sine)
        dg__set_directions(&turn, axis, dg__scale(from, -1), (axis + 1) % 3, dg__column(&turn, (axis + 1) % 3));
    else
        dg__swing_toward(&turn, axis, 1, direction);
    return turn;
}

/* A vertical normal leaves the up axis free. This is where Blender has it on a level face. */
static dg_vec3 level_up(bool faces_up, int32_t track_axis, int32_t up_axis)
{
    if (track_axis % 3 != 2)
        return dg__scale(dg__column(&dg__identity, track_axis % 3), faces_up ? -1.0F : 1.0F);
    if (faces_up && up_axis == 0)
        return (dg_vec3){-1, 0, 0};
    return (dg_vec3){0, faces_up && track_axis == 2 ? -1.0F : 1.0F, 0};
}

dg_matrix dg__vertex_frame(dg_vec3 normal, int32_t track_axis, int32_t up_axis)
{
    dg_matrix frame = dg__identity;
    dg_vec3 along = dg__scale(normal, track_axis < 3 ? 1.0F : -1.0F);
    if (dg__dot(along, along) == 0)
        return frame;
    if (track_axis % 3 == up_axis)
        return shortest_turn(up_axis, along);
    dg_vec3 side = {along.y, -along.x, 0};
    dg_vec3 up = dg__length(side) < least_sine ? level_up(along.z > 0, track_axis, up_axis)
                                               : dg__cross(dg__normalize(side), along);
    dg__set_directions(&frame, track_axis % 3, along, up_axis, up);
    return frame;
}

dg_matrix dg__face_frame(const dg__mesh *mesh, uint32_t face, float *area)
{
    const uint32_t *starts = mesh->topology->face_starts + face, *corners = mesh->topology->corners + starts[0];
    uint32_t count = starts[1] - starts[0];
    dg_vec3 first = mesh->positions[corners[0]], sum = {0, 0, 0};
    for (uint32_t i = 1; i < count; i++)
        sum = dg__add(sum, dg__subtract(mesh->positions[corners[i]], first));
    *area = dg__length(dg__face_area(mesh, face));
    dg_vec3 z = dg__face_normal(mesh, face);
    dg_vec3 y = dg__direction_of(dg__cross(z, dg__subtract(mesh->positions[corners[1]], first)));
    dg_matrix frame = dg__dot(y, y) != 0 ? dg__matrix_of_columns(dg__cross(y, z), y, z, first) : shortest_turn(2, z);
    dg__set_column(&frame, 3, dg__add(first, dg__scale(sum, 1 / (float)count)));
    return frame;
}
