/*
 * Objects that instance the objects below them on each of their vertices or faces. Those are found in the instancer's
 * own space, from their local matrices, so moving it changes nothing here.
 */
#include "eval/diagnostics.h"
#include "eval/mesh_users.h"
#include "geometry/deformation.h"
#include "geometry/instances.h"
#include "geometry/normals.h"
#include "geometry/sort_keys.h"
#include "pose/model_space.h"
#include "types/constraints/decompose.h"
#include "types/instances/element_frames.h"
#include "types/instances/gathering.h"

/* One object with all that it instances, and how many instances that makes. */
typedef struct source {
    dg__gathered gathered; /* its matrix is in the instancer's space */
    const dg__object_settings *settings;
    uint64_t flat_count;
} source;

/* The mesh that is instanced on. */
typedef struct ground {
    const dg__object_settings *settings;
    const dg__mesh *mesh;
    const dg_vec3 *normals; /* if instances turn with them */
    uint32_t count;         /* of its vertices or faces */
} ground;

/* The element turns a source about its own origin, and moves it in the instancer's space. */
static dg_matrix place(const ground *on, uint32_t element, const source *placed)
{
    dg_matrix matrix = placed->gathered.matrix, turn;
    dg_vec3 move;
    if (on->settings->instance_type == DG__INSTANCE_FACES) {
        float area;
        dg_matrix frame = dg__face_frame(on->mesh, element, &area);
        float size = on->settings->use_instance_faces_scale ? sqrtf(area) * on->settings->instance_faces_scale : 1;
        move = dg__column(&frame, 3);
        dg__scale_axes(&frame, (dg_vec3){size, size, size});
        /* On faces, Blender applies the rotation and scale of the parent inverse a second time. */
        turn = dg__matrix_multiply(&placed->settings->matrix_parent_inverse, &frame);
        matrix = dg__matrix_multiply(&matrix, &turn);
    } else {
        move = on->mesh->positions[element];
        if (on->normals != NULL) {
            turn = dg__vertex_frame(on->normals[element], placed->settings->track_axis, placed->settings->up_axis);
            matrix = dg__matrix_multiply(&matrix, &turn);
        }
    }
    dg__set_column(&matrix, 3, dg__add(dg__column(&placed->gathered.matrix, 3), move));
    return matrix;
}

/* Adds the source's nesting to the depth of `whole`. */
static source gather_source(const dg_call *call, uint32_t object, dg__gathering *whole)
{
    const dg__eval *eval = call->eval;
    const dg__evaluated *copy = dg__evaluated_of_object(eval, object);
    source found = {.gathered.source = dg__object_handle(eval, object), .settings = &dg__object_defaults};
    if (copy != NULL) {
        dg__gathering alone = {.objects = &found.gathered};
        dg__gather_unplaced(call, copy, false, &alone);
        whole->depth = DG__MAX(whole->depth, alone.depth);
        return (source){found.gathered, copy->settings, alone.flat_count};
    }
    const dg__geometry *geometry = dg__mesh_source(dg__object_plain_mesh(eval, object)).value;
    if (geometry != NULL)
        found.gathered.geometry = *geometry;
    if (eval->offsets != NULL && eval->offsets[object] != NULL)
        found.settings = eval->offsets[object];
    found.flat_count = dg__placed_count(&found.gathered.geometry, found.gathered.source);
    return found;
}

/* Past the limit it gives only the count. */
static dg_status gather_all(const dg_call *call, dg__scratch *scratch, ground *on, dg__gathering *whole)
{
    const dg__instancer *state = dg__instancer_of(call->evaluated);
    uint32_t count = DG__BUFFER_COUNT(state->sources), kept = 0;
    source *sources = dg__scratch_take(scratch, count, sizeof *sources);
    dg__joint_matrix *matrices = dg__scratch_take(scratch, count, sizeof *matrices);
    dg__palette_notes notes;
    if (sources == NULL || matrices == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__model_space_palette(call, state->space, matrices, &notes));
    for (uint32_t i = 0; i < count && notes.is_whole && whole->flat_count <= call->eval->geometry_limit; i++) {
        sources[kept] = gather_source(call, state->sources[i], whole);
        sources[kept].gathered.matrix = dg__matrix_of_joint(&matrices[i]);
        whole->flat_count += sources[kept].flat_count * on->count;
        kept += sources[kept].flat_count != 0;
    }
    if (kept == 0 || whole->flat_count > call->eval->geometry_limit)
        return DG_OK;
    dg__context context = dg__call_context(call);
    if (on->settings->instance_type == DG__INSTANCE_VERTS && on->settings->use_instance_vertices_rotation)
        on->normals = dg__vertex_normals(&context, scratch, on->mesh, NULL);
    whole->objects = dg__scratch_take(scratch, (size_t)kept * on->count, sizeof *whole->objects);
    if (scratch->failed)
        return DG_ENOMEM;
    for (const source *each = sources; each < sources + kept; each++)
        for (uint32_t element = 0; element < on->count; element++) {
            whole->objects[whole->count] = each->gathered;
            whole->objects[whole->count++].matrix = place(on, element, each);
        }
    return DG_OK;
}

