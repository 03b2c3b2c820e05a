#include "shaders.h"
#include "stage.h"

#include <stdio.h>

/* These follow the enums of materials.h and shaders.h. */
static const char definitions[] =
    "const int BASE_COLOR = 0, METALLIC_ROUGHNESS = 1, NORMAL = 2, OCCLUSION = 3, EMISSIVE = 4;\n"
    "const int POSED = 5, FLAT = 6, MASKED = 7, UNLIT = 8, LAMPS = 9, CITY = 10;\n"
    "#define HAS(feature) ((FEATURES >> feature & 1) != 0)\n";

static const char vertex_shader[] =
    "layout(location = 0) in vec3 rest_position;\n"
    "layout(location = 1) in vec3 rest_normal;\n"
    "layout(location = 2) in vec4 rest_tangent;\n"
    "layout(location = 3) in vec4 vertex_color;\n"
    "layout(location = 4) in int source;\n"
    "layout(location = 5) in vec4 member_tint;\n"
    "layout(location = 6) in mat4 world;\n"
    "layout(location = 10) in vec2 mesh_uvs[5];\n"
    "uniform mat4 view_projection;\n"
    "uniform vec3 eye;\n"
    "uniform mat3x2 uv_matrices[5];\n"
    "uniform int morph_count, joints_per_vertex;\n"
    "uniform isamplerBuffer morph_ranges;\n"
    "uniform usamplerBuffer joint_indices;\n"
    "uniform samplerBuffer morph_offsets, morph_weights, joint_weights, joint_matrices;\n"
    "out vec3 from_eye, normal;\n"
    "out vec4 tangent, tint;\n"
    "out vec2 uvs[5];\n"

    "vec3 offset(int i) {\n"
    "    return vec3(texelFetch(morph_offsets, 3 * i).r, texelFetch(morph_offsets, 3 * i + 1).r,\n"
    "                texelFetch(morph_offsets, 3 * i + 2).r);\n"
    "}\n"

    /* The columns are a position, a normal and a tangent. `source` is the vertex of the mesh before it was split. */
    "mat3 morph(mat3 vertex) {\n"
    "    for (int i = 0; i < morph_count; i++) {\n"
    "        ivec3 range = texelFetch(morph_ranges, i).xyz;\n"
    "        float weight = texelFetch(morph_weights, i).r;\n"
    "        int at = 3 * (range.z + source - range.x);\n"
    "        if (weight != 0.0 && source >= range.x && source < range.x + range.y)\n"
    "            vertex += weight * mat3(offset(at), offset(at + 1), offset(at + 2));\n"
    "    }\n"
    "    return vertex;\n"
    "}\n"

    "mat4 skin() {\n"
    "    mat4 sum = mat4(joints_per_vertex == 0 ? 1 : 0);\n"
    "    for (int i = source * joints_per_vertex; i < (source + 1) * joints_per_vertex; i++) {\n"
    "        int at = 4 * int(texelFetch(joint_indices, i).r);\n"
    "        for (int column = 0; column < 4; column++)\n"
    "            sum[column] += texelFetch(joint_weights, i).r * texelFetch(joint_matrices, at + column);\n"
    "    }\n"
    "    return sum;\n"
    "}\n"

    "vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }\n"

    "void main() {\n"
    "    mat3 vertex = mat3(rest_position, rest_normal, rest_tangent.xyz);\n"
    "    if (HAS(POSED)) vertex = morph(vertex);\n"
    "    mat4 matrix = HAS(POSED) ? world * skin() : world;\n"
    "    from_eye = (matrix * vec4(vertex[0], 1)).xyz - eye;\n"
    "    gl_Position = view_projection * vec4(from_eye, 1);\n"
    /* The matrix of cofactors carries normals under any scale. A mirror turns it over, and the bitangent too. */
    "    vec3 x = matrix[0].xyz, y = matrix[1].xyz, z = matrix[2].xyz;\n"
    "    normal = mat3(cross(y, z), cross(z, x), cross(x, y)) * vertex[1];\n"
    "    if (HAS(CITY)) return;\n"
    "    float handedness = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;\n"
    "    normal = unit(normal) * handedness;\n"
    "    tangent = vec4(unit(mat3(matrix) * vertex[2]), rest_tangent.w * handedness);\n"
    "    tint = vertex_color * member_tint;\n"
    "    for (int map = 0; map < 5; map++) uvs[map] = uv_matrices[map] * vec3(mesh_uvs[map], 1);\n"
    "}\n";

