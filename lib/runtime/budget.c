/* Makes and configures a budget, and keeps its tables of actions and categories. */
#include "runtime/budget.h"

#include <math.h>
#include <uv.h>

static uint64_t system_clock(void *user)
{
    (void)user;
    return uv_hrtime();
}

static void release_clock(const dg_budget_options *options)
{
    if (options->destroy != NULL)
        options->destroy(options->user);
}

static uint32_t hash_name(const char *name, size_t length)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 131 + (unsigned char)name[i];
    return dg__hash_number(hash);
}

void dg__budget_truncate(dg__budget *budget, uint32_t action_count, uint32_t category_count)
{
    for (; budget->action_count > action_count; budget->action_count--) {
        char *name = budget->actions[budget->action_count].name;
        dg__table_remove(&budget->action_names, hash_name(name, strlen(name)), budget->action_count);
        dg__buffer_release(name);
    }
    while (budget->category_count > category_count)
        dg__buffer_release(budget->categories[--budget->category_count]);
}

static void finish(dg_scene *scene, void *state)
{
    dg__budget *budget = state;
    release_clock(&budget->options);
    dg__budget_truncate(budget, 0, 0);
    dg__table_free(scene->heap, &budget->action_names);
    dg__array_free(scene->heap, &budget->actions);
    for (int lane = 0; lane < DG__LANE_COUNT; lane++)
        dg__array_free(scene->heap, &budget->filters[lane].admissions);
    dg__text_free(&budget->saved);
}

static const dg__attachment_kind budget_kind = {sizeof(dg__budget), 80, finish, NULL};

static bool differ_in_flags_alone(const dg_budget_options *a, const dg_budget_options *b)
{
    return a->flags != b->flags && a->frame_rate == b->frame_rate && a->warm_up == b->warm_up &&
           a->cool_down == b->cool_down && a->aggressiveness == b->aggressiveness && a->seed == b->seed &&
           a->clock == b->clock && a->user == b->user;
}

static void apply_options(dg_scene *scene, dg__budget *budget, dg_budget_options options)
{
    options.frame_rate = options.frame_rate != 0 ? options.frame_rate : 60;
    options.warm_up = options.warm_up != 0 ? options.warm_up : 5;
    options.clock = options.clock != NULL ? options.clock : system_clock;
    dg__scene_quiesce(scene);
    scene->publisher->clock = options.clock;
    scene->publisher->clock_user = options.user;
    bool goes_on = differ_in_flags_alone(&budget->options, &options);
    release_clock(&budget->options);
    budget->options = options;
    if (goes_on)
        return;
    budget->started_at = options.clock(options.user);
    budget->random = options.seed;
    for (uint32_t i = 1; i <= budget->action_count; i++) {
        budget->actions[i].has_run = false;
        budget->actions[i].waits_from = 0;
    }
}

dg_status dg__budget_of(dg_scene *scene, dg__budget **budget)
{
    DG__REQUIRE(scene, scene);
    if ((*budget = dg__attached(scene, &budget_kind)) != NULL)
        return DG_OK;
    dg__budget *made = dg__attach(scene, &budget_kind);
    if (made == NULL)
        return DG_ENOMEM;
    uint32_t graph;
    dg_status status = dg__budget_category(scene, made, DG_BUDGET_GRAPH, strlen(DG_BUDGET_GRAPH), &graph);
    if (status != DG_OK) {
        dg__detach(scene, &budget_kind);
        return status;
    }
    made->frame = 1;
    made->saved.heap = scene->heap;
    made->base.variances[DG__GRAPH_LANE] = made->base.variances[DG__HOST_LANE] = DG__UNKNOWN;
    apply_options(scene, made, (dg_budget_options){0});
    made->graph_time = dg__read_graph_time(scene);
    *budget = made;
    return DG_OK;
}

static const char *fault_of(const dg_budget_options *options)
{
    if (options->frame_rate != 0 && !(options->frame_rate >= 0.001 && options->frame_rate <= 1e6))
        return "frame_rate must be from 0.001 to a million";
    if (!isfinite(options->warm_up))
        return "warm_up must be finite";
    if (!(options->cool_down >= 0 && isfinite(options->cool_down)))
        return "cool_down must be finite and not negative";
    if (!(options->aggressiveness >= 0 && options->aggressiveness <= 1))
        return "aggressiveness must be from 0 to 1";
    return NULL;
}

dg_status dg_budget_configure(dg_scene *scene, const dg_budget_options *options)
{
    dg_budget_options chosen;
    dg__budget *budget;
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__explain(scene,
                        dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_budget_options, destroy))));
    if (chosen.flags & ~(uint32_t)DG_BUDGET_GRAPH_OVERLAPS)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, "budget", "it has a flag that this release lacks");
    if (fault_of(&chosen) != NULL)
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, "budget", "%s", fault_of(&chosen));
    DG__TRY(dg__budget_of(scene, &budget));
    apply_options(scene, budget, chosen);
    return DG_OK;
}

static bool is_named(const char *ours, const char *name, size_t length)
{
    return dg__buffer_bytes(ours) == length + 1 && dg__same_bits(ours, name, length);
}

