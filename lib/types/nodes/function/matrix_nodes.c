/* Nodes on 4x4 matrices, which need not be affine. Element 4 * column + row is at that column and row. */
#include "types/nodes/function/function.h"

typedef float matrix[16];

DG__TREE_FUNCTION(combine_transform)
{
    const dg_vec3 *translation = inputs[0], *scale = inputs[2];
    matrix *out = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix made = dg__matrix_compose(translation[i], dg__rotation_at(inputs[1], i), scale[i]);
        dg__matrix_to_column_major(&made, out[i]);
    }
}

DG__TREE_FUNCTION(separate_transform)
{
    enum { TRANSLATION, ROTATION, SCALE };
    const matrix *in = inputs[0];
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix affine = dg__load_matrix(in[i]);
        ((dg_vec3 *)outputs[TRANSLATION])[i] = dg__column(&affine, 3);
        ((dg_vec3 *)outputs[SCALE])[i] = dg__matrix_scale(&affine);
    }
    if (dg__is_wanted(user, ROTATION))
        dg__convert_values(DG_ATTRIBUTE_FLOAT4X4, DG_ATTRIBUTE_QUATERNION, count, in, outputs[ROTATION]);
}

DG__TREE_FUNCTION(combine_matrix)
{
    for (uint32_t k = 0; k < 16; k++)
        for (uint32_t i = 0; i < count; i++)
            ((matrix *)outputs[0])[i][k] = ((const float *)inputs[k])[i];
}

DG__TREE_FUNCTION(separate_matrix)
{
    for (uint32_t k = 0; k < 16; k++)
        for (uint32_t i = 0; dg__is_wanted(user, k) && i < count; i++)
            ((float *)outputs[k])[i] = ((const matrix *)inputs[0])[i][k];
}

DG__TREE_FUNCTION(multiply)
{
    const matrix *a = inputs[0], *b = inputs[1];
    for (uint32_t i = 0; i < count; i++)
        dg__multiply_4x4(a[i], b[i], ((matrix *)outputs[0])[i]);
}

DG__TREE_FUNCTION(transpose)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 16; k++)
            ((matrix *)outputs[0])[i][k] = ((const matrix *)inputs[0])[i][k % 4 * 4 + k / 4];
}

/* The signed determinant of what is left without one element's column and row. */
static double cofactor(const matrix m, size_t column, size_t row)
{
    static const uint8_t others[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    const float *a = m + (size_t)4 * others[column][0], *b = m + (size_t)4 * others[column][1],
                *c = m + (size_t)4 * others[column][2];
    size_t x = others[row][0], y = others[row][1], z = others[row][2];
    double minor = a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]) +
                   a[y] * ((double)b[z] * c[x] - (double)b[x] * c[z]) +
                   a[z] * ((double)b[x] * c[y] - (double)b[y] * c[x]);
    return (column + row) % 2 != 0 ? -minor : minor;
}

/* Laplace's expansion along the last row, which for an affine matrix has one term. */
static double determinant_of(const matrix m)
{
    double sum = 0;
    for (size_t column = 0; column < 4; column++)
        if (m[4 * column + 3] != 0)
            sum += m[4 * column + 3] * cofactor(m, column, 3);
    return sum;
}

DG__TREE_FUNCTION(determinant)
{
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[0])[i] = (float)determinant_of(((const matrix *)inputs[0])[i]);
}

/* A singular matrix gives the identity. */
DG__TREE_FUNCTION(invert)
{
    const matrix *in = inputs[0];
    matrix *out = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        double whole = determinant_of(in[i]);
        ((int32_t *)outputs[1])[i] = whole != 0;
        if (whole == 0)
            dg__fill_defaults(out[i], DG_ATTRIBUTE_FLOAT4X4, 1);
        for (size_t k = 0; whole != 0 && k < 16; k++)
            out[i][k] = (float)(cofactor(in[i], k % 4, k / 4) / whole);
    }
}

DG__INLINE dg__row times_direction(const matrix m, dg_vec3 v)
{
    const dg__row *columns = (const dg__row *)m;
    return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z;
}

