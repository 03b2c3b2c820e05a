/* Whatever edits leave in a scene survives a save and a load. */
#include "io/scene_file/save_support.h"
#include "random/random.h"

#include <stdio.h>

static const dg_scene_options options = {.size = sizeof options, .workers = 1, .geometry_limit = 600};

/* A scene may refuse: a node with links needs its name. */
static void drop_some_names(dg_scene *scene, dg_item owner, uint64_t *state)
{
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, owner, i)) != NULL; i++)
        for (dg_item item = SCENE; dg_item_next(scene, owner, list->name, item, &item) == DG_OK && item.index != 0;) {
            if (random_below(state, 3) == 0)
                (void)dg_item_rename(scene, item, NULL);
            drop_some_names(scene, item, state);
        }
}

static void check(stage *s, uint32_t seed, uint32_t round)
{
    char context[64];
    stage copy = open_stage(NULL, &options);
    snprintf(context, sizeof context, "seed %u, round %u", seed, round);
    expect_survival(s, &copy, context);
    close_stage(&copy);
}

Test(saving, keeps_randomly_edited_scenes_bit_for_bit)
{
    enum { ROUNDS = 4, EDITS = 60 };
    uint32_t seed, end;
    for (seed_range(16, &seed, &end); seed < end; seed++) {
        stage s = open_stage(starting_scene, &options);
        uint64_t state = 7000 + seed;
        add_share_of_types(s.scene, seed % 8, 8);
        for (uint32_t round = 0; round < ROUNDS; round++) {
            for (uint32_t i = 0; i < EDITS; i++)
                cr_assert_neq(edit_randomly(s.scene, &state), DG_ENOMEM);
            check(&s, seed, round);
        }
        drop_some_names(s.scene, SCENE, &state);
        check(&s, seed, ROUNDS);
        close_stage(&s);
    }
}
