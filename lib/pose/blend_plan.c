#include "pose/blend_plan.h"

#include "geometry/slots.h"

static void finish_plan(void *data)
{
    const dg__blend_plan *plan = data;
    for (uint32_t i = 0; i < plan->track_count; i++)
        dg__buffer_release(dg__plan_keys(plan)[i]);
}

/* The input's timeline for these keys, which is added if it has none yet. Earlier inputs' slots count as empty. */
static uint32_t provide_timeline(dg__blend_plan *plan, dg__blend_input *input, const dg__keys *keys,
                                 const dg__slots *table)
{
    dg__timeline *timelines = dg__plan_timelines(plan);
    dg__timeline wanted = {keys->source.times, keys->count,
                           dg__terms_in_key(keys->source.interpolation) * DG__MAX_TRACK_WIDTH};
    if (keys->count == 1)
        return 0;
    uint64_t place = keys->times_hash;
    for (uint32_t i; (i = *dg__slot_at(table, place)) != DG__NO_INDEX && i >= input->first_timeline; place++)
        if (timelines[i].stride == wanted.stride && dg__buffer_equal(timelines[i].times, wanted.times))
            return i;
    *dg__slot_at(table, place) = plan->timeline_count;
    timelines[plan->timeline_count] = wanted;
    input->timeline_count++;
    return plan->timeline_count++;
}

