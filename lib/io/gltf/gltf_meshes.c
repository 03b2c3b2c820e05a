/* Meshes: the primitives of each are joined in order, and every vertex is kept. */
#include "io/gltf/gltf.h"

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { MAX_ELEMENTS = 1 << 29 };

/* The joined triangles. */
typedef struct faces {
    uint32_t count;
    uint32_t *corners;
    int32_t *slots, *smooth;
    bool has_slots, has_smooth;
} faces;

static uint32_t element_count(const dg__gltf_primitive *primitive)
{
    return primitive->indices.count != 0 ? primitive->indices.count : primitive->positions.count;
}

static uint32_t triangle_count(const dg__gltf_primitive *primitive)
{
    uint32_t elements = element_count(primitive);
    if (primitive->mode < TRIANGLES || elements < 3)
        return 0;
    return primitive->mode == TRIANGLES ? elements / 3 : elements - 2;
}

static uint32_t line_count(const dg__gltf_primitive *primitive)
{
    uint32_t elements = element_count(primitive);
    if (primitive->mode == LINES)
        return elements / 2;
    return primitive->mode == LINE_STRIP ? elements - 1 : primitive->mode == LINE_LOOP ? elements : 0;
}

static uint32_t vertex_at(const dg__gltf_primitive *primitive, uint32_t element)
{
    return primitive->indices.count != 0 ? primitive->indices.indices[element] : element;
}

static dg_status read_primitive(dg__gltf *gltf, dg__gltf_primitive *primitive)
{
    const dg__gltf_value *value = &primitive->value;
    DG__TRY(dg__gltf_read_floats(gltf, &primitive->attributes, "POSITION", 3, 0, &primitive->positions));
    DG__TRY(dg__gltf_optional_index(gltf, value, "material", DG__GLTF_MATERIALS, &primitive->material));
    DG__TRY(dg__gltf_number(gltf, value, "mode", TRIANGLES, &primitive->mode));
    if (primitive->mode > TRIANGLE_FAN)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, value, "there is no mode %u", primitive->mode);
    primitive->has_faces = primitive->mode >= TRIANGLES;
    if (dg__json_get(value->json, "indices") != NULL)
        DG__TRY(dg__gltf_read_indices(gltf, value, "indices", 1, 0, &primitive->indices));
    for (uint32_t i = 0; i < primitive->indices.count; i++)
        if (primitive->indices.indices[i] >= primitive->positions.count)
            return DG__GLTF_FAIL(gltf, DG_ERANGE, value, "its indices use vertex %u, and it has %u vertices",
                                 primitive->indices.indices[i], primitive->positions.count);
    if (primitive->mode == TRIANGLES && element_count(primitive) % 3 != 0)
        return dg__gltf_leave_out(gltf, value, "an unfinished triangle");
    if (primitive->mode == LINES && element_count(primitive) % 2 != 0)
        return dg__gltf_leave_out(gltf, value, "an unfinished line");
    return DG_OK;
}

/* Adds an upper bound on the number of triangles to `*triangles`. */
static dg_status read_primitives(dg__gltf *gltf, const dg__gltf_value *list, dg__gltf_geometry *geometry,
                                 size_t *triangles)
{
    DG__TRY(dg__io_expect_array(gltf->io, &list->at, list->json));
    DG__TRY(dg__gltf_expect_objects(gltf, list));
    DG__TRY(DG__GLTF_NEW(gltf, geometry->primitives, dg__gltf_length(list)));
    for (uint32_t i = 0; i < dg__gltf_length(list); i++) {
        dg__gltf_primitive *primitive = &geometry->primitives[geometry->primitive_count];
        primitive->value = dg__gltf_element(list, i);
        primitive->attributes = dg__gltf_key(&primitive->value, "attributes");
        DG__TRY(dg__io_expect_object(gltf->io, &primitive->attributes.at, primitive->attributes.json));
        if (dg__json_get(primitive->attributes.json, "POSITION") == NULL) {
            DG__TRY(dg__gltf_leave_out(gltf, &primitive->value, "a primitive with no POSITION"));
            continue;
        }
        DG__TRY(read_primitive(gltf, primitive));
        *triangles += triangle_count(primitive);
        if (primitive->positions.count > MAX_ELEMENTS - geometry->vertex_count || *triangles > MAX_ELEMENTS / 3)
            return DG__GLTF_FAIL(gltf, DG_ELIMIT, list, "a mesh has at most %d vertices and corners", MAX_ELEMENTS);
        primitive->first_vertex = geometry->vertex_count;
        geometry->vertex_count += primitive->positions.count;
        geometry->primitive_count++;
    }
    return DG_OK;
}

/* False if two corners are one vertex, as they are where a strip jumps. */
static bool find_triangle(const dg__gltf_primitive *primitive, uint32_t index, uint32_t vertices[3])
{
    uint32_t flip = index % 2;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t element = 3 * index + i;
        if (primitive->mode == TRIANGLE_STRIP)
            element = index + (i == 0 ? 0 : i == 1 ? 1 + flip : 2 - flip);
        else if (primitive->mode == TRIANGLE_FAN)
            element = i == 2 ? 0 : index + i + 1;
        vertices[i] = vertex_at(primitive, element);
    }
    return vertices[0] != vertices[1] && vertices[1] != vertices[2] && vertices[2] != vertices[0];
}