static dg_status copy_name(dg_scene *scene, const char *name, size_t length, char **copy)
{
    bool is_plain = length != 0;
    if ((*copy = dg__buffer_new(scene->heap, length + 1)) == NULL)
        return dg__explain(scene, DG_ENOMEM);
    for (size_t i = 0; i < length; i++)
        is_plain &= (unsigned char)((*copy)[i] = name[i]) >= ' ';
    (*copy)[length] = '\0';
    if (is_plain && dg__is_utf8(*copy))
        return DG_OK;
    dg__buffer_release(*copy);
    return DG__FAIL(scene, DG_EINVAL, DG__SCENE, "budget",
                    "a name must be UTF-8, not empty, with no control character");
}

static uint32_t find_action(const dg__budget *budget, const char *name, size_t length)
{
    uint32_t hash = hash_name(name, length), probe = 0, action;
    while ((action = dg__table_next(&budget->action_names, hash, &probe)) != 0)
        if (is_named(budget->actions[action].name, name, length))
            break;
    return action;
}

dg_status dg__budget_action(dg_scene *scene, dg__budget *budget, const char *name, size_t length, uint32_t *action)
{
    char *copy;
    if ((*action = find_action(budget, name, length)) != 0)
        return DG_OK;
    if (budget->action_count == DG__MAX_ACTIONS)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, "budget", "there can be at most %d actions", DG__MAX_ACTIONS);
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, budget->actions, budget->action_count + 2)));
    DG__TRY(dg__explain(scene, dg__table_reserve(scene->heap, &budget->action_names)));
    DG__TRY(copy_name(scene, name, length, &copy));
    *action = ++budget->action_count;
    budget->actions[*action] = (dg__action){.name = copy, .cool_down = -1};
    dg__table_insert(&budget->action_names, hash_name(name, length), *action);
    return DG_OK;
}

dg_status dg__budget_category(dg_scene *scene, dg__budget *budget, const char *name, size_t length, uint32_t *category)
{
    for (*category = 0; *category < budget->category_count; ++*category)
        if (is_named(budget->categories[*category], name, length))
            return DG_OK;
    if (*category == DG__MAX_CATEGORIES)
        return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, "budget", "there can be at most %d categories",
                        DG__MAX_CATEGORIES);
    DG__TRY(copy_name(scene, name, length, &budget->categories[*category]));
    budget->category_count++;
    return DG_OK;
}

dg_status dg_budget_set_cool_down(dg_scene *scene, const char *action, double seconds)
{
    dg__budget *budget;
    uint32_t index;
    DG__REQUIRE(scene, action);
    if (!isfinite(seconds))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, "budget", "the cool-down of '%s' must be finite", action);
    DG__TRY(dg__budget_of(scene, &budget));
    DG__TRY(dg__budget_action(scene, budget, action, strlen(action), &index));
    budget->actions[index].cool_down = seconds;
    return DG_OK;
}

dg_status dg_budget_report(dg_scene *scene, const char *category, double seconds)
{
    dg__budget *budget;
    uint32_t index;
    DG__REQUIRE(scene, category);
    if (!(seconds >= 0 && seconds <= 1e6))
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, "budget", "the time of '%s' must be from 0 to a million seconds",
                        category);
    DG__TRY(dg__budget_of(scene, &budget));
    DG__TRY(dg__budget_category(scene, budget, category, strlen(category), &index));
    if (index == DG__GRAPH_CATEGORY)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, "budget", "the scene fills in the time of '%s'", category);
    budget->reported[index] += seconds;
    return DG_OK;
}

dg_status dg_budget_headroom(dg_scene *scene, double *headroom)
{
    dg__budget *budget;
    DG__REQUIRE(scene, headroom);
    DG__TRY(dg__budget_of(scene, &budget));
    *headroom = dg__budget_headroom(budget);
    return DG_OK;
}

static double time_in(const dg__budget *budget, const double *times, const char *category)
{
    double seconds = 0;
    for (uint32_t i = 0; i < budget->category_count; i++)
        if (category == NULL || strcmp(category, budget->categories[i]) == 0)
            seconds += times[i];
    return seconds;
}

dg_status dg_budget_recent_time(dg_scene *scene, const char *category, double *seconds)
{
    dg__budget *budget;
    DG__REQUIRE(scene, seconds);
    DG__TRY(dg__budget_of(scene, &budget));
    *seconds = time_in(budget, budget->recent, category);
    return DG_OK;
}

dg_status dg_budget_cost(dg_scene *scene, const char *action, const char *category, double *seconds)
{
    dg__budget *budget;
    DG__REQUIRE(scene, action);
    DG__REQUIRE(scene, seconds);
    DG__TRY(dg__budget_of(scene, &budget));
    uint32_t index = find_action(budget, action, strlen(action));
    if (index == 0 || !budget->actions[index].is_known)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, "budget", "the cost of '%s' is not known yet", action);
    *seconds = time_in(budget, budget->actions[index].cost.times, category);
    return DG_OK;
}
