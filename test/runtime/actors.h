/* Callbacks for the tests of timers, hooks and queries: each writes its letter to a log, and may then act. */
#ifndef DG_TEST_RUNTIME_ACTORS_H
#define DG_TEST_RUNTIME_ACTORS_H

#include "support.h"

typedef struct actor actor;

struct actor {
    struct troupe *troupe;
    void (*act)(actor *self);
    char letter;
    int calls, frees;
    /* What it was last given. */
    uint32_t count;
    dg_event event;
    /* For `act`. */
    dg_object object;
    dg_timer timer;
    dg_query query;
    int answer;
    dg_status status;
};

typedef struct troupe {
    counter memory;
    dg_scene *scene;
    char log[256];
    actor actors[26];
} troupe;

void open_troupe(troupe *t);
/* Also asserts that nothing leaked. */
void close_troupe(troupe *t);
/* By its letter, from 'a'. */
actor *actor_of(troupe *t, char letter);
dg_object new_object(troupe *t);
/* Asserts what the log holds, and empties it. */
#define LOGGED(t, expected)                                                                                            \
    do {                                                                                                               \
        cr_assert_str_eq((t)->log, expected);                                                                          \
        (t)->log[0] = '\0';                                                                                            \
    } while (0)

/* Each fills in the callback, the user pointer and the destructor. A hook is named by its letter. */
dg_status start_timer(troupe *t, char letter, dg_timer_options options);
dg_status add_hook(troupe *t, char letter, dg_hook_options options);
/* The answer is the actor's `answer`, and the computation gives its `status`. */
dg_status create_query(troupe *t, char letter, dg_query_options options);

/* Acts. */
void destroy_its_object(actor *self);
void destroy_the_scene(actor *self);

#endif
