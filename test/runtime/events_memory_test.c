/* Timers, hooks and queries when the allocator refuses. */
#include "actors.h"

/* The allocator refuses once, so a second try must work. */
#define RETRY(call)                                                                                                    \
    do {                                                                                                               \
        dg_status first = (call);                                                                                      \
        OK(first == DG_ENOMEM ? (call) : first);                                                                       \
    } while (0)

static void set_up(troupe *t, dg_object x)
{
    RETRY(start_timer(t, 't', (dg_timer_options){.owner = x}));
    RETRY(add_hook(t, 'd', (dg_hook_options){.event = DG_ON_DESTROYED, .owner = x, .flags = DG_HOOK_OWNER_ONLY}));
    RETRY(add_hook(t, 'm', (dg_hook_options){.event = DG_ON_MOVED}));
    RETRY(add_hook(t, 'h', (dg_hook_options){.event = "honk"}));
    RETRY(create_query(t, 'q', (dg_query_options){.owner = x}));
    RETRY(dg_query_watch_world(t->scene, actor_of(t, 'q')->query, x));
}

static void play(troupe *t, dg_object x)
{
    int answer;
    dg_object more;
    OK(dg_object_set_location(t->scene, x, (dg_vec3){1, 0, 0}));
    for (int i = 0; i < 20; i++)
        RETRY(dg_object_create(t->scene, NULL, &more));
    RETRY(dg_query_get(t->scene, actor_of(t, 'q')->query, &answer, sizeof answer));
    RETRY(dg_scene_post(t->scene, "honk", NULL, 1));
    RETRY(dg_scene_tick(t->scene, 1));
    RETRY(dg_scene_deliver(t->scene));
    RETRY(dg_object_destroy(t->scene, x));
    RETRY(dg_scene_deliver(t->scene));
}

Test(events_memory, any_refusal_loses_nothing)
{
    bool was_refused = true;
    for (size_t nth = 1; was_refused; nth++) {
        troupe t;
        open_troupe(&t);
        dg_object x = new_object(&t);
        t.memory.refuse_at = t.memory.calls + nth;
        set_up(&t, x);
        play(&t, x);
        LOGGED(&t, "qtmhd");
        was_refused = t.memory.calls >= t.memory.refuse_at;
        close_troupe(&t);
        for (const char *letter = "qtmhd"; *letter != '\0'; letter++)
            cr_assert_eq(actor_of(&t, *letter)->frees, 1);
    }
}
