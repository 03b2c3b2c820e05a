/* Whatever reads time shows the right moment: on a loop's edge, and after weeks of play. */
#include "support.h"

#include <math.h>

/* About three weeks at 60 frames a second, where a float tells only every eighth frame apart. */
#define LATE 108000000.0

enum { KEYS = 8 };

static float x_at(stage *s, dg_object object, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
    return place_of(s, object).x;
}

/* A clip with a key on each frame, whose value is its number. */
static dg_clip flipbook(const stage *s, float fps, uint32_t keys, uint32_t interpolation)
{
    float times[KEYS + 1], values[KEYS + 1];
    dg_clip clip;
    for (uint32_t k = 0; k <= keys; k++) {
        times[k] = (float)k / fps;
        values[k] = (float)k;
    }
    OK(dg_item_set_float(s->scene, SCENE, "fps", fps));
    OK(dg_clip_create(s->scene, NULL, &clip));
    OK(dg_clip_add_track(
        s->scene, clip,
        &(dg_track_data){sizeof(dg_track_data), interpolation, NULL, "location[0]", keys + 1, 1, times, values}, NULL));
    return clip;
}

Test(time, a_stepped_loop_shows_each_key_once)
{
    static const float rates[] = {24, 25, 30, 60, 29.97F};
    static const double starts[] = {0, -840, LATE + 480};
    for (uint32_t i = 0; i < LENGTH(rates) * 4; i++) {
        uint32_t keys = KEYS - i % 4;
        stage s = open_stage("`frame`: 0, `objects`: [{`name`: `A`}]", NULL);
        dg_object object = object_named(&s, "A");
        OK(dg_object_play(s.scene, object, flipbook(&s, rates[i / 4], keys, DG_TRACK_STEP), DG_PLAY_LOOP, NULL));
        for (uint32_t start = 0; start < LENGTH(starts); start++)
            for (uint32_t frame = 0; frame < 30; frame++)
                cr_assert_eq(x_at(&s, object, starts[start] + frame), (float)(frame % keys), "%g fps, frame %g + %u",
                             rates[i / 4], starts[start], frame);
        close_stage(&s);
    }
}

Test(time, a_loop_starts_at_its_first_key_on_any_frame)
{
    stage s = open_stage("`objects`: [{`name`: `A`}]", NULL);
    dg_object object = object_named(&s, "A");
    dg_clip clip = flipbook(&s, 24, KEYS, DG_TRACK_LINEAR);
    for (int i = 0; i < 300; i++) {
        double frame = (i % 2 != 0 ? LATE : 0) + 0.37 + 1.013 * i;
        dg_player player;
        OK(dg_scene_set_frame(s.scene, frame));
        OK(dg_object_play(s.scene, object, clip, DG_PLAY_LOOP, &player));
        cr_assert_lt(x_at(&s, object, frame), 1e-3, "frame %f", frame);
        cr_assert_float_eq(x_at(&s, object, frame + 0.5), 0.5, 1e-3);
        OK(dg_player_stop(s.scene, player));
    }
    close_stage(&s);
}

Test(time, curves_drivers_and_waves_move_in_each_frame_after_weeks)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, `positions`: [[1,0,0]]}],"
        "`objects`: [{`name`: `Keyed`}, {`name`: `Driven`}, {`name`: `Mapped`}, {`name`: `Sea`, `data`: `M`,"
        "  `modifiers`: [{`name`: `W`, `type`: `WAVE`, `speed`: 0.25, `width`: 1.5}]}],"
        "`animation`: [{`path`: `objects['Keyed'].location[0]`, `modifiers`: [{`type`: `CYCLES`}],"
        "  `keys`: [{`co`: [0,0], `interpolation`: `LINEAR`}, {`co`: [12,12]}]}],"
        "`drivers`: [{`path`: `objects['Driven'].location[0]`, `expression`: `fmod(frame, 12)`},"
        "  {`path`: `objects['Mapped'].location[0]`, `expression`: `frame`, `modifiers`: [{`type`: `CYCLES`}],"
        "   `keys`: [{`co`: [0,0], `interpolation`: `LINEAR`}, {`co`: [12,12]}]}]",
        NULL);
    for (int i = 1; i < 24; i++) {
        float frame = (float)i / 2;
        (void)x_at(&s, object_named(&s, "Sea"), 120 + frame);
        float height = mesh_of(&s, object_named(&s, "Sea")).positions[0].z;
        cr_assert_float_eq(x_at(&s, object_named(&s, "Keyed"), LATE + frame), frame, 1e-4);
        cr_assert_float_eq(place_of(&s, object_named(&s, "Driven")).x, frame, 1e-4);
        cr_assert_float_eq(place_of(&s, object_named(&s, "Mapped")).x, frame, 1e-4);
        cr_assert_float_eq(mesh_of(&s, object_named(&s, "Sea")).positions[0].z, height, 1e-4);
    }
    close_stage(&s);
}
