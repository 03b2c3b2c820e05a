/* Hashes of a mesh's attributes and of what readers ask to have computed, and the promises of their versions. */
#include "random/random.h"

static size_t attribute_bytes(const dg_attribute *attribute)
{
    static const size_t bytes[] = {
        [DG_ATTRIBUTE_BOOLEAN] = 1,      [DG_ATTRIBUTE_INT] = 4,           [DG_ATTRIBUTE_FLOAT] = 4,
        [DG_ATTRIBUTE_FLOAT2] = 8,       [DG_ATTRIBUTE_FLOAT_VECTOR] = 12, [DG_ATTRIBUTE_FLOAT4] = 16,
        [DG_ATTRIBUTE_FLOAT_COLOR] = 16, [DG_ATTRIBUTE_QUATERNION] = 16,   [DG_ATTRIBUTE_FLOAT4X4] = 64};
    return attribute->count * bytes[attribute->type];
}

static uint64_t digest_attribute(const dg_attribute *attribute)
{
    uint64_t hash = 1;
    mix_bytes(&hash, attribute->name, strlen(attribute->name));
    mix_bytes(&hash, (uint32_t[]){attribute->domain, attribute->type, attribute->flags}, sizeof(uint32_t[3]));
    mix_bytes(&hash, attribute->values, attribute_bytes(attribute));
    mix_bytes(&hash, attribute->indices, attribute->count * sizeof *attribute->indices);
    return hash;
}

void mix_attributes(uint64_t *hash, const dg_attributes *attributes)
{
    dg_attribute each = {.size = sizeof each};
    for (uint32_t i = 0; dg_attributes_get(attributes, i, &each) == DG_OK; i++)
        mix_bytes(hash, &(uint64_t){digest_attribute(&each)}, sizeof(uint64_t));
}

static uint64_t digest_directions(const dg_vec3 *normals, const float *tangents, uint32_t count)
{
    uint64_t hash = 0;
    mix_bytes(&hash, normals, count * sizeof *normals);
    mix_bytes(&hash, tangents, count * sizeof(float[4]));
    return hash;
}

static uint64_t digest_bytes(const void *data, size_t bytes)
{
    uint64_t hash = 0;
    mix_bytes(&hash, data, bytes);
    return hash;
}

static uint64_t digest_vertices(const dg_indexed_mesh *mesh)
{
    return digest_bytes(mesh->positions, mesh->vertex_count * sizeof *mesh->positions) +
           digest_directions(mesh->normals, mesh->tangents, mesh->vertex_count);
}

void mix_drawing(uint64_t *hash, const dg_mesh_view *view)
{
    const dg_indexed_mesh *indexed = view->indexed;
    *hash += digest_directions(view->normals, view->tangents, view->corner_count);
    mix_bytes(hash, view->triangles, view->triangle_count * sizeof(uint32_t[3]));
    mix_bytes(hash, view->ranges, view->range_count * sizeof *view->ranges);
    if (indexed == NULL)
        return;
    *hash += digest_vertices(indexed);
    mix_bytes(hash, indexed->indices, indexed->index_count * sizeof *indexed->indices);
    mix_bytes(hash, indexed->sources, indexed->vertex_count * sizeof *indexed->sources);
}

/* `what` and the three numbers name some arrays. A newer name may push an older one out of the cache. */
static void expect_as_uploaded(uploads *self, const char *what, const uint64_t name[3], uint64_t content,
                               const char *context)
{
    uint64_t key = digest_bytes(what, strlen(what));
    mix_bytes(&key, name, sizeof(uint64_t[3]));
    struct upload *known = &self->entries[(key >> 32) % LENGTH(self->entries)];
    cr_assert(known->key != key || known->content == content, "%s: the %s changed, and kept their version", context,
              what);
    *known = (struct upload){key, content};
}

static void upload_attributes(uploads *self, const dg_attributes *attributes, const char *context)
{
    dg_attribute each = {.size = sizeof each};
    for (uint32_t i = 0; dg_attributes_get(attributes, i, &each) == DG_OK; i++)
        expect_as_uploaded(self, "values of an attribute", (uint64_t[3]){each.version}, digest_attribute(&each),
                           context);
}

static void upload_indexed(uploads *self, const dg_mesh_view *view, const char *context)
{
    const dg_indexed_mesh *mesh = view->indexed;
    expect_as_uploaded(self, "sources", (uint64_t[3]){view->id, mesh->layout_version},
                       digest_bytes(mesh->sources, mesh->vertex_count * sizeof *mesh->sources), context);
    expect_as_uploaded(self, "indexed vertices", (uint64_t[3]){view->id, mesh->vertices_version}, digest_vertices(mesh),
                       context);
    expect_as_uploaded(self, "indices", (uint64_t[3]){view->id, mesh->indices_version},
                       digest_bytes(mesh->indices, mesh->index_count * sizeof *mesh->indices), context);
    upload_attributes(self, mesh->attributes, context);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t corner = view->triangles[i], vertex = mesh->indices[i];
        cr_assert(vertex < mesh->vertex_count && mesh->sources[vertex] == view->corners[corner] &&
                      digest_bytes(&mesh->normals[vertex], sizeof(dg_vec3)) ==
                          digest_bytes(&view->normals[corner], sizeof(dg_vec3)),
                  "%s: indexed vertex %u is not its corner", context, vertex);
    }
}

void upload_mesh(uploads *self, const dg_mesh_view *view, const char *context)
{
    uint64_t attributes = 0;
    mix_attributes(&attributes, view->attributes);
    expect_as_uploaded(self, "attributes", (uint64_t[3]){view->id, view->attributes_version}, attributes, context);
    upload_attributes(self, view->attributes, context);
    expect_as_uploaded(self, "edges", (uint64_t[3]){view->id, view->topology_version},
                       digest_bytes(view->edges, view->edge_count * sizeof(uint32_t[2])), context);
    expect_as_uploaded(self, "normals or tangents",
                       (uint64_t[3]){view->id, view->positions_version, view->topology_version},
                       digest_directions(view->normals, view->tangents, view->corner_count), context);
    if (view->indexed != NULL)
        upload_indexed(self, view, context);
}

void ask_for_all_mesh_data(dg_scene *scene, dg_reader **reader)
{
    dg_reader_options all = {.size = sizeof all, .mesh_data = DG_MESH_INDEXED | DG_MESH_TANGENTS | DG_MESH_EDGES};
    dg_reader_destroy(*reader);
    OK(dg_reader_create_with(scene, &all, reader));
}