static dg_status run(dg_call *call, bool *changed)
{
    const dg__evaluated *object = call->evaluated;
    dg__source geometry = dg__final_geometry(object);
    ground on = {.settings = object->settings};
    if (dg__call_can_read(call, geometry.node) && !dg__hides_geometry(call->eval, object))
        on.mesh = ((const dg__geometry *)geometry.value)->mesh;
    if (on.mesh != NULL)
        on.count = on.settings->instance_type == DG__INSTANCE_FACES ? on.mesh->topology->face_count
                                                                    : on.mesh->topology->vertex_count;
    dg__scratch scratch = {.heap = call->eval->heap};
    dg__gathering whole = {0};
    const dg__instance *instances = dg__buffer_retain(dg__extras_of(object)->shown[DG__INSTANCE_EXTENSION]);
    dg_status status = on.count != 0 ? gather_all(call, &scratch, &on, &whole) : DG_OK;
    if (status == DG_OK)
        status = dg__flatten(call, &whole, &instances, changed);
    dg__object_show(call->eval, object, DG__INSTANCE_EXTENSION, instances, DG_CHANGE_INSTANCES);
    return dg__scratch_end(&scratch, status);
}

const dg__kernel dg__element_instances_kernel = {.name = "instances on elements",
                                                 .tally = DG__TALLY_GEOMETRY,
                                                 .slots_are_objects = true,
                                                 .cost_ns = 5000,
                                                 .run = run};

static void finish_instancer(void *data)
{
    const dg__instancer *state = data;
    dg__buffer_release(state->sources);
    dg__buffer_release(state->space);
}

dg_status dg__provide_instancer(dg__eval *eval, const dg__evaluated *object)
{
    DG__TRY(dg__object_provide_extras(eval, object));
    void **held = &dg__extras_of(object)->extensions[DG__INSTANCE_EXTENSION];
    if (*held == NULL)
        *held = dg__buffer_new_record(eval->heap, sizeof(dg__instancer), finish_instancer);
    return *held != NULL ? DG_OK : DG_ENOMEM;
}

uint32_t dg__element_node(dg_reads *reads, const dg__evaluated *object)
{
    if (!dg__instances_on_elements(object))
        return 0;
    dg__reads_check(reads, dg__provide_instancer(reads->eval, object));
    if (dg__instancer_of(object) == NULL)
        return 0;
    uint32_t *node = &dg__instancer_of(object)->element_node;
    dg__reads_check(reads,
                    dg__eval_ensure_node(reads->eval, &dg__element_instances_kernel, object->entry.object, node));
    return *node;
}

/* Lists the instancer and all below it in `*family`, a buffer that grows, and watches them. */
static dg_status find_family(dg__eval *eval, const dg__evaluated *object, uint32_t **family, uint32_t *count)
{
    DG__TRY(DG__BUFFER_RESERVE(eval->heap, *family, 1));
    (*family)[(*count)++] = object->entry.object;
    for (uint32_t i = 0; i < *count; i++) {
        uint32_t member = (*family)[i];
        DG__TRY(dg__watch_family(eval, object, member));
        DG__TRY(DG__BUFFER_RESERVE(eval->heap, *family, *count + dg__list_children(&eval->hierarchy, member, NULL)));
        *count += dg__list_children(&eval->hierarchy, member, *family + *count);
    }
    return DG_OK;
}