static void add_details(dg__track_details *details, const dg__planned_track *track)
{
    uint32_t lane = track->slot % DG__PACK_SLOTS;
    float origin[DG__MAX_TRACK_WIDTH];
    memcpy(origin, track->keys->terms[0], sizeof origin);
    if (track->keys->source.is_rotation)
        dg__track_normalize(origin);
    for (uint32_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
        details->origins.floats[i][lane] = origin[i];
    details->weights[lane] = track->weight;
}

static bool has_details(const dg__blend_input *input)
{
    return input->is_additive || input->is_weighted;
}

static void add_track(dg__blend_plan *plan, const dg__planned_track *track, uint32_t timeline)
{
    const dg__track_source *source = &track->keys->source;
    uint32_t lane = track->slot % DG__PACK_SLOTS, pack = track->slot / DG__PACK_SLOTS;
    uint8_t bit = (uint8_t)(1U << lane);
    bool is_cubic = source->interpolation == DG_TRACK_CUBICSPLINE;
    dg__pack_tracks *tracks = &dg__plan_tracks(plan)[(size_t)pack * plan->input_count + track->input];
    tracks->terms[lane] = track->keys->terms[0];
    tracks->timelines[lane] = timeline;
    if (tracks->details != 0)
        add_details(&dg__plan_details(plan)[tracks->details - 1], track);
    tracks->is_even = (tracks->is_even || tracks->present == 0) && track->weight == 1;
    tracks->present |= bit;
    tracks->arcs |= source->is_rotation && !is_cubic && track->keys->sample == NULL ? bit : 0;
    tracks->cubics |= is_cubic ? bit : 0;
    tracks->cubic_rotations |= source->is_rotation && is_cubic ? bit : 0;
    tracks->curves |= track->keys->sample != NULL ? bit : 0;
    for (uint32_t i = source->first; i < source->first + source->width; i++)
        tracks->floats[i] |= bit;
}

/* With a track in every lane, the kernel loads without looking. */
static void fill_lanes(dg__pack_tracks *tracks)
{
    uint32_t first = (uint32_t)__builtin_ctz(tracks->present);
    tracks->has_one_timeline = true;
    for (uint32_t lane = 0; lane < DG__PACK_SLOTS; lane++) {
        if (!(tracks->present >> lane & 1)) {
            tracks->terms[lane] = tracks->terms[first];
            tracks->timelines[lane] = tracks->timelines[first];
        }
        tracks->has_one_timeline &= tracks->timelines[lane] == tracks->timelines[first];
    }
}

static void finish_pack(dg__pack *pack, dg__pack_tracks *inputs, uint32_t input_count)
{
    for (dg__pack_tracks *tracks = inputs; tracks < inputs + input_count; tracks++) {
        if (tracks->present != 0)
            fill_lanes(tracks);
        pack->present |= tracks->present;
        for (uint32_t i = 0; i < DG__MAX_TRACK_WIDTH; i++)
            pack->floats[i] |= tracks->floats[i];
    }
    pack->is_uniform = (pack->rotations & pack->present) == 0 || (pack->rotations & pack->present) == pack->present;
    for (dg__pack_tracks *tracks = inputs; tracks < inputs + input_count; tracks++)
        tracks->is_even = tracks->present == 0 ||
                          (tracks->is_even && dg__same_bits(tracks->floats, pack->floats, sizeof pack->floats));
}

/* `first_of_input` has a zero for each input, and then one for each track. */
static void fill_plan(dg__blend_plan *plan, const dg__blend_recipe *recipe, uint32_t *first_of_input,
                      const dg__slots *table)
{
    uint32_t *next = first_of_input + plan->input_count;
    for (uint32_t i = plan->track_count; i-- > 0;) {
        dg__plan_keys(plan)[i] = dg__buffer_retain(recipe->tracks[i].keys);
        next[i] = first_of_input[recipe->tracks[i].input];
        first_of_input[recipe->tracks[i].input] = i + 1;
    }
    plan->timeline_count = 1;
    for (uint32_t index = 0, details = 0; index < plan->input_count; index++) {
        dg__blend_input *input = &dg__plan_inputs(plan)[index];
        *input = recipe->inputs[index];
        input->first_timeline = plan->timeline_count;
        for (size_t pack = 0; has_details(input) && pack < plan->pack_count; pack++)
            dg__plan_tracks(plan)[pack * plan->input_count + index].details = ++details;
        for (uint32_t i = first_of_input[index]; i != 0; i = next[i - 1])
            add_track(plan, &recipe->tracks[i - 1], provide_timeline(plan, input, recipe->tracks[i - 1].keys, table));
    }
    for (uint32_t i = 0; i < plan->pack_count; i++) {
        dg__plan_packs(plan)[i].rotations = recipe->rotations[i];
        finish_pack(&dg__plan_packs(plan)[i], &dg__plan_tracks(plan)[(size_t)i * plan->input_count], plan->input_count);
    }
}

const dg__blend_plan *dg__blend_plan_make(dg__heap *heap, dg__intern_table *table, const dg__blend_recipe *recipe)
{
    size_t packs = recipe->pack_count, inputs = recipe->input_count, tracks = recipe->track_count;
    size_t details = 0;
    for (size_t i = 0; i < inputs; i++)
        details += has_details(&recipe->inputs[i]) ? packs : 0;
    size_t bytes = sizeof(dg__blend_plan) + details * sizeof(dg__track_details) +
                   packs * inputs * sizeof(dg__pack_tracks) + tracks * sizeof(dg__keys *) +
                   (tracks + 1) * sizeof(dg__timeline) + inputs * sizeof(dg__blend_input) +
                   (packs * sizeof(dg__pack) + 3) / 4 * 4;
    dg__scratch scratch = {.heap = heap};
    uint32_t *lists = dg__scratch_filled(&scratch, inputs + tracks, sizeof *lists, 0);
    dg__slots timelines = dg__slots_new(&scratch, tracks);
    dg__blend_plan *plan = !scratch.failed ? dg__interned_new(heap, bytes, finish_plan) : NULL;
    if (plan != NULL) {
        plan->pack_count = recipe->pack_count;
        plan->input_count = recipe->input_count;
        plan->track_count = recipe->track_count;
        plan->detail_count = (uint32_t)details;
        fill_plan(plan, recipe, lists, &timelines);
    }
    (void)dg__scratch_end(&scratch, DG_OK);
    return plan != NULL ? dg__intern(heap, table, plan) : NULL;
}
