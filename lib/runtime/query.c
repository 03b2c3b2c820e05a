/*
 * Cached queries. Each keeps a sample of what it watches and compares when it is asked, so edits and evaluation know
 * nothing of queries, and one that nobody asks costs nothing.
 */
#include "runtime/callback_pool.h"

#include <depsgraph/query.h>

enum { SCOPES = DG_SCOPE_VIEW + 1 };
enum { WORLD, ITEM, QUERY };

/* Compared by its bits, so it is cleared before it is filled. */
typedef struct sample {
    const void *settings, *name; /* held while they are kept, so that no other buffer gets their addresses */
    bool is_live;
    union {
        float world[16];
        uint64_t version;
        struct {
            dg__object_values values;
            dg_object parent;
            uint32_t shape;
            uint8_t flags, rotation_mode;
            double frame;
        } item;
    } of;
} sample;

typedef struct target {
    uint32_t kind, index, serial;
} target;

typedef struct watch {
    target target;
    sample last;
} watch;

typedef struct query_record {
    dg__callback callback;
    dg_status (*compute)(void *user, dg_scene *scene, dg_query query, void *answer);
    void *answer;   /* a buffer; NULL before the first */
    watch *watches; /* a buffer */
    size_t answer_size;
    uint64_t version; /* counts changes of the answer */
    uint64_t epoch;   /* of its scope, when it was computed */
    uint64_t pass;    /* in which it was last found current */
    uint64_t hits, misses;
    uint32_t scope, watch_count;
    bool is_kept, is_computing;
} query_record;

typedef struct query_set {
    dg__callback_pool callbacks;
    dg__table watch_places; /* by a query and a target: one past the place of that watch */
    uint64_t begun[SCOPES];
    uint64_t pass;  /* advances with each outermost dg_query_get, so that a shared input is checked once */
    uint32_t depth; /* of queries being brought up to date */
    uint64_t hits, misses;
} query_set;

static const dg__attachment_kind queries_kind;

static query_set *queries_of(const dg_scene *scene)
{
    return dg__attached(scene, &queries_kind);
}

/* The pointer is invalid after any callback, which may grow the pool. */
static query_record *query_at(const dg_scene *scene, uint32_t index)
{
    return (query_record *)dg__callback_at(&queries_of(scene)->callbacks, index);
}

static bool is_live(const dg_scene *scene, dg_query query)
{
    return queries_of(scene) != NULL && dg__callback_pool_has(&queries_of(scene)->callbacks, query.index, query.serial);
}

static dg_status check_query(dg_scene *scene, dg_query query)
{
    DG__REQUIRE(scene, scene);
    if (is_live(scene, query) && !scene->is_doomed)
        return DG_OK;
    return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: query %u with serial %u is not in the scene",
                    query.index, query.serial);
}

static dg_status check_scope(dg_scene *scene, uint32_t scope)
{
    return scope < SCOPES ? DG_OK : DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "there is no scope %u", scope);
}

static uint64_t epoch_of(const dg_scene *scene, uint32_t scope)
{
    uint64_t epoch = scope >= DG_SCOPE_FRAME ? scene->frames_begun : 0;
    for (uint32_t wider = 0; wider <= scope; wider++)
        epoch += queries_of(scene)->begun[wider];
    return epoch;
}

static void drop_answer(dg_scene *scene, query_record *record)
{
    record->is_kept = false;
    queries_of(scene)->pass++;
}

static bool is_item_live(const dg_scene *scene, dg_item item)
{
    if (item.index & DG__OBJECT_BIT)
        return dg__object_is_live(scene, dg_item_object(item));
    return item.index == 0 || dg__handle_of(scene, item.index).serial == item.serial;
}

static void sample_item(dg_scene *scene, dg_item handle, sample *now)
{
    dg_object object = dg_item_object(handle);
    now->is_live = is_item_live(scene, handle);
    if (!now->is_live)
        return;
    uint32_t item = dg__index_of(scene, handle);
    now->settings = item != 0 ? dg__settings_of(scene, item) : scene->object_type->defaults;
    now->of.item.shape = item != 0 ? dg__entry_of(scene, item)->shape : 0;
    if (object.index == 0) {
        now->name = dg__entry_of(scene, item)->name;
        now->of.item.frame = item == DG__ROOT ? scene->frame : 0;
        return;
    }
    dg__settle_visibility(scene);
    const dg__object *held = &scene->objects[object.index];
    now->name = scene->labels != NULL ? scene->labels[object.index].name : NULL;
    now->of.item.values = held->values;
    now->of.item.parent = dg__object_at(scene, held->parent);
    now->of.item.flags = held->flags;
    now->of.item.rotation_mode = held->rotation_mode;
}

