/* Text as editors and other programs save it, where the program cannot show it. program.sh has the rest. */
#include "io/scene_file/save_support.h"

#include <locale.h>
#include <stdlib.h>

Test(variants, a_budget_profile_reads_as_the_clean_one)
{
    static const char clean[] = "depsgraph-budget 1\n1200\tgraph\tcaf\xc3\xa9\nend\n";
    static const char *const same[] = {
        "\357\273\277depsgraph-budget 1\n1200\tgraph\tcaf\xc3\xa9\nend\n",
        "depsgraph-budget 1\r\n1200\tgraph\tcaf\xc3\xa9\r\nend\r\n\r\n",
        "depsgraph-budget 1.0\n1200.00\tgraph\tcaf\xc3\xa9\nend",
        "depsgraph-budget 1\t\t\n1200\tgraph\tcaf\xc3\xa9\nend\t\t\n",
    };
    for (size_t i = 0; i < LENGTH(same); i++) {
        stage s = open_stage(NULL, NULL);
        const char *saved;
        OK(dg_budget_load(s.scene, same[i], strlen(same[i])));
        OK(dg_budget_save(s.scene, &saved));
        cr_assert_str_eq(saved, clean);
        close_stage(&s);
    }
    stage s = open_stage(NULL, NULL);
    static const char ambiguous[] = "depsgraph-budget 1\n1.200\tgraph\ta\nend\n";
    static const char thousands[] = "depsgraph-budget 1\n1.000\tgraph\ta\nend\n";
    REFUSED(s.scene, DG_ESYNTAX, "line 2: expected a whole", dg_budget_load(s.scene, ambiguous, strlen(ambiguous)));
    REFUSED(s.scene, DG_ESYNTAX, "line 2: expected a whole", dg_budget_load(s.scene, thousands, strlen(thousands)));
    REFUSED(s.scene, DG_ESYNTAX, "UTF-16",
            dg_budget_load(s.scene,
                           "\xff\xfe"
                           "d\0e\0",
                           6));
    REFUSED(s.scene, DG_ESYNTAX, "UTF-16", dg_budget_load(s.scene, "d\0e\0", 4));
    close_stage(&s);
}

static char *read_and_save(void)
{
    static const char model[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"N\", \"scale\": [0.25, 1.5e0, 1]}]}";
    stage s = open_stage("`objects`: [{`name`: `A`, `location`: [1.5, 0, 0]}],"
                         "`drivers`: [{`path`: `objects['A'].location[1]`, `expression`: `min(2.5, 3)`}]",
                         NULL);
    OK(dg_scene_load_memory(s.scene, model, strlen(model), NULL, NULL, NULL));
    edit(&s, "{`set`: `objects['A'].location[2]`, `to`: 0.125}");
    AT(place_of(&s, object_named(&s, "A")), 1.5F, 2.5F, 0.125F);
    char *saved = saved_text(s.scene);
    close_stage(&s);
    return saved;
}

/* The locale is the environment's, which program.sh sets to one with a decimal comma. */
Test(variants, the_locale_changes_nothing)
{
    char *expected = read_and_save();
    setlocale(LC_ALL, "");
    if (getenv("DG_TEST_DECIMAL_COMMA") != NULL)
        cr_assert_str_eq(localeconv()->decimal_point, ",");
    char *found = read_and_save();
    cr_assert_not_null(setlocale(LC_ALL, "C"));
    cr_assert_str_eq(found, expected);
    free(found);
    free(expected);
}
