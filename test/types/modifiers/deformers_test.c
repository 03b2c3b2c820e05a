#include "support.h"

#include <math.h>
#include <stdlib.h>

static const char *const every_type =
    "`frame`: 7, `meshes`: [{`name`: `M`, `vertex_groups`: [{`name`: `G`}]},"
    "{`name`: `Floor`, `positions`: [[-9,-9,-1], [9,-9,-1], [9,9,-2], [-9,9,-1]], `faces`: [[0,1,2,3]]}],"
    "`curves`: [{`name`: `C`, `dimensions`: `3D`, `splines`: [{`use_cyclic_u`: true, `points`: ["
    "{`co`: [0,0,0,1]}, {`co`: [1,0,0.2,1], `tilt`: 1}, {`co`: [1,0.1,0,1]}, {`co`: [0,1,0,1], `radius`: 2}]}]}],"
    "`lattices`: [{`name`: `L`, `points_u`: 3, `points_w`: 1,"
    "`positions`: [[-1,-1,0], [0,-1,0.3], [1,-1,0], [-1,1,0.1], [0,0.7,0], [1,1,0.2]]}],"
    "`objects`: [{`name`: `Control`, `location`: [0.3, 0.2, 0.1]}, {`name`: `Floor`, `data`: `Floor`},"
    "{`name`: `Cage`, `data`: `L`, `scale`: [3, 9, 1]}, {`name`: `Rail`, `data`: `C`},"
    "{`name`: `O`, `data`: `M`, `modifiers`: [{`name`: `Wave`, `type`: `WAVE`},"
    "{`name`: `Twist`, `type`: `SIMPLE_DEFORM`}, {`name`: `Push`, `type`: `DISPLACE`, `strength`: 0.01},"
    "{`name`: `Cast`, `type`: `CAST`}, {`name`: `Smooth`, `type`: `SMOOTH`, `iterations`: 2},"
    "{`name`: `Hook`, `type`: `HOOK`, `object`: `Control`, `vertex_group`: `G`, `falloff_radius`: 9},"
    "{`name`: `Lattice`, `type`: `LATTICE`, `object`: `Cage`}, {`name`: `Curve`, `type`: `CURVE`, `object`: `Rail`},"
    "{`name`: `Wrap`, `type`: `SHRINKWRAP`, `target`: `Floor`, `vertex_group`: `G`}]}]";

/* O gets a strip of triangles, with weights that are 0 at every third vertex. */
static stage open_strip(uint32_t count, uint32_t workers, uint32_t flags)
{
    stage s = open_stage(every_type,
                         &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = workers, .flags = flags});
    dg_vec3 *positions = calloc(count, sizeof *positions);
    uint32_t *corners = calloc(count, sizeof(uint32_t[3]));
    float *weights = calloc(count, sizeof *weights);
    cr_assert(positions != NULL && corners != NULL && weights != NULL);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = (dg_vec3){4 * (float)i / (float)count, (float)(i % 2), random_between(&seed, 0, 0.1F)};
        weights[i] = 0.4F * (float)(i % 3);
        for (uint32_t k = 0; k < 3; k++)
            corners[3 * i + k] = i + k;
    }
    dg_item mesh = item_at(&s, "meshes['M']");
    OK(dg_mesh_set_geometry(s.scene, dg_item_mesh(mesh),
                            &(dg_mesh_data){sizeof(dg_mesh_data), count, count - 2, positions, NULL, corners}));
    OK(dg_item_set_floats(s.scene, mesh, "vertex_groups['G'].weights", weights, count));
    free(positions);
    free(corners);
    free(weights);
    step(&s);
    return s;
}

Test(deformers, bits_do_not_rest_on_lanes_or_workers)
{
    const uint32_t counts[] = {3, 13, 16391};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        stage wide = open_strip(counts[i], 3, 0), narrow = open_strip(counts[i], 1, DG_SCENE_PORTABLE);
        const void *a = mesh_of(&wide, object_named(&wide, "O")).positions;
        const void *b = mesh_of(&narrow, object_named(&narrow, "O")).positions;
        cr_assert_eq(memcmp(a, b, counts[i] * sizeof(dg_vec3)), 0);
        close_stage(&wide);
        close_stage(&narrow);
    }
}

Test(deformers, an_edit_runs_the_stack_from_its_stage_on)
{
    static const struct {
        const char *edit;
        uint32_t stages;
    } edits[] = {{"", 0},
                 {"{`frame`: 8}", 9},
                 {"{`set`: `objects['O'].modifiers['Cast'].factor`, `to`: 0.2}", 6},
                 {"{`set`: `objects['O'].location`, `to`: [0, 0, 1]}", 4},
                 {"{`set`: `objects['Control'].location`, `to`: [1, 0, 0]}", 4},
                 {"{`set`: `meshes['Floor'].positions[0]`, `to`: [-9, -9, -3]}", 1}};
    stage s = open_strip(13, 1, 0);
    for (size_t i = 0; i < LENGTH(edits); i++) {
        edit(&s, edits[i].edit);
        cr_assert_eq(s.stats.modifiers, edits[i].stages);
    }
    close_stage(&s);
}

Test(deformers, extreme_settings_give_finite_results)
{
    stage s = open_strip(13, 1, 0);
    edit(&s, "{`set`: `objects['O'].modifiers['Wave'].width`, `to`: 0},"
             "{`set`: `objects['O'].modifiers['Twist'].angle`, `to`: 3e38},"
             "{`set`: `objects['O'].modifiers['Smooth'].factor`, `to`: 3e38},"
             "{`set`: `objects['Floor'].scale`, `to`: [0, 0, 0]}");
    dg_mesh_view view = mesh_of(&s, object_named(&s, "O"));
    for (uint32_t i = 0; i < view.vertex_count; i++)
        cr_assert(isfinite(view.positions[i].x) && isfinite(view.positions[i].y) && isfinite(view.positions[i].z));
    close_stage(&s);
}

Test(deformers, a_twist_turns_by_the_share_of_its_length)
{
    stage s =
        open_stage("`meshes`: [{`name`: `M`, `positions`: [[0,1,0], [1,1,0], [2,1,0]]}], `objects`: [{`name`: `O`,"
                   "`data`: `M`, `modifiers`: [{`name`: `T`, `type`: `SIMPLE_DEFORM`, `angle`: 3.14159265}]}]",
                   NULL);
    step(&s);
    dg_mesh_view view = mesh_of(&s, object_named(&s, "O"));
    AT(view.positions[0], 0, 1, 0);
    AT(view.positions[1], 1, 0, 1);
    AT(view.positions[2], 2, -1, 0);
    close_stage(&s);
}

Test(deformers, a_refitted_tree_wraps_as_a_new_one_does)
{
    const char *const aim = "{`set`: `objects['O'].modifiers['Wrap'].target`, `to`: null},"
                            "{`add`: `objects`, `value`: {`name`: `P`, `data`: `M`, `modifiers`: "
                            "[{`name`: `Wrap`, `type`: `SHRINKWRAP`, `target`: `O`}]}}";
    stage refitted = open_strip(301, 1, 0), fresh = open_strip(301, 1, 0);
    edit(&refitted, aim);
    edit(&refitted, "{`frame`: 9}");
    edit(&fresh, "{`frame`: 9}");
    edit(&fresh, aim);
    const void *a = mesh_of(&refitted, object_named(&refitted, "P")).positions;
    const void *b = mesh_of(&fresh, object_named(&fresh, "P")).positions;
    cr_assert_eq(memcmp(a, b, 301 * sizeof(dg_vec3)), 0);
    close_stage(&refitted);
    close_stage(&fresh);
}