static void add_faces(const dg__gltf_primitive *primitive, int32_t slot, faces *made)
{
    bool is_smooth = dg__json_get(primitive->attributes.json, "NORMAL") != NULL;
    made->has_slots |= slot != 0;
    made->has_smooth |= is_smooth;
    for (uint32_t triangle = 0, vertices[3]; triangle < triangle_count(primitive); triangle++) {
        if (!find_triangle(primitive, triangle, vertices))
            continue;
        for (size_t i = 0; i < 3; i++)
            made->corners[3 * (size_t)made->count + i] = primitive->first_vertex + vertices[i];
        made->slots[made->count] = slot;
        made->smooth[made->count++] = is_smooth;
    }
}

static dg_status add_edges(dg__gltf *gltf, const dg__gltf_geometry *geometry)
{
    size_t most = 0, count = 0;
    int32_t *ends;
    for (uint32_t i = 0; i < geometry->primitive_count; i++)
        most += line_count(&geometry->primitives[i]);
    if (most == 0)
        return DG_OK;
    if (most > MAX_ELEMENTS)
        return DG__GLTF_FAIL(gltf, DG_ELIMIT, geometry->value, "a mesh has at most %d lines", MAX_ELEMENTS);
    DG__TRY(DG__GLTF_NEW(gltf, ends, 2 * most));
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        const dg__gltf_primitive *primitive = &geometry->primitives[i];
        for (uint32_t line = 0; line < line_count(primitive); line++) {
            uint32_t element = primitive->mode == LINES ? 2 * line : line;
            ends[count] = (int32_t)(primitive->first_vertex + vertex_at(primitive, element));
            ends[count + 1] =
                (int32_t)(primitive->first_vertex + vertex_at(primitive, (element + 1) % element_count(primitive)));
            count += ends[count] != ends[count + 1] ? 2 : 0;
        }
    }
    return DG__GLTF_CHECK(gltf, geometry->value,
                          dg_item_set_ints(gltf->scene, geometry->mesh, "edges", ends, (uint32_t)count));
}

/* A slot for each material, in the order of first use; and an empty one if only some primitives have a material. */
static dg_status join_faces(dg__gltf *gltf, const dg__gltf_geometry *geometry, faces *made)
{
    uint32_t *slots, slot_count = 0;
    DG__TRY(DG__GLTF_NEW(gltf, slots, geometry->primitive_count));
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        uint32_t material = geometry->primitives[i].material, slot = 0;
        while (slot < slot_count && slots[slot] != material)
            slot++;
        DG__TRY(dg__gltf_spend(gltf, geometry->value, slot / 8)); /* the search */
        slots[slot] = material;
        slot_count += slot == slot_count;
        add_faces(&geometry->primitives[i], (int32_t)slot, made);
    }
    for (uint32_t i = 0; i < slot_count && (slot_count > 1 || slots[i] != DG__GLTF_NONE); i++) {
        dg_material material = slots[i] != DG__GLTF_NONE ? gltf->materials[slots[i]] : (dg_material){0};
        DG__TRY(DG__GLTF_CHECK(gltf, geometry->value,
                               dg_mesh_add_material(gltf->scene, dg_item_mesh(geometry->mesh), material)));
    }
    return DG_OK;
}

static dg_status store(dg_scene *scene, const dg__gltf_geometry *geometry, const faces *made)
{
    dg_mesh_data data = {.size = sizeof data,
                         .vertex_count = geometry->vertex_count,
                         .face_count = made->count,
                         .positions = (const dg_vec3 *)geometry->positions,
                         .corners = made->corners};
    dg_item mesh = geometry->mesh;
    DG__TRY(dg_mesh_set_geometry(scene, dg_item_mesh(mesh), &data));
    DG__TRY(dg_item_set_ints(scene, mesh, "material_indices", made->slots, made->has_slots ? made->count : 0));
    return dg_item_set_ints(scene, mesh, "smooth", made->smooth, made->has_smooth ? made->count : 0);
}

dg_status dg__gltf_add_mesh(dg__gltf *gltf, uint32_t index)
{
    const struct dg__gltf_block *mark = gltf->scratch;
    dg__gltf_value mesh = dg__gltf_entry(gltf, DG__GLTF_MESHES, index), primitives = dg__gltf_key(&mesh, "primitives");
    dg__gltf_geometry geometry = {.value = &mesh};
    faces made = {0};
    size_t triangles = 0;
    DG__TRY(read_primitives(gltf, &primitives, &geometry, &triangles));
    DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "meshes", &mesh, "Mesh", &geometry.mesh));
    gltf->meshes[index] = dg_item_mesh(geometry.mesh);

    DG__TRY(DG__GLTF_NEW(gltf, geometry.positions, 3 * (size_t)geometry.vertex_count));
    for (uint32_t i = 0; i < geometry.primitive_count; i++) {
        const dg__gltf_primitive *primitive = &geometry.primitives[i];
        memcpy(geometry.positions + 3 * (size_t)primitive->first_vertex, primitive->positions.floats,
               primitive->positions.count * sizeof(dg_vec3));
    }
    DG__TRY(DG__GLTF_NEW(gltf, made.corners, 3 * triangles));
    DG__TRY(DG__GLTF_NEW(gltf, made.slots, triangles));
    DG__TRY(DG__GLTF_NEW(gltf, made.smooth, triangles));
    DG__TRY(join_faces(gltf, &geometry, &made));
    DG__TRY(DG__GLTF_CHECK(gltf, &mesh, store(gltf->scene, &geometry, &made)));
    geometry.corners = made.corners;
    geometry.corner_count = 3 * made.count;
    DG__TRY(add_edges(gltf, &geometry));
    DG__TRY(dg__gltf_add_attributes(gltf, &geometry));
    DG__TRY(dg__gltf_add_shape_keys(gltf, &geometry));
    DG__TRY(dg__gltf_add_joint_weights(gltf, &geometry));
    dg__gltf_release(gltf, mark);
    return DG_OK;
}