/* The recursion through inputs is as deep as DG__MAX_NESTING at most. NOLINTBEGIN(misc-no-recursion) */
static dg_status refresh(dg_scene *scene, dg_query query);

static dg_status take_sample(dg_scene *scene, target watched, sample *now)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_object object = {watched.index, watched.serial};
    dg_query input = {watched.index, watched.serial};
    memset(now, 0, sizeof *now);
    if (watched.kind == ITEM) {
        sample_item(scene, (dg_item){watched.index, watched.serial}, now);
    } else if (watched.kind == WORLD && dg__object_is_live(scene, object)) {
        now->is_live = true;
        return dg_object_world_matrix(scene, object, now->of.world);
    } else if (watched.kind == QUERY && is_live(scene, input)) {
        DG__TRY(refresh(scene, input));
        now->is_live = true;
        now->of.version = query_at(scene, input.index)->version;
    }
    return DG_OK;
}

/* Stores `now` in `last`, and says whether they differed. */
static bool keep_sample(sample *last, const sample *now)
{
    if (dg__same_bits(last, now, sizeof *now))
        return false;
    dg__buffer_assign(&last->settings, now->settings);
    dg__buffer_assign(&last->name, now->name);
    memcpy(last, now, sizeof *now);
    return true;
}

static uint32_t hash_of(uint32_t query, target watched)
{
    return dg__hash_words(&watched, sizeof watched, query);
}

/* Removes a watch, by moving the last one into its place. */
static void unwatch(dg_scene *scene, uint32_t query, uint32_t place)
{
    dg__table *places = &queries_of(scene)->watch_places;
    query_record *record = query_at(scene, query);
    watch *gone = &record->watches[place], *last = &record->watches[--record->watch_count];
    dg__buffer_release(gone->last.settings);
    dg__buffer_release(gone->last.name);
    dg__table_remove(places, hash_of(query, gone->target), place + 1);
    if (gone == last)
        return;
    dg__table_remove(places, hash_of(query, last->target), record->watch_count + 1);
    dg__table_insert(places, hash_of(query, last->target), place + 1);
    memcpy(gone, last, sizeof *gone);
}

/* An undo or a rollback can bring an object or an item back, under its old handle. */
static bool is_gone_for_good(const dg_scene *scene, target watched)
{
    dg_item item = {watched.index, watched.serial};
    if (watched.kind == QUERY)
        return !is_live(scene, (dg_query){watched.index, watched.serial});
    item = watched.kind == WORLD ? dg_object_item((dg_object){watched.index, watched.serial}) : item;
    return !is_item_live(scene, item) && scene->journal.history == NULL && !dg__is_in_group(scene);
}

static void drop_dead_watches(dg_scene *scene, uint32_t query)
{
    query_record *record = query_at(scene, query);
    for (uint32_t place = record->watch_count; place-- > 0;) {
        if (!is_gone_for_good(scene, record->watches[place].target))
            continue;
        record->is_kept &= !record->watches[place].last.is_live;
        unwatch(scene, query, place);
    }
}

static dg_status resample(dg_scene *scene, dg_query query)
{
    drop_dead_watches(scene, query.index);
    for (uint32_t i = 0; i < query_at(scene, query.index)->watch_count; i++) {
        sample now;
        DG__TRY(take_sample(scene, query_at(scene, query.index)->watches[i].target, &now));
        DG__TRY(check_query(scene, query));
        query_record *record = query_at(scene, query.index);
        if (i < record->watch_count && keep_sample(&record->watches[i].last, &now))
            record->is_kept = false;
    }
    return DG_OK;
}

static dg_status compute(dg_scene *scene, dg_query query)
{
    query_record *record = query_at(scene, query.index);
    void *answer = dg__buffer_new_record(scene->heap, record->answer_size, NULL);
    if (answer == NULL)
        return dg__explain(scene, DG_ENOMEM);
    record->misses++;
    queries_of(scene)->misses++;
    /* Set before the callback runs, so that an invalidation from inside it is not overwritten. */
    record->is_kept = record->is_computing = true;
    record->epoch = epoch_of(scene, record->scope);
    const char *error = dg__buffer_retain(scene->error.data);
    dg_status status = record->compute(record->callback.user, scene, query, answer);
    if (status == DG_OK)
        status = check_query(scene, query);
    else if (scene->error.data == error)
        dg__set_error(scene, status, DG__SCENE, NULL, "query %u failed: %s", query.index, dg_status_string(status));
    dg__buffer_release(error);

    record = query_at(scene, query.index);
    record->is_computing = false;
    if (status != DG_OK) {
        record->is_kept = false;
    } else if (record->answer_size == 0 || !dg__buffer_equal(record->answer, answer)) {
        dg__buffer_assign(&record->answer, answer);
        record->version++;
    }
    dg__buffer_release(answer);
    return status;
}