static const char fragment_shader[] =
    "const float PI = 3.14159265;\n"
    "const vec3 TO_SUN = vec3(0.12, -0.7, 0.7), SUN = vec3(0.88, 0.78, 0.62);\n"
    "uniform vec4 color, haze;\n"
    "uniform vec3 emission, forward;\n"
    "uniform float metallic, roughness, alpha_cutoff, normal_scale, occlusion_strength;\n"
    "uniform bool is_orthographic;\n"
    "uniform sampler2D maps[5];\n"
    "uniform mat4 lamps[MOST_LIGHTS];\n"
    "uniform int lamp_count;\n"
    "in vec3 from_eye, normal;\n"
    "in vec4 tangent, tint;\n"
    "in vec2 uvs[5];\n"
    "out vec4 pixel;\n"
    "#define SAMPLE(map) (HAS(map) ? texture(maps[map], uvs[map]) : vec4(1))\n"

    "vec3 surface_normal() {\n"
    "    float side = gl_FrontFacing ? 1.0 : -1.0;\n"
    "    vec3 n = HAS(FLAT) ? side * cross(normalize(dFdx(from_eye)), normalize(dFdy(from_eye))) : normal;\n"
    "    n = normalize(n);\n"
    "    vec3 t = tangent.xyz - n * dot(n, tangent.xyz), bump = 2.0 * SAMPLE(NORMAL).rgb - 1.0;\n"
    /* Where the UVs give no direction, the tangent may be parallel to the normal. */
    "    if (HAS(NORMAL) && dot(t, t) > 1e-6) {\n"
    "        t = normalize(t) * normal_scale;\n"
    "        n = normalize(mat3(t, cross(n, t) * sign(tangent.w), n) * bump);\n"
    "    }\n"
    "    return side * n;\n"
    "}\n"

    "vec3 sky(vec3 n) { return mix(vec3(0.14, 0.13, 0.14), vec3(0.34, 0.38, 0.48), 0.5 + 0.5 * n.z); }\n"

    /* glTF's BRDF, times the cosine: Lambert, and GGX with Smith's visibility and Schlick's Fresnel term. */
    "vec3 reflected(vec3 n, vec3 l, vec3 base, float metal, float rough) {\n"
    "    vec3 v = -normalize(is_orthographic ? forward : from_eye), h = normalize(l + v);\n"
    "    float nl = max(dot(n, l), 0.0), nv = abs(dot(n, v)) + 1e-4, nh = max(dot(n, h), 0.0);\n"
    "    float a2 = pow(clamp(rough, 0.05, 1.0), 4.0), d = nh * nh * (a2 - 1.0) + 1.0;\n"
    "    float visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2)));\n"
    "    float specular = a2 / (PI * d * d) * visibility;\n"
    /* The viewer's own sun keeps hues as they are, so it gives only metals a highlight. */
    "    if (!HAS(LAMPS)) return nl * base * mix(1.0 / PI, specular, metal);\n"
    "    float grazing = pow(clamp(1.0 - dot(v, h), 0.0, 1.0), 5.0);\n"
    "    vec3 dielectric = mix(base / PI, vec3(specular), mix(0.04, 1.0, grazing));\n"
    "    return nl * mix(dielectric, specular * mix(base, vec3(1), grazing), metal);\n"
    "}\n"

    /* As in KHR_lights_punctual. `lamp` in stage.h says what the columns hold. */
    "vec3 illuminance(mat4 lamp, out vec3 l) {\n"
    "    l = -lamp[1].xyz;\n"
    "    if (lamp[0].w != 0.0) return lamp[2].rgb;\n"
    "    float away = max(distance(lamp[0].xyz, from_eye), 1e-6), reach = away * lamp[1].w;\n"
    "    l = (lamp[0].xyz - from_eye) / away;\n"
    "    float cone = clamp(dot(lamp[1].xyz, -l) * lamp[3].x + lamp[3].y, 0.0, 1.0);\n"
    "    return lamp[2].rgb * cone * cone * max(1.0 - reach * reach * reach * reach, 0.0) / (away * away);\n"
    "}\n"

    "vec3 shade(vec3 base) {\n"
    "    vec3 n = surface_normal(), l;\n"
    "    vec2 finish = vec2(metallic, roughness) * SAMPLE(METALLIC_ROUGHNESS).bg;\n"
    "    vec3 ambient = (HAS(LAMPS) ? vec3(0.02) : sky(n)) * mix(1.0, SAMPLE(OCCLUSION).r, occlusion_strength);\n"
    "    vec3 sum = base * ambient + emission * SAMPLE(EMISSIVE).rgb;\n"
    "    if (!HAS(LAMPS)) return sum + PI * SUN * reflected(n, TO_SUN, base, finish.x, finish.y);\n"
    "    for (int i = 0; i < lamp_count; i++) {\n"
    "        vec3 light = illuminance(lamps[i], l);\n"
    "        sum += light * reflected(n, l, base, finish.x, finish.y);\n"
    "    }\n"
    "    return sum;\n"
    "}\n"

    "vec3 to_srgb(vec3 c) { return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }\n"

    "void main() {\n"
    "    if (HAS(CITY)) {\n"
    "        vec3 n = normalize(normal), lit = color.rgb * (sky(n) + SUN * max(dot(n, TO_SUN), 0.0));\n"
    "        pixel = vec4(mix(sqrt(min(lit, 1.0)), haze.rgb, smoothstep(0.25, 1.0, length(from_eye * haze.a))), 1);\n"
    "        return;\n"
    "    }\n"
    "    vec4 base = color * tint * SAMPLE(BASE_COLOR);\n"
    "    pixel = vec4(to_srgb(clamp(HAS(UNLIT) ? base.rgb : shade(base.rgb), 0.0, 1.0)), base.a);\n"
    "    if (HAS(MASKED) && base.a < alpha_cutoff) discard;\n"
    "}\n";

GLuint build_surface_program(uint32_t features)
{
    char prefix[sizeof definitions + 64];
    snprintf(prefix, sizeof prefix, "#define FEATURES %u\n#define MOST_LIGHTS %d\n%s", features, MOST_LIGHTS,
             definitions);
    return build_program(prefix, vertex_shader, fragment_shader);
}