/* Whether a collection lists an object depends on its parent's being such an instancer: see dg__gather. */
static void notify_gatherers(dg__eval *eval, const uint32_t *sources)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(sources); i++)
        if (dg__evaluated_of_object(eval, sources[i]) != NULL)
            dg__evaluated_notify(eval, dg__evaluated_of_object(eval, sources[i]));
}

/* They are sorted, since the order of rows depends on history. */
static dg_status keep_sources(dg__eval *eval, dg__instancer *state, const uint32_t *below, uint32_t count,
                              dg__scratch *scratch)
{
    uint64_t *keys = dg__scratch_take(scratch, count, sizeof *keys);
    uint32_t shown = 0;
    for (uint32_t i = 0; keys != NULL && i < count; i++)
        if (!(eval->object_flags[below[i]] & (DG__OBJECT_HIDDEN | DG__OBJECT_INVISIBLE | DG__OBJECT_IDLE)))
            keys[shown++] = below[i];
    uint32_t *sources = dg__scratch_take(scratch, shown, sizeof *sources);
    if (keys == NULL || sources == NULL)
        return DG_ENOMEM;
    dg__sort_keys(keys, shown);
    for (uint32_t i = 0; i < shown; i++)
        sources[i] = (uint32_t)keys[i];
    if (state->sources == NULL)
        notify_gatherers(eval, sources);
    dg__buffer_assign(&state->sources, sources);
    return DG_OK;
}

static void declare_source(dg_reads *reads, uint32_t object)
{
    dg__evaluated *copy = dg__evaluated_of_object(reads->eval, object);
    if (copy != NULL) {
        dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, copy));
        dg__reads_unplaced(reads, copy);
        return;
    }
    const dg__evaluated *mesh = dg__object_plain_mesh(reads->eval, object);
    dg__reads_check(reads, dg__watch_detail(reads->eval, reads->evaluated, mesh, DG__TARGET_REPAINTED));
    dg__reads_firm(reads, dg__mesh_source(mesh).node);
}

static dg_status declare_sources(dg_reads *reads, dg__instancer *state, dg__scratch *scratch)
{
    uint32_t *family = NULL, count = 0;
    dg_status status = find_family(reads->eval, reads->evaluated, &family, &count);
    if (status == DG_OK)
        status = keep_sources(reads->eval, state, family + 1, count - 1, scratch);
    dg__buffer_release(family);
    DG__TRY(status);
    count = DG__BUFFER_COUNT(state->sources);
    dg__model_joint *joints = dg__scratch_take(scratch, count, sizeof *joints);
    if (joints == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        joints[i] = (dg__model_joint){state->sources[i], &dg__identity};
        declare_source(reads, state->sources[i]);
    }
    dg__model_space_bind(reads, reads->evaluated->entry.object, joints, count, &state->space);
    return DG_OK;
}

dg_status dg__relate_element_instances(dg__eval *eval, dg__evaluated *object)
{
    const size_t scale = offsetof(dg__object_settings, instance_faces_scale);
    dg_reads reads = dg__reads_begin(eval, object);
    reads.node = dg__element_node(&reads, object);
    DG__TRY(reads.status);
    dg__node_set_wanted(eval->graph, reads.node, dg__object_is_wanted(dg__object_flags(eval, object)));
    dg__node_tag(eval->graph, reads.node);
    dg__reads_channels_in(&reads, object, scale, sizeof(float));
    dg__reads_node(&reads, dg__final_geometry_node(&reads, object));
    dg__scratch scratch = {.heap = eval->heap};
    dg__reads_check(&reads, dg__scratch_end(&scratch, declare_sources(&reads, dg__instancer_of(object), &scratch)));
    return dg__reads_end(&reads, reads.node);
}

void dg__release_element_instances(dg__eval *eval, dg__evaluated *object)
{
    dg__instancer *state = dg__instancer_of(object);
    if (state == NULL || state->element_node == 0)
        return;
    notify_gatherers(eval, state->sources);
    dg__buffer_assign(&state->sources, NULL);
    dg__buffer_assign(&state->space, NULL);
    dg__diagnostics_forget_node(eval, object, state->element_node);
    dg__eval_drop_node(eval, &state->element_node);
    dg__object_show(eval, object, DG__INSTANCE_EXTENSION, NULL, DG_CHANGE_INSTANCES);
}