static dg_status refresh(dg_scene *scene, dg_query query)
{
    query_set *queries = queries_of(scene);
    const query_record *record = query_at(scene, query.index);
    if (record->callback.pins != 0)
        return DG__FAIL(scene, DG_ECYCLE, DG__SCENE, NULL, "query %u needs its own answer", query.index);
    queries->pass += queries->depth == 0;
    if (record->pass == queries->pass)
        return DG_OK;
    DG__TRY(dg__check_nesting(scene));
    dg__callback_pool_pin(&queries->callbacks, query.index);
    dg__enter_callbacks(scene);
    queries->depth++;
    dg_status status = resample(scene, query);
    record = query_at(scene, query.index);
    if (status == DG_OK && (!record->is_kept || record->epoch != epoch_of(scene, record->scope)))
        status = compute(scene, query);
    if (status == DG_OK)
        query_at(scene, query.index)->pass = queries->pass;
    queries->depth--;
    dg__callback_pool_unpin(&queries->callbacks, query.index);
    return dg__leave_callbacks(scene, status);
}
/* NOLINTEND(misc-no-recursion) */

dg_status dg_query_get(dg_scene *scene, dg_query query, void *answer, size_t answer_size)
{
    DG__TRY(check_query(scene, query));
    query_record *record = query_at(scene, query.index);
    if (answer_size != record->answer_size)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "the answer of query %u has %zu bytes, not %zu", query.index,
                        record->answer_size, answer_size);
    if (answer_size != 0)
        DG__REQUIRE(scene, answer);
    uint64_t misses = record->misses;
    DG__TRY(refresh(scene, query));
    record = query_at(scene, query.index);
    record->hits += record->misses == misses;
    queries_of(scene)->hits += record->misses == misses;
    if (answer_size != 0)
        memcpy(answer, record->answer, answer_size);
    return DG_OK;
}

static dg_status add_watch(dg_scene *scene, dg_query query, target watched)
{
    DG__TRY(check_query(scene, query));
    query_record *record = query_at(scene, query.index);
    dg__table *places = &queries_of(scene)->watch_places;
    for (uint32_t probe = 0, place; (place = dg__table_next(places, hash_of(query.index, watched), &probe)) != 0;)
        if (place <= record->watch_count && dg__same_bits(&record->watches[place - 1].target, &watched, sizeof watched))
            return DG_OK;
    sample now;
    memset(&now, 0, sizeof now);
    if (record->is_computing) {
        DG__TRY(take_sample(scene, watched, &now));
        DG__TRY(check_query(scene, query));
        record = query_at(scene, query.index);
    }
    /* A query that is never asked sheds its dead watches here, and keeps room for a quarter more than are left. */
    bool is_full = record->watch_count == DG__BUFFER_COUNT(record->watches);
    if (is_full)
        drop_dead_watches(scene, query.index);
    DG__TRY(dg__explain(scene, DG__BUFFER_RESERVE(scene->heap, record->watches,
                                                  record->watch_count + 1 + (is_full ? record->watch_count / 4 : 0))));
    DG__TRY(dg__explain(scene, dg__table_reserve(scene->heap, places)));
    dg__table_insert(places, hash_of(query.index, watched), record->watch_count + 1);
    watch *added = memset(&record->watches[record->watch_count++], 0, sizeof *added);
    added->target = watched;
    (void)keep_sample(&added->last, &now);
    if (!record->is_computing)
        drop_answer(scene, record);
    return DG_OK;
}

dg_status dg_query_watch_world(dg_scene *scene, dg_query query, dg_object object)
{
    DG__TRY(dg__check_object(scene, object));
    return add_watch(scene, query, (target){WORLD, object.index, object.serial});
}

dg_status dg_query_watch_item(dg_scene *scene, dg_query query, dg_item item)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__check_item(scene, item));
    return add_watch(scene, query, (target){ITEM, item.index, item.serial});
}

