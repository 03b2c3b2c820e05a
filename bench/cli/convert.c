/* depsgraph convert: loads a file, and saves it as a scene file. */
#include "player.h"

#include <depsgraph/save.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Swapped arguments, or the hope of another format, must not cost a model. */
static bool check_name(const char *out)
{
    static const char *const others[] = {".blend", ".dgrec", ".glb", ".gltf"};
    const char *ending = strrchr(out, '.');
    for (size_t i = 0; ending != NULL && i < sizeof others / sizeof *others; i++)
        if (strcasecmp(ending, others[i]) == 0) {
            complain("%s: convert writes scene files, not %s; name it .json", out, others[i]);
            return false;
        }
    return true;
}

int convert_command(const options *given)
{
    const char *out = given->arguments[1];
    if (!player_check_options(given) || !check_name(out))
        return EXIT_USAGE;
    player self;
    dg_io_error *error;
    dg_save_options how = {.size = sizeof how, .flags = given->present & OPTION_NO_IDS ? DG_SAVE_WITHOUT_IDS : 0};
    bool ok = player_open(&self, given);
    if (ok && (self.is_replay || (given->present & (OPTION_SCRIPT | OPTION_FRAMES | OPTION_TIMES))))
        ok = player_play(&self);
    /* A limit on the size of files is then an error, which is cleaned up after. */
    signal(SIGXFSZ, SIG_IGN);
    ok = ok && io_succeeded(dg_scene_save(self.scene, out, &how, &error), &error);
    player_close(&self);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
