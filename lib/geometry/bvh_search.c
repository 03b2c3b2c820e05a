/*
 * Nearest-point and ray queries on a BVH. A score is the squared distance to the point, or the distance along the ray.
 * An element never scores below its own box, rounding included, nor a box below one that contains it, so pruning a box
 * cannot change the answer. Ties go to the lowest element index.
 */
#include "geometry/bvh_tree.h"

#include <float.h>

/* How far outside a triangle, as a fraction of its size, a ray still hits it. */
#define EDGE_TOLERANCE 1e-6F

typedef struct search {
    const dg_bvh *tree;
    dg_vec3 origin, direction, reciprocal;
    float best; /* a squared distance; or for a ray, a distance */
    dg_vec3 point;
    uint32_t element, root, excluded;
} search;

DG__INLINE dg_vec3 clamp_to(dg_bounds box, dg_vec3 point)
{
    return dg__lowest(dg__highest(point, box.min), box.max);
}

DG__INLINE float squared_distance(dg_vec3 a, dg_vec3 b)
{
    dg_vec3 between = dg__subtract(a, b);
    return dg__dot(between, between);
}

DG__INLINE dg_vec3 nearest_on_segment(dg_vec3 a, dg_vec3 b, dg_vec3 point)
{
    dg_vec3 along = dg__subtract(b, a);
    float reach = dg__dot(dg__subtract(point, a), along), length = dg__dot(along, along);
    return reach <= 0 ? a : reach >= length ? b : dg__add(a, dg__scale(along, reach / length));
}

/* The point's projection on the plane if that is inside the triangle, or else the nearest point on an edge. */
static dg_vec3 nearest_on_triangle(const dg_vec3 corners[3], dg_vec3 point)
{
    dg_vec3 normal = dg__cross(dg__subtract(corners[1], corners[0]), dg__subtract(corners[2], corners[0]));
    dg_vec3 nearest = corners[0];
    float area = dg__dot(normal, normal), best = INFINITY;
    bool is_inside = true;
    for (int i = 0, before = 2; i < 3; before = i++) {
        dg_vec3 side = dg__subtract(corners[i], corners[before]);
        if (area > FLT_MIN && dg__dot(dg__cross(side, dg__subtract(point, corners[before])), normal) >= 0)
            continue;
        dg_vec3 candidate = nearest_on_segment(corners[before], corners[i], point);
        float score = squared_distance(candidate, point);
        is_inside = false;
        if (score < best) {
            best = score;
            nearest = candidate;
        }
    }
    return is_inside ? dg__subtract(point, dg__scale(normal, dg__dot(dg__subtract(point, corners[0]), normal) / area))
                     : nearest;
}

DG__INLINE void narrow(float low, float high, float origin, float reciprocal, float span[2])
{
    float a = (low - origin) * reciprocal, b = (high - origin) * reciprocal;
    span[0] = DG__MAX(span[0], DG__MIN(a, b));
    span[1] = DG__MIN(span[1], DG__MAX(a, b));
}

DG__INLINE float box_score(const search *s, bool is_ray, dg_bounds box)
{
    if (!is_ray)
        return squared_distance(clamp_to(box, s->origin), s->origin);
    float span[2] = {0, INFINITY};
    narrow(box.min.x, box.max.x, s->origin.x, s->reciprocal.x, span);
    narrow(box.min.y, box.max.y, s->origin.y, s->reciprocal.y, span);
    narrow(box.min.z, box.max.z, s->origin.z, s->reciprocal.z, span);
    return span[0] <= span[1] * (1 + 4 * FLT_EPSILON) ? span[0] : INFINITY;
}

/* Solves origin + t direction = a + u ab + v ac by Cramer's rule. */
static float ray_distance(const search *s, const dg_vec3 corners[3])
{
    dg_vec3 ab = dg__subtract(corners[1], corners[0]), ac = dg__subtract(corners[2], corners[0]);
    dg_vec3 from = dg__subtract(s->origin, corners[0]), normal = dg__cross(ab, ac),
            swept = dg__cross(from, s->direction);
    float facing = -dg__dot(s->direction, normal);
    if (facing == 0)
        return INFINITY;
    float t = dg__dot(from, normal) / facing, u = dg__dot(ac, swept) / facing, v = -dg__dot(ab, swept) / facing;
    return t >= 0 && u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE ? t : INFINITY;
}