dg_status dg_query_watch_query(dg_scene *scene, dg_query query, dg_query input)
{
    DG__TRY(check_query(scene, input));
    if (input.index == query.index && input.serial == query.serial)
        return DG__FAIL(scene, DG_ECYCLE, DG__SCENE, NULL, "query %u cannot watch itself", query.index);
    return add_watch(scene, query, (target){QUERY, input.index, input.serial});
}

static void unwatch_all(dg_scene *scene, uint32_t query)
{
    while (query_at(scene, query)->watch_count != 0)
        unwatch(scene, query, query_at(scene, query)->watch_count - 1);
}

dg_status dg_query_unwatch_all(dg_scene *scene, dg_query query)
{
    DG__TRY(check_query(scene, query));
    query_record *record = query_at(scene, query.index);
    unwatch_all(scene, query.index);
    if (!record->is_computing)
        drop_answer(scene, record);
    return DG_OK;
}

dg_status dg_query_invalidate(dg_scene *scene, dg_query query)
{
    DG__TRY(check_query(scene, query));
    drop_answer(scene, query_at(scene, query.index));
    return DG_OK;
}

dg_status dg_scene_begin_scope(dg_scene *scene, uint32_t scope)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(check_scope(scene, scope));
    query_set *queries = queries_of(scene);
    if (queries != NULL) {
        queries->begun[scope]++;
        queries->pass++;
    }
    return DG_OK;
}

static void end_query(dg_scene *scene, uint32_t index)
{
    query_record *record = query_at(scene, index);
    unwatch_all(scene, index);
    dg__buffer_release(record->watches);
    dg__buffer_release(record->answer);
    dg__callback_pool_remove(&queries_of(scene)->callbacks, index);
}

static void end_owned(dg_scene *scene, void *state, dg_object owner)
{
    const query_set *queries = state;
    for (uint32_t index; (index = dg__callback_pool_owned_by(&queries->callbacks, owner)) != 0;)
        end_query(scene, index);
}

static void free_queries(dg_scene *scene, void *state)
{
    query_set *queries = state;
    for (uint32_t index = 1; index <= queries->callbacks.used; index++)
        if (query_at(scene, index)->callback.serial & 1)
            end_query(scene, index);
    dg__callback_pool_free(scene->heap, &queries->callbacks);
    dg__table_free(scene->heap, &queries->watch_places);
}

static const dg__attachment_kind queries_kind = {sizeof(query_set), 60, free_queries, end_owned};

dg_status dg_query_create(dg_scene *scene, const dg_query_options *options, dg_query *query)
{
    const size_t largest_answer = (size_t)1 << 30;
    dg_query_options chosen;
    DG__REQUIRE(scene, options);
    DG__REQUIRE(scene, query);
    DG__TRY(
        dg__explain(scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_query_options, destroy))));
    DG__REQUIRE(scene, chosen.compute);
    DG__TRY(check_scope(scene, chosen.scope));
    if (chosen.answer_size > largest_answer)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "a query's answer has at most 2^30 bytes");
    query_set *queries = dg__attach(scene, &queries_kind);
    if (queries == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__callback_pool_reserve(scene, &queries->callbacks, sizeof(query_record), chosen.owner));
    query_record record = {.callback = {.user = chosen.user, .destroy = chosen.destroy, .owner = chosen.owner},
                           .compute = chosen.compute,
                           .answer_size = chosen.answer_size,
                           .scope = chosen.scope};
    uint32_t index = dg__callback_pool_add(&queries->callbacks, &record);
    *query = (dg_query){index, query_at(scene, index)->callback.serial};
    return DG_OK;
}

dg_status dg_query_destroy(dg_scene *scene, dg_query query)
{
    DG__TRY(check_query(scene, query));
    end_query(scene, query.index);
    return DG_OK;
}

dg_status dg_query_get_stats(dg_scene *scene, dg_query query, dg_query_stats *stats)
{
    DG__REQUIRE(scene, stats);
    const query_set *queries = queries_of(scene);
    dg_query_stats now = {0};
    if (queries != NULL)
        now = (dg_query_stats){.queries = queries->callbacks.live, .hits = queries->hits, .misses = queries->misses};
    if (query.index != 0 || query.serial != 0) {
        DG__TRY(check_query(scene, query));
        now.hits = query_at(scene, query.index)->hits;
        now.misses = query_at(scene, query.index)->misses;
    }
    return dg__explain(scene, dg__write_sized(stats, &now, sizeof now, DG__FIRST_SIZE(dg_query_stats, misses)));
}
