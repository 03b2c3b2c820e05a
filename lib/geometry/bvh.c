/* Builds and refits trees. */
#include "geometry/bvh_tree.h"
#include "geometry/edges.h"
#include "geometry/triangles.h"

enum { LEAF_SIZE = 4, GRAIN = 8192 };

static void finish(void *data)
{
    const dg_bvh *tree = data;
    dg__buffer_release(tree->topology);
    dg__buffer_release(tree->positions);
    dg__buffer_release(tree->vertices);
    dg__buffer_release(tree->groups.sources);
    dg__buffer_release(tree->groups.starts);
    dg__buffer_release(tree->entries);
    dg__buffer_release(tree->nodes);
}

static dg_bounds join(dg_bounds a, dg_bounds b)
{
    return (dg_bounds){dg__lowest(a.min, b.min), dg__highest(a.max, b.max)};
}

static float girth(dg_bounds box)
{
    dg_vec3 size = dg__subtract(box.max, box.min);
    return size.x + size.y + size.z;
}

static void fit_leaves(void *user, uint32_t first, uint32_t end)
{
    const dg_bvh *tree = user;
    for (dg__bvh_node *node = tree->nodes + first; node < tree->nodes + end; node++)
        for (uint32_t i = 0; i < node->count; i++) {
            dg_bounds box = dg__bvh_element_box(tree, tree->entries[node->first + i].element);
            node->box = i == 0 ? box : join(node->box, box);
        }
}

/* Returns a measure of how slow the tree is to search, which does not change with the mesh's scale. */
static float refit(const dg__context *context, dg_bvh *tree)
{
    float sum = 0, roots = 0;
    dg__workers_split(context->workers, tree->node_count, GRAIN, fit_leaves, tree);
    for (uint32_t i = tree->node_count; i-- > 0;) {
        dg__bvh_node *node = &tree->nodes[i];
        if (node->count == 0)
            node->box = join(tree->nodes[node->first].box, tree->nodes[node->first + 1].box);
        sum += girth(node->box);
        roots += i < tree->root_count ? girth(node->box) : 0;
    }
    return sum > 0 ? sum / roots : 0;
}

/* Moves the entries in the lower half of their longest extent to the front, and counts them. */
static uint32_t partition(dg__bvh_entry *entries, uint32_t count)
{
    dg_bounds box = {entries[0].centre, entries[0].centre};
    for (uint32_t i = 1; i < count; i++)
        box = join(box, (dg_bounds){entries[i].centre, entries[i].centre});
    dg_vec3 size = dg__subtract(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    float middle = dg__component(dg__mix(box.min, box.max, 0.5F), axis);
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++)
        if (dg__component(entries[i].centre, axis) < middle) {
            dg__bvh_entry entry = entries[i];
            entries[i] = entries[lower];
            entries[lower++] = entry;
        }
    return lower;
}

static void split(dg_bvh *tree, dg__bvh_node *node, uint32_t depth)
{
    uint32_t lower = depth < DG__BVH_FREE_DEPTH ? partition(tree->entries + node->first, node->count) : 0;
    /* Leaves of at least two entries keep the nodes fewer than the entries. */
    if (lower < 2 || node->count - lower < 2)
        lower = lower == 0 || lower == node->count ? node->count / 2 : lower < 2 ? 2 : node->count - 2;
    tree->nodes[tree->node_count] = (dg__bvh_node){.first = node->first, .count = lower};
    tree->nodes[tree->node_count + 1] = (dg__bvh_node){.first = node->first + lower, .count = node->count - lower};
    *node = (dg__bvh_node){.first = tree->node_count};
    tree->node_count += 2;
}

/* Writes the entries for the elements from `first` up to `end` at place `at`, and gives the place after them. */
static uint32_t list_entries(dg_bvh *tree, uint32_t at, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        dg_bounds box = dg__bvh_element_box(tree, i);
        tree->entries[at++] = (dg__bvh_entry){dg__mix(box.min, box.max, 0.5F), i};
    }
    return at;
}

static uint32_t list_group(dg_bvh *tree, uint32_t at, uint32_t group)
{
    if (tree->groups.starts == NULL)
        return list_entries(tree, at, 0, tree->count);
    for (uint32_t k = tree->groups.starts[group]; k < tree->groups.starts[group + 1]; k++) {
        uint32_t member = tree->groups.sources[k];
        at = tree->kind == DG_BVH_FACES ? list_entries(tree, at, dg__first_triangle(tree->topology, member),
                                                       dg__first_triangle(tree->topology, member + 1))
                                        : list_entries(tree, at, member, member + 1);
    }
    return at;
}

