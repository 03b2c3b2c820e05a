#include "actors.h"

void open_troupe(troupe *t)
{
    memset(t, 0, sizeof *t);
    for (size_t i = 0; i < LENGTH(t->actors); i++)
        t->actors[i] = (actor){.troupe = t, .letter = (char)('a' + i)};
    OK(dg_scene_create(&(dg_scene_options){.workers = 1, .allocator = counting(&t->memory)}, &t->scene));
}

void close_troupe(troupe *t)
{
    dg_scene_destroy(t->scene);
    cr_assert_eq(t->memory.bytes, 0);
}

actor *actor_of(troupe *t, char letter)
{
    return &t->actors[letter - 'a'];
}

dg_object new_object(troupe *t)
{
    dg_object object;
    OK(dg_object_create(t->scene, NULL, &object));
    return object;
}

static void perform(actor *self, uint32_t count)
{
    char *log = self->troupe->log;
    size_t length = strlen(log);
    if (length + 1 < sizeof self->troupe->log) {
        log[length] = self->letter;
        log[length + 1] = '\0';
    }
    self->calls++;
    self->count = count;
    int frees = self->frees;
    if (self->act != NULL)
        self->act(self);
    cr_assert_eq(self->frees, frees, "%c was freed while it ran", self->letter);
}

static void count_free(void *user)
{
    ((actor *)user)->frees++;
}

static void fire(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)scene;
    ((actor *)user)->timer = timer;
    perform(user, periods);
}

dg_status start_timer(troupe *t, char letter, dg_timer_options options)
{
    options.fire = fire;
    options.user = actor_of(t, letter);
    options.destroy = count_free;
    return dg_timer_start(t->scene, &options, &actor_of(t, letter)->timer);
}

static void handle(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    (void)scene;
    perform(user, count);
    /* Read afterwards, since they must outlast whatever a handler does. */
    cr_assert_neq(event[0], '\0');
    ((actor *)user)->event = batch[count - 1];
}

dg_status add_hook(troupe *t, char letter, dg_hook_options options)
{
    const char name[] = {letter, '\0'};
    options.name = options.name != NULL ? options.name : name;
    options.handle = handle;
    options.user = actor_of(t, letter);
    options.destroy = count_free;
    return dg_hook_add(t->scene, &options);
}

static dg_status compute(void *user, dg_scene *scene, dg_query query, void *answer)
{
    actor *self = user;
    (void)scene;
    (void)query;
    cr_assert_eq(*(int *)answer, 0);
    perform(self, 1);
    *(int *)answer = self->answer;
    return self->status;
}

dg_status create_query(troupe *t, char letter, dg_query_options options)
{
    options.answer_size = sizeof(int);
    options.compute = compute;
    options.user = actor_of(t, letter);
    options.destroy = count_free;
    return dg_query_create(t->scene, &options, &actor_of(t, letter)->query);
}

void destroy_its_object(actor *self)
{
    self->status = dg_object_destroy(self->troupe->scene, self->object);
}

void destroy_the_scene(actor *self)
{
    dg_scene_destroy(self->troupe->scene);
}
