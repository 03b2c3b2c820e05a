#include "faults/refusal.h"

#include "base/heap.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

/* All relaxed, so that counting hides no race from ThreadSanitizer. */
#define GET(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define SET(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)
#define ADD(variable, value) atomic_fetch_add_explicit(&(variable), value, memory_order_relaxed)

static atomic_size_t counted, first_refused, last_refused;
static atomic_size_t system_requests[MOST_SYSTEM_REQUESTS], system_count;
static atomic_bool is_counting;
static atomic_uint refused;
static atomic_long held;

static bool refuses(unsigned what)
{
    if (!GET(is_counting))
        return false;
    size_t number = ADD(counted, 1) + 1;
    if (what == REFUSED_SYSTEM)
        SET(system_requests[ADD(system_count, 1) % MOST_SYSTEM_REQUESTS], number);
    if (number < GET(first_refused) || number > GET(last_refused))
        return false;
    atomic_fetch_or_explicit(&refused, what, memory_order_relaxed);
    errno = ENOMEM;
    return true;
}

void plan_refusal(size_t nth, bool is_lasting)
{
    SET(counted, 0);
    SET(system_count, 0);
    SET(first_refused, nth);
    SET(last_refused, is_lasting && nth != 0 ? SIZE_MAX : nth);
}

void resume_refusing(void)
{
    SET(refused, 0);
    SET(is_counting, true);
}

void relent(void)
{
    if (GET(refused) != 0)
        SET(last_refused, 0);
}

unsigned pause_refusing(void)
{
    SET(is_counting, false);
    relent();
    return GET(refused);
}

size_t requests_counted(void)
{
    return GET(counted);
}

size_t list_system_requests(size_t numbers[MOST_SYSTEM_REQUESTS])
{
    size_t count = DG__MIN(GET(system_count), (size_t)MOST_SYSTEM_REQUESTS);
    for (size_t i = 0; i < count; i++)
        numbers[i] = GET(system_requests[i]);
    return count;
}

long resources_held(void)
{
    return GET(held);
}

static int hold(int fault)
{
    ADD(held, fault == 0);
    return fault;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses these names */
#define WRAP(type, name, parameters)                                                                                   \
    type __real_##name parameters;                                                                                     \
    type __wrap_##name parameters

#define ALLOCATES(type, name, parameters, ...)                                                                         \
    WRAP(type, name, parameters)                                                                                       \
    {                                                                                                                  \
        return refuses(REFUSED_MEMORY) ? NULL : __real_##name(__VA_ARGS__);                                            \
    }

#define TAKES(name, parameters, ...)                                                                                   \
    WRAP(int, name, parameters)                                                                                        \
    {                                                                                                                  \
        return refuses(REFUSED_SYSTEM) ? UV_EAGAIN : hold(__real_##name(__VA_ARGS__));                                 \
    }

#define GIVES_BACK(name, type)                                                                                         \
    WRAP(void, name, (type * resource))                                                                                \
    {                                                                                                                  \
        ADD(held, -1);                                                                                                 \
        __real_##name(resource);                                                                                       \
    }

/* clang-format off */
ALLOCATES(void *, malloc, (size_t size), size)
ALLOCATES(void *, calloc, (size_t count, size_t size), count, size)
ALLOCATES(void *, realloc, (void *block, size_t size), block, size)
ALLOCATES(char *, strdup, (const char *text), text)
ALLOCATES(char *, strndup, (const char *text, size_t size), text, size)
ALLOCATES(FILE *, open_memstream, (char **text, size_t *size), text, size)
ALLOCATES(void *, dg__buffer_new, (dg__heap *heap, size_t size), heap, size)
ALLOCATES(void *, dg__buffer_new_record, (dg__heap *heap, size_t size, void (*finish)(void *)), heap, size, finish)
ALLOCATES(void *, dg__buffer_copy, (dg__heap *heap, const void *data, size_t size), heap, data, size)
TAKES(uv_thread_create, (uv_thread_t *thread, uv_thread_cb run, void *user), thread, run, user)
TAKES(uv_thread_create_ex, (uv_thread_t *thread, const uv_thread_options_t *options, uv_thread_cb run, void *user),
      thread, options, run, user)
TAKES(uv_mutex_init, (uv_mutex_t *lock), lock)
TAKES(uv_cond_init, (uv_cond_t *condition), condition)
TAKES(uv_sem_init, (uv_sem_t *semaphore, unsigned value), semaphore, value)
GIVES_BACK(uv_mutex_destroy, uv_mutex_t)
GIVES_BACK(uv_cond_destroy, uv_cond_t)
GIVES_BACK(uv_sem_destroy, uv_sem_t)

WRAP(dg_status, dg__buffer_replace, (dg__heap *heap, void *holder, const void *data, size_t size))
{
    return size != 0 && refuses(REFUSED_MEMORY) ? DG_ENOMEM : __real_dg__buffer_replace(heap, holder, data, size);
}

WRAP(dg_status, dg__buffer_grow, (dg__heap *heap, void *holder, size_t bytes))
{
    return refuses(REFUSED_MEMORY) ? DG_ENOMEM : __real_dg__buffer_grow(heap, holder, bytes);
}

WRAP(int, uv_async_init, (uv_loop_t *loop, uv_async_t *async, uv_async_cb call))
{
    return refuses(REFUSED_SYSTEM) ? UV_EMFILE : __real_uv_async_init(loop, async, call);
}

WRAP(int, uv_thread_join, (uv_thread_t *thread))
{
    ADD(held, -1);
    return __real_uv_thread_join(thread);
}
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