static void build(const dg__context *context, dg_bvh *tree)
{
    tree->node_count = tree->count > 0 ? tree->root_count : 0;
    for (uint32_t root = 0, first = 0; root < tree->node_count; first += tree->nodes[root++].count)
        tree->nodes[root] = (dg__bvh_node){.first = first, .count = list_group(tree, first, root) - first};
    for (uint32_t i = 0, depth = 0; i < tree->node_count; depth++)
        for (uint32_t level_end = tree->node_count; i < level_end; i++)
            if (tree->nodes[i].count > LEAF_SIZE)
                split(tree, &tree->nodes[i], depth);
    tree->built_cost = refit(context, tree);
}

static dg_status list_elements(const dg__context *context, const dg__mesh *mesh, uint32_t kind, uint32_t **vertices)
{
    const dg__edges *edges;
    if (kind == DG_BVH_EDGES) {
        DG__TRY(dg__edges_of(context->heap, mesh->topology, &edges));
        *vertices = dg__buffer_retain(edges->ends);
        return DG_OK;
    }
    if (kind == DG_BVH_VERTICES)
        return DG_OK;
    DG__TRY(dg__triangulate(context, mesh, vertices));
    for (size_t i = 0, count = 3 * (size_t)dg__triangle_count(mesh->topology); i < count; i++)
        (*vertices)[i] = mesh->topology->corners[(*vertices)[i]];
    return DG_OK;
}

static dg_bvh *new_tree(const dg__context *context, uint32_t kind, uint32_t count)
{
    dg_bvh *tree = dg__buffer_new_record(context->heap, sizeof *tree, finish);
    if (tree == NULL)
        return NULL;
    *tree = (dg_bvh){.entries = dg__buffer_new(context->heap, count * sizeof(dg__bvh_entry)),
                     .nodes = dg__buffer_new(context->heap, count * sizeof(dg__bvh_node)),
                     .kind = kind,
                     .count = count};
    if (tree->entries != NULL && tree->nodes != NULL)
        return tree;
    dg__buffer_release(tree);
    return NULL;
}

static bool has_elements_of(const dg_bvh *tree, const dg__mesh *mesh, uint32_t kind, dg__origins groups)
{
    return tree != NULL && tree->kind == kind && tree->topology == mesh->topology &&
           tree->groups.sources == groups.sources;
}

static dg_status fit(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg__origins groups,
                     uint32_t roots, dg_bvh **held)
{
    const dg__topology *topology = mesh->topology;
    dg_bvh *tree = *held;
    bool can_refit = has_elements_of(tree, mesh, kind, groups);
    uint32_t *vertices = NULL;
    /* Where a face is cut follows its shape. */
    if (!can_refit || (kind == DG_BVH_FACES && dg__triangle_count(topology) != topology->face_count))
        DG__TRY(list_elements(context, mesh, kind, &vertices));
    if (!can_refit) {
        size_t listed = dg__buffer_bytes(vertices) / sizeof *vertices / (kind + 1);
        tree = new_tree(context, kind, kind == DG_BVH_VERTICES ? topology->vertex_count : (uint32_t)listed);
    }
    if (tree != NULL && vertices != NULL)
        dg__buffer_assign(&tree->vertices, vertices);
    dg__buffer_release(vertices);
    if (tree == NULL)
        return DG_ENOMEM;
    dg__buffer_assign(&tree->topology, topology);
    dg__buffer_assign(&tree->groups.sources, groups.sources);
    dg__buffer_assign(&tree->groups.starts, groups.starts);
    tree->root_count = roots;
    const dg_vec3 *old_positions = tree->positions;
    tree->positions = dg__buffer_retain(mesh->positions);
    dg__buffer_release(old_positions);
    if (!can_refit || refit(context, tree) > 1.5F * tree->built_cost)
        build(context, tree);
    if (!can_refit)
        dg__buffer_release(*held);
    *held = tree;
    return DG_OK;
}

static bool fits(const dg_bvh *tree, const dg__mesh *mesh, uint32_t kind, dg__origins groups)
{
    return mesh == NULL ? tree == NULL
                        : has_elements_of(tree, mesh, kind, groups) && tree->positions == mesh->positions;
}

dg_status dg__bvh_update_groups(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg__origins groups,
                                uint32_t count, dg_bvh **tree)
{
    if (fits(*tree, mesh, kind, groups))
        return DG_OK;
    if (mesh != NULL)
        return fit(context, mesh, kind, groups, count, tree);
    dg__buffer_assign(tree, NULL);
    return DG_OK;
}

dg_status dg__bvh_update(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg_bvh **tree, bool *changed)
{
    if (changed != NULL)
        *changed = !fits(*tree, mesh, kind, (dg__origins){0});
    return dg__bvh_update_groups(context, mesh, kind, (dg__origins){0}, 1, tree);
}
