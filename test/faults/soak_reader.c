#include "faults/soak.h"

#include <stdlib.h>

/* Half a frame would leave some of them behind. */
static void check_walkers(const dg_snapshot *snapshot, uint64_t tag)
{
    uint64_t in_line = 0;
    for (dg_object object = {0}; (object = dg_snapshot_next_object(snapshot, object)).index != 0;) {
        float matrix[16];
        OK(dg_snapshot_world_matrix(snapshot, object, matrix));
        in_line += matrix[12] == (float)(tag >> WALKER_BITS) &&
                   (matrix[14] == WALKER_HEIGHT || matrix[14] == WALKER_HEIGHT + 1);
    }
    cr_assert_eq(in_line, 2 * (tag % (1U << WALKER_BITS)), "a frame is not whole");
}

static void check_render_data(const dg_snapshot *snapshot)
{
    for (dg_object object = {0}; (object = dg_snapshot_next_object(snapshot, object)).index != 0;) {
        dg_mesh_view mesh = {.size = sizeof mesh};
        if (dg_snapshot_get_mesh(snapshot, object, &mesh) != DG_OK)
            continue;
        for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++)
            cr_assert(mesh.triangles[i] < mesh.corner_count && mesh.corners[mesh.triangles[i]] < mesh.vertex_count);
    }
}

static void watch(void *user)
{
    watcher *self = user;
    dg_reader *reader = NULL;
    follower known = {0};
    for (uint64_t last = 0; !atomic_load_explicit(&self->is_stopping, memory_order_relaxed);) {
        if (atomic_load_explicit(&self->next_reader, memory_order_relaxed) != NULL) {
            dg_reader_destroy(reader);
            free(known.objects);
            known = (follower){0};
            reader = atomic_exchange(&self->next_reader, NULL);
            last = 0;
            self->readers++;
        }
        dg_snapshot_info info = {.size = sizeof info};
        const dg_snapshot *snapshot = reader != NULL ? dg_reader_acquire(reader) : NULL;
        if (snapshot != NULL)
            OK(dg_snapshot_get_info(snapshot, &info));
        cr_assert_geq(info.number, last, "a reader went back in time");
        if (info.number == last) {
            uv_sleep(1);
            continue;
        }
        last = info.number;
        follow(&known, NULL, snapshot, "the reading thread");
        check_render_data(snapshot);
        if (info.tag != 0)
            check_walkers(snapshot, info.tag);
        self->frames++;
        self->crowded_frames += info.tag != 0;
    }
    dg_reader_destroy(reader);
    free(known.objects);
}

void start_watcher(watcher *self)
{
    cr_assert_eq(uv_thread_create(&self->thread, watch, self), 0);
}

void replace_reader(watcher *self, dg_scene *scene, uint32_t mesh_data)
{
    dg_reader *reader;
    OK(dg_reader_create_with(scene, &(dg_reader_options){.mesh_data = mesh_data}, &reader));
    dg_reader_destroy(atomic_exchange(&self->next_reader, reader));
}

void stop_watcher(watcher *self)
{
    self->is_stopping = true;
    cr_assert_eq(uv_thread_join(&self->thread), 0);
    dg_reader_destroy(self->next_reader);
}
