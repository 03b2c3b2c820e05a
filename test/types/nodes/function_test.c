/* The nodes that calculate, gather and sample. Each gives the positions of the quad's four vertices. */
#include "types/nodes/trees.h"

/* clang-format off */
/* The node N, whose `output` sets the positions, with sources for its inputs. Down is 10 less the index. */
#define TREE(type, rest, output, links) GEOMETRY_SCENE("", \
    "," NODE("N", type, rest) WITH("Set", "SetPosition", "") WITH("Where", "InputPosition", "") \
    WITH("Index", "InputIndex", "") "," NODE("Odd", "FunctionNodeBitMath", ", `inputs`: {`B`: 1}") \
    "," NODE("Down", "FunctionNodeIntegerMath", ", `operation`: `SUBTRACT`, `inputs`: {`Value`: 10}") \
    "," NODE("Matrix", "FunctionNodeCombineTransform", \
             ", `inputs`: {`Translation`: [1, 2, 3], `Rotation`: [0, 0, 1.5707964], `Scale`: [2, 2, 2]}") \
    "," NODE("Inverse", "FunctionNodeInvertMatrix", ""), \
    PIPE("In", "Set") "," PIPE("Set", "Out") "," LINK("N", output, "Set", "Position") \
    "," LINK("Index", "Index", "Odd", "A") "," LINK("Index", "Index", "Down", "Value_001") \
    "," LINK("Matrix", "Transform", "Inverse", "Matrix") links) /* NOLINT(bugprone-macro-parentheses): it is pasted to a text */
#define FROM(node, output, input) "," LINK(node, output, "N", input)
#define POSITION(input) FROM("Where", "Position", input)
#define INDEX(input) FROM("Index", "Index", input)
#define QUAD(input) FROM("In", "Geometry", input)
#define ODD(input) FROM("Odd", "Value", input)
#define DOWN(input) FROM("Down", "Value", input)

static const struct {
    const char *scene;
    float xs[4];
} cases[] = {
    {TREE("FunctionNodeTransformPoint", "", "Vector", POSITION("Vector") FROM("Matrix", "Transform", "Transform")), {1, 1, -1, -1}},
    {TREE("FunctionNodeTransformPoint", "", "Vector", POSITION("Vector") FROM("Inverse", "Matrix", "Transform")), {-1, -1, -0.5F, -0.5F}},
    {TREE("FunctionNodeMatrixDeterminant", "", "Determinant", FROM("Matrix", "Transform", "Matrix")), {8, 8, 8, 8}},
    {TREE("FunctionNodeAlignEulerToVector", ", `axis`: `Z`, `inputs`: {`Vector`: [0, -1, 1]}", "Rotation", INDEX("Factor")),
     {0, 0.7853982F, 1.5707964F, 2.3561945F}},
    {TREE("FunctionNodeIntegerMath", ", `operation`: `DIVIDE_ROUND`, `inputs`: {`Value`: -5}", "Value", INDEX("Value_001")), {0, -5, -3, -2}},
    {TREE("FunctionNodeIntegerMath", ", `operation`: `MODULO`, `inputs`: {`Value`: -2147483648, `Value_001`: -1}", "Value", ""), {0, 0, 0, 0}},
    {TREE("ShaderNodeMath", ", `operation`: `FLOORED_MODULO`, `inputs`: {`Value`: -2.5}", "Value", INDEX("Value_001")), {0, 0.5F, 1.5F, 0.5F}},
    {TREE("ShaderNodeFloatCurve", ", `samples`: [1, 3, 2], `range`: [0, 2], `use_clip`: false", "Value", INDEX("Value")), {1, 3, 2, 1}},
    {TREE("GeometryNodeFieldAtIndex", ", `inputs`: {`Index`: 2}", "Value", DOWN("Value")), {8, 8, 8, 8}},
    {TREE("GeometryNodeFieldAtIndex", ", `inputs`: {`Index`: -1}", "Value", DOWN("Value")), {0, 0, 0, 0}},
    {TREE("GeometryNodeFieldOnDomain", ", `domain`: `CURVE`", "Value", DOWN("Value")), {0, 0, 0, 0}},
    {TREE("GeometryNodeSampleIndex", ", `clamp`: true", "Value", QUAD("Geometry") DOWN("Value") DOWN("Index")), {7, 7, 7, 7}},
    {TREE("GeometryNodeSampleIndex", ", `clamp`: true", "Value", DOWN("Value") INDEX("Index")), {0, 0, 0, 0}},
    {TREE("GeometryNodeAccumulateField", "", "Leading", DOWN("Value") ODD("Group ID")), {10, 9, 18, 16}},
    {TREE("GeometryNodeFieldAverage", "", "Median", DOWN("Value")), {8.5F, 8.5F, 8.5F, 8.5F}},
    {TREE("GeometryNodeAttributeStatistic", "", "Variance", QUAD("Geometry") DOWN("Attribute")), {1.25F, 1.25F, 1.25F, 1.25F}},
    {TREE("GeometryNodeAttributeStatistic", "", "Median", DOWN("Attribute")), {0, 0, 0, 0}},
    {TREE("GeometryNodeIndexOfNearest", "", "Index", ODD("Group ID")), {2, 3, 0, 1}},
    {TREE("GeometryNodeIndexOfNearest", "", "Index", INDEX("Group ID")), {-1, -1, -1, -1}},
    {TREE("GeometryNodeProximity", ", `target_element`: `POINTS`", "Distance", QUAD("Target") INDEX("Group ID")), {0, 1, 1.4142135F, 1}},
    {TREE("GeometryNodeSampleNearest", ", `domain`: `CORNER`", "Index", QUAD("Geometry")), {0, 1, 2, 3}},
    {TREE("GeometryNodeSampleNearestSurface", "", "Value", QUAD("Mesh") DOWN("Value") ODD("Sample Group ID")), {10, 0, 8, 0}},
    {TREE("GeometryNodeSampleUVSurface", ", `inputs`: {`Sample UV`: [0.75, 0.25, 0]}", "Value", QUAD("Mesh") DOWN("Value") POSITION("UV Map")),
     {9, 9, 9, 9}},
    {TREE("GeometryNodeSampleUVSurface", "", "Is Valid", QUAD("Mesh")), {0, 0, 0, 0}},
    {TREE("GeometryNodeRaycast", ", `inputs`: {`Ray Direction`: [0, 0, 0]}", "Hit Distance", QUAD("Target Geometry")), {100, 100, 100, 100}},
    {TREE("GeometryNodeRaycast", "", "Attribute", QUAD("Target Geometry") DOWN("Attribute")), {10, 9, 8, 7}},
};