DG__INLINE void try_element(search *s, bool is_ray, uint32_t element)
{
    const dg_bvh *tree = s->tree;
    dg_bounds box = dg__bvh_element_box(tree, element);
    float score = box_score(s, is_ray, box);
    if (score > s->best)
        return;
    dg_vec3 corners[3] = {dg__bvh_corner(tree, element, 0), dg__bvh_corner(tree, element, tree->kind > 0),
                          dg__bvh_corner(tree, element, tree->kind)};
    dg_vec3 point = corners[0];
    if (is_ray) {
        float distance = ray_distance(s, corners);
        score = DG__MAX(score, distance);
    } else if (tree->kind != DG_BVH_VERTICES) {
        point = clamp_to(box, tree->kind == DG_BVH_EDGES ? nearest_on_segment(corners[0], corners[1], s->origin)
                                                         : nearest_on_triangle(corners, s->origin));
        score = squared_distance(point, s->origin);
    }
    if (score < s->best || (score == s->best && element < s->element)) {
        s->best = score;
        s->element = element;
        s->point = point;
    }
}

/* Depth-first traversal, nearer child first. */
DG__INLINE void walk(search *s, bool is_ray, bool is_for_other)
{
    struct pending {
        uint32_t node;
        float score;
    } stack[2 * DG__BVH_FREE_DEPTH + 2] = {{s->root, 0}};
    const dg__bvh_node *nodes = s->tree->nodes;
    for (uint32_t height = 1; height > 0;) {
        struct pending top = stack[--height];
        const dg__bvh_node *node = &nodes[top.node];
        if (is_for_other ? top.score >= s->best : top.score > s->best)
            continue;
        for (uint32_t i = 0; i < node->count; i++)
            if (!is_for_other || s->tree->entries[node->first + i].element != s->excluded)
                try_element(s, is_ray, s->tree->entries[node->first + i].element);
        if (node->count > 0)
            continue;
        struct pending left = {node->first, box_score(s, is_ray, nodes[node->first].box)};
        struct pending right = {node->first + 1, box_score(s, is_ray, nodes[node->first + 1].box)};
        stack[height++] = left.score <= right.score ? right : left;
        stack[height++] = left.score <= right.score ? left : right;
    }
}

static bool report(const search *s, dg_vec3 point, float distance, dg_hit *hit)
{
    if (s->element == UINT32_MAX)
        return false;
    dg_hit found = {.point = point, .distance = distance, .index = s->element};
    if (s->tree->kind == DG_BVH_FACES) {
        dg_vec3 a = dg__bvh_corner(s->tree, s->element, 0);
        dg_vec3 area = dg__cross(dg__subtract(dg__bvh_corner(s->tree, s->element, 1), a),
                                 dg__subtract(dg__bvh_corner(s->tree, s->element, 2), a));
        if (isfinite(dg__dot(area, area)))
            found.normal = dg__normalize(area);
    }
    return dg__write_sized(hit, &found, sizeof found, DG__FIRST_SIZE(dg_hit, index)) == DG_OK;
}

static bool can_search(const dg_bvh *tree, dg_vec3 origin)
{
    return tree != NULL && tree->count > 0 && isfinite(dg__dot(origin, origin));
}

bool dg__bvh_nearest_in(const dg_bvh *tree, uint32_t group, dg_vec3 point, dg_hit *hit)
{
    search s = {.tree = tree, .origin = point, .best = FLT_MAX, .element = UINT32_MAX, .root = group};
    if (can_search(tree, point))
        walk(&s, false, false);
    return report(&s, s.point, sqrtf(s.best), hit);
}

bool dg_bvh_nearest(const dg_bvh *tree, dg_vec3 point, dg_hit *hit)
{
    return dg__bvh_nearest_in(tree, 0, point, hit);
}

uint32_t dg__bvh_nearest_other(const dg_bvh *tree, uint32_t group, dg_vec3 point, uint32_t excluded)
{
    search s = {
        .tree = tree, .origin = point, .best = FLT_MAX, .element = UINT32_MAX, .root = group, .excluded = excluded};
    if (can_search(tree, point))
        walk(&s, false, true);
    return s.element;
}

/* Kept finite, so that a ray in the plane of a box's face gives no NaN in the slab test. */
static float reciprocal(float value)
{
    return 1 / (fabsf(value) > 1e-30F ? value : 1e-30F);
}

bool dg_bvh_cast(const dg_bvh *tree, dg_vec3 origin, dg_vec3 direction, float reach, dg_hit *hit)
{
    search s = {.tree = tree,
                .origin = origin,
                .direction = direction,
                .reciprocal = {reciprocal(direction.x), reciprocal(direction.y), reciprocal(direction.z)},
                .best = DG__MIN(reach, FLT_MAX),
                .element = UINT32_MAX};
    if (can_search(tree, origin) && tree->kind == DG_BVH_FACES)
        walk(&s, true, false);
    return report(&s, dg__add(origin, dg__scale(direction, s.best)), s.best, hit);
}
