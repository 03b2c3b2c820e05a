/* A vector's three numbers. */
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(separate)
{
    const dg_vec3 *vectors = inputs[0];
    float *x = outputs[0], *y = outputs[1], *z = outputs[2];
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        dg__row_vectors four = dg__load_vectors(vectors + i);
        DG__ROW(x, i) = four.x;
        DG__ROW(y, i) = four.y;
        DG__ROW(z, i) = four.z;
    }
    for (; i < count; i++) {
        x[i] = vectors[i].x;
        y[i] = vectors[i].y;
        z[i] = vectors[i].z;
    }
}

const dg__node_spec dg__separate_xyz_node = {
    .info.name = "ShaderNodeSeparateXYZ",
    .sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), DG__OUT("X", FLOAT), DG__OUT("Y", FLOAT), DG__OUT("Z", FLOAT)),
    .function = separate};