static const char blurred[] = TREE("GeometryNodeBlurAttribute", "", "Value", INDEX("Value"));
static const char spelled[] = GEOMETRY_SCENE("",
    "," NODE("N", "FunctionNodeValueToString", ", `inputs`: {`Value`: -12.5, `Decimals`: 3}")
    "," NODE("Length", "FunctionNodeStringLength", "") WITH("Set", "SetPosition", ""),
    PIPE("In", "Set") "," PIPE("Set", "Out") "," LINK("N", "String", "Length", "String") "," LINK("Length", "Length", "Set", "Position"));
/* clang-format on */

Test(function_nodes, give_values_worked_out_independently)
{
    for (size_t i = 0; i < LENGTH(cases); i++) {
        stage s = open_stage(cases[i].scene, NULL);
        for (int k = 0; k < 4; k++)
            cr_assert_float_eq(result_of(&s).positions[k].x, cases[i].xs[k], 1e-5, "case %zu, vertex %d: %g", i, k,
                               (double)result_of(&s).positions[k].x);
        close_stage(&s);
    }
}

Test(function_nodes, blur_within_the_limit_on_visits)
{
    stage s = open_stage(blurred, NULL);
    AT(result_of(&s).positions[0], 4 / 3.0F, 4 / 3.0F, 4 / 3.0F);
    edit(&s, SET(INPUT("N", "Iterations"), "2147483647"));
    cr_assert_not_null(diagnostic_with(&s, "more than the limit"));
    AT(result_of(&s).positions[3], 3, 3, 3);
    close_stage(&s);
}

Test(function_nodes, keep_strings_within_the_limit)
{
    stage s = open_stage(spelled, NULL);
    AT(result_of(&s).positions[0], 7, 7, 7);
    edit(&s, SET(INPUT("N", "Decimals"), "2147483647"));
    cr_assert_not_null(diagnostic_with(&s, "its string would be past the limit"));
    AT(result_of(&s).positions[0], 0, 0, 0);
    close_stage(&s);
}