DG__INLINE dg__row times_point(const matrix m, dg_vec3 v)
{
    return times_direction(m, v) + ((const dg__row *)m)[3];
}

DG__INLINE dg__row projected(const matrix m, dg_vec3 v)
{
    dg__row point = times_point(m, v);
    return dg__row_ratio(point, dg__row_filled(fabsf(point[3])));
}

#define ON_VECTORS(name, product)                                                                                      \
    DG__TREE_FUNCTION(name)                                                                                            \
    {                                                                                                                  \
        for (uint32_t i = 0; i < count; i++) {                                                                         \
            dg__row v = product(((const matrix *)inputs[1])[i], ((const dg_vec3 *)inputs[0])[i]);                      \
            ((dg_vec3 *)outputs[0])[i] = (dg_vec3){v[0], v[1], v[2]};                                                  \
        }                                                                                                              \
    }

ON_VECTORS(transform_direction, times_direction)
ON_VECTORS(transform_point, times_point)
ON_VECTORS(project_point, projected)

#define ELEMENT(column, row, bits)                                                                                     \
    DG__IN("Column " #column " Row " #row, FLOAT, .flags = (bits), .value = {(bits) == 0 && (column) == (row)})
#define COLUMN(column, bits)                                                                                           \
    ELEMENT(column, 1, bits), ELEMENT(column, 2, bits), ELEMENT(column, 3, bits), ELEMENT(column, 4, bits)
#define ELEMENTS(bits) COLUMN(1, bits), COLUMN(2, bits), COLUMN(3, bits), COLUMN(4, bits)

const dg__node_spec dg__matrix_nodes[] = {
    {DG__FUNCTION_NODE("CombineTransform", combine_transform, DG__IN("Translation", VECTOR),
                       DG__IN("Rotation", ROTATION), DG__IN("Scale", VECTOR, .value = {1, 1, 1}),
                       DG__OUT("Transform", MATRIX))},
    {DG__FUNCTION_NODE("SeparateTransform", separate_transform, DG__IN("Transform", MATRIX),
                       DG__OUT("Translation", VECTOR), DG__OUT("Rotation", ROTATION), DG__OUT("Scale", VECTOR))},
    {DG__FUNCTION_NODE("CombineMatrix", combine_matrix, ELEMENTS(0), DG__OUT("Matrix", MATRIX))},
    {DG__FUNCTION_NODE("SeparateMatrix", separate_matrix, DG__IN("Matrix", MATRIX), ELEMENTS(DG_SOCKET_OUTPUT))},
    {DG__FUNCTION_NODE("MatrixMultiply", multiply, DG__IN("Matrix", MATRIX), DG__IN("Matrix_001", MATRIX),
                       DG__OUT("Matrix", MATRIX))},
    {DG__FUNCTION_NODE("TransposeMatrix", transpose, DG__IN("Matrix", MATRIX), DG__OUT("Matrix", MATRIX))},
    {DG__FUNCTION_NODE("MatrixDeterminant", determinant, DG__IN("Matrix", MATRIX), DG__OUT("Determinant", FLOAT))},
    {DG__FUNCTION_NODE("InvertMatrix", invert, DG__IN("Matrix", MATRIX), DG__OUT("Matrix", MATRIX),
                       DG__OUT("Invertible", BOOL))},
    {DG__FUNCTION_NODE("TransformDirection", transform_direction, DG__IN("Direction", VECTOR),
                       DG__IN("Transform", MATRIX), DG__OUT("Direction", VECTOR))},
    {DG__FUNCTION_NODE("TransformPoint", transform_point, DG__IN("Vector", VECTOR), DG__IN("Transform", MATRIX),
                       DG__OUT("Vector", VECTOR))},
    {DG__FUNCTION_NODE("ProjectPoint", project_point, DG__IN("Vector", VECTOR), DG__IN("Transform", MATRIX),
                       DG__OUT("Vector", VECTOR))},
    {.info.name = NULL},
};
