/* Triangles of faces that are not convex, on a mesh and on its instances. */
#include "support.h"

/* Twice their area; fails if any is wound backward. */
static float covered(const dg_mesh_view *view)
{
    float sum = 0;
    for (size_t i = 0; i < view->triangle_count; i++) {
        const uint32_t *corners = view->triangles + 3 * i;
        dg_vec3 a = view->positions[view->corners[corners[0]]], b = view->positions[view->corners[corners[1]]];
        dg_vec3 c = view->positions[view->corners[corners[2]]];
        float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        cr_assert_geq(area, 0);
        sum += area;
    }
    return sum;
}

Test(triangles, cover_a_concave_face_exactly_for_objects_and_instances)
{
    stage s = open_stage("`meshes`: [{`name`: `U`, `faces`: [[0,1,2,3,4,5,6,7]],"
                         " `positions`: [[0,0,0], [3,0,0], [3,2,0], [2,2,0], [2,1,0], [1,1,0], [1,2,0], [0,2,0]]}],"
                         "`collections`: [{`name`: `C`, `objects`: [`O`]}],"
                         "`objects`: [{`name`: `O`, `data`: `U`},"
                         " {`name`: `I`, `instance_type`: `COLLECTION`, `instance_collection`: `C`}]",
                         NULL);
    dg_instance instance = {.size = sizeof instance};
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(s.scene, &(dg_reader_options){.mesh_data = DG_MESH_TRIANGLES}, &s.reader));
    step(&s);
    dg_mesh_view view = mesh_of(&s, object_named(&s, "O"));
    cr_assert_eq(view.triangle_count, 6);
    cr_assert_eq(covered(&view), 10);
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "I"), 0, &instance, &view));
    cr_assert_eq(covered(&view), 10);
    close_stage(&s);
}
